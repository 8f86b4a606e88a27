//! What a pool wants of its Auto Scaling group.

use std::sync::Arc;

use kedge_api::capi::{MixedInstancesPolicy, RefreshPreferences, ResourceRef, SuspendProcesses};
use kedge_plan::resources::autoscaling::PoolGroup;
use kedge_plan::resources::autoscaling::group::{Mix, Pace, WantedPoolGroup};
use kedge_plan::resources::ec2::MatchingSubnets;
use kedge_plan::resources::eks::Names;
use kedge_plan::{Claim, Code, Field, Inquiry, Pending, Recipe, ResourceId, Terms, View, Want};

use super::{Lowering, Pool};
use crate::capi::launch::{Placement, lifecycle_hook, seconds};
use crate::capi::machine::timeout;
use crate::capi::network::Layout;
use crate::spec::text;

/// A field of the MachinePool.
const REPLICAS: &str = "spec.replicas";

const SUBNETS: &str = "spec.subnets";

/// No field of the spec names it, but a plan has to.
const TEMPLATE_VERSION: &str = "status.launchTemplateVersion";

/// Upstream's cooldown and warm-up, in seconds. It reads zero as unset.
const USUAL_SECONDS: i32 = 300;

/// With all of the group in service and a tenth more allowed, a refresh launches before it
/// terminates.
const USUAL_PACE: Pace = Pace { min_healthy: 100, max_healthy: 110, warmup: None };

#[derive(Debug, PartialEq)]
struct Group(Arc<Pool>);

pub(super) fn claim(pool: &Arc<Pool>, cx: &Lowering) -> Claim {
    let is_autoscaled = pool.machines().is_ok_and(|it| it.is_autoscaled);
    let terms = Terms {
        birth_tags: pool.marks(),
        ignored: Vec::from_iter(is_autoscaled.then(|| REPLICAS.into())),
        ..cx.terms.clone()
    };
    Claim::nameless(Claim::MAIN, Want::derived(Group(pool.clone()))).on(terms)
}

impl Recipe for Group {
    /// What may have to wait holds up only its own field, so that a pause in launches always ends.
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let (pool, spec) = (&self.0, &self.0.spec);
        let time = |path, time| {
            let seconds = seconds(time, path)?.filter(|it| *it > 0);
            Pending::Ok(Field::new(path, seconds.unwrap_or(USUAL_SECONDS)))
        };
        let hooks = spec.lifecycle_hooks.iter().flatten();
        let hooks = hooks.map(|hook| Ok((hook.name.clone(), lifecycle_hook(hook)?.value)));
        let (min, max) = (spec.min_size.unwrap_or(1), spec.max_size.unwrap_or(1));
        Ok(Want::spec::<PoolGroup>(WantedPoolGroup {
            cluster: pool.cluster.clone(),
            needs: self.needs().into_iter().chain(pool.template_id(cx).ok()).collect(),
            template: Field::new(TEMPLATE_VERSION, pool.template(cx)),
            mix: Field::new(
                "spec.mixedInstancesPolicy",
                spec.mixed_instances_policy.as_ref().map(mix),
            ),
            subnets: self.subnets(cx),
            min: Field::new("spec.minSize", min),
            max: Field::new("spec.maxSize", max),
            desired: Field::new(REPLICAS, self.desired(min, max)),
            cooldown: time("spec.defaultCoolDown", &spec.default_cool_down)?,
            warmup: time("spec.defaultInstanceWarmup", &spec.default_instance_warmup)?,
            rebalance: Field::new("spec.capacityRebalance", spec.capacity_rebalance == Some(true)),
            suspended: Field::new(
                "spec.suspendProcesses",
                suspended(spec.suspend_processes.clone().unwrap_or_default()),
            ),
            first_hooks: hooks.collect::<Pending<_>>()?,
            pace: pace(&spec.refresh_preferences.clone().unwrap_or_default()),
            drain_limit: timeout(pool.machines().ok().and_then(|it| it.drain_seconds)),
            recheck: pool.recheck.clone(),
            secrets: pool.joining.secrets(cx),
            tags: pool.tags.clone(),
        }))
    }

    fn id(&self, view: &View) -> Option<Pending<ResourceId>> {
        Some(self.0.group_id(view))
    }

    fn needs(&self) -> Vec<ResourceId> {
        [self.0.network.clone(), self.0.joining.needs()].concat()
    }
}

