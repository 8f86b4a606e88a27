//! What the operator has decided for a whole store: the controller's flags.

use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use clap::{ArgAction, Args, Command, FromArgMatches, ValueEnum};
use kedge_api::{Object, kinds};
use kedge_engine::Options;
use kedge_store::kubernetes::KubeStore;

use super::Site;
use crate::args;

#[derive(Args, Clone)]
pub struct Policy {
    /// How often everything is read again, to find drift
    #[arg(long, value_name = "DURATION", default_value = "10m", value_parser = args::duration)]
    resync: Duration,
    /// Report what would change, and change no cloud
    #[arg(long)]
    observe_only: bool,
    /// How many clusters may be upgrading at once
    #[arg(long, value_name = "N", default_value = "3")]
    max_concurrent_upgrades: NonZeroUsize,
    /// What becomes of a resource whose object and namespace have no deletion policy
    #[arg(long, value_name = "POLICY", default_value = "delete")]
    deletion_policy: DeletionPolicy,
    /// A tag for every new resource; repeats
    #[arg(long, value_name = "KEY=VALUE", value_parser = resource_tag)]
    resource_tag: Vec<(String, String)>,
    /// Let references and exports reach into other namespaces
    #[arg(long)]
    allow_cross_namespace: bool,
    /// Manage only this namespace of a Kubernetes store; repeats
    #[arg(long, value_name = "NAME", value_parser = args::namespace)]
    watch_namespace: Vec<String>,
    /// Whether to manage Cluster API's kinds, if a Kubernetes store has Kedge's CRDs for them
    #[arg(long, value_name = "BOOL", default_value = "true", action = ArgAction::Set)]
    cluster_api: bool,
    /// The EKS Anywhere cluster that holds this store, and so is never deleted from it
    #[arg(long, value_name = "NAME")]
    hosted_by: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum DeletionPolicy {
    Delete,
    Retain,
}

/// Parses a `--resource-tag`.
pub fn resource_tag(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) =
        text.split_once('=').filter(|it| !it.0.is_empty()).ok_or("expected KEY=VALUE")?;
    if key == kedge_plan::owner::TAG || key.starts_with("aws:") {
        return Err("that key is reserved");
    }
    Ok((key.into(), value.into()))
}

impl Policy {
    /// That of the controller that is deployed for a store, or else the defaults. A command that
    /// stands in for that controller must not delete what it would retain, or write what it would
    /// only observe.
    pub async fn deployed(site: &Site) -> Result<Self> {
        let Some(store) = site.kubernetes() else { return Self::among(&[]) };
        let namespace = store.system_namespace();
        Self::among(&kedge_install::deployed_arguments(store.client(), namespace).await?)
    }

    /// Skips the controller's other flags, which may be those of another release.
    fn among(arguments: &[String]) -> Result<Self> {
        let command = Self::augment_args(Command::new("controller").no_binary_name(true));
        let is_ours =
            |flag: &str| command.get_arguments().any(|it| it.get_long() == flag.split('=').next());
        let mut keeps = false;
        let ours = Vec::from_iter(arguments.iter().filter(|argument| {
            keeps = argument.strip_prefix("--").map_or(keeps, is_ours);
            keeps
        }));
        let parsed = command.try_get_matches_from(ours).and_then(|it| Self::from_arg_matches(&it));
        parsed.map_err(|error| {
            anyhow!("cannot read the arguments of the Deployment kedge: {}", error.kind())
        })
    }

    /// Refuses a manifest that no engine would ever see.
    pub(super) fn check_watched(&self, manifests: &[Object]) -> Result<()> {
        let watched = &self.watch_namespace;
        for key in manifests.iter().filter(|it| kinds::is_managed(it)).map(Object::key) {
            ensure!(
                watched.is_empty() || key.namespace.is_empty() || watched.contains(&key.namespace),
                "{key} is in a namespace that Kedge does not watch; it watches {}",
                watched.join(", ")
            );
        }
        Ok(())
    }

    /// Keeps a store to the namespaces and the kinds that are the controller's.
    pub fn confine(&self, site: &mut Site) -> Result<()> {
        let Some(store) = site.kubernetes_mut() else {
            let is_whole = self.watch_namespace.is_empty() && self.cluster_api;
            ensure!(is_whole, "only a Kubernetes store can be limited to some namespaces or kinds");
            return Ok(());
        };
        *store = self.confined(store);
        Ok(())
    }

    /// As much of a Kubernetes store as is the controller's.
    pub fn confined(&self, store: &KubeStore) -> KubeStore {
        let store = store.clone().watch_namespaces(&self.watch_namespace);
        if self.cluster_api { store } else { store.without_cluster_api() }
    }

    /// The engine's options under it.
    pub fn options(&self, site: &Site) -> Result<Options> {
        let mut options = site.options();
        self.shape_plans(&mut options);
        options.settings.resync = self.resync.try_into()?;
        options.settings.observe_only = self.observe_only;
        Ok(options)
    }

    /// Sets what decides which steps there are. A plan shows those even while none may run.
    pub(super) fn shape_plans(&self, Options { settings, defaults, .. }: &mut Options) {
        settings.max_concurrent_upgrades = self.max_concurrent_upgrades;
        defaults.retain = self.deletion_policy == DeletionPolicy::Retain;
        defaults.cross_namespace = self.allow_cross_namespace;
        defaults.hosted_by.clone_from(&self.hosted_by);
        defaults.tags = self.resource_tag.iter().cloned().collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn among(line: &str) -> Result<Policy> {
        Policy::among(&Vec::from_iter(line.split(' ').map(String::from)))
    }

    #[test]
    fn a_policy_is_picked_out_of_flags_that_it_does_not_know() {
        let line = "controller --new 1 --deletion-policy retain --in-cluster --watch-namespace=a";
        let policy = among(line).unwrap();
        assert!(policy.deletion_policy == DeletionPolicy::Retain && !policy.observe_only);
        assert_eq!(policy.watch_namespace, ["a"]);
        assert!(among("controller --deletion-policy=archive").is_err());
    }
}
