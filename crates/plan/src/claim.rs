//! What a dialect hands to the planners: the resources that an object wants, and on what terms.

use std::any::Any;
use std::fmt::Debug;
use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use kedge_api::summary::Wait;
use kedge_api::{Interned, ObjectKey, Pool};

use crate::{
    Access, Arn, Cause, Code, Derivation, Dynamic, Pending, Recipe, Resource, ResourceId, Tags,
};

/// All that one object asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    /// The object.
    pub object: ObjectKey,
    /// Differs when the object is made again under the same name.
    pub uid: String,
    /// Differs when the user edits the object.
    pub revision: String,
    /// Whether the object is being deleted.
    pub deleting: bool,
    /// The object whose deletion takes this one along, if that is why.
    pub goes_with: Option<ObjectKey>,
    /// The credentials for all of its resources.
    pub access: Pending<Access>,
    /// The terms for each of its resources that has none of its own.
    pub terms: Terms,
    /// Its resources. One that the record shows and this list has dropped is deleted.
    pub claims: Vec<Claim>,
    /// Why that list may be incomplete. Nothing then counts as dropped.
    pub unsure: Option<Cause>,
    /// The stored [`Record`](crate::Record), read when the object is first declared.
    pub record: Option<String>,
    /// The stored waits, so that a restart does not make them new.
    pub waits: Vec<Wait>,
}

/// One resource that an object asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    /// Tells an object's resources apart in its record.
    pub slot: String,
    /// The resource, and the field that names it.
    pub id: Field<Pending<ResourceId>>,
    /// The other fields that go into its ID.
    pub naming: Naming,
    /// What it should be like.
    pub want: Want,
    /// Its terms, if they are not the object's.
    pub terms: Option<Arc<Terms>>,
}

impl Claim {
    /// The slot of the resource that an object stands for.
    pub const MAIN: &str = "resource";

    /// A claim on a resource that no single field names.
    pub fn new(slot: impl Into<String>, id: ResourceId, want: Want) -> Self {
        Self::named(slot, Field::new("", Ok(id)), want)
    }

    /// A claim on the resource that a field names.
    pub fn named(slot: impl Into<String>, id: Field<Pending<ResourceId>>, want: Want) -> Self {
        Self { slot: slot.into(), id, naming: Naming::default(), want, terms: None }
    }

    /// A claim whose [`Recipe`] names the resource, or one that has [none](Want::Known).
    pub fn nameless(slot: impl Into<String>, want: Want) -> Self {
        static NONE: LazyLock<Cause> =
            LazyLock::new(|| Code::Internal.because("the claim names no resource"));
        Self::named(slot, Field::new("", Err(NONE.clone())), want)
    }

    /// The same claim, on terms of its own.
    pub fn on(self, terms: Terms) -> Self {
        Self { terms: Some(terms.into()), ..self }
    }
}

/// The paths of the fields that go into a resource's ID beside its name.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Naming {
    /// That of what it is a part of.
    pub parent: Option<&'static str>,
    /// That of its [qualifier](Resource::is_requalified).
    pub qualifier: Option<&'static str>,
}

/// Names a claim.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClaimKey(Interned<ClaimFields>);

/// The fields of a [`ClaimKey`].
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClaimFields {
    /// The object that makes it.
    pub object: ObjectKey,
    /// Its [`Claim::slot`].
    pub slot: String,
}

impl ClaimKey {
    /// The claim in this slot of an object.
    pub fn new(object: ObjectKey, slot: &str) -> Self {
        static ALL: Pool<ClaimFields> = Pool::empty();
        Self(ALL.intern(
            (object, slot),
            |it, (object, slot)| it.object == *object && it.slot == *slot,
            |(object, slot)| ClaimFields { object, slot: slot.into() },
        ))
    }
}

impl Deref for ClaimKey {
    type Target = ClaimFields;

    fn deref(&self) -> &ClaimFields {
        &self.0
    }
}

/// What a resource should be like.
#[derive(Clone, Debug, PartialEq)]
pub enum Want {
    /// As this [`Resource::Wanted`] says.
    Spec(Dynamic),
    /// As it is: it only has to exist.
    AsFound,
    /// As a [`Recipe`] works it out.
    Derived(Derivation),
    /// There is no resource, only this value, for the status and for other recipes.
    Known(Dynamic),
    /// The manifest cannot be understood, or a recipe has to wait.
    Broken(Cause),
    /// Gone.
    Nothing,
}

