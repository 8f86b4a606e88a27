//! The version of a pool's launch template that it should run.

use kedge_plan::resources::ec2::LaunchTemplate;
use kedge_plan::{Code, Pending, Resource, ResourceId, View};

/// The ID of the template that the object claims in `slot`, and the version that is wanted of it.
pub(in crate::capi) fn current_version(
    id: &ResourceId,
    slot: &str,
    view: &View,
) -> Pending<(String, i64)> {
    let unclaimed = || Code::Observing.because(format!("reading {id}"));
    let claim = view.claim_in(view.object(), slot).ok_or_else(unclaimed)?;
    let found = view.observe::<LaunchTemplate>(id).known()?;
    let found = found.filter(|it| it.owner() == Some(view.owner()));
    let current = found
        .zip(claim.wanted::<LaunchTemplate>())
        .and_then(|(found, wanted)| Some((found.template_id.clone(), found.version_for(wanted)?)));
    current.ok_or_else(|| view.waiting_for(claim))
}
