//! Add-ons.

mod catalogue;

use std::collections::BTreeMap;

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub use catalogue::describe_versions;

use super::lifecycle::{Issue, Life, Status, Target};
use super::update::{self, Change, Work};
use super::{Nodegroup, cluster, ensure, epoch, in_use, merge, name, not_found, one_of, page};
use super::{pod_identity, role};
use crate::context::Context;
use crate::ec2::instance::kubelets;
use crate::state::{Listing, Row};
use crate::wire::{Answer, Input, Result};

pub const INSTALLATION: SignedDuration = SignedDuration::from_secs(40);
const DELETION: SignedDuration = SignedDuration::from_secs(60);

/// With `preserve`, EKS only lets go, and has no pods to wait for.
const RELEASE: SignedDuration = SignedDuration::from_secs(10);

#[derive(Clone, Serialize, Deserialize)]
pub struct Addon {
    pub name: String,
    pub cluster: String,
    pub namespace: String,
    pub life: Life,
    pub settings: Settings,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    addon_version: String,
    service_account_role_arn: Option<String>,
    configuration_values: Option<String>,
    /// Role ARNs by service account.
    pub pod_identity_associations: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Identity {
    service_account: String,
    role_arn: String,
}

impl Settings {
    /// What a call leaves out stays, except the service account's role, which is then removed.
    fn set(&mut self, cx: &Context, input: &Input) -> Result<()> {
        if let Some(how) = input.text("resolveConflicts") {
            one_of("resolveConflicts", how, &["NONE", "OVERWRITE", "PRESERVE"])?;
        }
        let role = input.text("serviceAccountRoleArn");
        role.map(role::parse).transpose()?;
        self.service_account_role_arn = role.map(str::to_owned);
        if let Some(text) = input.text("configurationValues") {
            ensure(
                text.is_empty() || is_mapping(text),
                "ConfigurationValue provided in request is not a JSON or YAML object.",
            )?;
            self.configuration_values = (!text.is_empty()).then(|| text.to_owned());
        }
        if let Some(identities) = input.get::<Vec<Identity>>("podIdentityAssociations")? {
            self.pod_identity_associations.clear();
            for Identity { service_account, role_arn } in identities {
                role::check(cx, &role_arn, &role::POD)?;
                let earlier = self.pod_identity_associations.insert(service_account, role_arn);
                ensure(earlier.is_none(), "A service account can have only one association.")?;
            }
        }
        Ok(())
    }
}

fn is_mapping(text: &str) -> bool {
    serde_json::from_str::<Map<String, Value>>(text).is_ok()
        || serde_saphyr::from_str::<Value>(text).is_ok_and(|value| value.is_object())
}

impl Row for Addon {
    fn listing(&self) -> Option<Listing> {
        let mut settings = json!(self.settings);
        settings["namespace"] = json!(self.namespace);
        Some(self.life.listing(settings))
    }
}

impl Addon {
    /// Differs after each installation or update; `None` until it is installed.
    pub fn latest_change(&self) -> Option<String> {
        let Life { arn, modified, status, .. } = &self.life;
        (!matches!(status, Status::Creating | Status::CreateFailed))
            .then(|| format!("{arn} {modified}"))
    }

    /// The issue of an add-on whose pods have nowhere to run.
    fn unscheduled(&self, cx: &Context) -> Option<Issue> {
        let key = cx.key(&self.cluster);
        let has_nodes = cx.world.clusters.get(&key)?.settings.auto_mode.enabled
            || cx.world.nodegroups.under(&format!("{key}/")).any(Nodegroup::has_nodes)
            || kubelets(cx.world, &key).any(|it| it.silent_since.is_none());
        (catalogue::needs_nodes(&self.name) && !has_nodes).then(|| Issue {
            code: "InsufficientNumberOfReplicas".to_owned(),
            message: "The add-on is unhealthy: there are no nodes to schedule its pods on."
                .to_owned(),
        })
    }

