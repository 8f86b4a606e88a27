//! One SOAP call, and what its failure means.

use bytes::Bytes;
use http::{Request, StatusCode, header};
use kedge_plan::{Fault, FaultKind};

use crate::session::{Client, Session};
use crate::xml::{Element, Reference};

/// The version of the API that is asked for. Every vCenter since speaks it.
const VERSION: &str = "6.7";

const NAMESPACES: &str = concat!(
    r#"xmlns:soapenv="http://schemas.xmlsoap.org/soap/envelope/" "#,
    r#"xmlns:xsd="http://www.w3.org/2001/XMLSchema" "#,
    r#"xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance""#,
);

pub(crate) const COOKIE: &str = "vmware_soap_session";

/// A call. Those whose method begins with `Pbm` go to the service of storage policies.
pub(crate) struct Call<'a> {
    pub method: &'a str,
    pub this: &'a Reference,
    pub arguments: &'a [Element],
}

/// A call that failed.
pub(crate) struct Failure {
    /// The type of vCenter's fault, such as `DuplicateName`; empty if it gave none.
    pub class: String,
    pub fault: Fault,
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self { class: String::new(), fault }
    }
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        failure.fault
    }
}

pub(crate) fn fault(kind: FaultKind, operation: &str, message: impl Into<String>) -> Fault {
    Fault::new(kind, &format!("vsphere:{operation}"), message)
}

/// The fault of an answer that lacks what it must have.
pub(crate) fn garbled(operation: &str) -> Fault {
    fault(FaultKind::Unanswered, operation, "vCenter's answer cannot be read")
}

/// The fault of an answer that is only a status.
pub(crate) fn refused(operation: &str, status: StatusCode) -> Fault {
    let kind = match status.as_u16() {
        200..300 => return garbled(operation),
        403 => FaultKind::Denied,
        404 => FaultKind::NotFound,
        429 => FaultKind::Throttled,
        500.. => FaultKind::Unanswered,
        _ => FaultKind::Invalid,
    };
    fault(kind, operation, format!("the server answered {status}"))
}

impl Failure {
    /// That of one of the API's faults, which may come with words of its own.
    pub fn of(operation: &str, detail: &Element, words: &str) -> Self {
        let class = detail.class.as_deref().unwrap_or(&detail.name);
        let class = class.rsplit(':').next().unwrap_or_default().trim_end_matches("Fault");
        let kind = match class {
            "InvalidLogin" | "NotAuthenticated" => FaultKind::Credentials,
            "NoPermission" => FaultKind::Denied,
            "ManagedObjectNotFound" | "NotFound" => FaultKind::NotFound,
            "ConcurrentAccess" | "InvalidPowerState" | "InvalidState" | "ResourceInUse"
            | "TaskInProgress" => FaultKind::Busy,
            "" | "HostCommunication" | "HostNotConnected" | "SystemError" => FaultKind::Unanswered,
            _ if class == "NoDiskSpace" || class.starts_with("Insufficient") => FaultKind::Quota,
            _ => FaultKind::Invalid,
        };
        let message = match (detail.at("privilegeId").text.as_str(), words.trim()) {
            (privilege, _) if class == "NoPermission" && !privilege.is_empty() => {
                format!("the vSphere user lacks the privilege {privilege}")
            }
            (_, "") => format!("vCenter reports {class}"),
            (_, words) => words.trim_end_matches('.').into(),
        };
        Self { class: class.into(), fault: fault(kind, operation, message) }
    }

    /// That of a fault inside an answer: a task's, or a property's.
    pub fn within(operation: &str, localized: &Element) -> Self {
        Self::of(operation, localized.at("fault"), &localized.at("localizedMessage").text)
    }

    pub fn is_expiry(&self) -> bool {
        self.class == "NotAuthenticated"
    }
}

impl Client {
    /// Makes a call in the shared session, and gives the element that holds its `returnval`.
    pub async fn call(
        &self,
        method: &str,
        this: &Reference,
        arguments: &[Element],
    ) -> Result<Element, Failure> {
        let call = Call { method, this, arguments };
        let session = self.session().await?;
        match self.call_in(&session, &call).await {
            // A call without a session has done nothing, so it is safe to make it again.
            Err(failure) if failure.is_expiry() => {
                self.forget(&session).await;
                self.call_in(&*self.session().await?, &call).await
            }
            answer => answer,
        }
    }

    /// Makes a call that answers with a reference.
    pub async fn call_for(
        &self,
        method: &str,
        this: &Reference,
        arguments: &[Element],
    ) -> Result<Reference, Failure> {
        let answer = self.call(method, this, arguments).await?;
        Ok(answer.at("returnval").reference().ok_or_else(|| garbled(method))?)
    }

    async fn call_in(&self, session: &Session, call: &Call<'_>) -> Result<Element, Failure> {
        let (answer, _) = self.exchange(call, Some(&session.cookie)).await?;
        // The property collector answers a stranger, with a fault in place of each property.
        let missing = answer.at("returnval.objects.missingSet.fault");
        match Failure::within(call.method, missing) {
            failure if failure.is_expiry() => Err(failure),
            _ => Ok(answer),
        }
    }

    /// The answer, and the session cookie that it sets.
    pub async fn exchange(
        &self,
        call: &Call<'_>,
        cookie: Option<&str>,
    ) -> Result<(Element, Option<String>), Failure> {
        let Call { method, this, arguments } = *call;
        let is_policy = method.starts_with("Pbm");
        let (path, service) = if is_policy { ("/pbm", "pbm") } else { ("/sdk", "vim25") };
        let head = cookie.filter(|_| is_policy).map_or_else(String::new, |cookie| {
            let cookie = crate::xml::leaf("vcSessionCookie", cookie.trim_matches('"'));
            format!("<soapenv:Header>{cookie}</soapenv:Header>")
        });
        let (this, arguments) =
            (this.named("_this"), String::from_iter(arguments.iter().map(Element::to_string)));
        let body = format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<soapenv:Envelope {NAMESPACES}>{head}\
             <soapenv:Body><{method} xmlns=\"urn:{service}\">{this}{arguments}</{method}>\
             </soapenv:Body></soapenv:Envelope>"
        );
        let mut request = Request::post(self.url(path))
            .header(header::CONTENT_TYPE, "text/xml; charset=\"utf-8\"")
            .header("SOAPAction", format!("urn:{service}/{VERSION}"));
        if let Some(cookie) = cookie {
            request = request.header(header::COOKIE, format!("{COOKIE}={cookie}"));
        }
        let response = self.send(method, request, Bytes::from(body)).await?;

        let envelope = Element::parse(&String::from_utf8_lossy(response.body()));
        let body = envelope.into_iter().flat_map(|it| it.children).find(|it| it.name == "Body");
        let answer = body.and_then(|body| body.children.into_iter().next());
        let answer = answer.ok_or_else(|| refused(method, response.status()))?;
        if answer.name == "Fault" {
            let detail = answer.at("detail").children.first().cloned().unwrap_or_default();
            return Err(Failure::of(method, &detail, &answer.at("faultstring").text));
        }
        let cookie = response.headers().get_all(header::SET_COOKIE).iter().find_map(|line| {
            let (name, value) = line.to_str().ok()?.split(';').next()?.split_once('=')?;
            (name.trim() == COOKIE).then(|| value.to_owned())
        });
        Ok((answer, cookie))
    }
}
