//! The SOAP API: envelopes, faults, and the way from a method to what it does.

use bytes::Bytes;
use http::{HeaderValue, Request};
use kedge_net::Trust;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::inventory::{self, FOLDER, ROOT};
use super::properties::{self, Collector};
use super::xml::{Element, leaf, reference, typed, wrap};
use super::{SERVICE, host, key, policy, session, task};
use crate::cloud::Cloud;
use crate::context::Context;
use crate::exchange::{Served, Subject, Trouble};
use crate::{Reply, tls};

const COOKIE: &str = "vmware_soap_session";

/// The methods that change something, and the privilege that each needs.
const WRITES: [(&str, &str); 8] = [
    ("CloneVM_Task", "VirtualMachine.Provisioning.DeployTemplate"),
    ("CreateFolder", "Folder.Create"),
    ("Destroy_Task", "VirtualMachine.Inventory.Delete"),
    ("PowerOffVM_Task", "VirtualMachine.Interact.PowerOff"),
    ("PowerOnVM_Task", "VirtualMachine.Interact.PowerOn"),
    ("ReconfigVM_Task", "VirtualMachine.Config.AdvancedConfig"),
    ("ShutdownGuest", "VirtualMachine.Interact.PowerOff"),
    ("UpgradeVM_Task", "VirtualMachine.Config.UpgradeVirtualHardware"),
];

/// A `MethodFault`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Fault {
    kind: String,
    pub words: String,
    /// Its own fields, as XML.
    details: String,
}

pub fn fault(kind: &str, words: impl Into<String>) -> Fault {
    Fault { kind: kind.into(), words: words.into(), details: String::new() }
}

pub fn not_found(object: &Element) -> Fault {
    let Element { kind, text, .. } = object;
    let words = format!(
        "The object 'vim.{kind}:{text}' has already been deleted or has not been completely created"
    );
    Fault { details: reference("obj", kind, text), ..fault("ManagedObjectNotFound", words) }
}

fn no_permission(privilege: &str) -> Fault {
    let words = "Permission to perform this operation was denied.";
    Fault { details: leaf("privilegeId", privilege), ..fault("NoPermission", words) }
}

impl Fault {
    pub fn element(&self, name: &str) -> String {
        typed(name, &self.kind, &self.details)
    }

    fn served(&self) -> Served {
        let detail = wrap("detail", &self.element(&format!("{}Fault", self.kind)));
        let content =
            leaf("faultcode", "ServerFaultCode") + &leaf("faultstring", &self.words) + &detail;
        envelope(500, &wrap("soapenv:Fault", &content)).failing(&self.kind)
    }
}

fn envelope(status: u16, body: &str) -> Served {
    let xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<soapenv:Envelope \
         xmlns:soapenv=\"http://schemas.xmlsoap.org/soap/envelope/\" \
         xmlns:xsd=\"http://www.w3.org/2001/XMLSchema\" \
         xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\">\
         <soapenv:Body>{body}</soapenv:Body></soapenv:Envelope>"
    );
    Served::new(status, "text/xml; charset=utf-8", xml)
}

/// Whether a request to a vCenter changes anything.
pub fn is_write(request: &Request<Bytes>) -> bool {
    let body = str::from_utf8(request.body()).unwrap_or_default();
    let method =
        body.split_once("Body>").map_or("", |it| it.1.trim_start().trim_start_matches('<'));
    WRITES.iter().any(|it| method.starts_with(it.0))
        || request.uri().query() == Some("~action=attach")
}

impl Cloud {
    /// An element as the log has it: a name that is repeated is a list, and a reference to a part
    /// of the inventory is that part's path.
    fn logged(&self, server: &str, element: &Element) -> Value {
        if element.children.is_empty() {
            let is_part = self.world.entities.get(&key(server, &element.text)).is_some();
            let path = is_part.then(|| inventory::path(&self.world, server, &element.text));
            return path.unwrap_or_else(|| element.text.clone()).into();
        }
        let mut fields = json!({});
        for child in element.children.iter().filter(|it| it.name != "_this") {
            match (&mut fields[&child.name], self.logged(server, child)) {
                (first @ Value::Null, value) => *first = value,
                (Value::Array(all), value) => all.push(value),
                (first, value) => *first = json!([first.take(), value]),
            }
        }
        fields
    }

    /// Answers for the vCenter at the request's host, if there is one and the client trusts it.
    pub fn vcenter(&mut self, request: &Request<Bytes>) -> Reply {
        let server = host(request.uri().authority().map_or("", |it| it.as_str()));
        let Some(found) = self.world.vcenters.get(server) else { return Reply::Lost };
        if let (Some(own), Trust::Thumbprint(pinned)) = (&found.thumbprint, tls::trust(request))
            && !own.eq_ignore_ascii_case(pinned)
        {
            return Reply::Lost;
        }
        if request.uri().path().starts_with("/rest/") {
            return self.tags(server, request);
        }
        let envelope = str::from_utf8(request.body()).ok().and_then(Element::parse);
        let Some((envelope, call)) =
            envelope.as_ref().and_then(|it| Some((it, it.get("Body").children.first()?)))
        else {
            return Reply::Response(
                fault("InvalidRequest", "The request is not SOAP.").served().response,
            );
        };
        let header = |name| request.headers().get(name).and_then(|it| it.to_str().ok());
        let cookie = header("cookie").and_then(|it| it.split_once(COOKIE)?.1.split(';').next());
        let session = cookie
            .or(header("vcSessionCookie"))
            .unwrap_or(envelope.get("Header").text("vcSessionCookie"));
        let session = session.trim_matches(['=', '"']);
        let target =
            self.world.machines.get(&key(server, call.text("_this"))).map(|it| it.name.as_str());
        let privilege = WRITES.iter().find(|it| it.0 == call.name).map(|it| it.1);
        // The arguments of the other methods are passwords and lists of properties.
        let arguments = privilege.map(|_| self.logged(server, call));
        let mut parameters = arguments.filter(Value::is_object).unwrap_or_default();
        parameters["this"] = call.text("_this").into();
        let subject = Subject {
            service: SERVICE,
            server: server.to_owned(),
            operation: call.name.clone(),
            resource: call
                .find("name")
                .map(|it| it.text.as_str())
                .or(target)
                .unwrap_or_default()
                .into(),
            mutating: privilege.is_some(),
            parameters,
        };
        let refuse = |trouble| match trouble {
            Trouble::Throttled => {
                Served::new(503, "text/plain", "Service Unavailable").failing("Unavailable")
            }
            Trouble::Failed => fault("SystemError", "A general system error occurred.").served(),
            Trouble::Denied => no_permission(privilege.unwrap_or("System.Read")).served(),
        };
        self.exchange(subject, refuse, |cx| {
            let served = match call.name.as_str() {
                "Login" => log_in(cx, call),
                "RetrieveServiceContent" => Ok(answer(call, &service_content())),
                _ => run(cx, session, call, privilege).map(|it| answer(call, &it)),
            };
            served.unwrap_or_else(|fault| fault.served())
        })
    }
}