impl Group {
    fn desired(&self, min: i32, max: i32) -> Pending<i32> {
        let machines = self.0.machines()?;
        let asked = machines.replicas.unwrap_or(1);
        let desired = asked.max(min).min(max);
        if desired == asked || machines.replicas.is_none() || machines.is_autoscaled {
            return Ok(desired);
        }
        Err(Code::InvalidSpec
            .because(format!(
                "the MachinePool asks for {asked} replicas, and the group may have {min} to {max}"
            ))
            .fix("widen spec.minSize and spec.maxSize, or change the MachinePool's spec.replicas")
            .at(if asked < min { "spec.minSize" } else { "spec.maxSize" }))
    }

    fn subnets(&self, view: &View) -> Pending<Field<Option<Names>>> {
        let (pool, spec) = (&self.0, &self.0.spec);
        let mut ids = Vec::new();
        for picked in spec.subnets.iter().flatten() {
            ids.extend(self.picked(picked, view)?);
        }
        if !ids.is_empty() {
            return Ok(Field::new(SUBNETS, Some(ids.into_iter().collect())));
        }
        let placement = Placement {
            path: SUBNETS,
            ids: &[],
            zones: spec.availability_zones.as_deref().unwrap_or_default(),
            failure_domains: &pool.machines()?.zones,
            kind: spec.availability_zone_subnet_type.as_deref(),
        };
        let running = pool.running(view)?.and_then(|it| it.settings.subnets.as_ref());
        placement.subnets(running, &pool.control_plane, view)
    }

    /// Filters pick among the subnets of the cluster's VPC.
    fn picked(&self, picked: &ResourceRef, view: &View) -> Pending<Vec<String>> {
        if let Some(id) = text(&picked.id) {
            return Ok(vec![id]);
        }
        let vpc = Layout::of(view, &self.0.control_plane)?.vpc.clone();
        let filters =
            picked.filters.iter().flatten().map(|it| (it.name.clone(), it.values.clone()));
        let filters = Vec::from_iter(filters.chain([("vpc-id".into(), vec![vpc])]));
        let search = MatchingSubnets::id(&self.0.cluster.scope, &filters);
        match view.observe::<MatchingSubnets>(&search).known()? {
            Some(MatchingSubnets(found)) if !found.is_empty() => {
                Ok(found.iter().map(|it| it.subnet.clone()).collect())
            }
            _ => {
                let message = format!("no subnet matches {}", search.name);
                Err(Code::ResourceMissing.because(message).at(SUBNETS))
            }
        }
    }
}

fn mix(policy: &MixedInstancesPolicy) -> Mix {
    let (shares, usual) =
        (policy.instances_distribution.clone().unwrap_or_default(), Mix::default());
    Mix {
        types: policy.overrides.iter().flatten().map(|it| it.instance_type.clone()).collect(),
        on_demand_strategy: text(&shares.on_demand_allocation_strategy)
            .unwrap_or(usual.on_demand_strategy),
        on_demand_base: shares.on_demand_base_capacity.unwrap_or(usual.on_demand_base),
        on_demand_percentage: (shares.on_demand_percentage_above_base_capacity)
            .unwrap_or(usual.on_demand_percentage),
        spot_strategy: text(&shares.spot_allocation_strategy).unwrap_or(usual.spot_strategy),
    }
}

fn suspended(SuspendProcesses { all, processes }: SuspendProcesses) -> Names {
    let each = processes.unwrap_or_default();
    let processes = [
        ("AZRebalance", each.az_rebalance),
        ("AddToLoadBalancer", each.add_to_load_balancer),
        ("AlarmNotification", each.alarm_notification),
        ("HealthCheck", each.health_check),
        ("InstanceRefresh", each.instance_refresh),
        ("Launch", each.launch),
        ("ReplaceUnhealthy", each.replace_unhealthy),
        ("ScheduledActions", each.scheduled_actions),
        ("Terminate", each.terminate),
    ];
    let suspended = processes.into_iter().filter(|(_, own)| own.or(all) == Some(true));
    suspended.map(|(name, _)| name.into()).collect()
}

/// One who sets only the least expects AWS's default for the most, which is the group's own size.
fn pace(preferences: &RefreshPreferences) -> Option<Pace> {
    let (least, most) = (preferences.min_healthy_percentage, preferences.max_healthy_percentage);
    (preferences.disable != Some(true)).then_some(Pace {
        min_healthy: least.unwrap_or(USUAL_PACE.min_healthy),
        max_healthy: most.or(least.map(|_| 100)).unwrap_or(USUAL_PACE.max_healthy),
        warmup: preferences.instance_warmup,
    })
}
