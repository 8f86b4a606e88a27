//! All that a self-managed node needs to be let into an EKS cluster.
//!
//! The control plane gives the nodes' roles their [`access`]. Whatever launches a node asks a
//! [`Joining`] whether it can be admitted yet, and for its user data.

pub(super) mod access;
mod members;
pub(super) mod skew;

use kedge_api::{Object, ObjectKey};
use kedge_plan::resources::ec2::Secrets;
use kedge_plan::resources::ec2::launch_template::UserData;
use kedge_plan::resources::eks::Cluster;
use kedge_plan::resources::iam::{InstanceProfile, Role};
use kedge_plan::{Arn, Cause, Claim, Code, Field, Minor, Pending, ResourceId, View};

use super::tenancy::own_cluster;
use super::user_data::{Bootstrap, Destination, Packing, secrets, taints};
use super::{Eks, Lowering};
use crate::spec::faulty;

/// How the node of a Machine, or each node of a MachinePool, gets into its cluster.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Joining {
    cluster: ResourceId,
    control_plane: ObjectKey,
    /// The version that the control plane's spec names.
    goal: Option<Minor>,
    /// The node's own version, and the object that names it.
    version: Option<(Minor, ObjectKey)>,
    profile: Field<Option<ResourceId>>,
    bootstrap: Pending<Option<Bootstrap>>,
    /// As the kubelet takes them.
    taints: Vec<String>,
    packing: Packing,
}

/// What a node that can be let in is launched with.
pub(super) struct Admitted<'a> {
    pub cluster: &'a Cluster,
    pub profile: &'a InstanceProfile,
}

impl Joining {
    /// For the object being lowered, whose nodes have the instance profile of this name or ARN.
    pub fn new(cx: &Lowering, eks: &Eks, profile: Field<Option<String>>) -> Self {
        let holder = cx.family.machine.or(cx.family.machine_pool);
        let version = |it: &Object| Some((members::version(it)?, it.key()));
        // A pool's user data is in its launch template, where a new taint would replace each node.
        let taints = cx.family.machine.and_then(|it| it.spec()["taints"].as_array());
        Self {
            cluster: eks.id.clone(),
            control_plane: eks.object.key(),
            goal: eks.spec.version.as_deref().and_then(Minor::parse),
            version: holder.and_then(version),
            profile: profile.with(profile.value.as_ref().map(|it| members::profile(&eks.id, it))),
            bootstrap: bootstrap(cx, holder),
            taints: taints.into_iter().flatten().filter_map(taints::written).collect(),
            packing: Packing::IfTooLong,
        }
    }

    /// The same, with user data that is never compressed if the user says so.
    pub fn uncompressed(self, is_asked: bool) -> Self {
        Self { packing: if is_asked { Packing::Forbidden } else { self.packing }, ..self }
    }

    /// The config that the node boots with.
    pub fn bootstrap(&self) -> &Pending<Option<Bootstrap>> {
        &self.bootstrap
    }

    /// The instance profile.
    pub fn needs(&self) -> Vec<ResourceId> {
        Vec::from_iter(self.profile.value.clone())
    }

    /// The version that a new node runs. A kubelet may not be newer than its API server.
    pub fn version(&self, view: &View) -> Pending<Minor> {
        let id = &self.cluster;
        let running = own_cluster(id, &self.control_plane, view)?.version;
        let running =
            running.ok_or_else(|| Code::Settling.because("waiting for the cluster's version"))?;
        let Some((own, holder)) = &self.version else { return Ok(running) };
        if *own <= running {
            return Ok(*own);
        }
        let on_its_way = self.goal.filter(|goal| goal >= own);
        Err(match on_its_way.and_then(|_| view.claim_in(&self.control_plane, Claim::MAIN)) {
            Some(claim) => {
                let message = format!("waiting for {id} to reach {own}");
                view.behind(claim, Code::ClusterUpgrading, &message)
            }
            None => Code::InvalidSpec
                .because(format!("{holder} asks for {own}, and {id} runs {running}"))
                .fix(format!("upgrade {} to {own}, or ask for {running}", self.control_plane)),
        })
    }

    /// Waits until a node that boots now would be let in. The cluster may be updating.
    pub fn admit<'a>(&self, view: &View<'a>) -> Pending<Admitted<'a>> {
        // What is wrong with the profile is said while the cluster is still being made.
        let identity = self.identity(view).map_err(|cause| cause.at(self.profile.path));
        let cluster = own_cluster(&self.cluster, &self.control_plane, view);
        let ((profile, role), cluster) = (identity?, cluster?);
        self.version(view)?;
        access::await_grant(&role, &self.cluster, cluster, &self.control_plane, view)?;
        Ok(Admitted { cluster, profile })
    }

    /// What the node boots from.
    pub fn user_data(&self, view: &View) -> Pending<UserData> {
        let bootstrap =
            self.bootstrap.as_ref().map_err(Cause::clone)?.as_ref().ok_or_else(|| {
                Code::InvalidSpec
                    .because("nothing says how the node is to join: it has no bootstrap data")
                    .fix("name a NodeadmConfig or an EKSConfig in bootstrap.configRef")
            })?;
        let cluster = own_cluster(&self.cluster, &self.control_plane, view)?;
        let to = Destination::of(&self.cluster.name, cluster)?;
        bootstrap.tainted(&self.taints).packed(&to, &secrets(view), self.packing)
    }

    /// What the user data takes from Secrets.
    pub fn secrets(&self, view: &View) -> Pending<Secrets> {
        let config = self.bootstrap.as_ref().map_err(Cause::clone)?.as_ref();
        let values = config.map(|it| it.secret_values(&secrets(view))).transpose()?;
        Ok(Secrets(values.unwrap_or_default()))
    }

    /// The instance profile and its role, each complete if an object declares it.
    fn identity<'a>(&self, view: &View<'a>) -> Pending<(&'a InstanceProfile, Arn)> {
        let id = self.profile.value.as_ref().ok_or_else(|| {
            Code::InvalidSpec
                .because("a node without an instance profile cannot sign in to its cluster")
                .fix("name a profile whose role has AmazonEKSWorkerNodePolicy")
        })?;
        let profile = view.complete::<InstanceProfile>(id)?;
        let role = access::role_of(id, view)?.ok_or_else(|| {
            Code::RoleNotReady
                .because(format!("{id} holds no role"))
                .fix("add a role that has AmazonEKSWorkerNodePolicy to it")
        })?;
        Ok((profile, view.resolve::<Role>(&self.profile.with(Ok(Role::link(&role))))?))
    }
}

fn bootstrap(cx: &Lowering, holder: Option<&Object>) -> Pending<Option<Bootstrap>> {
    if let Some(config) = cx.family.bootstrap_config().transpose()? {
        return Bootstrap::of(config).map(Some).map_err(|cause| faulty(config, &cause));
    }
    let name = holder.and_then(|it| members::described(it)["bootstrap"]["dataSecretName"].as_str());
    Ok(name.filter(|it| !it.is_empty()).map(|name| Bootstrap::Secret(name.into())))
}
