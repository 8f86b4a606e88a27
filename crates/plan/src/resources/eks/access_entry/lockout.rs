//! Keeping the way into a cluster open, for Kedge itself, nodes and capabilities.

use super::{AccessEntry, WantedAccessEntry, as_role};
use crate::lookups::Listing;
use crate::resources::eks::node_access::NodeEntries;
use crate::resources::eks::{Capability, Cluster, FargateProfile, Nodegroup, roles};
use crate::{
    Access, Arn, Cause, Code, Keys, Observable, Pending, Phase, Planner, ResourceId, View,
};

/// The user or the session that some credentials are.
#[derive(Clone, Debug, PartialEq)]
pub struct Caller(pub Arn);

impl Observable for Caller {
    const KIND: &'static str = "sts-caller";
}

impl Caller {
    /// The lookup, for credentials that assume no role. Two users' keys may be of one account.
    pub fn id(access: &Access) -> ResourceId {
        let whose = access.keys.as_ref().map_or("Kedge".into(), Keys::fingerprint);
        ResourceId::new::<Self>(access.scope.global(), &format!("of {whose}"))
    }

    /// The role, user or session that the calls for an object are made as.
    pub fn of<'a>(view: &View<'a>) -> Pending<Option<&'a Arn>> {
        match view.access().role() {
            Some(role) => Ok(Some(role)),
            None => Ok(view.observe::<Self>(&Self::id(view.access())).known()?.map(|it| &it.0)),
        }
    }

    /// Whether the calls for an object are made as this role or user.
    pub fn is(principal: &Arn, view: &View) -> Pending<bool> {
        Ok(Self::of(view)?.is_some_and(|caller| identity(caller) == identity(principal)))
    }
}

/// The account, type and name of a principal. A session's ARN has its role's name, but no path.
fn identity(arn: &Arn) -> (String, &str, String) {
    let mut segments = arn.resource().split('/');
    let (r#type, name) = match segments.next().unwrap_or_default() {
        "assumed-role" => ("role", segments.next().unwrap_or_default()),
        r#type => (r#type, arn.name()),
    };
    (arn.scope().account, r#type, name.to_lowercase())
}

impl AccessEntry {
    fn is_ours(&self, cx: &Planner<Self>) -> Pending<bool> {
        Caller::is(&self.principal, cx.view)
    }

    /// For a removal that would leave the entry without permissions: a wait, if it is Kedge's own.
    pub(super) fn unless_ours(
        &self,
        wanted: &WantedAccessEntry,
        cx: &Planner<Self>,
    ) -> Pending<()> {
        if !self.is_ours(cx)? {
            return Ok(());
        }
        let has_groups = wanted.groups.value.as_ref().is_some_and(|groups| !groups.is_empty());
        Err(if has_groups || !wanted.policies.value.is_empty() {
            Code::Queued.because(format!("{} gets its new permissions first", cx.id))
        } else {
            Code::LastAccess
                .because(format!("{} is Kedge's own, and would have no permissions left", cx.id))
                .fix("give it an access policy or a group")
        })
    }

    /// Why the entry is needed for as long as its cluster is there, if it is.
    fn lasting_need(&self, cx: &Planner<Self>) -> Pending<Option<Cause>> {
        let (id, cluster) = (cx.id, cx.cluster_id());
        if self.is_ours(cx)? {
            let message = format!("{id} is Kedge's own way into {cluster}");
            return Ok(Some(Code::LastAccess.because(message)));
        }
        let launched = cx.view.declared(&NodeEntries::id(cluster));
        let launched = launched.and_then(|it| it.wanted::<NodeEntries>());
        if self.is_for_nodes() && launched.is_some_and(|it| it.roles.contains(&self.principal)) {
            let message = format!("{id} is still used by the self-managed nodes of {cluster}");
            return Ok(Some(Code::InUse.because(message)));
        }
        let found = cx.view.observe::<Cluster>(cluster).known()?.map(|it| &it.settings);
        let auto_mode = found.filter(|it| it.auto_compute == Some(true));
        let serves = auto_mode.is_some_and(|it| it.node_role.as_ref() == Some(&self.principal));
        let message = || format!("{id} is still used by the Auto Mode nodes of {cluster}");
        Ok(serves.then(|| Code::InUse.because(message())))
    }

    /// A wait, if deleting the entry would shut one of these out. A cluster that is being deleted
    /// may still stay, for a part that is protected or that no object declares.
    pub(super) fn check_deletion(&self, cx: &Planner<Self>) -> Pending<()> {
        let (id, cluster, view) = (cx.id, cx.cluster_id(), cx.view);
        let cluster_goes = view.declared(cluster).is_some_and(|it| {
            let terms = it.terms();
            let stays = terms.read_only || terms.retain.unwrap_or(terms.retain_alone);
            it.is_deleting() && it.is_held() && !stays && terms.protected != Some(true)
        });
        let role = as_role(&self.principal).map(roles::used);
        let goes_last = match self.lasting_need(cx)? {
            Some(need) if view.declared(id).is_some_and(|it| !it.entry.deleting) => {
                return Err(need.fix("put it back in the spec"));
            }
            Some(need) if !cluster_goes => return Err(need),
            None if role.is_none() => return Ok(()),
            need => need.is_some(),
        };

        let listings = [
            (self.is_for_nodes(), Listing::within::<Nodegroup>(cluster)),
            (self.is_for_nodes(), Listing::within::<FargateProfile>(cluster)),
            (!self.is_for_nodes(), Listing::within::<Capability>(cluster)),
        ];
        let listings = listings.iter().filter(|(may_use, _)| goes_last || *may_use);
        // All are asked for before any is waited for, so that they are read side by side.
        let parts: Vec<_> = listings.map(|(_, listing)| view.listed(listing)).collect();
        for part in parts.into_iter().collect::<Pending<Vec<_>>>()?.into_iter().flatten() {
            let Some(facts) = view.facts(part)? else { continue };
            let stays = if role.as_ref().is_some_and(|role| facts.uses.contains(role)) {
                format!("{id} is still used by {part}")
            } else if goes_last {
                format!("{id} stays with its cluster, which still has {part}")
            } else {
                continue;
            };
            let first = format!("{part} must go first");
            return Err(match view.declared(part).filter(|it| it.is_deleting()) {
                Some(declared) => view.behind(declared, Code::DependentsFirst, &first),
                None if facts.phase == Phase::Deleting => Code::Deleting.because(first),
                None => Code::InUse.because(stays),
            });
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_session_is_its_role_whatever_the_path() {
        let arn = |rest: &str| Arn::parse(&format!("arn:aws:{rest}")).unwrap();
        let session = arn("sts::111122223333:assumed-role/Kedge/i-0abc");
        assert_eq!(identity(&session), identity(&arn("iam::111122223333:role/ops/Kedge")));
        assert_ne!(identity(&session), identity(&arn("iam::111122223333:user/Kedge")));
        assert_ne!(identity(&session), identity(&arn("iam::444455556666:role/Kedge")));
    }
}
