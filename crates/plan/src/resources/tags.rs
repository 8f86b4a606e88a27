//! Tags, which every AWS resource has and changes in the same way.

use crate::{Change, Field, Planner, Resource, Step, Tags, owner};

/// A change to a resource's tags.
#[derive(Clone, Debug, PartialEq)]
pub enum Retag {
    /// Adds these, or changes their values.
    Set(Tags),
    /// Removes these keys.
    Remove(Vec<String>),
}

impl Retag {
    /// Sets the proof of ownership.
    pub fn owner(owner: &str) -> Self {
        Self::Set([(owner::TAG.into(), owner.into())].into())
    }

    /// Makes the change to a predicted resource.
    pub fn apply(&self, tags: &mut Tags) {
        match self {
            Self::Set(set) => tags.extend(set.clone()),
            Self::Remove(keys) => tags.retain(|key, _| !keys.contains(key)),
        }
    }
}

impl<R: Resource> Planner<'_, R> {
    /// Proposes to remove those of these tags that only Kedge reads.
    pub fn untag(&mut self, tags: &Tags, action: impl FnOnce(Retag) -> R::Action) {
        let ours = tags.iter().filter(|(key, _)| key.starts_with("kedge/"));
        let (keys, changes): (Vec<_>, _) =
            ours.map(|(key, value)| (key.clone(), Change::new(key, value, ()))).unzip();
        if !keys.is_empty() {
            let what = format!("remove Kedge's tags from {}", self.id);
            self.step(Step::new(what, action(Retag::Remove(keys)), changes));
        }
    }

    /// Proposes the steps that bring tags into line. They are separate, so that a removal that
    /// is denied holds up nothing else, and it comes first, to make room.
    pub fn retag(
        &mut self,
        wanted: &Field<Tags>,
        observed: &Tags,
        action: impl Fn(Retag) -> R::Action,
    ) {
        let edit = self.changed_keys(wanted, observed);
        if !edit.remove.is_empty() {
            let action = action(Retag::Remove(edit.remove));
            self.step(Step::new(format!("remove tags from {}", self.id), action, edit.removing));
        }
        if !edit.set.is_empty() {
            let action = action(Retag::Set(edit.set.into()));
            self.step(Step::new(format!("tag {}", self.id), action, edit.setting));
        }
    }
}
