//! What a KubeadmControlPlane and an EtcdCluster share: a group of Machines that keeps a quorum.

use jiff::SignedDuration;
use kedge_api::capi::{
    self, Bootstrap, KubeadmConfigTemplateSpec, KubeadmControlPlaneSpec, LabelSelector,
    MachineSpec, MachineTemplate, MemberSpec, labels,
};
use kedge_api::{Object, ObjectKey, Spec};
use kedge_plan::resources::etcd::{Duty, Membership};
use kedge_plan::resources::kubeadm::Cluster;
use kedge_plan::resources::machine::{
    Blueprint, Charter, Council, ExternalEtcd, Group, Quorum, Role, Roll, WantedGroup,
};
use kedge_plan::resources::workload::Nodes;
use kedge_plan::{Claim, Code, Inquiry, Pending, Recipe, Tags, View, Want};
use serde_json::{Value, json};

use super::{group, headcount, session};
use crate::capi::kubeadm_control_plane::Configuring;
use crate::capi::{Lowering, survivors};
use crate::spec::{checked, faulty};

/// How long kubeadm's certificates last, unless its configuration says otherwise.
const USUAL_VALIDITY_DAYS: i64 = 365;

/// How long before their end machines are replaced, unless the spec says: time enough for a roll
/// that is stuck to be noticed and cured.
const USUAL_MARGIN_DAYS: i64 = 30;

/// Upstream's default for `minHealthyPeriodSeconds`.
const USUAL_HEALTHY_PERIOD: i32 = 3600;

/// Works out the [`WantedGroup`].
#[derive(Debug, PartialEq)]
pub(in crate::capi) struct Governing {
    /// An EtcdCluster is as a control plane with fewer fields.
    spec: KubeadmControlPlaneSpec,
    charter: Charter,
    goal: Pending<Blueprint>,
    template: MachineTemplate,
    selector: LabelSelector,
    /// kubeadm's own configuration, which a control plane's machines read as they join.
    settings: Option<Configuring>,
    recheck: String,
}

impl Governing {
    pub fn of(
        spec: KubeadmControlPlaneSpec,
        role: Role,
        partner: Option<ObjectKey>,
        settings: Option<Configuring>,
        cx: &Lowering,
    ) -> Pending<Self> {
        let cluster = cx.workload_cluster()?;
        let cluster_name = Cluster::object(&cluster).name.clone();
        let MemberSpec { deletion, infrastructure_ref, readiness_gates, taints } =
            spec.machine_template.spec.clone();
        let machine = MachineSpec {
            bootstrap: Bootstrap::default(),
            version: Some(spec.version.clone()),
            cluster_name: cluster_name.clone(),
            deletion,
            infrastructure_ref,
            readiness_gates,
            taints,
            ..MachineSpec::default()
        };
        let config = json!(spec.kubeadm_config_spec.clone().unwrap_or_default());
        let goal = blueprint(machine.clone(), &config, cx);
        let (validity, margin) = lifetimes(&spec, &config);
        let charter = Charter {
            replicas: spec.replicas.map_or(1, |it| it.try_into().unwrap_or(0)),
            machines: Group::of(cx.family.referrers()).machines,
            digest: goal.as_ref().ok().map(|it| it.digest.clone()),
            rollout_after: spec.rollout.as_ref().and_then(|it| it.after),
            has_lived: false,
            lived_since: None,
            cluster,
            role,
            partner,
            validity,
            margin,
        };
        Ok(Self {
            template: MachineTemplate {
                metadata: spec.machine_template.metadata.clone(),
                spec: Some(machine),
            },
            selector: selector(&cx.object.key(), &cluster_name),
            recheck: cx.recheck().unwrap_or_default(),
            spec,
            charter,
            goal,
            settings,
        })
    }

