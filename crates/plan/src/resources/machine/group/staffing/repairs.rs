//! Making a group whole after a crash, or after its store was lost.

use kedge_api::Object;
use kedge_api::capi::labels;

use super::{Member, Staffing, create, delete};
use crate::resources::child::Child;
use crate::resources::kubeadm::Cluster;
use crate::resources::machine::group::objects::hash_of;
use crate::resources::machine::group::{Edit, INHERITED, SEARCHED, Write};
use crate::resources::machine::{BLUEPRINT, Blueprint, Charter, ETCD_ENDPOINTS, FOUNDER, Stage};
use crate::{Claim, Pending, Step, Tags};

impl Staffing<'_, '_> {
    /// A crash can fall between the two writes of a dismissal.
    pub(super) fn finish_dismissals(&mut self) {
        let halfway = self.leaving.iter().filter(|it| !it.object.is_deleting());
        self.steps.extend(halfway.map(|it| delete(it.object)));
    }

    /// Gives its Machine back to each computer that has lost it, before anything is counted. Says
    /// how many it is still doing that for.
    pub(super) fn reattach(&mut self, blueprint: &Blueprint, set: &str) -> Pending<usize> {
        let lost =
            Vec::from_iter(self.wanted.survivors.iter().filter(|it| !self.has_machine(&it.name)));
        let has_only_founder = self.has_found_only_a_founder()?;
        for survivor in &lost {
            let given = survivor.etcd_endpoints.clone().map(|urls| (ETCD_ENDPOINTS.into(), urls));
            let founds = has_only_founder.then(|| (FOUNDER.into(), "true".into()));
            let marks = &Tags::from_iter(given.into_iter().chain(founds));
            let mut objects =
                self.shop.machine(&survivor.name, set, blueprint, &survivor.blueprint, marks);
            if let Some(version) = &survivor.version {
                objects[0].body["spec"]["version"] = version.as_str().into();
            }
            if let Some(id) = &survivor.provider_id {
                tie(&mut objects, id);
            }
            let remark = ", for a computer that the group made earlier";
            self.steps.push(create(objects, self.shop.set_key(set), remark));
        }
        if self.wanted.quorum.is_some() && !self.wanted.survivors.is_empty() && !has_only_founder {
            self.cx.note(INHERITED, true);
        }
        // Until a Machine has its other objects, dismissing it would leave the computer behind.
        // Until the watch has shown them, it seems to have no computer, and to be spare.
        let is_found = |it: &&Member| self.wanted.survivors.iter().any(|of| of.name == it.key.name);
        let mut unfinished = lost.len();
        for member in self.staying.iter().filter(is_found) {
            let unseen = self.unseen(member, blueprint, set);
            let kind = &member.object.spec()["infrastructureRef"]["kind"];
            let seems_empty = unseen.iter().any(|it| *kind == it.kind);
            let steps = self.completion(member, unseen)?;
            unfinished += usize::from(seems_empty || !steps.is_empty());
            self.steps.extend(steps);
        }
        if unfinished == 0 {
            let own = self.cx.view.claim_in(self.shop.group, Claim::MAIN);
            self.cx.note(SEARCHED, own.map(|it| &it.entry.uid));
        }
        Ok(unfinished)
    }

    /// Whether the store was lost before the first computer of a quorum had come up. That holds
    /// nothing, and must not be taken for the remains of a cluster.
    fn has_found_only_a_founder(&self) -> Pending<bool> {
        let (view, machines) = (self.cx.view, &self.group.machines);
        let ([only], Some(_)) = (&self.wanted.survivors[..], &self.wanted.quorum) else {
            return Ok(false);
        };
        if !only.is_untried || machines.iter().any(|it| it.metadata.name != only.name) {
            return Ok(false);
        }
        let cluster = view.observe::<Cluster>(&self.wanted.cluster).known()?;
        Ok(cluster.is_none_or(|it| !it.has_lived) && !Charter::of(self.shop.group, view)?.has_lived)
    }

    /// An outdated computer that was found again is in the set of a template that it was not made
    /// from. If its own template comes back, it moves to that one's set.
    pub(super) fn rehome(&self, member: &Member, home: &Object) -> Option<Step<Vec<Write>>> {
        let digest = home.annotation(BLUEPRINT).filter(|it| member.is_made_from(it))?;
        let name = member.object.metadata.labels.get(labels::SET_NAME)?;
        let present = self.group.sets.iter().find(|it| it.metadata.name == *name)?;
        if present.annotation(BLUEPRINT)? == digest || !self.group.sets.contains(home) {
            return None;
        }
        let (mut moved, hash) = (member.object.clone(), hash_of(home)?);
        moved.metadata.labels.insert(labels::SET_NAME.into(), home.metadata.name.clone());
        moved.metadata.labels.insert(labels::TEMPLATE_HASH.into(), hash.into());
        let (edit, changes) = Edit::between(member.object, &moved);
        let writes = vec![Write::Move(member.key.clone(), edit, home.key())];
        Some(Step::new(format!("move {} to {}", member.key, home.key()), writes, changes))
    }

    /// Makes the objects that a Machine lacks, as it does if a crash fell between their writes.
    pub(super) fn complete(&mut self, blueprint: &Blueprint, set: &str) -> Pending<()> {
        let may_lack = |it: &&Member| {
            it.is_made_from(&blueprint.digest)
                && it.vitals.is_some_and(|it| matches!(it.stage, Stage::Unborn | Stage::Unknown))
        };
        for member in self.staying.iter().filter(may_lack) {
            let steps = self.completion(member, self.unseen(member, blueprint, set))?;
            self.steps.extend(steps);
        }
        Ok(())
    }

    /// The objects of a Machine that the store's watch has not shown.
    fn unseen(&self, member: &Member, blueprint: &Blueprint, set: &str) -> Vec<Object> {
        let (view, spec) = (self.cx.view, member.object.spec());
        if view.is_prediction() {
            return Vec::new();
        }
        let mut marks = member.object.metadata.annotations.clone();
        marks.retain(|key, _| [FOUNDER, ETCD_ENDPOINTS].contains(&key.as_str()));
        let digest = member.object.annotation(BLUEPRINT).unwrap_or(&blueprint.digest);
        let mut objects = self.shop.machine(&member.key.name, set, blueprint, digest, &marks);
        if let Some(id) = spec["providerID"].as_str() {
            tie(&mut objects, id);
        }
        let named = [&spec["infrastructureRef"], &spec["bootstrap"]["configRef"]];
        objects.retain(|clone| {
            named.iter().any(|it| it["kind"] == clone.kind && it["name"] == clone.metadata.name)
                && view.claims_of(&clone.key()).next().is_none()
        });
        objects
    }

    /// The steps that make those of them that the store lacks.
    fn completion(&self, member: &Member, unseen: Vec<Object>) -> Pending<Vec<Step<Vec<Write>>>> {
        let mut steps = Vec::new();
        for clone in unseen {
            if self.cx.view.observe::<Child>(&Child::id(&clone.key())).known()?.is_none() {
                steps.push(create(vec![clone], member.key.clone(), ""));
            }
        }
        Ok(steps)
    }
}

/// Names the computer in a Machine and in its infrastructure object, which is the last. The provider
/// then knows not to make a second.
fn tie(objects: &mut [Object], provider_id: &str) {
    for place in [0, objects.len() - 1] {
        objects[place].body["spec"]["providerID"] = provider_id.into();
    }
}
