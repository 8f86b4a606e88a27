//! What an AWSMachine wants of its instance.

use std::collections::BTreeMap;

use kedge_api::ObjectKey;
use kedge_api::capi::{AwsMachineSpec, LaunchTemplate};
use kedge_plan::resources::ec2::Instance;
use kedge_plan::resources::ec2::image::ImageChoice;
use kedge_plan::resources::ec2::instance::{Hardware, WantedInstance, WantedLaunch};
use kedge_plan::resources::ec2::launch_template::MetadataService;
use kedge_plan::resources::eks::Names;
use kedge_plan::resources::machine::{BLUEPRINT, GROUP};
use kedge_plan::{
    Claim, Field, Inquiry, Pending, Recipe, Resource, ResourceId, Tags, Terms, View, Want,
};
use serde_json::json;

use super::sites::sites;
use crate::capi::joining::Joining;
use crate::capi::launch::{Picking, Picture, security_groups, self_managed};
use crate::capi::network::{self, Layout};
use crate::capi::tenancy::own_cluster;
use crate::capi::{Eks, Lowering, names};
use crate::spec::text;

const AMI: &str = "spec.ami";
const GROUPS: &str = "spec.additionalSecurityGroups";

/// The roles of a node's security groups: that which EKS makes, and the control plane's own.
const ROLES: [&str; 2] = ["node", "node-eks-additional"];

/// The fields that change in place, that are compared with EC2, or that no instance shows.
const UNFIXED: [&str; 9] = [
    "additionalSecurityGroups",
    "additionalTags",
    "cloudInit",
    "instanceID",
    "instanceMetadataOptions",
    "instanceType",
    "providerID",
    "securityGroupOverrides",
    "uncompressedUserData",
];

/// All that the manifests say of one instance.
#[derive(Debug, PartialEq)]
struct Server {
    id: ResourceId,
    cluster: ResourceId,
    control_plane: ObjectKey,
    needs: Vec<ResourceId>,
    spec: AwsMachineSpec,
    /// The fields that it shares with a launch template.
    template: LaunchTemplate,
    named: Option<String>,
    may_adopt: bool,
    picking: Pending<Picking>,
    joining: Joining,
    /// Its Machine's.
    version: Option<String>,
    failure_domain: Option<String>,
    peers: Option<String>,
    tags: Field<Tags>,
}

pub(super) fn claim(spec: &AwsMachineSpec, joining: Joining, eks: &Eks, cx: &Lowering) -> Claim {
    let object = cx.object;
    let id = Instance::id(&eks.id, &object.metadata.name);
    let of_machine = |field: &str| {
        let value = cx.family.machine?.spec()[field].as_str();
        value.filter(|it| !it.is_empty()).map(String::from)
    };
    let template = template(spec, eks);
    let mut tags = eks.tags(spec.additional_tags.as_ref());
    tags.value.retain(|key, _| !key.starts_with("kedge/"));
    let origin = object.annotation(GROUP).zip(object.annotation(BLUEPRINT));
    let server = Server {
        id: id.clone(),
        cluster: eks.id.clone(),
        control_plane: eks.object.key(),
        needs: [network::needs(eks), joining.needs()].concat(),
        spec: spec.clone(),
        named: super::named(object),
        may_adopt: cx.terms.adopt,
        picking: Picking::of(&template, None, &eks.spec, joining.bootstrap(), AMI),
        version: of_machine("version"),
        failure_domain: of_machine("failureDomain"),
        peers: origin.map(|(group, blueprint)| format!("{group}/{blueprint}")),
        template,
        joining,
        tags,
    };
    let terms = Terms { birth_tags: marks(eks, cx), ..cx.terms.clone() };
    Claim::new(Claim::MAIN, id, Want::derived(server)).on(terms)
}

