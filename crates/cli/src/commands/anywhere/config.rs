//! A cluster's config, with what the flags and the environment add to it.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use kedge_api::anywhere::{self, BUNDLES_URL, BundlesSpec, ClusterSpec, SYSTEM_NAMESPACE};
use kedge_api::load::{self, Source};
use kedge_api::{GroupKind, Object, Spec};
use serde_json::json;

use super::clusters;
use crate::args::OutputArgs;
use crate::commands::plan::Input;
use crate::manifests::ManifestArgs;
use crate::site::Site;
use crate::terminal;

#[derive(Args)]
pub struct ConfigArgs {
    #[command(flatten)]
    pub manifests: ManifestArgs,
    /// Take versions and images from this Bundles manifest: a file or a URL
    #[arg(long, value_name = "FILE")]
    bundles_override: Option<String>,
}

/// One Cluster, and all that is applied with it.
pub struct Config {
    pub cluster: Object,
    others: Vec<Object>,
}

impl ConfigArgs {
    /// `None` if the files have errors, which were printed.
    pub fn load(&self, output: OutputArgs) -> Result<Option<Config>> {
        let Some(mut others) = Input::of(self.manifests.clone()).load(output)? else {
            return Ok(None);
        };
        let found: Vec<_> = others.extract_if(.., |it| it.key().is(ClusterSpec::KIND)).collect();
        let count = found.len();
        let Ok([cluster]) = <[Object; 1]>::try_from(found) else {
            bail!(
                "a config has one Cluster of {}, and this has {count}; `kedge apply` takes any \
                 manifests",
                anywhere::GROUP
            );
        };
        let mut config = Config { cluster, others };
        match self.bundles_override.as_deref() {
            Some(url) if url.contains("://") => {
                config.forget_bundle();
                config.annotate(BUNDLES_URL, url);
            }
            Some(path) => {
                let (files, namespace) = (vec![PathBuf::from(path)], SYSTEM_NAMESPACE.into());
                let input = Input::of(ManifestArgs { files, namespace });
                let Some(objects) = input.load(output)? else { return Ok(None) };
                match <[Object; 1]>::try_from(objects) {
                    Ok([bundles]) if bundles.key().is(BundlesSpec::KIND) => config.bundle(bundles),
                    _ => bail!("{path} must hold one Bundles manifest, and nothing else"),
                }
            }
            None => {}
        }
        Ok(Some(config))
    }
}

impl Config {
    pub fn name(&self) -> &str {
        &self.cluster.metadata.name
    }

    pub fn spec(&self) -> ClusterSpec {
        ClusterSpec::of(&self.cluster).unwrap_or_default()
    }

    /// All of it, the Cluster first.
    pub fn manifests(&self) -> Vec<Object> {
        [&self.cluster].into_iter().chain(&self.others).cloned().collect()
    }

    pub fn annotate(&mut self, name: &str, value: &str) {
        self.cluster.metadata.annotations.insert(name.into(), value.into());
    }

    /// Fails if a flag has put into the Cluster what its manifest could not have had.
    pub fn check(&self) -> Result<()> {
        match kedge_api::check(&self.cluster).iter().find(|it| it.is_error()) {
            Some(problem) => bail!("with these flags, {}; {}", problem.message, problem.fix),
            None => Ok(()),
        }
    }

    fn forget_bundle(&mut self) {
        self.cluster.metadata.annotations.remove(BUNDLES_URL);
        if let Some(spec) = self.cluster.body.get_mut("spec").and_then(|it| it.as_object_mut()) {
            spec.remove("bundlesRef");
            spec.remove("eksaVersion");
        }
    }

    fn bundle(&mut self, mut bundles: Object) {
        bundles.metadata.namespace = SYSTEM_NAMESPACE.into();
        self.forget_bundle();
        self.cluster.body["spec"]["bundlesRef"] = json!({
            "apiVersion": bundles.api_version,
            "name": bundles.metadata.name,
            "namespace": SYSTEM_NAMESPACE,
        });
        self.others.retain(|it| it.key() != bundles.key());
        self.others.push(bundles);
    }

