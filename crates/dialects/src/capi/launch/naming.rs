//! The names and tags of what a pool makes in EC2.

use kedge_plan::{Pending, Resource, ResourceId, Tags, View};

use crate::capi::names;

/// The shortest and the longest name that EC2 takes for a launch template.
const SHORTEST: usize = 3;
const LONGEST: usize = 128;

/// Upstream's tags on what a pool of the `cluster` makes, and on what that launches.
pub(in crate::capi) fn node_marks(cluster: &str, name: &str) -> Tags {
    let mut tags = names::marks(cluster, name, "node");
    tags.insert(names::kubernetes_tag(cluster), "owned".into());
    tags
}

/// The resource of upstream's `usual` name, unless that is another's: it has no namespace in it.
pub(in crate::capi) fn unshared<R: Resource>(
    usual: &str,
    cluster: &ResourceId,
    tags: fn(&R) -> &Tags,
    view: &View,
) -> Pending<ResourceId> {
    let id = |name: &str| ResourceId::new::<R>(cluster.scope.clone(), name);
    let stem: String = usual.chars().take(LONGEST - 9).collect();
    let spare = id(&format!("{stem}-{}", &names::hashed(view.owner())[..8]));
    if !(SHORTEST..=LONGEST).contains(&usual.len()) || view.observe::<R>(&spare).known()?.is_some()
    {
        return Ok(spare);
    }
    let usual = id(usual);
    let declared = || view.declared(&usual);
    let is_free = match view.observe::<R>(&usual).known()? {
        Some(found) => match found.owner() {
            Some(owner) => owner == view.owner(),
            None if tags(found).contains_key(&names::kubernetes_tag(&cluster.name)) => true,
            None => declared().is_some_and(|it| it.object() == view.object() && it.is_on_record()),
        },
        None => declared().is_none_or(|it| it.object() == view.object()),
    };
    Ok(if is_free { usual } else { spare })
}