fn answer(call: &Element, content: &str) -> Served {
    let space = if call.name.starts_with("Pbm") { "pbm" } else { "vim25" };
    envelope(200, &format!("<{0}Response xmlns=\"urn:{space}\">{content}</{0}Response>", call.name))
}

fn service_content() -> String {
    let about = leaf("name", "Kedge sandbox")
        + &leaf("version", "8.0.3")
        + &leaf("apiType", "VirtualCenter")
        + &leaf("apiVersion", "8.0.3.0");
    let parts = [
        reference("rootFolder", FOLDER, ROOT),
        reference("propertyCollector", "PropertyCollector", "propertyCollector"),
        reference("viewManager", "ViewManager", "ViewManager"),
        wrap("about", &about),
        reference("sessionManager", "SessionManager", "SessionManager"),
        reference("authorizationManager", "AuthorizationManager", "AuthorizationManager"),
    ];
    wrap("returnval", &parts.concat())
}

fn log_in(cx: &mut Context, call: &Element) -> Result<Served, Fault> {
    let user = call.text("userName");
    let id = session::open(cx, user, call.text("password"), true).ok_or_else(|| {
        fault("InvalidLogin", "Cannot complete login due to an incorrect user name or password.")
    })?;
    let mut served =
        answer(call, &wrap("returnval", &(leaf("key", &id) + &leaf("userName", user))));
    if let Ok(cookie) =
        HeaderValue::try_from(format!("{COOKIE}=\"{id}\"; Path=/; HttpOnly; Secure;"))
    {
        served.response.headers_mut().insert("set-cookie", cookie);
    }
    Ok(served)
}

fn run(
    cx: &mut Context,
    id: &str,
    call: &Element,
    privilege: Option<&str>,
) -> Result<String, Fault> {
    let (server, serial, now) = (&cx.call.account, cx.call.seq, cx.now());
    let stranger = || fault("NotAuthenticated", "The session is not authenticated.");
    let denied = cx.world.vcenters.get(server).map(|it| it.denied.clone()).unwrap_or_default();
    let session = session::resume(cx, id, true).ok_or_else(stranger)?;
    if let Some(privilege) = privilege.filter(|it| denied.contains(*it)) {
        return Err(no_permission(privilege));
    }
    match call.name.as_str() {
        "Logout" => {
            session::close(cx, id);
            Ok(String::new())
        }
        "CreateContainerView" => properties::open_view(session, call, serial),
        "DestroyView" => {
            let view = session.views.remove(call.text("_this"));
            view.map(|_| String::new()).ok_or_else(|| not_found(call.get("_this")))
        }
        "RetrievePropertiesEx" => {
            let session = &session.clone();
            let objects = Collector { world: cx.world, server, session, now }.retrieve(call)?;
            Ok(properties::page(
                session::resume(cx, id, true).ok_or_else(stranger)?,
                objects,
                serial,
            ))
        }
        "ContinueRetrievePropertiesEx" => {
            let rest = session.pages.remove(call.text("token"));
            let rest = rest.ok_or_else(|| fault("InvalidArgument", "The token is unknown."))?;
            Ok(properties::page(session, rest, serial))
        }
        "HasPrivilegeOnEntity" => {
            Ok(call.all("privId").map(|it| leaf("returnval", !denied.contains(&it.text))).collect())
        }
        "CreateFolder" => create_folder(cx, call),
        "ShutdownGuest" => task::shut_down(cx, call),
        _ if privilege.is_some() => task::start(cx, call),
        method => policy::answer(cx, call).ok_or_else(|| {
            fault("MethodNotFound", format!("The sandbox does not simulate the method {method}."))
        }),
    }
}

fn create_folder(cx: &mut Context, call: &Element) -> Result<String, Fault> {
    let (server, parent, name) = (&cx.call.account, call.get("_this"), call.text("name"));
    cx.world.entities.get(&key(server, &parent.text)).ok_or_else(|| not_found(parent))?;
    if let Some(id) = inventory::child(cx.world, server, &parent.text, name) {
        let details = leaf("name", name) + &reference("object", FOLDER, &id);
        return Err(Fault {
            details,
            ..fault("DuplicateName", format!("The name '{name}' already exists."))
        });
    }
    Ok(reference(
        "returnval",
        FOLDER,
        &inventory::add(cx.world, server, &parent.text, FOLDER, name),
    ))
}
