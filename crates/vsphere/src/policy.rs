//! Storage policies, which have a service of their own.

use kedge_plan::Fault;

use crate::session::Client;
use crate::soap::garbled;
use crate::xml::{Element, Reference, leaf, node};

/// A storage policy.
pub(crate) struct Policy {
    id: String,
    /// Those of the datastores in question that suit it.
    pub datastores: Vec<Reference>,
}

impl Policy {
    /// What asks for it in the spec of a VM or a disk.
    pub fn profile(&self) -> Element {
        node("profile", [leaf("profileId", &self.id)]).typed("VirtualMachineDefinedProfileSpec")
    }
}

impl Client {
    /// The policy of this name, if there is one.
    pub async fn policy(
        &self,
        name: &str,
        datastores: &[Reference],
    ) -> Result<Option<Policy>, Fault> {
        let (method, service) =
            ("PbmRetrieveServiceContent", Reference::new("PbmServiceInstance", "ServiceInstance"));
        let content = self.call(method, &service, &[]).await?;
        let object = |path| content.at(path).reference().ok_or_else(|| garbled(method));
        let (manager, solver) =
            (object("returnval.profileManager")?, object("returnval.placementSolver")?);

        let storage = node("resourceType", [leaf("resourceType", "STORAGE")]);
        let query = [storage, leaf("profileCategory", "REQUIREMENT")];
        let ids = self.call("PbmQueryProfile", &manager, &query).await?;
        let named = |name, id: &str| node(name, [leaf("uniqueId", id)]);
        let ids = ids.all("returnval").map(|id| named("profileIds", &id.at("uniqueId").text));
        let ids = Vec::from_iter(ids);
        if ids.is_empty() {
            return Ok(None);
        }
        let all = self.call("PbmRetrieveContent", &manager, &ids).await?;
        let Some(found) = all.all("returnval").find(|it| it.at("name").text == name) else {
            return Ok(None);
        };
        let id = found.at("profileId.uniqueId").text.clone();

        let hub = |it: &Reference| {
            node("hubsToSearch", [leaf("hubType", &it.kind), leaf("hubId", &it.id)])
        };
        let mut question = Vec::from_iter(datastores.iter().map(hub));
        let requirement = node("placementSubjectRequirement", [named("profileId", &id)]);
        question.push(requirement.typed("PbmPlacementCapabilityProfileRequirement"));
        let verdicts = self.call("PbmCheckRequirements", &solver, &question).await?;
        let suits = |datastore: &&Reference| {
            let mut verdicts = verdicts.all("returnval");
            verdicts.any(|it| it.at("hub.hubId").text == datastore.id && !it.at("error").exists())
        };
        Ok(Some(Policy { id, datastores: datastores.iter().filter(suits).cloned().collect() }))
    }
}
