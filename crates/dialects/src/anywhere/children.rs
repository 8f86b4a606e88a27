//! The claims on a Cluster's parts.
//!
//! One recipe runs the checks, and decides for all parts at once. The claim on each part then waits
//! for its turn. So after a crash the store holds a beginning of the change, which is safe by itself.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use kedge_api::capi::{ClusterSpec, MachineDeploymentSpec, VsphereClusterSpec};
use kedge_api::{GroupKind, ObjectKey, Spec};
use kedge_plan::resources::child::Child;
use kedge_plan::{Cause, Claim, Code, Inquiry, Observed, Pending, Recipe, Terms, View, Want};

use super::addons::release;
use super::checks::Checks;
use super::config::{Config, part_key};
use super::expansion::{Part, expand, secret_key};
use super::installed::{Installed, labels_for};

const CHECKS: &str = "checks";

/// How long a group that was dropped waits for a new one: time for a first machine to fail, and for
/// its replacement.
const HANDOVER: SignedDuration = SignedDuration::from_mins(30);

const REPLICAS: &str = "spec.replicas";

/// The slot of a part.
pub(super) fn slot(part: &ObjectKey) -> String {
    format!("{}/{}", part.kind, part.name)
}

/// The claims on the parts that are wanted, and on those that are still there.
pub(super) fn claims(config: &Config, installed: &Installed, terms: &Terms) -> Vec<Claim> {
    let parts = expand(config, |_| Err(Code::Observing.because("reading the bundle")));
    let mut all = BTreeMap::from_iter(leftovers(config, installed).map(|key| (key, false)));
    all.extend(parts.iter().map(|part| (part.key.clone(), is_autoscaled(part, installed))));

    let deciding = Deciding { config: config.clone(), installed: installed.clone() };
    let claims = all.into_iter().map(|(key, is_autoscaled)| {
        let ignored = Vec::from_iter(is_autoscaled.then(|| REPLICAS.into()));
        let seen = installed.parts.get(&key).and_then(|it| it.generation);
        let (slot, id) = (slot(&key), Child::id(&key));
        Claim::new(slot, id, Want::derived(Writing { key, seen }))
            .on(Terms { ignored, ..terms.clone() })
    });
    claims.chain([Claim::nameless(CHECKS, Want::derived(deciding))]).collect()
}

/// The parts that are there, wanted or not.
fn leftovers<'i>(
    config: &Config,
    installed: &'i Installed,
) -> impl Iterator<Item = ObjectKey> + use<'i> {
    let secret = Some(secret_key(config.name())).filter(|it| installed.in_use.contains(it));
    installed.parts.keys().cloned().chain(secret)
}

/// Whether the count is an autoscaler's. One that new bounds leave outside is brought inside.
fn is_autoscaled(part: &Part, installed: &Installed) -> bool {
    part.bounds.is_some_and(|(least, most)| {
        let count = installed.field(&part.key, "/replicas").and_then(|it| it.as_i64());
        installed.parts.contains_key(&part.key)
            && count.is_none_or(|count| (least.into()..=most.into()).contains(&count))
    })
}

/// Waits until the Cluster that is being planned has these parts as it wants them.
pub(super) fn await_written(parts: &[ObjectKey], view: &View) -> Pending<()> {
    let mut claims = parts.iter().filter_map(|part| view.claim_in(view.object(), &slot(part)));
    match claims.find(|it| !it.is_settled()) {
        Some(going) if going.is_deleting() => Err(view.behind(
            going,
            Code::DependentsFirst,
            "a part that was dropped is being deleted",
        )),
        first => first.map_or(Ok(()), |it| Err(view.waiting_for(it))),
    }
}

/// What is to become of each part, and which others come first.
#[derive(Debug, PartialEq)]
struct Decisions(BTreeMap<ObjectKey, (Want, Vec<ObjectKey>)>);

#[derive(Debug, PartialEq)]
struct Deciding {
    config: Config,
    installed: Installed,
}

impl Recipe for Deciding {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let Self { config, installed } = self;
        let mut parts = expand(config, |minor| release::of(cx, &config.key, minor));
        let faults = Checks { config, installed, view: cx }.faults(&parts);
        if let Some(reading) = faults.iter().find(|it| it.code() == Code::Observing) {
            return Err(reading.clone());
        }
        let held = faults.iter().min_by_key(|it| it.actor());

        let wanted = Vec::from_iter(parts.iter().map(|it| it.key.clone()));
        let mut decisions = BTreeMap::new();
        for key in leftovers(config, installed) {
            let is_going = installed.parts.get(&key).is_some_and(|it| it.is_deleting);
            let stays = !is_going
                && (held.is_some()
                    || installed.in_use.contains(&key)
                    || self.stands_in(&key, &wanted, cx));
            let decision = match (stays, is_going || (!stays && carries_nothing(&key, cx))) {
                (true, _) => (Want::AsFound, Vec::new()),
                (_, true) => (Want::Nothing, Vec::new()),
                _ => (Want::Nothing, wanted.clone()),
            };
            decisions.insert(key, decision);
        }
        for part in &mut parts {
            self.count(part);
            decisions.insert(part.key.clone(), self.decide(part, held));
        }
        faults.iter().for_each(|fault| cx.wait(fault.clone()));
        Ok(Want::known(Decisions(decisions)))
    }
}

