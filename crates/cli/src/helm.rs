//! Finding out that `helm` is missing before any machine is made.

use std::env;
use std::ffi::OsStr;

use anyhow::{Result, bail};
use kedge_plan::resources::addons::Addon;
use kedge_plan::{PlannedStep, Route};

use crate::site::Site;

/// Fails if this process would have to render Cilium's chart on the route, and could not.
pub async fn require(site: &Site, route: &Route) -> Result<()> {
    if let Some(step) = route.steps.iter().find(|it| renders_chart(it))
        && site.rehearsal().is_none()
        && !is_on(&env::var_os("PATH").unwrap_or_default())
        && !site.has_engine().await
    {
        bail!(
            "{} needs helm to render Cilium's chart, so nothing was changed; put helm on the PATH",
            step.object
        );
    }
    Ok(())
}

/// Drift is repaired from the render that the cluster keeps.
fn renders_chart(step: &PlannedStep) -> bool {
    step.resource.is::<Addon>()
        && step.resource.name.starts_with("cilium")
        && step.changes.iter().any(|it| it.path == "version" && !it.to.is_null())
}

fn is_on(path: &OsStr) -> bool {
    let name = format!("helm{}", env::consts::EXE_SUFFIX);
    env::split_paths(path).any(|folder| folder.join(&name).is_file())
}

#[cfg(test)]
mod tests {
    use kedge_api::{Spec, anywhere};
    use kedge_plan::resources::kubeadm::Cluster;
    use kedge_plan::{Change, Verb};

    use super::*;

    #[test]
    fn only_a_new_version_of_cilium_needs_helm_on_the_path() {
        let step = |addon: &str, changes| PlannedStep {
            object: anywhere::ClusterSpec::KIND.key("default", "quay"),
            resource: Cluster::id("eksa-system", "quay").part::<Addon>(addon),
            verb: Verb::Create,
            what: String::new(),
            changes,
        };
        let version = || vec![Change::new("version", (), "v1")];
        assert!(renders_chart(&step("cilium", version())));
        assert!(!renders_chart(&step("cilium", Vec::new())));
        assert!(!renders_chart(&step("cloud-controller", version())));

        let folder = tempfile::tempdir().unwrap();
        assert!(!is_on(folder.path().as_os_str()));
        std::fs::write(folder.path().join(format!("helm{}", env::consts::EXE_SUFFIX)), "").unwrap();
        assert!(is_on(folder.path().as_os_str()));
    }
}
