//! The three servers, and the files that tie them together.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use serde_json::json;
use tempfile::TempDir;

use crate::daemon::Daemon;
use crate::port::Port;
use crate::slot::Slot;
use crate::{Write, audit, kubectl};

/// The API server makes this certificate and its key when it first starts.
const CERTIFICATE: &str = "tls/apiserver.crt";
const KEY: &str = "tls/apiserver.key";

/// The kubeconfig of a TokenReview webhook, where there is one.
const WEBHOOK: &str = "webhook";

/// `etcd`, an API server with RBAC, and the controllers for garbage, namespaces, service accounts,
/// aggregated roles and budgets. Dropping it ends them and removes their files.
pub struct ControlPlane {
    // Fields drop in this order: the servers go before their ports and folder.
    _controllers: Daemon,
    api_server: Mutex<Daemon>,
    etcd: Daemon,
    ports: Ports,
    folder: TempDir,
    _slot: Slot,
}

struct Ports {
    api: Port,
    etcd: Port,
    peer: Port,
}

impl ControlPlane {
    /// Starts an empty one, and waits until it works. Only three run at once in a process, so a
    /// test that holds one must not start another.
    pub fn start() -> Self {
        Self::begin(None, None)
    }

    /// One that also asks a TokenReview webhook at this URL, anew for each request. Only one test
    /// may hold it beside another.
    pub fn with_token_webhook(url: &str) -> Self {
        Self::begin(Some(url), None)
    }

    /// One with a copy of the objects that [`save`](Self::save) has put into a folder.
    pub fn resume(saved: &Path) -> Self {
        Self::begin(None, Some(saved))
    }

    /// Ends it, and copies etcd's data into a folder.
    pub fn save(mut self, to: &Path) {
        self.api_server.get_mut().unwrap().stop();
        self.etcd.terminate();
        copy_folder(&self.folder.path().join("etcd"), to);
    }

    fn begin(webhook: Option<&str>, saved: Option<&Path>) -> Self {
        let slot = Slot::take();
        let folder = TempDir::with_prefix("kedge-testbed-").unwrap();
        let ports = Ports { api: Port::reserve(), etcd: Port::reserve(), peer: Port::reserve() };
        let path = folder.path();

        let token = uuid::Uuid::new_v4().to_string();
        fs::write(path.join("tokens.csv"), format!("{token},admin,admin,system:masters")).unwrap();
        fs::write(path.join("audit-policy.json"), audit::policy().to_string()).unwrap();
        write_kubeconfig(&path.join("kubeconfig"), &url(&ports.api), &token, "default");
        if let Some(url) = webhook {
            let config = json!({
                "current-context": "hook",
                "clusters": [{"name": "hook", "cluster": {"server": url}}],
                "contexts": [{"name": "hook", "context": {"cluster": "hook"}}],
            });
            fs::write(path.join(WEBHOOK), config.to_string()).unwrap();
        }
        if let Some(saved) = saved {
            copy_folder(saved, &path.join("etcd"));
        }

        let etcd = start_etcd(path, &ports);
        let api_server = Mutex::new(start_api_server(path, &ports));
        let controllers = start_controllers(path);
        Self { _controllers: controllers, api_server, etcd, ports, folder, _slot: slot }
    }

    /// The one that other tests of this process hold right now, or else a new one. It suits tests
    /// that keep to a namespace of their own, and restart nothing.
    pub fn shared() -> Arc<Self> {
        static SHARED: Mutex<Weak<ControlPlane>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        let plane = shared.upgrade().unwrap_or_else(|| Arc::new(Self::start()));
        *shared = Arc::downgrade(&plane);
        plane
    }

    /// The kubeconfig of the user `admin`, who may do everything. Its context is `testbed`.
    pub fn kubeconfig(&self) -> PathBuf {
        self.folder().join("kubeconfig")
    }

    /// Where the API server listens.
    pub fn url(&self) -> String {
        url(&self.ports.api)
    }

    /// The PEM certificates that the API server is trusted by.
    pub fn authority(&self) -> String {
        fs::read_to_string(self.folder().join(CERTIFICATE)).unwrap()
    }

