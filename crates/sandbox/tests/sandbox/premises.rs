//! A minimal client of a vCenter, and of the etcd members and API servers on its machines.

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use http::Request;
use jiff::{SignedDuration, Timestamp};
use kedge_net::{ClientCertificate, Tls, Trust};
use kedge_pki::{Algorithm, Authority, Key, Subject};
use kedge_sandbox::{Reply, VCenter, Vm};
use serde_json::{Value, json};

use crate::client::Client;

pub const SERVER: &str = "vcenter.example.com";
pub const ENDPOINT: &str = "192.0.2.10:6443";
pub const TEMPLATE: &str = "/dc/vm/ubuntu";
pub const TOKEN: &str = "abcdef.0123456789abcdef";
const START: Timestamp = Timestamp::constant(1_800_000_000, 0);

/// An authority, and a client that it has signed for.
pub struct Keys {
    pub authority: String,
    key: String,
    client: ClientCertificate,
}

impl Keys {
    pub fn new(seed: u8, group: &str) -> Self {
        let key = Key::new(Algorithm::P256, &|| [seed; 32]).unwrap();
        let authority = Authority::found("kubernetes", &key, START, None).unwrap();
        let (subject, until) =
            (Subject { name: "ada", group: Some(group) }, START + SignedDuration::from_hours(24));
        let signer = Authority::parse(&authority, &key.private()).unwrap();
        let certificate = signer.admit(subject, &key, START, until).unwrap();
        Self {
            authority,
            key: key.private(),
            client: ClientCertificate { certificate, key: key.private() },
        }
    }
}

pub struct Premises {
    pub client: Client,
    pub vcenter: VCenter,
    pub keys: Keys,
    pub cookie: String,
}

/// The text of the first element of a name.
pub fn text<'a>(xml: &'a str, name: &str) -> &'a str {
    let rest = xml.split_once(&format!("<{name}")).map_or("", |it| it.1);
    rest.split_once('>').and_then(|it| it.1.split('<').next()).unwrap_or_default()
}

impl Premises {
    pub fn new() -> Self {
        Self::over(Client::new())
    }

    pub fn over(client: Client) -> Self {
        let spec =
            json!({"server": SERVER, "datacenter": "dc", "template": "ubuntu", "folder": "tern"});
        client.sandbox.assume_vsphere([("VSphereMachine", &spec)]).unwrap();
        let (vcenter, keys) = (client.sandbox.vcenter(SERVER), Keys::new(1, "system:masters"));
        vcenter.add_template(TEMPLATE, "v1.33.4", &[]);
        let mut premises = Self { client, vcenter, keys, cookie: String::new() };
        premises.cookie = text(&premises.log_in("a&amp;b"), "key").to_owned();
        premises
    }

    pub fn log_in(&self, password: &str) -> String {
        self.soap(
            "Login",
            "SessionManager",
            &format!("<userName>ada</userName><password>{password}</password>"),
        )
    }

    pub fn soap(&self, method: &str, this: &str, content: &str) -> String {
        let body = format!(
            "<s:Envelope><s:Body><{method}><_this>{this}</_this>{content}</{method}></s:Body></s:Envelope>"
        );
        let request = Request::post(format!("https://{SERVER}/sdk"))
            .header("cookie", format!("vmware_soap_session=\"{}\"", self.cookie))
            .extension(Tls::default());
        self.send(request.body(body.into()).unwrap()).unwrap().1
    }

    fn send(&self, request: Request<Bytes>) -> Option<(u16, String)> {
        let Reply::Response(it) = self.client.sandbox.handle(request) else { return None };
        Some((it.status().as_u16(), String::from_utf8(it.body().to_vec()).unwrap()))
    }

    pub fn read(&self, kind: &str, object: &str, path: &str) -> String {
        let spec = format!(
            "<specSet><propSet><type>{kind}</type><pathSet>{path}</pathSet></propSet><objectSet>{object}</objectSet></specSet>"
        );
        self.soap("RetrievePropertiesEx", "propertyCollector", &spec)
    }

    /// The ID of the object of a type and a name.
    pub fn id(&self, kind: &str, name: &str) -> String {
        let content = format!(
            "<container>group-d1</container><type>{kind}</type><recursive>true</recursive>"
        );
        let view = self.soap("CreateContainerView", "ViewManager", &content);
        let view = format!("<obj type=\"ContainerView\">{}</obj>", text(&view, "returnval"));
        let all = self.read("ManagedEntity", &view, "name");
        text(all.split("<objects>").find(|it| text(it, "val") == name).unwrap(), "obj").to_owned()
    }

    /// The `info` of the task that a call has started.
    pub fn info(&self, started: &str) -> String {
        self.read(
            "Task",
            &format!("<obj type=\"Task\">{}</obj>", text(started, "returnval")),
            "info",
        )
    }

    /// Runs a task on a VM to its end, and gives its `info`.
    pub fn task(&self, method: &str, vm: &str, content: &str) -> String {
        let started = self.soap(method, &self.id("VirtualMachine", vm), content);
        self.client.wait(5);
        self.info(&started)
    }

    pub fn start_clone(&self, name: &str, config: &str) -> String {
        let (folder, pool) = (self.id("Folder", "tern"), self.id("ResourcePool", "Resources"));
        let content = format!(
            "<folder type=\"Folder\">{folder}</folder><name>{name}</name><spec><location>\
             <pool type=\"ResourcePool\">{pool}</pool></location><config>{config}</config></spec>"
        );
        self.soap("CloneVM_Task", &self.id("VirtualMachine", "ubuntu"), &content)
    }

