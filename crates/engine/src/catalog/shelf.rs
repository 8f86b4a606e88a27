//! The objects themselves: a few parsed, and the rest of a large fleet packed away.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, VecDeque};

use kedge_api::{Object, ObjectKey, Packed};

/// How many stay parsed: those of about twenty clusters.
const OPEN: usize = 256;

#[derive(Default)]
pub(super) struct Shelf {
    places: BTreeMap<ObjectKey, Place>,
    /// The objects that are parsed, oldest first.
    opened: RefCell<VecDeque<ObjectKey>>,
}

/// It has the object in at least one form.
struct Place {
    packed: Option<Packed>,
    open: OnceCell<Box<Object>>,
}

impl Shelf {
    /// The object stays parsed until [`tidy`](Self::tidy) is called, at least.
    pub fn get(&self, key: &ObjectKey) -> Option<&Object> {
        let (key, Place { packed, open }) = self.places.get_key_value(key)?;
        if let (None, Some(packed)) = (open.get(), packed) {
            self.opened.borrow_mut().push_back(key.clone());
            return Some(open.get_or_init(|| packed.unpack().into()));
        }
        open.get().map(|object| &**object)
    }

    pub fn keys(&self) -> impl Iterator<Item = &ObjectKey> {
        self.places.keys()
    }

    /// Whether it is sure to have this object, without parsing anything.
    pub fn has(&self, packed: &Packed) -> bool {
        self.places.get(packed.key()).is_some_and(|place| place.packed.as_ref() == Some(packed))
    }

    /// Notes the text of the object that it has, so that [`has`](Self::has) knows it next time.
    pub fn label(&mut self, packed: Packed) {
        if let Some(place) = self.places.get_mut(packed.key()) {
            place.packed = Some(packed);
        }
    }

    pub fn set(&mut self, key: ObjectKey, object: Option<Object>) {
        let Some(object) = object else { return drop(self.places.remove(&key)) };
        let place = Place { packed: None, open: Box::new(object).into() };
        if self.places.insert(key.clone(), place).is_none_or(|it| it.open.get().is_none()) {
            self.opened.get_mut().push_back(key);
        }
    }

    /// Packs away all but the objects that were opened last.
    pub fn tidy(&mut self) {
        let opened = self.opened.get_mut();
        for key in opened.drain(..opened.len().saturating_sub(OPEN)) {
            if let Some(place) = self.places.get_mut(&key)
                && let Some(object) = place.open.take()
            {
                place.packed.get_or_insert_with(|| Packed::from(&*object));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_packed_away_comes_back_as_it_was_last_set() {
        let object = |number: usize, kind: &str| {
            let mut object = Object { api_version: "v1".into(), ..Object::default() };
            object.metadata.name = number.to_string();
            object.body.insert("type".into(), kind.into());
            object
        };
        let mut shelf = Shelf::default();
        for kind in ["old", "new"] {
            for number in 0..2 * OPEN {
                shelf.set(object(number, kind).key(), Some(object(number, kind)));
                shelf.tidy();
            }
        }
        assert_eq!(shelf.places.values().filter(|it| it.open.get().is_some()).count(), OPEN);
        assert!(shelf.has(&Packed::from(&object(0, "new"))));
        assert!(!shelf.has(&Packed::from(&object(0, "old"))));
        for number in 0..2 * OPEN {
            assert_eq!(shelf.get(&object(number, "").key()), Some(&object(number, "new")));
        }
    }
}
