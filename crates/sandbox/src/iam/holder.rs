//! What roles, users and groups have in common: a name, and policies.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::document::Document;
use super::{
    already_exists, attachment, delete_conflict, name, no_such_entity, path, within_quota,
};
use crate::context::Context;
use crate::state::{Row, Table, World};
use crate::wire::{Answer, ApiError, Input, Result};

/// ARNs of managed policies.
pub type Attached = BTreeSet<String>;

/// Inline policies, by name.
pub type Inline = BTreeMap<String, Document>;

/// An entity that calls find by the parameter `<KIND>Name`.
pub trait Named: Row + 'static {
    /// As in the names of calls and parameters.
    const KIND: &str;
    /// How long a name may be.
    const LONGEST: usize;

    fn table(world: &World) -> &Table<Self>;

    fn table_mut(world: &mut World) -> &mut Table<Self>;
}

/// An entity with policies.
pub trait Holder: Named {
    /// How many characters its inline policies may have together.
    const INLINE_SIZE: usize;

    /// Its name and its unique ID.
    fn identity(&self) -> (&str, &str);

    fn policies(&self) -> (&Attached, &Inline);

    /// An error if the caller may not change them.
    fn policies_mut(&mut self) -> Result<(&mut Attached, &mut Inline)>;

    fn boundary(&self) -> Option<&String> {
        None
    }
}

/// A user or a group, whose name and path can change.
pub trait Movable: Holder {
    /// How many an account may have.
    const QUOTA: usize;

    /// Its name, its path and its ARN.
    fn place_mut(&mut self) -> [&mut String; 3];
}

/// The methods of [`Holder`] for a row whose policies any caller may change.
macro_rules! own_policies {
    () => {
        fn identity(&self) -> (&str, &str) {
            (&self.name, &self.id)
        }

        fn policies(&self) -> (&Attached, &Inline) {
            (&self.attached, &self.inline)
        }

        fn policies_mut(&mut self) -> $crate::wire::Result<(&mut Attached, &mut Inline)> {
            Ok((&mut self.attached, &mut self.inline))
        }
    };
}
pub(super) use own_policies;

/// Implements [`Named`] for the rows of a table.
macro_rules! named {
    ($row:ident, $table:ident, $longest:literal) => {
        impl $crate::iam::holder::Named for $row {
            const KIND: &str = stringify!($row);
            const LONGEST: usize = $longest;

            fn table(world: &$crate::state::World) -> &$crate::state::Table<Self> {
                &world.$table
            }

            fn table_mut(world: &mut $crate::state::World) -> &mut $crate::state::Table<Self> {
                &mut world.$table
            }
        }
    };
}
pub(super) use named;

pub fn name_of<'a, T: Named>(input: &Input<'a>) -> Result<&'a str> {
    name(input, &format!("{}Name", T::KIND), T::LONGEST)
}

/// All of the caller's account, with their keys.
pub fn all<'a, T: Named>(cx: &'a Context) -> impl Iterator<Item = (&'a String, &'a T)> {
    T::table(cx.world).entries(&cx.iam_key(""))
}

pub fn find<'a, T: Named>(cx: &'a Context, input: &Input) -> Result<&'a T> {
    let name = name_of::<T>(input)?;
    T::table(cx.world).get(&cx.iam_key(name)).ok_or_else(|| missing::<T>(name))
}

pub fn edit<'a, T: Named>(cx: &'a mut Context, input: &Input) -> Result<&'a mut T> {
    let name = name_of::<T>(input)?;
    let key = cx.iam_key(name);
    T::table_mut(cx.world).get_mut(&key).ok_or_else(|| missing::<T>(name))
}

fn missing<T: Named>(name: &str) -> ApiError {
    no_such_entity(format!("The {} with name {name} cannot be found.", T::KIND.to_lowercase()))
}

/// Adds an entity, unless its name is taken or the account has `quota` of them.
pub fn insert<T: Named>(cx: &mut Context, name: &str, entity: T, quota: usize) -> Result<()> {
    let key = cx.iam_key(name);
    if T::table(cx.world).get(&key).is_some() {
        return Err(already_exists(format!("{} with name {name} already exists.", T::KIND)));
    }
    within_quota(&format!("{}sPerAccount", T::KIND), all::<T>(cx).count() + 1, quota)?;
    T::table_mut(cx.world).insert(key, entity);
    Ok(())
}

/// Gives an entity the name and the path that a call has for it.
pub fn update<T: Movable + Clone>(cx: &mut Context, input: &Input) -> Answer {
    let mut entity = find::<T>(cx, input)?.clone();
    let [own_name, own_path, arn] = entity.place_mut();
    let (key, new_name) = (cx.iam_key(own_name), format!("New{}Name", T::KIND));
    if input.has(&new_name) {
        name(input, &new_name, T::LONGEST)?.clone_into(own_name);
    }
    if input.has("NewPath") {
        path(input, "NewPath")?.clone_into(own_path);
    }
    *arn = cx.arn(&format!("{}{own_path}{own_name}", T::KIND.to_lowercase()));
    let own_name = own_name.clone();
    T::table_mut(cx.world).remove(&key);
    insert(cx, &own_name, entity, T::QUOTA)?;
    Ok(json!({}))
}

/// Removes an entity, unless it has policies or something else must be done `first`.
pub fn remove<T: Holder>(cx: &mut Context, input: &Input, first: Option<&str>) -> Result<()> {
    let (attached, inline) = edit::<T>(cx, input)?.policies_mut()?;
    let first = (!attached.is_empty())
        .then_some("detach all policies")
        .or((!inline.is_empty()).then_some("delete policies"))
        .or(first);
    if let Some(first) = first {
        return Err(delete_conflict(format!("Cannot delete entity, must {first} first.")));
    }
    let key = cx.iam_key(name_of::<T>(input)?);
    T::table_mut(cx.world).remove(&key);
    Ok(())
}

/// Adds its policies to a view, as `GetAccountAuthorizationDetails` shows them.
pub fn with_policies<T: Holder>(holder: &T, mut view: Value) -> Value {
    let (attached, inline) = holder.policies();
    view["AttachedManagedPolicies"] = attached.iter().map(|arn| attachment::render(arn)).collect();
    view[format!("{}PolicyList", T::KIND)] = inline
        .iter()
        .map(|(name, document)| json!({"PolicyName": name, "PolicyDocument": document.encoded()}))
        .collect();
    view
}
