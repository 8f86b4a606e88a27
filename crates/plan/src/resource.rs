//! What a kind of resource must say about itself.

use std::fmt::Debug;

use jiff::Timestamp;

use crate::lifecycle::{self, Scene, Verdict};
use crate::{Arn, Cause, Dynamic, Fault, Pending, Planner, ResourceId, Step, View};

/// Something that a driver can read: a resource, or a lookup such as a list of versions.
pub trait Observable: Clone + Debug + PartialEq + Send + Sync + 'static {
    /// A stable name, which records store. What precedes the first `-` is the service, whose
    /// call budget it draws on.
    const KIND: &'static str;
}

/// A kind of resource. The implementing type is the resource as observed.
///
/// These methods are only asked once the shared lifecycle has settled ownership, pausing and
/// protection, and what they propose still passes through its retries and locks.
pub trait Resource: Observable {
    /// What people call it: `IAM role`.
    const NOUN: &'static str;

    /// Whether one call reads many, so that all in an account are best checked at the same time.
    const READ_TOGETHER: bool = false;

    /// Whether each of those then takes a call of its own too. A whole account's would be a burst,
    /// so each is checked with the other resources of its object.
    const READ_IN_TURN: bool = false;

    /// Whether its [renewal](Self::renewal) may fall due within minutes, so that an engine must
    /// read it as soon as it starts.
    const SHORT_LIVED: bool = false;

    /// The [`KIND`](Observable::KIND) that each one is a part of, if any.
    const PART_OF: Option<&'static str> = None;

    /// Whether it is a place in something of somebody else's. It then needs no proof of ownership,
    /// and is never adopted or deleted. An object that names another leaves it as it is.
    const BORROWED: bool = false;

    /// Whether other clusters can come to use one. It then keeps its tags when its own cluster is
    /// released.
    const IS_SHARED: bool = false;

    /// Whether it can bear a proof of ownership. If not, the record is the only one.
    const TAKES_TAGS: bool = true;

    /// Whether a read shows every write before it. A step that is no longer proposed is then over,
    /// and does not count against the same step at a later time.
    const IS_CONSISTENT: bool = false;

    /// What a dialect asks for.
    type Wanted: Debug + PartialEq + Send + Sync + 'static;

    /// What its driver can be asked to do.
    type Action: Clone + Debug + PartialEq + Send + Sync + 'static;

    /// Its proof of ownership: the value of [`owner::TAG`](crate::owner::TAG), or its like.
    fn owner(&self) -> Option<&str>;

    /// Whether the cloud is still making it, and does not show yet whose it is.
    fn is_forming(&self) -> bool {
        false
    }

    /// Waits unless one that was not found is sure to be gone. Some clouds leave out what Kedge may
    /// not see, and say nothing.
    fn confirm_absence(_cx: &Planner<Self>) -> Pending<()> {
        Ok(())
    }

    /// Why no object can own it, if the cloud manages it as a part of something else.
    fn managed_elsewhere(&self, _id: &ResourceId) -> Option<Cause> {
        None
    }

    /// Tells it from an earlier or later resource of the same name.
    fn incarnation(&self) -> String;

    /// When it was made, if its create takes no tags. Where the answer to a create was lost,
    /// this tells whether it came of that create.
    fn born_untagged(&self) -> Option<Timestamp> {
        None
    }

    /// Every ID that leads to it, if there is more than one.
    fn aliases(&self) -> Vec<ResourceId> {
        Vec::new()
    }

    /// Whether an ID differs from its own in the qualifier: a second value, such as a path, that
    /// some kinds have in their names.
    fn is_requalified(&self, _named: &ResourceId) -> bool {
        false
    }

    /// Its ARN, if it has one.
    fn arn(&self) -> Option<&Arn>;

    /// Where it is in its life.
    fn phase(&self) -> Phase {
        Phase::Live
    }

    /// What it uses as it is, its parent aside. None of these is deleted before it.
    fn uses(&self) -> Vec<ResourceId> {
        Vec::new()
    }

    /// What it would use as wanted, its parent aside.
    fn needs(_wanted: &Self::Wanted) -> Vec<ResourceId> {
        Vec::new()
    }

    /// The step that makes it, with its proof of ownership.
    fn create(wanted: &Self::Wanted, cx: &mut Planner<Self>) -> Pending<Step<Self::Action>>;

    /// The action that gives an existing one this proof of ownership.
    fn adopt(&self, owner: &str) -> Self::Action;

    /// Proposes to take off its proof of ownership, and every other mark that only Kedge reads.
    fn unmark(&self, cx: &mut Planner<Self>) -> Pending<()> {
        let message = format!("{} cannot be handed over", cx.id);
        if Self::TAKES_TAGS { Err(crate::Code::NotReleasable.because(message)) } else { Ok(()) }
    }

    /// Proposes a step for each difference, and a wait for each that must stay for now.
    ///
    /// An error is one more wait: steps proposed before it still run.
    fn update(&self, wanted: &Self::Wanted, cx: &mut Planner<Self>) -> Pending<()>;

    /// Why it does not matter for now that it is unhealthy, or still being created. That is then
    /// a warning, and no wait.
    fn excuse(&self, _wanted: &Self::Wanted, _cx: &Planner<Self>) -> Pending<Option<String>> {
        Ok(None)
    }

