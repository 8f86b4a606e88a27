//! IAM.

mod boundary;
mod document;
pub mod group;
pub mod instance_profile;
pub mod oidc_provider;
mod permissions;
pub mod policy;
pub mod role;
pub mod service_linked_role;
pub mod user;

pub use boundary::WantedBoundary;
pub use document::Document;
pub use group::Group;
pub use instance_profile::InstanceProfile;
pub use oidc_provider::OidcProvider;
pub use permissions::{Grant, Permissions, WantedPermissions};
pub use policy::Policy;
pub use role::Role;
pub use service_linked_role::ServiceLinkedRole;
pub use user::User;

use crate::{Arn, Field, Planner, Resource, ResourceId, Step};

/// The ARN of an entity of this sort, such as `user`, under a path.
fn arn_under(id: &ResourceId, sort: &str, path: &str) -> Arn {
    Arn::new(&id.scope, "iam", &format!("{sort}{path}{}", id.name))
}

/// Proposes to give a user or a group its path, if it has another.
fn move_to<R: Resource>(
    wanted: &Field<Option<String>>,
    observed: &String,
    cx: &mut Planner<R>,
    action: fn(String) -> R::Action,
) {
    let mut changes = Vec::new();
    if let Some(path) = cx.changed(wanted, Some(observed), &mut changes) {
        cx.step(Step::new(format!("move {} to the path {path}", cx.id), action(path), changes));
    }
}

/// As much of a list as a message can hold.
fn some_of(items: &[String]) -> String {
    match items.split_at_checked(8) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => items.join(", "),
    }
}
