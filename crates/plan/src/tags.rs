//! Text by key, which a cluster has some hundred maps of, and few different ones.

use std::borrow::Borrow;
use std::collections::{BTreeMap, btree_map};
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, LazyLock};

use kedge_api::Pool;
use serde::{Deserialize, Serialize};

type Map = BTreeMap<String, String>;

/// Tags, labels, or any other text by key. It is used as a [`BTreeMap`]; equal ones share their
/// memory until one is changed.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Tags(Arc<Map>);

impl Tags {
    /// None.
    pub fn new() -> Self {
        static NONE: LazyLock<Arc<Map>> = LazyLock::new(Arc::default);
        Self(NONE.clone())
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Default for Tags {
    fn default() -> Self {
        Self::new()
    }
}

impl From<Map> for Tags {
    fn from(map: Map) -> Self {
        static ALL: Pool<Map> = Pool::empty();
        if map.is_empty() { Self::new() } else { Self(ALL.share(map)) }
    }
}

impl From<Tags> for Map {
    fn from(tags: Tags) -> Self {
        Arc::unwrap_or_clone(tags.0)
    }
}

impl<const N: usize> From<[(String, String); N]> for Tags {
    fn from(pairs: [(String, String); N]) -> Self {
        Map::from(pairs).into()
    }
}

impl FromIterator<(String, String)> for Tags {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        Map::from_iter(pairs).into()
    }
}

impl IntoIterator for Tags {
    type Item = (String, String);
    type IntoIter = btree_map::IntoIter<String, String>;

    fn into_iter(self) -> Self::IntoIter {
        Map::from(self).into_iter()
    }
}

impl<'a> IntoIterator for &'a Tags {
    type Item = (&'a String, &'a String);
    type IntoIter = btree_map::Iter<'a, String, String>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl Deref for Tags {
    type Target = Map;

    fn deref(&self) -> &Map {
        &self.0
    }
}

impl DerefMut for Tags {
    fn deref_mut(&mut self) -> &mut Map {
        Arc::make_mut(&mut self.0)
    }
}

impl Borrow<Map> for Tags {
    fn borrow(&self) -> &Map {
        self
    }
}

impl fmt::Debug for Tags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_to_one_shows_in_no_other() {
        let make = || Tags::from([("team".into(), "web".into())]);
        let (mut one, other) = (make(), make());
        assert!(Arc::ptr_eq(&one.0, &other.0));
        one.insert("team".into(), "shop".into());
        assert_eq!([&one["team"], &other["team"], &make()["team"]], ["shop", "web", "web"]);
    }
}