    /// For a [borrowed](Self::BORROWED) place that is more than a value for others to read: what
    /// is wanted once an edit has dropped the claim, so that what we set there is taken back.
    fn vacated() -> Option<Self::Wanted> {
        None
    }

    /// For a credential: when it is to be renewed, and the step that does so. That step is quiet.
    /// It is on no record and in no plan, stands in no line, and runs whatever is wanted.
    fn renewal(&self, _cx: &mut Planner<Self>) -> Option<(Timestamp, Step<Self::Action>)> {
        None
    }

    /// What is wrong with it, whatever is wanted.
    fn trouble(&self, _id: &ResourceId, _view: &View) -> Option<Cause> {
        None
    }

    /// Whether the cloud's own switch protects it, and so its parts, from deletion.
    fn is_protected(&self) -> bool {
        false
    }

    /// Proposes to turn that switch off if the last spec says so, and waits otherwise. It is
    /// asked before anything else of a deletion, since the switch holds back the parts too.
    fn unprotect(&self, _wanted: Option<&Self::Wanted>, cx: &mut Planner<Self>) -> Pending<()> {
        Err(crate::Code::DeletionProtected.because(format!("the cloud protects {}", cx.id)))
    }

    /// Proposes to take back what must not outlast Kedge's care, before it is retained or released.
    fn leave(_wanted: Option<&Self::Wanted>, _cx: &mut Planner<Self>) -> Pending<()> {
        Ok(())
    }

    /// Resources that may use it although no object declares them.
    fn possible_users(&self, _id: &ResourceId, _view: &View) -> Pending<Vec<ResourceId>> {
        Ok(Vec::new())
    }

    /// The step that deletes it, once nothing is known to use it. `wanted` is its last spec, if
    /// that could be read.
    fn delete(
        &self,
        wanted: Option<&Self::Wanted>,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<Self::Action>>;

    /// A better cause for a refused action than the cloud's own words.
    fn diagnose(_action: &Self::Action, _fault: &Fault, _view: &View) -> Option<Cause> {
        None
    }

    /// What will be there once the cloud has finished with the action.
    fn predict(id: &ResourceId, before: Option<Self>, action: &Self::Action) -> Option<Self>;

    /// What will be there once the cloud has finished whatever it is doing now.
    fn at_rest(self) -> Option<Self> {
        Some(self)
    }
}

/// Where a resource is in its life.
#[derive(Clone, Debug, PartialEq)]
pub enum Phase {
    /// The cloud is making it.
    Creating,
    /// It exists, in whatever health.
    Live,
    /// The cloud gave up making it, for this reason. It can only be deleted.
    Stillborn(String),
    /// The cloud is deleting it.
    Deleting,
}

/// A [`Resource`] with its types erased, for the registry.
pub struct Kind {
    /// Its [`Observable::KIND`].
    pub name: &'static str,
    /// Its [`Resource::NOUN`].
    pub noun: &'static str,
    /// Its [`Resource::READ_TOGETHER`].
    pub read_together: bool,
    pub(crate) read_in_turn: bool,
    pub(crate) part_of: Option<&'static str>,
    pub(crate) plan: fn(Scene) -> Verdict,
    pub(crate) facts: fn(&Dynamic) -> Option<Facts>,
    pub(crate) uses: fn(&Dynamic) -> Vec<ResourceId>,
    pub(crate) needs: fn(&Dynamic) -> Vec<ResourceId>,
    pub(crate) predict: fn(&ResourceId, Option<&Dynamic>, &Dynamic) -> Option<Dynamic>,
    pub(crate) at_rest: fn(&Dynamic) -> Option<Dynamic>,
}

/// What can be asked of a resource of any kind.
pub(crate) struct Facts {
    pub owner: Option<String>,
    pub incarnation: String,
    pub aliases: Vec<ResourceId>,
    pub phase: Phase,
    pub protected: bool,
    pub uses: Vec<ResourceId>,
}

impl Kind {
    /// The registry's entry for `R`.
    pub const fn of<R: Resource>() -> Self {
        Self {
            name: R::KIND,
            noun: R::NOUN,
            read_together: R::READ_TOGETHER,
            read_in_turn: R::READ_IN_TURN,
            part_of: R::PART_OF,
            plan: lifecycle::plan::<R>,
            facts: |observed| {
                observed.get::<R>().map(|it| Facts {
                    owner: it.owner().map(str::to_owned),
                    incarnation: it.incarnation(),
                    aliases: it.aliases(),
                    phase: it.phase(),
                    protected: it.is_protected(),
                    uses: it.uses(),
                })
            },
            uses: |observed| observed.get().map(R::uses).unwrap_or_default(),
            needs: |wanted| wanted.get().map(R::needs).unwrap_or_default(),
            predict: |id, before, action| {
                let before = before.and_then(Dynamic::get::<R>).cloned();
                R::predict(id, before, action.get()?).map(Dynamic::new)
            },
            at_rest: |observed| observed.get::<R>()?.clone().at_rest().map(Dynamic::new),
        }
    }

    /// The proof of ownership on an observed resource of this kind.
    pub fn owner(&self, observed: &Dynamic) -> Option<String> {
        (self.facts)(observed)?.owner
    }

    /// The [aliases](Resource::aliases) of an observed resource of this kind.
    pub fn aliases(&self, observed: &Dynamic) -> Vec<ResourceId> {
        (self.facts)(observed).map(|facts| facts.aliases).unwrap_or_default()
    }
}
