//! Which launch template is a pool's, and what it wants of it.

use std::sync::Arc;

use kedge_plan::resources::autoscaling::PoolGroup;
use kedge_plan::resources::autoscaling::group::TemplateVersion;
use kedge_plan::resources::ec2::LaunchTemplate;
use kedge_plan::resources::ec2::image::{Architecture, ImageChoice, X86_64};
use kedge_plan::resources::ec2::launch_template::{Usage, WantedLaunchTemplate};
use kedge_plan::resources::eks::Cluster;
use kedge_plan::resources::workload::Nodes;
use kedge_plan::{
    Claim, Code, Field, Inquiry, Minor, Pending, Recipe, ResourceId, Terms, View, Want,
};

use super::{AMI, Lowering, Pool};
use crate::capi::launch::{
    Picture, current_version, named_image, security_groups, self_managed, unshared,
};
use crate::capi::pool::template::{GROUPS, INPUT_SLOT, PATH, SLOT};
use crate::spec::text;

#[derive(Debug, PartialEq)]
struct Template(Arc<Pool>);

pub(super) fn claims(pool: &Arc<Pool>, cx: &Lowering) -> Vec<Claim> {
    let terms = Terms { birth_tags: pool.marks(), ..cx.terms.clone() };
    let mut claims = vec![Claim::nameless(SLOT, Want::derived(Template(pool.clone()))).on(terms)];
    let input = pool.joining.bootstrap().iter().flatten().cloned();
    claims.extend(input.map(|config| Claim::nameless(INPUT_SLOT, Want::known(config))));
    claims
}

impl Pool {
    pub(super) fn template_id(&self, view: &View) -> Pending<ResourceId> {
        unshared::<LaunchTemplate>(&self.name, &self.cluster, |it| &it.tags, view)
    }

    /// The version that the group should launch. There is none while its nodes would not be
    /// admitted.
    pub(super) fn template(&self, view: &View) -> Pending<TemplateVersion> {
        let template = self.template_id(view)?;
        let (id, number) = current_version(&template, SLOT, view)?;
        Ok(TemplateVersion { id, name: template.name.clone(), number: number.to_string() })
    }

    fn image(&self, cluster: &Cluster, view: &View) -> Pending<ImageChoice> {
        let picture = Picture {
            version: self.joining.version(view),
            written: self.machines()?.version.as_deref(),
            bootstrap: self.joining.bootstrap(),
            path: AMI,
        };
        let image = self.picking.clone()?.choose(picture, view)?;
        let (ImageChoice::Id(id), Some(running)) = (&image, cluster.version) else {
            return Ok(image);
        };
        match named_image(id, view)?.and_then(|it| it.version(running)) {
            Some(shown) if shown > running => Err(Code::InvalidSpec
                .because(format!("the image {id} is for {shown}, and the cluster runs {running}"))
                .fix(format!("upgrade {} to {shown}, or name an older image", self.control_plane))
                .at(AMI)),
            _ => Ok(image),
        }
    }

    /// Without a type, an image is looked up for x86. So the first of a mix that is not stands in.
    fn telling_type(&self, view: &View) -> Pending<Option<String>> {
        let mix = self.spec.mixed_instances_policy.as_ref();
        let Some(first) = mix.and_then(|it| it.overrides.as_ref()?.first()) else {
            return Ok(None);
        };
        let id = ResourceId::new::<Architecture>(self.cluster.scope.clone(), &first.instance_type);
        let architecture = view.observe::<Architecture>(&id).known()?;
        Ok(architecture.filter(|it| it.0 != X86_64).map(|_| first.instance_type.clone()))
    }

    /// A group of upstream's launches `$Latest`, which its instances may be behind.
    fn usage(&self, group: &PoolGroup, image: &ImageChoice, view: &View) -> Pending<Option<Usage>> {
        let number = |it: &TemplateVersion| it.number.parse::<i64>().ok();
        if let Some(version) = group.template().and_then(number) {
            let is_moving = group.stale().next().is_some();
            return Ok(Some(Usage { version, is_moving, is_behind: false }));
        }
        let wanted = self.joining.version(view)?;
        let nodes = match Nodes::of(&self.cluster, view) {
            Err(reading) if reading.code() == Code::Observing => return Err(reading),
            nodes => nodes.unwrap_or_default(),
        };
        let mut nodes = group.live().filter_map(|it| it.node(nodes));
        let is_behind = !matches!(image, ImageChoice::Id(_))
            && nodes.any(|it| Minor::parse(&it.kubelet_version) != Some(wanted));
        let template = view.observe::<LaunchTemplate>(&self.template_id(view)?).known()?;
        let version = match group.template().is_some_and(|it| it.number == "$Latest") {
            true => template.and_then(|it| it.versions.keys().max().copied()),
            false => group.live().filter_map(|it| number(it.template.as_ref()?)).max(),
        };
        Ok(version.map(|version| Usage { version, is_moving: true, is_behind }))
    }
}

impl Recipe for Template {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let (pool, spec) = (&self.0, &self.0.spec.aws_launch_template);
        let device = spec.root_volume.as_ref().and_then(|it| text(&it.device_name));
        for (is_set, path, why) in [
            (text(&spec.name).is_some(), "name", "the template is named after the pool"),
            (spec.version_number.is_some(), "versionNumber", "EC2 numbers them"),
            (device.is_some(), "rootVolume.deviceName", "the image names it"),
        ] {
            if is_set {
                cx.warn(format!("{PATH}.{path} has no effect: {why}"));
            }
        }
        pool.machines()?;
        pool.picking.clone()?;
        let cluster = pool.joining.admit(cx)?.cluster;
        let mut launch = self_managed(spec, pool.image(cluster, cx)?);
        if launch.instance_type.is_none() && !matches!(launch.image, ImageChoice::Id(_)) {
            launch.instance_type = pool.telling_type(cx)?;
        }
        launch.user_data = Some(pool.joining.user_data(cx)?);
        let additional = spec.additional_security_groups.as_deref().unwrap_or_default();
        launch.security_groups =
            security_groups(additional, GROUPS, cluster, &pool.control_plane, cx)?;
        launch.tags = pool.marks();
        launch.tags.extend(pool.tags.value.clone());
        let usage = pool.running(cx)?.map(|group| pool.usage(group, &launch.image, cx));
        Ok(Want::spec::<LaunchTemplate>(WantedLaunchTemplate {
            usage: usage.transpose()?.flatten(),
            launch: Field::new(PATH, launch),
            tags: pool.tags.clone(),
        }))
    }

    fn id(&self, view: &View) -> Option<Pending<ResourceId>> {
        Some(self.0.template_id(view))
    }
}
