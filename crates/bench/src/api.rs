//! Blocking JSON calls, to the API server and to the sandbox.

use std::path::Path;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use http::Request;
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Client, Config};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::runtime::{Builder, Runtime};

use crate::fleet::Member;

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    Builder::new_multi_thread().worker_threads(1).enable_all().build().expect("a thread starts")
});

/// One object takes this long only if it is stuck.
const PATIENCE: Duration = Duration::from_mins(15);

const POLL: Duration = Duration::from_millis(100);

/// A client of one server.
#[derive(Clone)]
pub struct Api(Client);

impl Api {
    pub fn at(url: &str) -> Result<Self> {
        let _inside = RUNTIME.enter();
        Ok(Self(Config::new(url.parse()?).try_into()?))
    }

    pub fn of(kubeconfig: &Path) -> Result<Self> {
        let (file, options) = (Kubeconfig::read_from(kubeconfig)?, KubeConfigOptions::default());
        RUNTIME.block_on(async {
            let mut config = Config::from_custom_kubeconfig(file, &options).await?;
            config.proxy_url = None;
            Ok(Self(config.try_into()?))
        })
    }

    pub fn send(&self, method: &str, path: &str, media: &str, body: String) -> Result<String> {
        let request = Request::builder().method(method).uri(path).header("content-type", media);
        let answer = RUNTIME.block_on(self.0.request_text(request.body(body.into_bytes())?));
        answer.with_context(|| format!("{method} {path} failed"))
    }

    pub fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        Ok(serde_json::from_str(&self.send("GET", path, "application/json", String::new())?)?)
    }

    pub fn post(&self, path: &str, body: &Value) -> Result<()> {
        self.send("POST", path, "application/json", body.to_string()).map(drop)
    }

    pub fn patch(&self, path: &str, patch: &Value) -> Result<()> {
        self.send("PATCH", path, "application/merge-patch+json", patch.to_string()).map(drop)
    }

    /// Creates a cluster's objects, in the versions that they are written in.
    pub fn create(&self, member: &Member) -> Result<()> {
        for manifest in member.manifests() {
            self.send("POST", &manifest.collection, "application/yaml", manifest.text)?;
        }
        Ok(())
    }

    /// Waits until all of a cluster's objects are ready.
    pub fn await_cluster(&self, member: &Member) -> Result<()> {
        member.manifests().iter().try_for_each(|it| self.await_ready(&it.path))
    }

    /// Waits until Kedge reports an object as ready, as it is now.
    pub fn await_ready(&self, path: &str) -> Result<()> {
        let began = Instant::now();
        loop {
            let object: Value = self.get(path)?;
            if is_ready(&object) {
                return Ok(());
            }
            if began.elapsed() > PATIENCE {
                bail!("{path} does not get ready: {:#}", object["status"]);
            }
            // A hundredth of the wait so far adds little to it, and spares the API server.
            std::thread::sleep(POLL.max(began.elapsed() / 100));
        }
    }
}

/// A MachinePool must also have its instances, and Kedge must have found their Nodes.
fn is_ready(object: &Value) -> bool {
    let (status, current) = (&object["status"], format!("{}-", object["metadata"]["generation"]));
    let count = |list: &Value| list.as_array().map_or(0, Vec::len);
    let instances = count(&object["spec"]["providerIDList"]);
    let has_nodes = instances > 0 && count(&status["nodeRefs"]) == instances;
    status["kedge"]["state"] == "Ready"
        && status["kedge"]["revision"].as_str().is_some_and(|it| it.starts_with(&current))
        && (has_nodes || object["kind"] != "MachinePool")
}
