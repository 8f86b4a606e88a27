//! Which launch template is a pool's, and what it wants of it.

use std::sync::Arc;

use kedge_api::capi;
use kedge_plan::resources::ec2::LaunchTemplate;
use kedge_plan::resources::ec2::image::ImageChoice;
use kedge_plan::resources::ec2::launch_template::{Usage, WantedLaunchTemplate};
use kedge_plan::resources::eks::{Nodegroup, Status};
use kedge_plan::{Claim, Field, Inquiry, Pending, Recipe, ResourceId, Tags, Terms, View, Want};

use super::{Lowering, Pool};
use crate::capi::launch::{current_version, node_marks, security_groups, settings, unshared};
use crate::capi::tenancy::own_cluster;
use crate::capi::user_data::{Destination, secrets};

pub(in crate::capi) const SLOT: &str = "launch-template";

/// Knows the bootstrap config that the template is being made from.
pub(in crate::capi) const INPUT_SLOT: &str = "bootstrap";

pub(in crate::capi) const PATH: &str = "spec.awsLaunchTemplate";
pub(in crate::capi) const GROUPS: &str = "spec.awsLaunchTemplate.additionalSecurityGroups";

/// How the launch template of a pool is found.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Choice {
    pool: Arc<Pool>,
    spec: capi::LaunchTemplate,
    /// Upstream's name for it.
    usual: String,
}

impl Choice {
    /// `None` for a pool that asks for no template.
    pub fn new(pool: &Arc<Pool>, cx: &Lowering) -> Option<Self> {
        let usual = format!("{}-{}", pool.control_plane.name, cx.object.metadata.name);
        Some(Self { pool: pool.clone(), spec: pool.spec.aws_launch_template.clone()?, usual })
    }

    pub fn claims(&self, cx: &Lowering) -> Vec<Claim> {
        let terms = Terms { birth_tags: self.marks(), ..cx.terms.clone() };
        let mut claims = vec![Claim::nameless(SLOT, Want::derived(self.clone())).on(terms)];
        let input = self.pool.bootstrap.iter().flatten().cloned();
        claims.extend(input.map(|config| Claim::nameless(INPUT_SLOT, Want::known(config))));
        claims
    }

    /// The one that the node group has, which cannot change. Otherwise one that is free.
    pub fn choose(&self, view: &View) -> Pending<ResourceId> {
        let id = |name: &str| LaunchTemplate::id(&self.pool.id.scope, name);
        let group = view.observe::<Nodegroup>(&self.pool.id).known()?;
        if let Some(name) = group.and_then(|it| it.template.as_ref()?.name.as_ref()) {
            return Ok(id(name));
        }
        unshared::<LaunchTemplate>(&self.usual, &self.pool.cluster, |it| &it.tags, view)
    }

    /// The template's ID, and the version that the node group should run.
    pub fn current(&self, view: &View) -> Pending<(String, i64)> {
        current_version(&self.choose(view)?, SLOT, view)
    }

    /// Whether this version is upstream's, and was kept at adoption.
    pub fn is_inherited(&self, version: i64, view: &View) -> bool {
        let found = self.choose(view).and_then(|id| view.observe::<LaunchTemplate>(&id).known());
        found.ok().flatten().is_some_and(|it| it.is_inherited(version))
    }

    fn marks(&self) -> Tags {
        node_marks(&self.pool.cluster.name, &self.usual)
    }
}

fn usage(group: &Nodegroup, image: &ImageChoice, pool: &Pool, view: &View) -> Option<Usage> {
    let is_looked_up = !matches!(image, ImageChoice::Id(_));
    Some(Usage {
        version: group.template.as_ref()?.version.as_ref()?.parse().ok()?,
        is_moving: group.life.status.is(Status::UPDATING),
        is_behind: is_looked_up && pool.version_now(Some(group), view).ok() != group.version,
    })
}

impl Recipe for Choice {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let pool = &self.pool;
        pool.machines()?;
        let running = pool.running(cx)?;
        let mut launch = settings(&self.spec, pool.image(running, cx)?);
        let joining = pool.joining()?;
        let cluster = own_cluster(&pool.cluster, &pool.control_plane, cx)?;
        if let Some(bootstrap) = joining {
            let to = Destination::of(&pool.cluster.name, cluster)?;
            launch.user_data = Some(bootstrap.user_data(&to, &secrets(cx))?);
        } else {
            cx.warn(
                "the MachinePool has no bootstrap data, so its nodes join only if their image \
                 knows the cluster by itself",
            );
        }
        let additional = self.spec.additional_security_groups.as_deref().unwrap_or_default();
        launch.security_groups =
            security_groups(additional, GROUPS, cluster, &pool.control_plane, cx)?;
        launch.tags = self.marks();
        launch.tags.extend(pool.tags.value.clone());
        Ok(Want::spec::<LaunchTemplate>(WantedLaunchTemplate {
            usage: running.and_then(|group| usage(group, &launch.image, pool, cx)),
            launch: Field::new(PATH, launch),
            tags: pool.tags.clone(),
        }))
    }

    fn id(&self, view: &View) -> Option<Pending<ResourceId>> {
        Some(self.choose(view))
    }
}
