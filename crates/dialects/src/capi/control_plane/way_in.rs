//! Keeping Kedge's own way into the cluster open, whatever `accessConfig` says.

use kedge_plan::lookups::Listing;
use kedge_plan::resources::eks::AccessEntry;
use kedge_plan::resources::eks::access_entry::Caller;
use kedge_plan::resources::eks::cluster::{Settings, WantedSettings};
use kedge_plan::{Arn, Code, Inquiry, Pending, ResourceId, View};

use crate::capi::joining::access::await_entries;

const BOTH: &str = "API_AND_CONFIG_MAP";

/// Holds back a mode that would shut out Kedge or nodes, and warns of a cluster that is made
/// without a way in. `principals` are those of the spec's access entries.
pub(super) fn keep_open(
    cluster: &ResourceId,
    principals: &[String],
    wanted: &mut WantedSettings,
    running: Option<&Settings>,
    cx: &mut Inquiry,
) {
    let mode = &mut wanted.authentication;
    if running.and_then(|it| it.authentication.as_deref()) == Some(BOTH)
        && mode.value.as_deref() == Some("API")
        && let Err(cause) = await_entry(cluster, principals, cx).and_then(|()| await_entries(cx))
    {
        mode.value = Some(BOTH.into());
        cx.wait(cause.at(mode.path));
    }
    if wanted.creator_is_admin.value == Some(false) {
        let own = own(principals.iter(), cx);
        if cx.or_wait(own) == Some(None) {
            cx.warn(
                "spec.accessEntries has none for Kedge's own credentials, and the cluster's \
                 creator is no administrator: Kedge may be unable to do anything inside it",
            );
        }
    }
}

/// Once `aws-auth` no longer counts, only an access entry lets Kedge in.
fn await_entry(cluster: &ResourceId, principals: &[String], view: &View) -> Pending<()> {
    if let Some(principal) = own(principals.iter(), view)? {
        return view.complete::<AccessEntry>(&cluster.part::<AccessEntry>(principal)).map(drop);
    }
    let entries = view.listed(&Listing::within::<AccessEntry>(cluster))?;
    own(entries.iter().map(|entry| &entry.name), view)?.map(drop).ok_or_else(|| {
        let message = format!("{cluster} has no access entry for Kedge's own credentials");
        Code::LastAccess.because(message).fix("add one to spec.accessEntries")
    })
}

/// The one of these ARNs that Kedge calls as.
fn own<'p>(
    principals: impl Iterator<Item = &'p String>,
    view: &View,
) -> Pending<Option<&'p String>> {
    for principal in principals {
        if Arn::parse(principal).map_or(Ok(false), |arn| Caller::is(&arn, view))? {
            return Ok(Some(principal));
        }
    }
    Ok(None)
}