    fn render(&self, cx: &Context, key: String) -> Value {
        let associations: Vec<_> = pod_identity::owned_by(cx, self).map(|it| it.life.arn).collect();
        let mut view = json!({
            "addonName": self.name,
            "addonArn": self.life.arn,
            "clusterName": self.cluster,
            "modifiedAt": epoch(self.life.modified),
            "addonVersion": self.settings.addon_version,
            "serviceAccountRoleArn": self.settings.service_account_role_arn,
            "configurationValues": self.settings.configuration_values,
            "podIdentityAssociations": (!associations.is_empty()).then_some(associations),
            "namespaceConfig": {"namespace": self.namespace},
        });
        let ailment = Target::Addon(key).degradation(cx).or_else(|| self.unscheduled(cx));
        merge(&mut view, self.life.render(ailment));
        json!({"addon": view})
    }
}

/// The add-on that a call names, and its key.
pub fn find(cx: &Context, input: &Input) -> Result<(String, Addon)> {
    let name = input.required("addonName")?;
    let key = format!("{}/{name}", cluster::find(cx, input)?.0);
    let addon = cx.world.addons.get(&key).cloned();
    Ok((key, addon.ok_or_else(|| not_found(format!("No addon: {name} found in the cluster.")))?))
}

pub fn create(cx: &mut Context, input: &Input) -> Answer {
    let name = name(input, "addonName", 100)?;
    let (parent, cluster) = cluster::find_active(cx, input)?;
    let key = format!("{parent}/{name}");
    if cx.world.addons.get(&key).is_some() {
        return Err(in_use("Addon already exists."));
    }
    let version =
        catalogue::version(cx, name, input.text("addonVersion"), cluster.settings.version)?;
    let mut settings = Settings { addon_version: version, ..Settings::default() };
    settings.set(cx, input)?;
    let id = cx.fresh_uuid();
    let arn = cx.arn(&format!("addon/{}/{name}/{id}", cluster.name));
    let namespace = input.text("namespaceConfig.namespace").unwrap_or(catalogue::namespace(name));
    let addon = Addon {
        name: name.to_owned(),
        cluster: cluster.name,
        namespace: namespace.to_owned(),
        life: Life::begin(cx, input, Target::Addon(key.clone()), arn, INSTALLATION)?,
        settings,
    };
    pod_identity::ensure_free(cx, &addon)?;
    cx.world.addons.insert(key, addon);
    describe(cx, input)
}

pub fn describe(cx: &mut Context, input: &Input) -> Answer {
    let (key, addon) = find(cx, input)?;
    Ok(addon.render(cx, key))
}

pub fn list(cx: &mut Context, input: &Input) -> Answer {
    let addons = cx.world.addons.under(&format!("{}/", cluster::find(cx, input)?.0));
    page(input, "addons", addons.map(|addon| (&addon.name, json!(addon.name))))
}

pub fn update(cx: &mut Context, input: &Input) -> Answer {
    let (key, mut addon) = find(cx, input)?;
    update::ensure_idle(cx, &Target::Addon(key.clone()))?;
    if let asked @ Some(_) = input.text("addonVersion") {
        let minor = cluster::find(cx, input)?.1.settings.version;
        addon.settings.addon_version = catalogue::version(cx, &addon.name, asked, minor)?;
    }
    addon.settings.set(cx, input)?;
    pod_identity::ensure_free(cx, &addon)?;
    let params = json!({
        "AddonVersion": input.value("addonVersion"),
        "ServiceAccountRoleArn": input.value("serviceAccountRoleArn"),
        "ResolveConflicts": input.value("resolveConflicts"),
        "ConfigurationValues": input.value("configurationValues"),
        "PodIdentityAssociations": input.value("podIdentityAssociations"),
    });
    let work = Work { kind: "AddonUpdate", delay: INSTALLATION, params };
    update::start(cx, input, Change::Addon(key, addon.settings), work)
}

pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let delay = if input.flag("preserve") { RELEASE } else { DELETION };
    Target::Addon(find(cx, input)?.0).delete(cx, delay);
    describe(cx, input)
}