    /// Kills the API server, and waits until a new one is ready at the same address. Objects and
    /// tokens last; every watch is broken.
    pub fn restart_api_server(&self) {
        self.without_api_server(|| ());
    }

    /// The same, doing something while no API server runs.
    pub fn without_api_server<T>(&self, meanwhile: impl FnOnce() -> T) -> T {
        let mut api_server = self.api_server.lock().unwrap();
        api_server.stop();
        let outcome = meanwhile();
        *api_server = start_api_server(self.folder(), &self.ports);
        outcome
    }

    /// Every attempt at a write so far, by anyone, oldest first.
    pub fn audit_log(&self) -> Vec<Write> {
        audit::parse(&fs::read_to_string(self.folder().join("audit.log")).unwrap())
    }

    pub(crate) fn folder(&self) -> &Path {
        self.folder.path()
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy_folder(&from, &to);
        } else {
            fs::copy(from, to).unwrap();
        }
    }
}

fn url(api: &Port) -> String {
    format!("https://127.0.0.1:{}", api.number)
}

pub(crate) fn write_kubeconfig(path: &Path, server: &str, token: &str, namespace: &str) {
    let cluster =
        json!({"server": server, "certificate-authority": path.with_file_name(CERTIFICATE)});
    let context = json!({"cluster": "testbed", "user": "testbed", "namespace": namespace});
    let config = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "testbed",
        "clusters": [{"name": "testbed", "cluster": cluster}],
        "users": [{"name": "testbed", "user": {"token": token}}],
        "contexts": [{"name": "testbed", "context": context}],
    });
    fs::write(path, config.to_string()).unwrap();
}

fn start_etcd(folder: &Path, ports: &Ports) -> Daemon {
    let [client, peer] =
        [&ports.etcd, &ports.peer].map(|it| format!("http://127.0.0.1:{}", it.number));
    let flags = format!(
        "--data-dir etcd --unsafe-no-fsync --quota-backend-bytes 8000000000
         --initial-cluster default={peer}
         --listen-client-urls {client} --advertise-client-urls {client}
         --listen-peer-urls {peer} --initial-advertise-peer-urls {peer}"
    );
    let mut etcd = Daemon::start("etcd", folder, &flags);
    etcd.await_ready(|| ports.etcd.is_open());
    etcd
}

fn start_api_server(folder: &Path, ports: &Ports) -> Daemon {
    let (port, etcd, issuer) = (ports.api.number, ports.etcd.number, url(&ports.api));
    let mut flags = format!(
        "--etcd-servers http://127.0.0.1:{etcd} --cert-dir tls
         --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port {port}
         --endpoint-reconciler-type none --service-cluster-ip-range 10.96.0.0/24
         --token-auth-file tokens.csv --authorization-mode RBAC
         --enable-admission-plugins OwnerReferencesPermissionEnforcement
         --service-account-issuer {issuer}
         --service-account-key-file {KEY} --service-account-signing-key-file {KEY}
         --audit-policy-file audit-policy.json --audit-log-path audit.log"
    );
    if folder.join(WEBHOOK).exists() {
        flags += &format!(
            " --authentication-token-webhook-config-file {WEBHOOK}
             --authentication-token-webhook-cache-ttl 0s"
        );
    }
    let mut api_server = Daemon::start("kube-apiserver", folder, &flags);
    api_server.await_ready(|| ports.api.is_open() && answers(folder, "/readyz"));
    api_server
}

fn start_controllers(folder: &Path) -> Daemon {
    let flags = "--kubeconfig kubeconfig --secure-port 0 --leader-elect=false
         --controllers garbagecollector,namespace,serviceaccount,clusterrole-aggregation
         --controllers disruption";
    let mut controllers = Daemon::start("kube-controller-manager", folder, flags);
    controllers
        .await_ready(|| answers(folder, "/api/v1/namespaces/default/serviceaccounts/default"));
    controllers
}

fn answers(folder: &Path, path: &str) -> bool {
    let mut get = kubectl::command(folder);
    get.args(["get", "--request-timeout=30s", "--raw", path]).output().unwrap().status.success()
}
