use super::*;

fn object(uid: &str, version: u32) -> Object {
    let metadata = Metadata {
        name: "a".into(),
        uid: Some(uid.into()),
        resource_version: Some(version.to_string()),
        ..Metadata::default()
    };
    Object { api_version: "v1".into(), kind: "Namespace".into(), metadata, ..Object::default() }
}

fn holding(object: &Object) -> Catalog {
    let mut catalog = Catalog::new(Ok(Scope::default()), Defaults::default());
    catalog.follow(Change::Put(object.clone().into()));
    catalog
}

#[test]
fn a_late_watch_event_does_not_undo_a_write() {
    let (before, written) = (object("u", 9), object("u", 10));
    let mut catalog = holding(&before);
    catalog.learn(&before, Some(written.clone()));
    catalog.follow(Change::Put(before.into()));
    assert_eq!(catalog.get(&written.key()), Some(&written));
}

#[test]
fn a_late_answer_does_not_undo_an_edit_or_bring_back_a_removed_object() {
    let (before, written, edited) = (object("u", 1), object("u", 2), object("u", 3));
    let mut catalog = holding(&edited);
    catalog.learn(&before, Some(written.clone()));
    assert_eq!(catalog.get(&edited.key()), Some(&edited));
    catalog.follow(Change::Removed(edited.key()));
    catalog.learn(&before, Some(written));
    assert_eq!(catalog.get(&edited.key()), None);
}

#[test]
fn a_restored_store_is_believed() {
    let restored = object("u", 2);
    let mut catalog = holding(&object("u", 50));
    catalog.follow(Change::Reset(vec![Packed::from(&restored)]));
    assert_eq!(catalog.get(&restored.key()), Some(&restored));
}

#[test]
fn a_slow_list_undoes_nothing_that_has_happened_since_it_began() {
    let (listed, edited) = (object("u", 1), object("u", 2));
    let mut catalog = holding(&listed);
    catalog.expect_list();
    catalog.follow(Change::Put(edited.clone().into()));
    catalog.follow(Change::Reset(vec![Packed::from(&listed)]));
    assert_eq!(catalog.get(&edited.key()), Some(&edited));

    // It was there before, so a list without it is the later of the two.
    catalog.expect_list();
    catalog.follow(Change::Put(object("u", 3).into()));
    catalog.follow(Change::Reset(Vec::new()));
    assert_eq!(catalog.get(&edited.key()), None);

    let created = object("v", 5);
    catalog.expect_list();
    catalog.follow(Change::Put(created.clone().into()));
    catalog.follow(Change::Reset(Vec::new()));
    assert_eq!(catalog.get(&created.key()), Some(&created));

    catalog.expect_list();
    catalog.follow(Change::Removed(created.key()));
    catalog.follow(Change::Reset(vec![Packed::from(&created)]));
    assert_eq!(catalog.get(&created.key()), None);
}

#[test]
fn an_object_that_is_made_during_a_list_which_lacks_it_stays_until_the_store_denies_it() {
    let (first, second) = (object("u", 1), object("v", 3));
    let mut catalog = holding(&first);
    catalog.expect_list();
    catalog.follow(Change::Removed(first.key()));
    catalog.follow(Change::Put(second.clone().into()));
    catalog.follow(Change::Reset(Vec::new()));
    assert_eq!(catalog.get(&second.key()), Some(&second));
    assert_eq!(catalog.take_doubted(), std::slice::from_ref(&second));
    catalog.learn(&second, None);
    assert_eq!(catalog.get(&second.key()), None);
}
