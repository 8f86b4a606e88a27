//! Rendering a chart.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, Engine};
use kedge_net::Transport;
use kedge_plan::resources::addons::{Addon, Chart};
use kedge_plan::{Fault, FaultKind};
use serde_json::json;
use tokio::process::Command;

use super::NAMESPACE;
use super::published::fetch;

/// Enough to pull a chart over a slow link.
const DEADLINE: Duration = Duration::from_mins(2);

/// Turns a chart into YAML.
#[async_trait]
pub trait Helm: Send + Sync {
    /// The objects of a chart, with its CRDs and without its tests.
    async fn template(&self, chart: &Chart) -> Result<String, Fault>;
}

/// The real `helm`: a path, or a name to find on the PATH.
pub struct HelmProgram(pub PathBuf);

fn failure(chart: &Chart, why: impl std::fmt::Display) -> Fault {
    let message = format!("helm cannot render {}: {why}", chart.reference);
    Fault::new(FaultKind::Invalid, Addon::RENDERING, message)
}

#[async_trait]
impl Helm for HelmProgram {
    async fn template(&self, chart: &Chart) -> Result<String, Fault> {
        // Only its owner may look inside.
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("kedge-helm").tempdir().map_err(|it| failure(chart, it))?;
        let mut command = self.command(chart, folder.path()).map_err(|it| failure(chart, it))?;
        let late = |_| failure(chart, format!("it did not end within {}s", DEADLINE.as_secs()));
        match tokio::time::timeout(DEADLINE, command.output()).await.map_err(late)? {
            Ok(output) if output.status.success() => {
                let printed = String::from_utf8(output.stdout).map_err(|it| failure(chart, it))?;
                // Some versions first tell what they have pulled.
                Ok(printed.split_inclusive('\n').skip_while(|it| !it.starts_with("---")).collect())
            }
            Ok(output) => {
                let said = String::from_utf8_lossy(&output.stderr);
                let error = said.lines().find_map(|line| line.strip_prefix("Error: "));
                // The same failure is to read the same each time.
                let error = error.map(|it| it.replace(&*folder.path().to_string_lossy(), ""));
                Err(failure(chart, error.unwrap_or_else(|| output.status.to_string())))
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let message = format!("cannot render {}: helm is not installed", chart.reference);
                Err(Fault::new(FaultKind::Invalid, Addon::FINDING_HELM, message))
            }
            Err(error) => Err(failure(chart, error)),
        }
    }
}

impl HelmProgram {
    fn command(&self, chart: &Chart, folder: &Path) -> std::io::Result<Command> {
        let file = |name: &str, content: String| {
            let path = folder.join(name);
            std::fs::write(&path, content).map(|()| path)
        };
        let mut command = Command::new(&self.0);
        command.args(["template", "--include-crds", "--skip-tests", "--namespace", NAMESPACE]);
        command.arg(format!("--kube-version={}", chart.kubernetes));
        command.arg("--values").arg(file("values.json", chart.values.to_string())?);
        command.args(chart.version.iter().map(|it| format!("--version={it}")));

        let registry = &chart.registry;
        if let Some(authority) = &registry.authority {
            command.arg("--ca-file").arg(file("ca.pem", authority.clone())?);
        }
        if registry.is_insecure {
            command.arg("--insecure-skip-tls-verify");
        }
        let host = chart.reference.strip_prefix("oci://").and_then(|it| it.split('/').next());
        if let Some((login, host)) = registry.login.as_ref().zip(host) {
            // Arguments can be read by anyone on the machine.
            let auth = BASE64_STANDARD.encode(format!("{}:{}", login.id, login.secret));
            let config = json!({"auths": {host: {"auth": auth}}});
            command.arg("--registry-config").arg(file("registry.json", config.to_string())?);
        }
        let has_proxy = ["HTTPS_PROXY", "https_proxy"].map(std::env::var_os) != [None, None];
        command.envs(registry.proxy.iter().filter(|_| !has_proxy));
        // A pod has no home to write to.
        command.env("HELM_CACHE_HOME", folder.join("cache"));
        command.args(["--", &chart.release, &chart.reference]);
        command.stdin(Stdio::null()).kill_on_drop(true);
        Ok(command)
    }
}

/// Asks the sandbox at this URL, which has a stand-in for any chart.
pub(super) struct Rehearsed(pub Arc<dyn Transport>, pub &'static str);

#[async_trait]
impl Helm for Rehearsed {
    async fn template(&self, chart: &Chart) -> Result<String, Fault> {
        let [values, reference] = [&chart.values.to_string(), &chart.reference]
            .map(|it| String::from_iter(form_urlencoded::byte_serialize(it.as_bytes())));
        let url = format!("{}/charts/{}?values={values}&chart={reference}", self.1, chart.release);
        let rendered = fetch(&*self.0, &url, None).await.map_err(|why| failure(chart, why))?;
        Ok(String::from_utf8_lossy(&rendered).into())
    }
}
