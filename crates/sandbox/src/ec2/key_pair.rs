//! SSH key pairs, which are only declared or assumed.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::derived_id;
use super::describe::PageSizes;
use super::filter::{Filters, Paths, is_literal};
use super::item::{ByName, Item, Kind, Origin};
use crate::Place;
use crate::context::Context;
use crate::state::{Tags, World};
use crate::wire::{Answer, Input};

#[derive(Clone, Serialize, Deserialize)]
pub struct KeyPair {
    name: String,
}

impl KeyPair {
    pub fn put(world: &mut World, place: &Place, name: &str, origin: Origin) {
        let pair = Self { name: name.to_owned() };
        world.put(place, &derived_id("key", name), origin, Tags::new(), pair);
    }
}

impl Kind for KeyPair {
    const FILTERS: Paths = &[("key-name", "keyName"), ("key-pair-id", "keyPairId")];
    const BY_NAME: Option<ByName> = Some(ByName("KeyName", "key-name", "InvalidKeyPair.NotFound"));

    const PAGE_SIZES: Option<PageSizes> = None;

    fn render(pair: &Item<Self>, _: &Context) -> Value {
        json!({"keyName": pair.name, "keyType": "rsa"})
    }

    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn assume_named(cx: &mut Context, name: &str, _: Option<&str>) {
        if !name.is_empty() {
            cx.assume("key pair", name);
            Self::put(cx.world, &cx.place(), name, Origin::Assumed);
        }
    }
}

pub fn describe(cx: &mut Context, input: &Input) -> Answer {
    let filters = Filters::parse(input, KeyPair::FILTERS)?;
    for name in filters.values("key-name").into_iter().filter(|name| is_literal(name)) {
        cx.seek_named::<KeyPair>(name, None);
    }
    super::describe::describe::<KeyPair>(cx, input)
}