    /// Boots a machine that has the keys and this configuration, and runs a command.
    pub fn boot(&self, name: &str, command: &str, documents: &[Value]) -> Vm {
        let Keys { authority, key, client } = &self.keys;
        let config = Vec::from_iter(documents.iter().map(Value::to_string)).join("\n---\n");
        let pki = [
            ("ca.crt", authority),
            ("etcd/ca.crt", authority),
            ("etcd/ca.key", key),
            ("client.crt", &client.certificate),
        ];
        let pki = pki.map(
            |(name, text)| json!({"path": format!("/etc/kubernetes/pki/{name}"), "content": text}),
        );
        let files = Vec::from_iter(
            pki.into_iter().chain([json!({"path": "/run/k.yaml", "content": config})]),
        );
        let user_data =
            json!({"write_files": files, "runcmd": [format!("{command} --config /run/k.yaml")]});
        let option = |key: &str, value: String| {
            let pairs = [
                (key.to_owned(), BASE64_STANDARD.encode(value)),
                (format!("{key}.encoding"), "base64".into()),
            ];
            pairs.map(|(key, value)| format!("<extraConfig><key>guestinfo.{key}</key><value>{value}</value></extraConfig>")).concat()
        };
        let options = option("userdata", format!("## template: jinja\n#cloud-config\n{user_data}"))
            + &option(
                "metadata",
                json!({"local-hostname": name, "provider_id": "vsphere://given"}).to_string(),
            );
        self.start_clone(name, &options);
        self.client.wait(60);
        self.task("PowerOnVM_Task", name, "");
        self.client.wait(90);
        self.vm(name)
    }

    pub fn vm(&self, name: &str) -> Vm {
        self.vcenter.vms().into_iter().find(|it| it.name == name).unwrap()
    }

    /// Founds the cluster `tern`, and gives it a token that lasts twenty minutes.
    pub fn init(&self, name: &str, etcd: Value) -> Vm {
        let vm = self.boot(
            name,
            "kubeadm init",
            &[settings("v1.33.4", etcd), node("InitConfiguration")],
        );
        let (id, secret) = TOKEN.split_once('.').unwrap();
        let now = self.client.sandbox.calls().last().unwrap().time;
        let token = json!({
            "apiVersion": "v1", "kind": "Secret", "type": "bootstrap.kubernetes.io/token",
            "metadata": {"name": format!("bootstrap-token-{id}")},
            "stringData": {
                "token-id": id, "token-secret": secret, "expiration": now + SignedDuration::from_mins(20),
                "usage-bootstrap-signing": "true", "usage-bootstrap-authentication": "true",
                "auth-extra-groups": "system:bootstrappers:kubeadm:default-node-token",
            },
        });
        self.kubernetes("POST /api/v1/namespaces/kube-system/secrets", token);
        vm
    }

    pub fn joining(&self, is_control_plane: bool) -> Value {
        let mut config = node("JoinConfiguration");
        let pins = [kedge_pki::pin(&self.keys.authority).unwrap()];
        config["discovery"] = json!({"bootstrapToken": {"apiServerEndpoint": ENDPOINT, "token": TOKEN, "caCertHashes": pins}});
        config["controlPlane"] = if is_control_plane { json!({}) } else { Value::Null };
        config
    }

    pub fn join(&self, name: &str, is_control_plane: bool) -> Vm {
        self.boot(name, "kubeadm join", &[self.joining(is_control_plane)])
    }

    /// The status and the body of the answer to a request such as `GET /health`, if one comes.
    pub fn ask(
        &self,
        keys: &Keys,
        place: &str,
        request: &str,
        body: Value,
    ) -> Option<(u16, Value)> {
        let (method, path) = request.split_once(' ').unwrap();
        let trust = Trust::Authority(self.keys.authority.clone());
        let format = if path.contains("fieldManager") {
            "application/apply-patch+yaml"
        } else {
            "application/json"
        };
        let request = Request::builder()
            .method(method)
            .uri(format!("https://{place}{path}"))
            .header("content-type", format)
            .extension(Tls { trust, client: Some(keys.client.clone()) });
        let (status, body) = self.send(request.body(body.to_string().into()).unwrap())?;
        Some((status, serde_json::from_str(&body).unwrap()))
    }

    pub fn kubernetes(&self, request: &str, body: Value) -> Option<(u16, Value)> {
        self.ask(&self.keys, ENDPOINT, request, body)
    }

    pub fn etcd(&self, vm: &str, path: &str, body: Value) -> Value {
        let place = format!("{}:2379", self.vm(vm).address.unwrap());
        self.ask(&self.keys, &place, &format!("POST /v3/{path}"), body).unwrap().1
    }
}

pub fn settings(version: &str, etcd: Value) -> Value {
    json!({"apiVersion": "kubeadm.k8s.io/v1beta4", "kind": "ClusterConfiguration", "clusterName": "tern",
        "kubernetesVersion": version, "controlPlaneEndpoint": ENDPOINT, "etcd": etcd})
}

fn node(kind: &str) -> Value {
    let arguments =
        [("cloud-provider", "external"), ("provider-id", "{{ ds.meta_data.provider_id }}")];
    let arguments = arguments.map(|(name, value)| json!({"name": name, "value": value}));
    json!({"apiVersion": "kubeadm.k8s.io/v1beta4", "kind": kind, "nodeRegistration": {"kubeletExtraArgs": arguments}})
}
