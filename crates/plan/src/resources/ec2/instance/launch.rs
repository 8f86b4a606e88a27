//! The one launch of an instance.

use kedge_api::summary::Actor;

use super::{Instance, InstanceAction, NewInstance, Site, TAG, WantedInstance, update};
use crate::record::Progress;
use crate::resources::ec2::{image, used};
use crate::{
    Cause, Change, Code, Declared, Fault, FaultKind, Pending, Planner, ResourceId, Step, digest,
};

/// The notes of the idempotency token, and of the zone that it was sent for. EC2 knows a token
/// only within one zone.
const TOKEN: &str = "token";
const ZONE: &str = "zone";

/// After this many refusals for want of capacity, about a minute, another zone is tried.
const TRIES_IN_A_ZONE: u32 = 6;

/// Stands for the instances that are spread over zones together.
pub(super) fn peers(name: &str) -> ResourceId {
    used(format!("peers/{name}"))
}

pub(super) fn step(
    wanted: &WantedInstance,
    cx: &mut Planner<Instance>,
) -> Pending<Step<InstanceAction>> {
    let unread = || Err(Code::Observing.because(format!("reading {}", cx.id)));
    let launch = wanted.launch.clone().unwrap_or_else(unread)?;
    let mut settings = launch.settings;
    settings.security_groups = wanted.security_groups.value.clone()?;
    let picked = settings.image.resolve(settings.instance_type.as_deref(), cx.view);
    let image = picked.map_err(|cause| cause.at(wanted.image.path))?;
    let device = settings.root_volume.as_ref().map(|_| image::root_device(&image, cx.view));
    let root_device = device.transpose().map_err(|cause| cause.at(wanted.image.path))?;

    let mut changes = vec![Change::new(wanted.image.path, (), &image)];
    cx.initial(&wanted.instance_type, &mut changes);
    cx.initial_droppable(&wanted.metadata, &mut changes);
    let groups = wanted.security_groups.with(update::as_keys(&settings.security_groups));
    cx.initial_keys(&groups, &mut Vec::new());
    settings.tags = cx.initial_tags(&wanted.tags, &mut changes);
    settings.tags.insert(TAG.into(), cx.id.name.clone());
    update::note_fixed(wanted, cx);

    let site = site(&launch.sites, wanted, cx).cloned();
    let fresh = || digest(&format!("{} {}", cx.owner, cx.view.now()));
    let token: String = cx.recall(TOKEN).unwrap_or_else(fresh);
    cx.note(TOKEN, token.clone());
    let place = site.as_ref().map(|it| format!(" in {}", it.zone)).unwrap_or_default();
    let new = NewInstance { token, image, root_device, site, settings, hardware: launch.hardware };
    Ok(Step::new(format!("launch {}{place}", cx.id), InstanceAction::Launch(new.into()), changes))
}

/// A subnet in the zone with the fewest peers. That zone is kept unless it is out of capacity.
fn site<'a>(
    sites: &'a [Site],
    wanted: &WantedInstance,
    cx: &mut Planner<Instance>,
) -> Option<&'a Site> {
    let noted: Option<String> = cx.recall(ZONE);
    let site = match sites.iter().position(|it| Some(&it.zone) == noted.as_ref()) {
        Some(at) if is_out_of_capacity(cx) => {
            let others = sites[at..].iter().chain(sites).find(|it| it.zone != sites[at].zone);
            others.unwrap_or(&sites[at])
        }
        Some(at) => &sites[at],
        None => {
            let all = wanted.peers.iter().flat_map(|name| cx.view.needing(&peers(name)));
            let zones = Vec::from_iter(all.filter_map(|peer| zone_of(peer, cx)));
            sites.iter().min_by_key(|it| zones.iter().filter(|zone| **zone == it.zone).count())?
        }
    };
    cx.note(ZONE, site.zone.clone());
    Some(site)
}

fn zone_of(peer: Declared, cx: &Planner<Instance>) -> Option<String> {
    let seen = || {
        let seen = cx.view.model.observations.last(peer.entry.id.as_ref()?)??;
        Some(seen.get::<Instance>()?.first.zone.clone())
    };
    peer.recall(ZONE).or_else(seen).filter(|_| !peer.is_deleting())
}

/// Whether the latest try shows that, and no try can have launched anything.
fn is_out_of_capacity(cx: &Planner<Instance>) -> bool {
    let latest = cx.memory.attempts.values().max_by_key(|attempt| attempt.at);
    let zone: Option<String> = cx.recall(ZONE);
    cx.memory.unanswered_at.is_none()
        && latest.zip(zone).is_some_and(|(attempt, zone)| {
            attempt.failures >= TRIES_IN_A_ZONE
                && attempt.what.ends_with(&zone)
                && matches!(&attempt.progress, Progress::Failed(fault) if lacks_capacity(fault))
        })
}

fn lacks_capacity(fault: &Fault) -> bool {
    fault.kind == FaultKind::Busy && fault.message.to_lowercase().contains("capacity")
}

pub(super) fn diagnose(new: &NewInstance, fault: &Fault) -> Option<Cause> {
    let (kind, said) = (new.settings.instance_type.as_deref()?, &fault.message);
    let market = if new.settings.spot.is_some() { "spot" } else { "on-demand" };
    if lacks_capacity(fault) {
        let place = new.site.as_ref().map(|it| format!(" in {}", it.zone)).unwrap_or_default();
        let cause = Code::Busy.because(format!("EC2 has no {market} {kind} to spare{place}"));
        return Some(cause.fix("wait, or choose another instance type or zone").on(Actor::User));
    }
    match fault.kind {
        FaultKind::Quota => Some(
            Code::QuotaExceeded
                .because(format!("the account may not run another {market} {kind}: {said}"))
                .fix("raise EC2's quota in Service Quotas, or end other instances"),
        ),
        // The profile was read from IAM before the launch.
        FaultKind::Invalid if said.contains("Invalid IAM Instance Profile") => {
            let profile = new.settings.profile.as_ref()?;
            let message = format!("EC2 does not know the instance profile {profile} yet");
            Some(Code::IamPropagating.because(message))
        }
        _ => None,
    }
}
