//! The world as a test wants to see it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::World;

/// A resource's tags.
pub type Tags = BTreeMap<String, String>;

/// Something that a client made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resource {
    /// Its ARN.
    pub arn: String,
    /// Its tags.
    pub tags: BTreeMap<String, String>,
}

/// A row's entry in the inventory.
pub struct Listing {
    pub resource: Resource,
    /// An object with nothing in it that depends on when, or by what route, it was reached.
    pub settings: Value,
}

impl Listing {
    pub fn new(arn: &str, tags: &Tags, settings: Value) -> Self {
        Self { resource: Resource { arn: arn.to_owned(), tags: tags.clone() }, settings }
    }
}

impl World {
    /// Settings and tags by account, region, table and name.
    pub fn inventory(&mut self) -> Value {
        let mut inventory = json!({});
        for (kind, table) in self.tables() {
            for (key, Listing { resource, mut settings }) in table.listings() {
                let mut parts = key.splitn(3, '/');
                let [account, region, name] = [(); 3].map(|()| parts.next().unwrap_or_default());
                settings["tags"] = json!(resource.tags);
                inventory[account][region][kind][name] = settings;
            }
        }
        crate::wire::drop_nulls(&mut inventory);
        inventory.sort_all_objects();
        inventory
    }

    pub fn resources(&mut self) -> Vec<Resource> {
        let tables = self.tables();
        let listings = tables.iter().flat_map(|(_, table)| table.listings());
        listings.map(|(_, listing)| listing.resource).collect()
    }
}
