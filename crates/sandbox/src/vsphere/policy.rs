//! Storage policies, each of which every datastore satisfies.

use super::xml::{Element, leaf, reference, typed, wrap};
use crate::context::Context;
use crate::entropy;

/// The answer to a method of the policy service.
pub fn answer(cx: &Context, call: &Element) -> Option<String> {
    let policies = cx.world.vcenters.get(&cx.call.account)?.storage_policies.iter();
    let id = |name: &str| leaf("uniqueId", entropy::uuid(name));
    Some(match call.name.as_str() {
        "PbmRetrieveServiceContent" => {
            let manager = reference("profileManager", "PbmProfileProfileManager", "ProfileManager");
            let solver = reference("placementSolver", "PbmPlacementSolver", "placementSolver");
            wrap("returnval", &(manager + &solver))
        }
        "PbmQueryProfile" => policies.map(|it| wrap("returnval", &id(it))).collect(),
        "PbmRetrieveContent" => {
            let profile = |name: &String| wrap("profileId", &id(name)) + &leaf("name", name);
            policies.map(|it| typed("returnval", "PbmCapabilityProfile", &profile(it))).collect()
        }
        "PbmCheckRequirements" => {
            let hub = |it: &Element| {
                leaf("hubType", it.text("hubType")) + &leaf("hubId", it.text("hubId"))
            };
            call.all("hubsToSearch").map(|it| wrap("returnval", &wrap("hub", &hub(it)))).collect()
        }
        _ => return None,
    })
}