/// Whether a group has no machine that works. Once dropped, it would only heal in vain if it waited
/// for the other parts.
fn carries_nothing(part: &ObjectKey, view: &View) -> bool {
    let stored = part.is(MachineDeploymentSpec::KIND).then(|| view.observe(&Child::id(part)));
    matches!(stored, Some(Observed::Present(Child(it))) if it.status()["availableReplicas"] == 0)
}

impl Deciding {
    /// A group that was dropped and works stays while a new one is on its way, since its pods may
    /// have nowhere else to go. That is how a group is renamed.
    fn stands_in(&self, dropped: &ObjectKey, wanted: &[ObjectKey], cx: &mut Inquiry) -> bool {
        let is_group = |key: &ObjectKey| key.is(MachineDeploymentSpec::KIND);
        if !is_group(dropped) || cx.is_prediction() || cx.await_object(dropped).is_err() {
            return false;
        }
        let awaited = wanted.iter().filter(|it| is_group(it)).filter_map(|group| {
            let made_at = self.installed.parts.get(group).and_then(|it| it.made_at);
            let is_up = cx.claims_of(group).next().is_some() && cx.await_object(group).is_ok();
            (!is_up).then(|| made_at.unwrap_or(cx.now()) + HANDOVER)
        });
        let until = awaited.max().filter(|it| cx.now() < *it);
        until.inspect(|time| cx.wake_at(*time)).is_some()
    }

    fn decide(&self, part: &Part, held: Option<&Cause>) -> (Want, Vec<ObjectKey>) {
        let (labels, stored) = (labels_for(&self.config.key), self.installed.parts.get(&part.key));
        // Whoever has the Cluster API Cluster has the name, and so all the other parts.
        let root = Some(part_key::<ClusterSpec>(self.config.name())).filter(|it| *it != part.key);
        let mut after = Vec::from_iter(root);
        let want = match (stored, held) {
            (Some(_), Some(_)) if self.is_for_another_server(part) => Want::AsFound,
            (Some(stored), _) if held.is_some() || part.is_installed_as(stored) => {
                Want::spec::<Child>(part.kept(&labels, stored, held.is_some()))
            }
            (_, Some(cause)) => Want::Broken(cause.clone()),
            (_, None) => {
                after.extend(part.after.iter().cloned());
                part.renewed(&labels).map_or_else(Want::Broken, Want::spec::<Child>)
            }
        };
        (want, after)
    }

    /// The thumbprint of another vCenter would lock the cluster out of its own.
    fn is_for_another_server(&self, part: &Part) -> bool {
        let server = self.installed.field(&part.key, "/server");
        part.key == part_key::<VsphereClusterSpec>(self.config.name())
            && server.is_some_and(|it| *it != self.config.datacenter.server)
    }

    /// An autoscaled group that is new, or found again, starts from its VMs and its bounds. So it
    /// is given a count only if that is more than the least.
    fn count(&self, part: &mut Part) {
        let Some((least, most)) = part.bounds else { return };
        let stored = self.installed.field(&part.key, "/replicas").and_then(|it| it.as_i64());
        let written = part.loose["replicas"].as_i64().filter(|count| *count > least.into());
        let count = stored.map(|count| count.clamp(least.into(), most.into())).or(written);
        part.loose["replicas"] = count.into();
    }
}

/// The claim on one part.
#[derive(Debug, PartialEq)]
struct Writing {
    key: ObjectKey,
    /// Its generation when the Cluster was lowered. So an edit by others has it read again.
    seen: Option<i64>,
}

impl Recipe for Writing {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let unknown = || Code::Observing.because(format!("reading {}", self.key));
        let checks = cx.claim_in(cx.object(), CHECKS).ok_or_else(unknown)?;
        let (want, after) = checks.knows::<Decisions>()?.0.get(&self.key).ok_or_else(unknown)?;
        if !matches!(want, Want::Broken(_)) {
            await_written(after, cx)?;
        }
        // Until the part is lowered as it was written, its own claims speak of the spec before.
        let written = cx.observe::<Child>(&Child::id(&self.key)).known().ok().flatten();
        let is_ours = cx.claim_in(cx.object(), &slot(&self.key)).is_some_and(|it| it.is_held());
        let is_ahead = written.is_some_and(|it| it.0.metadata.generation > self.seen);
        if is_ours && is_ahead && !self.key.is(GroupKind::SECRET) {
            cx.wait(Code::Changing.because(format!("writing {}", self.key)));
        }
        Ok(want.clone())
    }
}
