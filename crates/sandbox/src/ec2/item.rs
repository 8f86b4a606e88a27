//! What all of EC2's resources share: an ID, tags and an origin.

use std::ops::{Deref, DerefMut};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::describe::PageSizes;
use super::filter::Paths;
use super::kinds::Stored;
use super::{error, required, tags};
use crate::context::Context;
use crate::state::{Listing, Row, Tags, World};
use crate::wire::{ApiError, Input, Result};
use crate::{Place, arn};

/// How something came to be.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// A client made it, or was left with it.
    Client,
    /// AWS made it as part of something else, and removes it with that.
    Service,
    /// It was declared, or every account has it.
    Given,
    /// It was asked for, and taken to exist.
    Assumed,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Item<T> {
    pub id: String,
    pub arn: String,
    pub origin: Origin,
    pub tags: Tags,
    it: T,
    /// For what no client made, its settings and tags before a client first changed them.
    original: Option<Value>,
}

/// How a kind is asked for by name: the parameter, the filter, and the code if there is none.
pub struct ByName(pub &'static str, pub &'static str, pub &'static str);

/// A kind of resource.
pub trait Kind: Stored + Clone + Serialize + DeserializeOwned {
    /// Its filters, other than those on tags.
    const FILTERS: Paths;
    const BY_NAME: Option<ByName> = None;
    const PAGE_SIZES: Option<PageSizes> = PageSizes::up_to(1000);

    /// Its description, less its ID and tags.
    fn render(item: &Item<Self>, cx: &Context) -> Value;

    fn vpc(&self) -> Option<&str> {
        None
    }

    fn name(&self) -> Option<&str> {
        None
    }

    /// What the inventory calls one that has no `Name` tag.
    fn label(&self) -> String {
        self.name().unwrap_or(Self::TYPE).to_owned()
    }

    /// Its entry in the inventory; none once it is only a record of something that is gone.
    fn settings(&self) -> Option<Value> {
        Some(json!(self))
    }

    /// Takes one with this ID to exist, in `vpc` if that is known. Most kinds never are.
    fn assume(_cx: &mut Context, _id: &str, _vpc: Option<&str>) {}

    /// Takes one with this name to exist.
    fn assume_named(_cx: &mut Context, _name: &str, _vpc: Option<&str>) {}
}

impl<T> Deref for Item<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.it
    }
}

impl<T> DerefMut for Item<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.it
    }
}

impl<T: Kind> Item<T> {
    pub fn view(&self, cx: &Context) -> Value {
        let mut view = T::render(self, cx);
        view[small(T::ID)] = json!(self.id);
        view["tagSet"] = tags::render(&self.tags);
        view
    }

    fn snapshot(&self) -> Value {
        json!([self.settings(), self.tags])
    }
}

/// A name with its first letter small, as EC2's replies have it.
pub fn small(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().map(|first| first.to_ascii_lowercase()).into_iter().chain(letters).collect()
}

impl<T: Kind> Row for Item<T> {
    fn listing(&self) -> Option<Listing> {
        let made = self.origin == Origin::Client;
        if !made && *self.original.as_ref()? == self.snapshot() {
            return None;
        }
        Some(Listing { made, ..Listing::new(&self.arn, &self.tags, self.settings()?) })
    }

    fn alias(&self) -> Option<String> {
        let generated = match self.origin {
            Origin::Client => self.settings().is_some(),
            Origin::Service => T::PREFIX != "eni",
            Origin::Given | Origin::Assumed => false,
        };
        generated.then(|| self.tags.get("Name").cloned().unwrap_or_else(|| self.label()))
    }

    fn is_timeless(&self) -> bool {
        matches!(self.origin, Origin::Given | Origin::Assumed)
    }
}

/// The mark of an ID or a name that was made or deleted here, and so is never assumed; or of
/// something that a region is given once.
#[derive(Clone, Serialize, Deserialize)]
pub struct Spent {}

impl Row for Spent {
    fn is_timeless(&self) -> bool {
        true
    }
}

impl World {
    pub fn item<T: Kind>(&self, place: &Place, id: &str) -> Option<&Item<T>> {
        T::table(self).get(&place.key(id))
    }

    pub fn item_mut<T: Kind>(&mut self, place: &Place, id: &str) -> Option<&mut Item<T>> {
        T::table_mut(self).get_mut(&place.key(id))
    }

