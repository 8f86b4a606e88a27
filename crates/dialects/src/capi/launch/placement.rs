//! The subnets of a pool.

use kedge_api::ObjectKey;
use kedge_plan::resources::eks::Names;
use kedge_plan::{Code, Field, Pending, View};

use crate::capi::network::Layout;

const ZONES: &str = "spec.availabilityZones";

/// A field of the MachinePool.
const FAILURE_DOMAINS: &str = "spec.failureDomains";

/// What the manifests say of where a pool's nodes go.
pub(in crate::capi) struct Placement<'a> {
    /// The field that names subnets.
    pub path: &'static str,
    /// Subnets, by ID or by name.
    pub ids: &'a [String],
    pub zones: &'a [String],
    /// The zones of its MachinePool.
    pub failure_domains: &'a [String],
    /// `public`, `private` or `all`.
    pub kind: Option<&'a str>,
}

impl Placement<'_> {
    /// Those that it names; else those of its zones, or its MachinePool's; else the private ones.
    /// A network can grow, so a group that is `running` in some only has to be where the spec says.
    pub fn subnets(
        &self,
        running: Option<&Names>,
        control_plane: &ObjectKey,
        view: &View,
    ) -> Pending<Field<Option<Names>>> {
        if !self.ids.is_empty() {
            return Ok(Field::new(self.path, Some(named_subnets(self.ids, control_plane, view)?)));
        }
        let (path, zones) = match self.zones {
            [] => (FAILURE_DOMAINS, self.failure_domains),
            zones => (ZONES, zones),
        };
        let kind = self.kind;
        if running.is_some() && zones.is_empty() && kind.is_none() {
            return Ok(Field::new(self.path, None));
        }
        let kind = kind.unwrap_or(if zones.is_empty() { "private" } else { "all" });
        let layout = Layout::of(view, control_plane)?;
        let fitting = Vec::from_iter(layout.subnets.iter().filter(|it| {
            (zones.is_empty() || zones.contains(&it.zone))
                && (kind == "all" || it.is_public == (kind == "public"))
        }));

        if let Some(has) = running {
            let used = Vec::from_iter(fitting.iter().filter(|it| has.contains(&it.id)));
            let covers = |zone: &String| used.iter().any(|it| it.zone == *zone);
            if used.len() == has.len() && zones.iter().all(covers) {
                return Ok(Field::new(path, None));
            }
        }
        let for_nodes = Vec::from_iter(fitting.into_iter().filter(|it| !it.is_for_pods));
        let bare = zones.iter().find(|zone| !for_nodes.iter().any(|it| it.zone == **zone));
        if bare.is_some() || for_nodes.is_empty() {
            let kind = if kind == "all" { String::new() } else { format!("{kind} ") };
            let place = bare.map(|zone| format!(" in {zone}")).unwrap_or_default();
            return Err(Code::InvalidSpec
                .because(format!("the cluster has no {kind}subnet{place}"))
                .fix(format!("give the control plane one, or name others in {}", self.path))
                .at(if bare.is_some() { path } else { self.path }));
        }
        let path = if zones.is_empty() { self.path } else { path };
        Ok(Field::new(path, Some(for_nodes.into_iter().map(|it| it.id.clone()).collect())))
    }
}

/// The IDs of subnets. One that Kedge makes goes by the name that the control plane gives it.
pub(in crate::capi) fn named_subnets(
    names: &[String],
    control_plane: &ObjectKey,
    view: &View,
) -> Pending<Names> {
    let is_id = |name: &str| {
        let digits = name.strip_prefix("subnet-");
        digits.is_some_and(|it| it.len() >= 8 && it.chars().all(|it| it.is_ascii_hexdigit()))
    };
    let id = |name: &String| {
        if is_id(name) {
            return Ok(name.clone());
        }
        let subnets = &Layout::of(view, control_plane)?.subnets;
        Ok(subnets.iter().find(|it| it.name == *name).map_or(name, |it| &it.id).clone())
    };
    names.iter().map(id).collect()
}
