//! Keeping the way into a cluster open, for Kedge itself, nodes and capabilities.

use super::{AccessEntry, WantedAccessEntry, as_role};
use crate::lookups::Listing;
use crate::resources::eks::{Capability, FargateProfile, Nodegroup, roles};
use crate::{Arn, Code, Observable, Pending, Phase, Planner, ResourceId};

/// The user or the session that Kedge's own credentials are.
#[derive(Clone, Debug, PartialEq)]
pub struct Caller(pub Arn);

impl Observable for Caller {
    const KIND: &'static str = "sts-caller";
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
        let access = cx.view.access();
        let caller = match &access.role {
            Some(role) => Some(role),
            None => {
                let id = ResourceId::new::<Caller>(access.scope.global(), "of Kedge");
                cx.view.observe::<Caller>(&id).known()?.map(|caller| &caller.0)
            }
        };
        Ok(caller.is_some_and(|caller| identity(caller) == identity(&self.principal)))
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

    /// A wait, if deleting the entry would shut one of these out of a cluster that stays.
    pub(super) fn check_deletion(&self, cx: &Planner<Self>) -> Pending<()> {
        let (cluster, view) = (cx.cluster_id(), cx.view);
        let cluster_goes = view.declared(cluster).is_some_and(|it| {
            let terms = it.terms();
            let stays = terms.read_only || terms.retain.unwrap_or(terms.retain_alone);
            it.is_deleting() && it.is_held() && !stays && terms.protected != Some(true)
        });
        if cluster_goes {
            return Ok(());
        }
        if self.is_ours(cx)? {
            let message = format!("{} is Kedge's own way into {cluster}", cx.id);
            return Err(Code::LastAccess.because(message));
        }

        let Some(role) = as_role(&self.principal).map(roles::used) else { return Ok(()) };
        let users = if self.is_for_nodes() {
            let groups = view.listed(&Listing::within::<Nodegroup>(cluster));
            let profiles = view.listed(&Listing::within::<FargateProfile>(cluster));
            [groups?, profiles?].concat()
        } else {
            view.listed(&Listing::within::<Capability>(cluster))?.to_vec()
        };
        for user in &users {
            let facts = view.facts(user)?.filter(|it| it.uses.contains(&role));
            let Some(facts) = facts else { continue };
            let first = format!("{user} must go first");
            return Err(match view.declared(user).filter(|it| it.is_deleting()) {
                Some(declared) => view.behind(declared, Code::DependentsFirst, &first),
                None if facts.phase == Phase::Deleting => Code::Deleting.because(first),
                None => Code::InUse.because(format!("{} is still used by {user}", cx.id)),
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
