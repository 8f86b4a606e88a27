//! Stores on a real API server. `scripts/test` installs it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use kedge_store::kubernetes::{Connection, KubeStore, Source};
use kedge_testbed::ControlPlane;
use serde_json::{Value, json};

use crate::support::NAMESPACE;

pub const SYSTEM: &str = "kedge-system";

/// A namespace for one test, on a shared control plane, and a store that sees only that.
pub struct Tenant {
    pub plane: Arc<ControlPlane>,
    pub namespace: String,
    pub store: KubeStore,
}

impl Tenant {
    pub async fn new() -> Self {
        let (plane, namespace) = (shared(), format!("test-{}", uuid::Uuid::new_v4()));
        plane.kubectl(&["create", "namespace", &namespace]);
        NAMESPACE.set(namespace.clone());
        let store =
            open(plane.kubeconfig()).await.watch_namespaces(std::slice::from_ref(&namespace));
        Self { plane, namespace, store }
    }

    /// Runs `kubectl` in the namespace, with arguments that are split at spaces.
    #[track_caller]
    pub fn kubectl(&self, line: &str, stdin: &str) -> String {
        let args: Vec<_> = line.split(' ').chain(["-n", &self.namespace]).collect();
        self.plane.kubectl_with(&args, stdin)
    }

    /// A role with all of its metadata.
    pub fn whole_role(&self, name: &str) -> Value {
        let line = format!("get roles.iam {name} --show-managed-fields -o json");
        serde_json::from_str(&self.kubectl(&line, "")).unwrap()
    }
}

/// The control plane that other tests hold right now, or else a new one; with the CRDs.
fn shared() -> Arc<ControlPlane> {
    static INSTALLED: Mutex<Weak<ControlPlane>> = Mutex::new(Weak::new());
    let mut installed = INSTALLED.lock().unwrap_or_else(PoisonError::into_inner);
    let plane = ControlPlane::shared();
    if installed.upgrade().is_none() {
        install(&plane, &ack_crds());
        *installed = Arc::downgrade(&plane);
    }
    plane
}

/// The store treats all kinds alike, and a server takes long over each of Cluster API's.
pub fn ack_crds() -> Vec<Value> {
    let mut crds = kedge_api::crds::all();
    crds.retain(|crd| {
        !crd["spec"]["group"].as_str().is_some_and(kedge_api::kinds::needs_cluster_api)
    });
    crds
}

pub fn install(plane: &ControlPlane, crds: &[Value]) {
    let list = json!({"apiVersion": "v1", "kind": "List", "items": crds}).to_string();
    plane.kubectl_with(&["create", "-f", "-"], &list);
    plane.kubectl_with(&["wait", "--for=condition=Established", "--timeout=5m", "-f", "-"], &list);
}

pub async fn connect(kubeconfig: PathBuf) -> Connection {
    Connection::open(&Source::Kubeconfig { file: Some(kubeconfig), context: None }).await.unwrap()
}

pub async fn open(kubeconfig: PathBuf) -> KubeStore {
    KubeStore::new(connect(kubeconfig).await, SYSTEM, "test".parse().unwrap()).without_cluster_api()
}