    /// The stored Cluster of this name. Its parts are named after it alone, so one in another
    /// namespace is an error.
    pub fn stored<'o>(&self, objects: &'o [Object]) -> Result<Option<&'o Object>> {
        if let Some(own) = objects.iter().find(|it| it.key() == self.cluster.key()) {
            return Ok(Some(own));
        }
        match clusters(objects).find(|(it, _)| it.metadata.name == self.name()) {
            Some((other, _)) => bail!(
                "{} has that name already; put the config in its namespace, or choose another name",
                other.key()
            ),
            None => Ok(None),
        }
    }

    /// Keeps what the flags of an earlier run gave the `stored` Cluster, unless the config says
    /// otherwise. Leaving out a flag must not move a cluster to another release.
    pub fn inherit(&mut self, stored: &Object) {
        let spec = self.spec();
        let names_bundle = spec.bundles_ref.is_some()
            || spec.eksa_version.is_some()
            || self.cluster.annotation(BUNDLES_URL).is_some();
        let mut kept = vec![anywhere::CONTROLLER_IMAGE, anywhere::annotations::SKIP_IP_CHECK];
        if !names_bundle {
            kept.push(BUNDLES_URL);
            for field in ["bundlesRef", "eksaVersion"] {
                if let Some(value) = stored.spec().get(field) {
                    terminal::note(format!("the config names no bundle, so spec.{field} stays"));
                    self.cluster.body["spec"][field] = value.clone();
                }
            }
        }
        for name in kept {
            if let (None, Some(value)) = (self.cluster.annotation(name), stored.annotation(name)) {
                self.annotate(name, value);
            }
        }
    }

    /// Whether applying it would change the spec of any of these objects.
    pub fn differs_from(&self, stored: &[Object]) -> bool {
        self.manifests()
            .iter()
            .any(|own| stored.iter().any(|it| it.key() == own.key() && it.spec() != own.spec()))
    }

    /// Adds the Secrets that upstream makes from the environment, unless the config has them.
    pub async fn add_credentials(&mut self, site: &Site) -> Result<()> {
        let is_real = site.rehearsal().is_none();
        let mirror = self.spec().registry_mirror_configuration;
        if mirror.is_some_and(|it| it.authenticate == Some(true)) {
            let login = match is_real {
                true => login("REGISTRY"),
                false => Some(["rehearsal".into(), "rehearsal".into()]),
            };
            self.others.extend(login.and_then(|it| self.secret("registry-credentials", &it)));
        }
        // A controller has no such variables. What it has already serves other clusters too, and
        // a mistyped password must not lock them out.
        if is_real
            && site.kubernetes().is_some()
            && let Some(secret) =
                login("EKSA_VSPHERE").and_then(|it| self.secret("vsphere-credentials", &it))
            && site.reader().get(&secret.key()).await?.is_none()
        {
            self.others.push(secret);
        }
        Ok(())
    }

    fn secret(&self, name: &str, [username, password]: &[String; 2]) -> Option<Object> {
        let key = GroupKind::SECRET.key(SYSTEM_NAMESPACE, name);
        if self.others.iter().any(|it| it.key() == key) {
            return None;
        }
        let manifest = json!({
            "apiVersion": "v1",
            "kind": key.kind,
            "metadata": {"name": name, "namespace": SYSTEM_NAMESPACE},
            "stringData": {"username": username, "password": password},
        });
        let source = Source::bytes(name, manifest.to_string());
        load::load(&[source], &load::Options::default()).objects.pop()
    }
}

/// `<prefix>_USERNAME` and `<prefix>_PASSWORD`, if both are set.
fn login(prefix: &str) -> Option<[String; 2]> {
    let variable =
        |name| std::env::var(format!("{prefix}_{name}")).ok().filter(|it| !it.is_empty());
    Some([variable("USERNAME")?, variable("PASSWORD")?])
}
