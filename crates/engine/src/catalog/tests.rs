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
