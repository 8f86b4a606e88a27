//! Finding subnets by EC2's own filters.

use super::group_search::GroupFilter;
use super::instance::Site;
use crate::{Observable, ResourceId, Scope};

/// The subnets that match some filters, in order.
#[derive(Clone, Debug, PartialEq)]
pub struct MatchingSubnets(pub Vec<Site>);

impl Observable for MatchingSubnets {
    const KIND: &'static str = "ec2-matching-subnets";
}

impl MatchingSubnets {
    /// The lookup of those that match all of these.
    pub fn id(scope: &Scope, filters: &[GroupFilter]) -> ResourceId {
        ResourceId::new::<Self>(scope.clone(), &serde_json::json!(filters).to_string())
    }

    /// The filters of a lookup.
    pub fn filters(id: &ResourceId) -> Option<Vec<GroupFilter>> {
        serde_json::from_str(&id.name).ok()
    }
}
