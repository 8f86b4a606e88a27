//! Making a group whole after a crash, or after its store was lost.

use super::{Member, Staffing, create, delete};
use crate::resources::child::Child;
use crate::resources::machine::group::{INHERITED, SEARCHED};
use crate::resources::machine::{Blueprint, ETCD_ENDPOINTS, FOUNDER, Stage};
use crate::{Claim, Pending, Tags};

impl Staffing<'_, '_> {
    /// A crash can fall between the two writes of a dismissal.
    pub(super) fn finish_dismissals(&mut self) {
        let halfway = self.leaving.iter().filter(|it| !it.object.is_deleting());
        self.steps.extend(halfway.map(|it| delete(it.object)));
    }

    /// Gives its Machine back to each computer that has lost it, before anything is counted.
    pub(super) fn reattach(&mut self, blueprint: &Blueprint, set: &str) -> usize {
        let lost =
            Vec::from_iter(self.wanted.survivors.iter().filter(|it| !self.has_machine(&it.name)));
        for survivor in &lost {
            let given = survivor.etcd_endpoints.clone().map(|urls| (ETCD_ENDPOINTS.into(), urls));
            let marks = &Tags::from_iter(given);
            let mut objects =
                self.shop.machine(&survivor.name, set, blueprint, &survivor.blueprint, marks);
            if let Some(version) = &survivor.version {
                objects[0].body["spec"]["version"] = version.as_str().into();
            }
            let remark = ", for a computer that the group made earlier";
            self.steps.push(create(objects, self.shop.set_key(set), remark));
        }
        if self.wanted.quorum.is_some() && !self.wanted.survivors.is_empty() {
            self.cx.note(INHERITED, true);
        }
        if lost.is_empty() {
            let own = self.cx.view.claim_in(self.shop.group, Claim::MAIN);
            self.cx.note(SEARCHED, own.map(|it| &it.entry.uid));
        }
        lost.len()
    }

    /// Makes the objects that a Machine lacks, as it does if a crash fell between their writes.
    pub(super) fn complete(&mut self, blueprint: &Blueprint, set: &str) -> Pending<()> {
        let view = self.cx.view;
        let may_lack = |it: &&Member| {
            it.is_made_from(&blueprint.digest)
                && it.vitals.is_some_and(|it| matches!(it.stage, Stage::Unborn | Stage::Unknown))
        };
        for member in self.staying.iter().filter(may_lack).filter(|_| !view.is_prediction()) {
            let mut marks = member.object.metadata.annotations.clone();
            marks.retain(|key, _| [FOUNDER, ETCD_ENDPOINTS].contains(&key.as_str()));
            let mut clones = self
                .shop
                .machine(&member.key.name, set, blueprint, &blueprint.digest, &marks)
                .split_off(1);
            // With this, the provider knows not to make a second computer.
            if let Some((infrastructure, id)) =
                clones.last_mut().zip(member.object.spec().get("providerID"))
            {
                infrastructure.body["spec"]["providerID"] = id.clone();
            }
            clones.retain(|it| view.claims_of(&it.key()).next().is_none());
            for clone in clones {
                if view.observe::<Child>(&Child::id(&clone.key())).known()?.is_none() {
                    self.steps.push(create(vec![clone], member.key.clone(), ""));
                }
            }
        }
        Ok(())
    }
}
