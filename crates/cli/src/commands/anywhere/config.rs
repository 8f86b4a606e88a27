//! A cluster's config, with what the flags and the environment add to it.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use clap::Args;
use kedge_api::anywhere::{self, BUNDLES_URL, BundlesSpec, ClusterSpec, SYSTEM_NAMESPACE};
use kedge_api::{Object, Spec};
use serde_json::{Value, json};

use super::clusters;
use crate::args::OutputArgs;
use crate::commands::plan::Input;
use crate::manifests::ManifestArgs;
use crate::terminal;

/// On a Cluster: the URL, or the name of the Bundles object, that `--bundles-override` gave it.
const OVERRIDE: &str = "cli.kedge/bundles-override";

/// On a Cluster whose mirror has its certificate from [`MIRROR_CA`].
const CA_FROM_FILE: &str = "cli.kedge/mirror-ca-from-file";

/// The variable with the path of a mirror's certificate.
const MIRROR_CA: &str = "EKSA_REGISTRY_MIRROR_CA";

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
            Some(url) if url.contains("://") => config.override_bundle(url),
            Some(path) => {
                let (files, namespace) = (vec![PathBuf::from(path)], SYSTEM_NAMESPACE.into());
                let input = Input::of(ManifestArgs { files, namespace });
                let Some(objects) = input.load(output)? else { return Ok(None) };
                match <[Object; 1]>::try_from(objects) {
                    Ok([bundles]) if bundles.key().is(BundlesSpec::KIND) => {
                        config.bundle(bundles)?
                    }
                    _ => bail!("{path} must hold one Bundles manifest, and nothing else"),
                }
            }
            None => {}
        }
        config.read_mirror_ca()?;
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

    /// Adds an object, unless the config has one of that name.
    pub fn add(&mut self, object: Object) {
        if !self.others.iter().any(|it| it.key() == object.key()) {
            self.others.push(object);
        }
    }

    /// Names no other bundle than the one at this URL, or the stored one of this name.
    fn override_bundle(&mut self, bundle: &str) {
        self.cluster.metadata.annotations.remove(BUNDLES_URL);
        if let Some(spec) = self.cluster.body.get_mut("spec").and_then(|it| it.as_object_mut()) {
            spec.remove("bundlesRef");
            spec.remove("eksaVersion");
        }
        self.annotate(OVERRIDE, bundle);
        if bundle.contains("://") {
            self.annotate(BUNDLES_URL, bundle);
        } else {
            self.cluster.body["spec"]["bundlesRef"] = json!({
                "apiVersion": format!("{}/{}", anywhere::GROUP, anywhere::VERSION),
                "name": bundle,
                "namespace": SYSTEM_NAMESPACE,
            });
        }
    }

    fn bundle(&mut self, mut bundles: Object) -> Result<()> {
        bundles.metadata.namespace = SYSTEM_NAMESPACE.into();
        // Upstream's `download artifacts` writes paths from the folder in which it ran.
        let entries = bundles.body.get_mut("spec").and_then(|it| it.get_mut("versionsBundles"));
        for entry in entries.and_then(Value::as_array_mut).into_iter().flatten() {
            if let Some(Value::String(address)) = entry.pointer_mut("/eksD/manifestUrl")
                && !address.is_empty()
                && !address.contains("://")
            {
                *address = std::path::absolute(address.as_str())?.display().to_string();
            }
        }
        self.override_bundle(&bundles.metadata.name);
        self.others.retain(|it| it.key() != bundles.key());
        self.others.push(bundles);
        Ok(())
    }

    fn lacks_mirror_ca(&self) -> bool {
        let mirror = self.spec().registry_mirror_configuration;
        mirror.is_some_and(|it| it.ca_cert_content.unwrap_or_default().is_empty())
    }

    fn set_mirror_ca(&mut self, content: String) {
        self.cluster.body["spec"]["registryMirrorConfiguration"]["caCertContent"] = content.into();
        self.annotate(CA_FROM_FILE, "true");
    }

    fn read_mirror_ca(&mut self) -> Result<()> {
        let path = std::env::var_os(MIRROR_CA).filter(|it| !it.is_empty()).map(PathBuf::from);
        if let Some(path) = path.filter(|_| self.lacks_mirror_ca()) {
            let content = std::fs::read_to_string(&path).map_err(|error| {
                anyhow!("cannot read {}, which {MIRROR_CA} names: {error}", path.display())
            })?;
            self.set_mirror_ca(content);
        }
        Ok(())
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

    /// Keeps what the flags and the variables of an earlier run gave the `stored` Cluster, unless
    /// the config says otherwise. Leaving one out must not move a cluster to another release. What
    /// only a config gave it goes with that config, so that a mistake can be taken back.
    pub fn inherit(&mut self, stored: &Object) {
        let before = ClusterSpec::of(stored).unwrap_or_default();
        let referred = before.bundles_ref.as_ref().map(|it| it.name.as_str());
        let in_use = stored.annotation(BUNDLES_URL).or(referred);
        // An override is forgotten once the cluster has settled with another bundle.
        let is_settled =
            stored.status()["reconciledGeneration"].as_i64() == stored.metadata.generation;
        let earlier = stored.annotation(OVERRIDE).filter(|it| !is_settled || in_use == Some(*it));

        let spec = self.spec();
        let names_bundle = spec.bundles_ref.is_some()
            || spec.eksa_version.is_some()
            || self.cluster.annotation(BUNDLES_URL).is_some();
        match earlier {
            Some(bundle) if !names_bundle => {
                terminal::note(format!(
                    "the config names no bundle, so the override {bundle} stays"
                ));
                self.override_bundle(bundle);
            }
            Some(bundle) if self.cluster.annotation(OVERRIDE).is_none() => {
                self.annotate(OVERRIDE, bundle);
            }
            None if !names_bundle && (in_use.is_some() || before.eksa_version.is_some()) => {
                terminal::note(
                    "the config no longer names a bundle, so the cluster takes the latest release, \
                     unless the bundle that it named was never found",
                );
            }
            _ => {}
        }

        if self.lacks_mirror_ca()
            && stored.annotation(CA_FROM_FILE).is_some()
            && let Some(content) =
                before.registry_mirror_configuration.and_then(|it| it.ca_cert_content)
        {
            terminal::note(format!("{MIRROR_CA} is not set, so the mirror's certificate stays"));
            self.set_mirror_ca(content);
        }
        for name in [anywhere::CONTROLLER_IMAGE, anywhere::annotations::SKIP_IP_CHECK] {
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
}