    /// The claims on its machines and on their members, and those that report on them.
    pub fn claims(self, cx: &Lowering) -> Vec<Claim> {
        let Charter { cluster, machines, replicas, .. } = self.charter.clone();
        let members = Group { machines, sets: Vec::new() };
        let keeping = Want::spec::<Membership>(Some(Duty::Keep));
        vec![
            Claim::nameless(Charter::SLOT, Want::derived(self.charter.clone())),
            Claim::new(Membership::SLOT, Membership::id(&cluster, &cx.object.key()), keeping),
            headcount::claim(&members, replicas.try_into().ok(), false),
            session::claim(self.selector.to_string()),
            group::main_claim(cx, group::winding_up(cx).unwrap_or_else(|| Want::derived(self))),
        ]
    }

    /// Waits unless the spec can be followed from where the group stands.
    fn check(&self, council: &Council, view: &View) -> Pending<()> {
        let Charter { cluster, role, replicas, partner, .. } = &self.charter;
        if council.role != *role {
            let cause = Code::ImmutableField
                .because("a cluster's etcd cannot change between stacked and external");
            return Err(cause.fix("take the change back, or make a new cluster"));
        }
        if *role == Role::Stacked && replicas % 2 == 0 {
            let cause = Code::InvalidSpec.because(format!(
                "a stacked etcd needs an odd number of machines, and not {replicas}"
            ));
            return Err(cause.at("spec.replicas").fix(format!("set it to {}", replicas + 1)));
        }
        let nodes = match (*role != Role::Etcd).then(|| Nodes::of(cluster, view)) {
            Some(Err(reading)) if reading.code() == Code::Observing => return Err(reading),
            nodes => nodes.and_then(Result::ok).unwrap_or_default(),
        };
        let admitted = match (council.admits(&self.spec.version, nodes), partner) {
            // etcd goes first, so it has to be able to follow an upgrade that is taken back. A
            // member that is too old for the others never starts, and gets no vote.
            (Err(cause), Some(plane))
                if *role == Role::Etcd && cause.code() == Code::NewerFound =>
            {
                let plane = Council::of(plane, view)?;
                let has_stayed = plane.seats.iter().any(|it| it.has_served)
                    && plane.admits(&self.spec.version, &[]).is_ok();
                if has_stayed { Ok(()) } else { Err(cause) }
            }
            (admitted, _) => admitted,
        };
        admitted.map_err(|cause| cause.at("spec.version"))
    }

    /// Waits until a new machine would find all that it needs.
    fn readiness(&self, council: &Council, view: &View) -> Pending<()> {
        Cluster::keyed(&self.charter.cluster, view)?;
        if council.role == Role::Stacked && !council.has_lived {
            ExternalEtcd::rule_out(&self.charter.cluster, view)?;
        }
        if let Some((etcd, object)) = council.etcd.as_ref().zip(self.charter.partner.as_ref()) {
            // The first machine would be outdated as soon as the other members had joined.
            if etcd.best().is_empty() || (etcd.settled.is_none() && !council.has_lived) {
                return Err(awaiting(object, view));
            }
        }
        let settings = self.settings.as_ref().filter(|_| council.has_lived);
        settings.map_or(Ok(()), |it| it.hold(council, view))
    }
}

impl Recipe for Governing {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let Charter { cluster, machines, partner, replicas, rollout_after, .. } =
            self.charter.clone();
        let watched = Group { machines, sets: Vec::new() };
        let survivors = match Group::has_searched(cx.object(), cx) && !watched.has_lost_one(cx) {
            true => Vec::new(),
            false => survivors(&cluster, cx.owner(), cx)?,
        };
        watched
            .none_newer(&survivors, &self.spec.version)
            .map_err(|cause| cause.at("spec.version"))?;
        let council = Council::of(cx.object(), cx)?;
        self.check(&council, cx)?;

