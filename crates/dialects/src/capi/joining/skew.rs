//! Keeping a control plane within reach of the kubelets of its self-managed nodes.

use std::collections::BTreeMap;

use kedge_api::capi::MachinePoolSpec;
use kedge_api::{ObjectKey, Spec};
use kedge_plan::resources::workload::Nodes;
use kedge_plan::{Cause, Claim, Code, Inquiry, Minor, ResourceId, View, Want};

use super::members;
use crate::capi::Lowering;

const SLOT: &str = "kubelets";

/// How many minor versions a kubelet may be behind its API server.
const MOST_BEHIND: u16 = 3;

/// The self-managed nodes of a cluster, by the object whose version they follow.
#[derive(Debug, Default, PartialEq)]
struct Kubelets(BTreeMap<ObjectKey, Group>);

/// A deployment, a pool, or a set or a Machine that stands alone.
#[derive(Debug, Default, PartialEq)]
struct Group {
    /// The version that it names. It rolls to that once the control plane is there.
    wanted: Option<Minor>,
    /// The oldest that it or any of its Machines names.
    oldest: Option<Minor>,
    provider_ids: Vec<String>,
}

/// The control plane's claim that knows its nodes. It is apart from the cluster's own, which is
/// read again whenever its manifests change.
pub(in crate::capi) fn claim(cx: &Lowering) -> Claim {
    let mut groups = BTreeMap::<_, Group>::new();
    for (object, _) in members::launchers(cx) {
        let family = cx.family.of_other(object);
        let key = family.deployment.or(family.set).unwrap_or(object).key();
        let (version, spec) = (members::version(object), object.spec());
        let is_leader = key == object.key();
        let group = groups.entry(key).or_default();
        group.wanted = if is_leader { version } else { group.wanted };
        group.oldest = group.oldest.into_iter().chain(version).min();
        let ids = spec["providerIDList"].as_array().into_iter().flatten();
        let ids = ids.chain([&spec["providerID"]]).filter_map(|it| it.as_str());
        group.provider_ids.extend(ids.map(Into::into));
    }
    Claim::nameless(SLOT, Want::known(Kubelets(groups)))
}

/// A wait for each group that the next hop, or any hop on the way to `goal`, would leave behind.
pub(in crate::capi) fn hindrances(
    cluster: &ResourceId,
    running: Minor,
    goal: Minor,
    cx: &mut Inquiry,
) -> Vec<Cause> {
    let known = cx.claim_in(cx.object(), SLOT).and_then(|it| it.known::<Kubelets>());
    let Some(Kubelets(groups)) = known.filter(|it| goal > running && !it.0.is_empty()) else {
        return Vec::new();
    };
    // Where the cluster cannot be reached, the manifests have to do.
    let nodes = match cx.observe::<Nodes>(&Nodes::id(cluster)).known() {
        Err(cause) if cause.code() == Code::Observing => return vec![cause],
        nodes => nodes.ok().flatten().map_or(&[][..], |it| &it.0),
    };
    let versions: BTreeMap<_, _> = (nodes.iter())
        .filter_map(|it| Some((it.provider_id.as_ref()?, Minor::parse(&it.kubelet_version)?)))
        .collect();
    let causes = Vec::from_iter(groups.iter().filter_map(|(key, group)| {
        // No node is newer than its control plane.
        let seen = group.provider_ids.iter().map(|id| *versions.get(id).unwrap_or(&running));
        let oldest = seen.chain(group.oldest).min()?;
        hindrance(key, Span { oldest, wanted: group.wanted, running, goal }, cx)
    }));
    if !causes.is_empty() {
        cx.keep_an_eye_on(&Nodes::id(cluster));
    }
    causes
}

/// The versions of one group of nodes, and those of their control plane.
#[derive(Clone, Copy)]
struct Span {
    oldest: Minor,
    wanted: Option<Minor>,
    running: Minor,
    goal: Minor,
}

/// The newest control plane that a kubelet works with.
fn reach(kubelet: Minor) -> Minor {
    (0..MOST_BEHIND).fold(kubelet, |version, _| version.next())
}

fn hindrance(group: &ObjectKey, span: Span, view: &View) -> Option<Cause> {
    let Span { oldest, wanted, running, goal } = span;
    let limit = reach(oldest).max(running);
    // A pool that names no version rolls after each hop. All others roll once, if at all.
    let gets_there = match wanted {
        Some(wanted) => wanted <= limit && goal <= reach(wanted),
        None => group.is(MachinePoolSpec::KIND),
    };
    if goal > limit && !gets_there {
        let message = format!(
            "{group} has nodes at {oldest}, which cannot follow to {goal}: a kubelet may be \
             {MOST_BEHIND} versions behind"
        );
        let fix = format!("take the cluster and {group} to {limit} first, and then go on");
        return Some(Code::UpgradeBlocked.because(message).fix(fix));
    }
    let message = format!("{group} must replace its nodes at {oldest} first");
    (running == limit).then(|| match view.most_pressing([group]) {
        Some(claim) => view.behind(claim, Code::NodeGroupBehind, &message),
        None => Code::NodeGroupBehind.because(message),
    })
}