fn template(spec: &AwsMachineSpec, eks: &Eks) -> LaunchTemplate {
    let spec = spec.clone();
    LaunchTemplate {
        ami: spec.ami,
        capacity_reservation_id: spec.capacity_reservation_id,
        capacity_reservation_preference: spec.capacity_reservation_preference,
        image_lookup_base_os: spec.image_lookup_base_os,
        image_lookup_format: spec.image_lookup_format,
        image_lookup_org: spec.image_lookup_org,
        instance_metadata_options: spec.instance_metadata_options,
        instance_type: Some(spec.instance_type),
        market_type: text(&spec.market_type),
        non_root_volumes: spec.non_root_volumes,
        private_dns_name: spec.private_dns_name,
        root_volume: spec.root_volume,
        spot_market_options: spec.spot_market_options,
        ssh_key_name: spec.ssh_key_name.or(eks.spec.ssh_key_name.clone()),
        ..LaunchTemplate::default()
    }
}

/// Upstream's tags, and those by which a group finds the instance again.
fn marks(eks: &Eks, cx: &Lowering) -> Tags {
    let mut tags = names::marks(&eks.id.name, &cx.object.metadata.name, "node");
    tags.insert(names::kubernetes_tag(&eks.id.name), "owned".into());
    let machine = cx.family.machine.map(|it| &it.metadata);
    tags.extend(machine.map(|it| ("MachineName".into(), format!("{}/{}", it.namespace, it.name))));
    let origin = |key: &str| Some((key.into(), cx.object.annotation(key)?.into()));
    tags.extend([GROUP, BLUEPRINT].into_iter().filter_map(origin));
    tags
}

fn metadata(template: &LaunchTemplate) -> Option<MetadataService> {
    self_managed(template, ImageChoice::Id(String::new())).metadata
}

impl Server {
    fn launch(&self, view: &View) -> Pending<WantedLaunch> {
        let (picking, bootstrap) = (self.picking.clone()?, self.joining.bootstrap());
        let admitted = self.joining.admit(view)?;
        let (version, written) = (self.joining.version(view), self.version.as_deref());
        let image = picking.choose(Picture { version, written, bootstrap, path: AMI }, view)?;
        let mut settings = self_managed(&self.template, image);
        settings.profile = Some(admitted.profile.arn.name().into());
        settings.user_data = Some(self.joining.user_data(view)?);
        let layout = Layout::of(view, &self.control_plane)?;
        let sites = sites(&self.spec, self.failure_domain.as_deref(), layout, view)?;
        Ok(WantedLaunch { settings, hardware: self.hardware(layout), sites })
    }

    fn hardware(&self, layout: &Layout) -> Hardware {
        let spec = &self.spec;
        let cpu = spec.cpu_options.clone().unwrap_or_default();
        let is_enabled = |value: &Option<String>| text(value).map(|it| it == "enabled");
        Hardware {
            public_ip: spec.public_ip,
            primary_ipv6: is_enabled(&spec.assign_primary_ipv6).unwrap_or(layout.is_ipv6),
            interface_type: text(&spec.network_interface_type),
            interfaces: spec.network_interfaces.clone().unwrap_or_default(),
            placement_group: text(&spec.placement_group_name),
            partition: spec.placement_group_partition,
            tenancy: text(&spec.tenancy),
            host: text(&spec.host_id),
            keeps_host: [&spec.tenancy, &spec.host_affinity]
                .iter()
                .all(|it| it.as_deref() == Some("host")),
            confidential: text(&cpu.confidential_compute).map(|it| it != "Disabled"),
            nested_virtualization: is_enabled(&cpu.nested_virtualization),
        }
    }

    fn security_groups(&self, view: &View) -> Pending<Names> {
        let cluster = own_cluster(&self.cluster, &self.control_plane, view)?;
        let additional = self.spec.additional_security_groups.as_deref().unwrap_or_default();
        let mut groups = security_groups(additional, GROUPS, cluster, &self.control_plane, view)?;
        let layout = Layout::of(view, &self.control_plane)?;
        let usual = [cluster.outputs.security_group.as_ref(), layout.additional_group()];
        let mut overrides = Vec::new();
        for (role, usual) in ROLES.into_iter().zip(usual) {
            if let Some(own) = self.spec.security_group_overrides.iter().find_map(|it| it.get(role))
            {
                groups.retain(|id| Some(id) != usual);
                overrides.push(own.clone());
            }
        }
        groups.extend(overrides);
        Ok(groups)
    }