        // etcd goes first, so that the API servers are replaced once.
        let is_etcd_moving = council.etcd.as_ref().is_some_and(|it| it.settled.is_none());
        if let Some(etcd) =
            partner.filter(|_| is_etcd_moving && council.seats.iter().any(|it| !it.is_current))
        {
            cx.wait(awaiting(&etcd, cx));
        }
        let pace =
            self.spec.rollout.as_ref().and_then(|it| it.strategy.as_ref()?.rolling_update.as_ref());
        let surge =
            pace.and_then(|it| it.max_surge.as_ref()).map_or(1, |it| it.of(replicas, true).min(1));
        let limits = self.spec.remediation.clone().unwrap_or_default();
        let seconds = |seconds: i32| SignedDuration::from_secs(seconds.into());
        Ok(Want::spec::<Group>(Some(WantedGroup {
            blueprint: Some(self.goal.clone()?),
            roll: (!is_etcd_moving).then_some(Roll { surge, unavailable: 1 - surge }),
            held_surge: 0,
            max_in_flight: usize::MAX,
            template: self.template.clone(),
            selector: self.selector.clone(),
            naming: self.spec.machine_naming.clone(),
            deletion: None,
            recheck: self.recheck.clone(),
            quorum: Some(Quorum {
                readiness: self.readiness(&council, cx),
                max_retry: limits.max_retry.and_then(|it| it.try_into().ok()),
                retry_period: seconds(limits.retry_period_seconds.unwrap_or(0)),
                min_healthy: seconds(
                    limits.min_healthy_period_seconds.unwrap_or(USUAL_HEALTHY_PERIOD),
                ),
            }),
            watched,
            cluster,
            replicas,
            rollout_after,
            survivors,
            foreign: Default::default(),
        })))
    }
}

fn awaiting(etcd: &ObjectKey, view: &View) -> kedge_plan::Cause {
    let waiting = || Code::DependencyNotReady.because(format!("waiting for {etcd}"));
    view.await_object(etcd).err().unwrap_or_else(waiting)
}

fn selector(group: &ObjectKey, cluster: &str) -> LabelSelector {
    let mut labels = Tags::from([(labels::CLUSTER_NAME.into(), cluster.into())]);
    match group.is(KubeadmControlPlaneSpec::KIND) {
        true => labels.insert(labels::CONTROL_PLANE.into(), String::new()),
        false => labels.insert(labels::ETCD_CLUSTER.into(), group.name.clone()),
    };
    LabelSelector { match_labels: Some(labels.into()), ..LabelSelector::default() }
}

/// The group's own `kubeadmConfigSpec` stands in for a template.
fn blueprint(machine: MachineSpec, config: &Value, cx: &Lowering) -> Pending<Blueprint> {
    let infrastructure =
        cx.family.get(&machine.infrastructure_ref.key(&cx.object.metadata.namespace));
    let infrastructure = infrastructure
        .and_then(|it| checked(it).map(|()| it).map_err(|cause| faulty(it, &cause)))
        .map_err(|cause| cause.at("spec.machineTemplate.spec.infrastructureRef"))?;

    // CoreDNS is upgraded in place.
    let mut lasting = config.clone();
    let mut cluster = lasting["clusterConfiguration"].as_object().cloned().unwrap_or_default();
    cluster.remove("dns");
    lasting["clusterConfiguration"] = cluster.into();
    let kind = KubeadmConfigTemplateSpec::KIND;
    let mut template = Object {
        api_version: format!("{}/{}", kind.group, capi::VERSION),
        kind: kind.kind.into(),
        ..Object::default()
    };
    template.metadata.name.clone_from(&cx.object.metadata.name);
    template.body.insert("spec".into(), json!({"template": {"spec": lasting}}));
    Ok(Blueprint::new(machine, infrastructure, Some(&template)).configured(config.clone()))
}

/// How long certificates last, and how long before their end a machine is replaced. No margin is
/// so long that a new machine is outdated.
fn lifetimes(spec: &KubeadmControlPlaneSpec, config: &Value) -> (SignedDuration, SignedDuration) {
    let days = |days: i64| SignedDuration::from_hours(days.clamp(0, 36_500) * 24);
    let validity = config["clusterConfiguration"]["certificateValidityPeriodDays"].as_i64();
    let validity = days(validity.filter(|it| *it > 0).unwrap_or(USUAL_VALIDITY_DAYS));
    let stated = spec.rollout.as_ref().and_then(|it| it.before.as_ref()?.certificates_expiry_days);
    let stated = stated.map(|it| days(it.into())).filter(|it| it.is_positive() && *it < validity);
    (validity, stated.unwrap_or(days(USUAL_MARGIN_DAYS).min(validity / 3)))
}
