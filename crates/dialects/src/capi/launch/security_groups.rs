//! The security groups of a node.

use kedge_api::ObjectKey;
use kedge_api::capi::ResourceRef;
use kedge_plan::resources::ec2::group_search::MatchingGroups;
use kedge_plan::resources::eks::{Cluster, Names};
use kedge_plan::{Code, Pending, View};

use crate::capi::network::Layout;
use crate::spec::text;

/// The cluster's own, and the `additional` ones that the field at `path` picks.
pub(in crate::capi) fn security_groups(
    additional: &[ResourceRef],
    path: &str,
    cluster: &Cluster,
    control_plane: &ObjectKey,
    view: &View,
) -> Pending<Names> {
    let layout = Layout::of(view, control_plane)?;
    let core = cluster.outputs.security_group.iter().chain(layout.additional_group());
    let mut groups = Names::from_iter(core.cloned());
    for ResourceRef { id, filters } in additional {
        if let Some(id) = text(id) {
            groups.insert(id);
            continue;
        }
        let filters = filters.iter().flatten().map(|it| (it.name.clone(), it.values.clone()));
        let filters = Vec::from_iter(filters.chain([("vpc-id".into(), vec![layout.vpc.clone()])]));
        let search = MatchingGroups::id(&view.access().scope, &filters);
        match view.observe::<MatchingGroups>(&search).known()? {
            Some(MatchingGroups(found)) if !found.is_empty() => groups.extend(found.clone()),
            _ => {
                return Err(Code::ResourceMissing
                    .because(format!("no security group matches {}", search.name))
                    .at(path));
            }
        }
    }
    Ok(groups)
}