    fn fixed(&self) -> BTreeMap<String, String> {
        let mut fields = crate::fields(&self.spec);
        fields.retain(|name, _| !UNFIXED.contains(&name.as_str()));
        fields.retain(|name, value| {
            let is_empty = [json!(""), json!([]), json!({})].contains(value);
            !is_empty || ["spotMarketOptions", "sshKeyName"].contains(&name.as_str())
        });
        // The image of an ID is compared with EC2.
        fields.retain(|name, value| name != "ami" || value["id"].is_null());
        fields
            .into_iter()
            .map(|(name, value)| (format!("spec.{name}"), value.to_string()))
            .collect()
    }

    fn warn(&self, cx: &mut Inquiry) {
        let spec = &self.spec;
        let roles = spec.security_group_overrides.iter().flat_map(BTreeMap::keys);
        for role in roles.filter(|role| !ROLES.contains(&role.as_str())) {
            cx.warn(format!("spec.securityGroupOverrides.{role} has no effect on a node of EKS"));
        }
        let cloud_init = spec.cloud_init.clone().unwrap_or_default();
        let (direct, own) =
            ("EC2 holds the user data", "spec.networkInterfaces are used as they are");
        let has_own = spec.network_interfaces.as_ref().is_some_and(|it| !it.is_empty());
        let device = spec.root_volume.as_ref().and_then(|it| text(&it.device_name));
        let ids = text(&spec.provider_id).zip(text(&spec.instance_id));
        let is_at_odds = ids.is_some_and(|(provider, id)| !provider.ends_with(&format!("/{id}")));
        for (path, is_set, why) in [
            ("rootVolume.deviceName", device.is_some(), "the image names it"),
            ("providerID", is_at_odds, "spec.instanceID names another instance"),
            ("cloudInit.secretCount", cloud_init.secret_count.is_some_and(|it| it > 0), direct),
            ("cloudInit.secretPrefix", text(&cloud_init.secret_prefix).is_some(), direct),
            (
                "cloudInit.secureSecretsBackend",
                text(&cloud_init.secure_secrets_backend).is_some(),
                direct,
            ),
            ("assignPrimaryIPv6", has_own && text(&spec.assign_primary_ipv6).is_some(), own),
            ("networkInterfaceType", has_own && text(&spec.network_interface_type).is_some(), own),
            ("publicIP", has_own && spec.public_ip.is_some(), own),
            ("subnet", has_own && spec.subnet.is_some(), own),
        ] {
            if is_set {
                cx.warn(format!("spec.{path} has no effect: {why}"));
            }
        }
        if cloud_init.insecure_skip_secrets_manager != Some(true)
            && self.joining.secrets(cx).is_ok_and(|it| !it.0.is_empty())
        {
            cx.warn(
                "the user data holds content from Secrets, which the node's pods and all who may \
                 describe the instance can read; set spec.cloudInit.insecureSkipSecretsManager \
                 to accept that",
            );
        }
    }
}

impl Recipe for Server {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let found = cx.observe::<Instance>(&self.id).known()?;
        let is_to_adopt = match found {
            Some(found) => found.owner() != Some(cx.owner()),
            None => self.named.is_some(),
        };
        if is_to_adopt && self.may_adopt {
            own_cluster(&self.cluster, &self.control_plane, cx)?;
        }
        self.warn(cx);
        let Self { spec, template, .. } = self;
        let own_metadata = spec.instance_metadata_options.as_ref().and_then(|_| metadata(template));
        Ok(Want::spec::<Instance>(WantedInstance {
            named: self.named.clone(),
            launch: (found.is_none() && self.named.is_none()).then(|| self.launch(cx)),
            instance_type: Field::new("spec.instanceType", Some(spec.instance_type.clone())),
            image: Field::new(AMI, spec.ami.as_ref().and_then(|it| text(&it.id))),
            fixed: self.fixed(),
            security_groups: Field::new(GROUPS, self.security_groups(cx)),
            metadata: Field::new("spec.instanceMetadataOptions", own_metadata),
            usual_metadata: metadata(&LaunchTemplate::default()),
            tags: self.tags.clone(),
            peers: self.peers.clone(),
            needs: self.needs.clone(),
        }))
    }

    fn needs(&self) -> Vec<ResourceId> {
        self.needs.clone()
    }
}
