//! The managed policy that caps the permissions of a role or a user.

use super::Policy;
use crate::{Arn, Field, Link, Pending, Planner, Resource, ResourceId, Step};

/// A permissions boundary, as it should be.
pub type WantedBoundary = Field<Option<Pending<Link>>>;

/// The policy that an identity has as its boundary, unless it is one of AWS's own.
pub(super) fn uses(boundary: Option<&Arn>) -> Option<ResourceId> {
    Policy::customers(&Policy::link(boundary?))
}

/// The policy that it is to have, likewise.
pub(super) fn needs(wanted: &WantedBoundary) -> Option<ResourceId> {
    Policy::customers(wanted.value.as_ref()?.as_ref().ok()?)
}

/// Proposes to set or remove the boundary, if it differs.
pub(super) fn update<R: Resource>(
    observed: Option<&Arn>,
    wanted: &WantedBoundary,
    cx: &mut Planner<R>,
    action: fn(Option<Arn>) -> R::Action,
) -> Pending<()> {
    let named = wanted.value.as_ref().and_then(|link| link.as_ref().ok());
    let boundary = match named.and_then(|link| link.arn.as_ref()) {
        Some(arn) if Some(arn) == observed => wanted.with(Some(arn.clone())),
        _ => cx.view.resolve_optional::<Policy>(wanted)?,
    };
    let mut changes = Vec::new();
    if let Some(to) = cx.changed_or_dropped(&boundary, observed, &mut changes) {
        let what = format!("change the permissions boundary of {}", cx.id);
        cx.step(Step::new(what, action(to), changes));
    }
    Ok(())
}