    pub fn items<T: Kind>(&self, place: &Place) -> impl Iterator<Item = &Item<T>> + use<'_, T> {
        T::table(self).under(&place.key(""))
    }

    pub fn put<T: Kind>(&mut self, place: &Place, id: &str, origin: Origin, tags: Tags, it: T) {
        let Place { account, region } = place;
        let arn =
            format!("arn:{}:ec2:{region}:{account}:{}/{id}", arn::partition_of(region), T::TYPE);
        let item = Item { id: id.to_owned(), arn, origin, tags, it, original: None };
        if !item.is_timeless() {
            self.spend(place, &item);
        }
        T::table_mut(self).insert(place.key(id), item);
    }

    pub fn discard<T: Kind>(&mut self, place: &Place, id: &str) {
        if let Some(item) = T::table_mut(self).remove(&place.key(id)) {
            self.spend(place, &item);
        }
    }

    /// Discards everything of a kind that `doomed` picks.
    pub fn discard_all<T: Kind>(&mut self, place: &Place, doomed: impl Fn(&Item<T>) -> bool) {
        let items = self.items::<T>(place).filter(|it| doomed(it));
        for id in items.map(|it| it.id.clone()).collect::<Vec<_>>() {
            self.discard::<T>(place, &id);
        }
    }

    pub fn is_spent<T: Kind>(&self, place: &Place, id_or_name: &str) -> bool {
        self.spent.get(&place.key(&format!("{}/{id_or_name}", T::PREFIX))).is_some()
    }

    /// Whether a region is yet to be given `what`. From now on it is not.
    pub fn first_time(&mut self, place: &Place, what: &str) -> bool {
        let key = place.key(what);
        let first = self.spent.get(&key).is_none();
        if first {
            self.spent.insert(key, Spent {});
        }
        first
    }

    fn spend<T: Kind>(&mut self, place: &Place, item: &Item<T>) {
        // Only what can be assumed needs the mark.
        if matches!(T::PREFIX, "vpc" | "subnet" | "sg" | "lt") {
            for word in [Some(item.id.as_str()), item.name()].into_iter().flatten() {
                self.spent.insert(place.key(&format!("{}/{word}", T::PREFIX)), Spent {});
            }
        }
    }
}

pub fn not_found<T: Kind>(id: &str) -> ApiError {
    error(T::NOT_FOUND, format!("The {} ID '{id}' does not exist", T::TYPE))
}

impl Context<'_> {
    pub fn get<T: Kind>(&self, id: &str) -> Option<&Item<T>> {
        T::table(self.world).get(&self.key(id))
    }

    pub fn all<T: Kind>(&self) -> impl Iterator<Item = &Item<T>> + use<'_, T> {
        T::table(self.world).under(&self.key(""))
    }

    /// Everything of a kind in a VPC.
    pub fn all_in<T: Kind>(&self, vpc: &str) -> impl Iterator<Item = &Item<T>> {
        self.all::<T>().filter(move |it| it.vpc() == Some(vpc))
    }

    fn may_assume<T: Kind>(&self, id_or_name: &str) -> bool {
        self.config.assume_existing && !self.world.is_spent::<T>(&self.place(), id_or_name)
    }

    /// Finds something by ID, assuming it, in `vpc`, if the sandbox is set up to.
    pub fn seek<T: Kind>(&mut self, id: &str, vpc: Option<&str>) -> Option<&Item<T>> {
        if self.get::<T>(id).is_none() && self.may_assume::<T>(id) {
            T::assume(self, id, vpc);
        }
        self.get(id)
    }

    /// Finds something by name, assuming it, in `vpc`, if the sandbox is set up to.
    pub fn seek_named<T: Kind>(&mut self, name: &str, vpc: Option<&str>) -> Option<&Item<T>> {
        let named = |it: &&Item<T>| it.name() == Some(name);
        if self.may_assume::<T>(name) && !self.all::<T>().any(|it| named(&it)) {
            T::assume_named(self, name, vpc);
        }
        self.all::<T>().find(named)
    }

    pub fn find<T: Kind>(&mut self, id: &str) -> Result<Item<T>> {
        self.seek(id, None).cloned().ok_or_else(|| not_found::<T>(id))
    }

    /// The one that a call names in the usual parameter of its kind.
    pub fn subject<T: Kind>(&mut self, input: &Input) -> Result<Item<T>> {
        self.find(required(input, T::ID)?)
    }

    /// Finds something for a client to change.
    pub fn edit<T: Kind>(&mut self, id: &str) -> Result<&mut Item<T>> {
        self.seek::<T>(id, None);
        let key = self.key(id);
        let item = T::table_mut(self.world).get_mut(&key).ok_or_else(|| not_found::<T>(id))?;
        if item.origin != Origin::Client && item.original.is_none() {
            item.original = Some(item.snapshot());
        }
        Ok(item)
    }

    /// Stores what a call creates, with a new ID and the tags that the call specifies.
    pub fn make<T: Kind>(&mut self, input: &Input, it: T) -> Result<Item<T>> {
        let tags = tags::specified(input, T::TYPE)?;
        let id = format!("{}-0{}", T::PREFIX, self.fresh_hex(16));
        self.world.put(&self.place(), &id, Origin::Client, tags, it);
        self.find(&id)
    }

    pub fn discard<T: Kind>(&mut self, id: &str) {
        self.world.discard::<T>(&self.place(), id);
    }
}