impl Want {
    /// Wants an `R` like this.
    pub fn spec<R: Resource>(wanted: R::Wanted) -> Self {
        Self::Spec(Dynamic::new(wanted))
    }

    /// Wants whatever this recipe works out.
    pub fn derived(recipe: impl Recipe) -> Self {
        Self::Derived(Derivation::new(recipe))
    }

    /// Wants no resource, and keeps this value.
    pub fn known(value: impl Any + Debug + PartialEq + Send + Sync) -> Self {
        Self::Known(Dynamic::new(value))
    }
}

/// What Kedge may do to an object's resources.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Terms {
    /// Take over a resource that has no owner.
    pub adopt: bool,
    /// Never create the resource, even if it goes missing.
    pub must_exist: bool,
    /// Never change, own or delete it.
    pub read_only: bool,
    /// Change nothing for now. Covers its parts.
    pub paused: bool,
    /// Take Kedge's marks off it, and then let it go. This overrules all else but a pause.
    pub releasing: bool,
    /// Never delete it. Where unset, it is as its parent.
    pub protected: Option<bool>,
    /// Leave it in place when its object is deleted. Where unset, it is as its parent.
    pub retain: Option<bool>,
    /// Leave it in place, without covering parts that are deleted while it stays declared.
    pub retain_alone: bool,
    /// When it is deleted along with what it is a part of, let the cloud take it with that.
    pub goes_with_parent: bool,
    /// Leave it in place, rather than wait, if something that stays has come to use it.
    pub stays_if_shared: bool,
    /// Objects that must be gone before anything of this one is deleted.
    pub outlasts: Vec<ObjectKey>,
    /// Claims that must be done before this one's part of a deletion begins.
    pub after: Vec<ClaimKey>,
    /// Whether it is work that a deletion calls for, such as a drain. It is then brought about and
    /// not deleted, whatever the object outlasts, and is done once it is as wanted.
    pub is_last_task: bool,
    /// Whether it is for the sake of other objects. Its waits then show on those that wait for it,
    /// and its own object is ready without it.
    pub is_aside: bool,
    /// Whether other objects have a say in pausing, protection and retention.
    pub guardians: Guardians,
    /// Fields that others manage once the resource exists.
    pub ignored: Vec<String>,
    /// Tags that are set at creation, and never compared.
    pub birth_tags: Tags,
    /// The user's own idempotency token for the first create.
    pub token: Option<String>,
}

/// The objects whose word covers another's resources.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Guardians {
    /// There are none, or the planners ask them.
    #[default]
    None,
    /// All are there, and the terms say what they do.
    Present,
    /// One has gone, as it does when its finalizer is taken off. The garbage collector then deletes
    /// what it owned, so what the record shows to have been guarded stays so.
    Missing,
}

impl Terms {
    /// The one copy of these terms.
    pub(crate) fn shared(self) -> Arc<Self> {
        static ALL: Pool<Terms> = Pool::empty();
        ALL.share(self)
    }

    /// Whether others manage this field, or one that it is inside of.
    pub fn ignores(&self, path: &str) -> bool {
        let rests = self.ignored.iter().filter_map(|ignored| path.strip_prefix(ignored.as_str()));
        rests.into_iter().any(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    }
}

/// A wanted value that remembers where the user wrote it, or would have.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Field<T> {
    /// Such as `spec.roleARN`.
    pub path: &'static str,
    /// The value. For an `Option`, `None` means that the field is not managed.
    pub value: T,
}

impl<T> Field<T> {
    /// The value written at `path`.
    pub fn new(path: &'static str, value: T) -> Self {
        Self { path, value }
    }

    /// Another value from the same field.
    pub fn with<U>(&self, value: U) -> Field<U> {
        Field { path: self.path, value }
    }

    /// A required field, in the form of an optional one.
    pub fn some(&self) -> Field<Option<T>>
    where
        T: Clone,
    {
        self.with(Some(self.value.clone()))
    }
}

/// Names another resource, by reference or by ARN: the planner treats both alike.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// The resource.
    pub id: ResourceId,
    /// Its ARN, where that is known without looking.
    pub arn: Option<Arn>,
}
