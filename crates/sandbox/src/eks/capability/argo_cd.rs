//! The settings of the Argo CD capability.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::context::Context;
use crate::eks::{ensure, one_of};
use crate::wire::{Input, Result};

const ROOT: &str = "configuration.argoCd";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ArgoCd {
    namespace: String,
    instance: String,
    instance_region: String,
    endpoints: BTreeSet<String>,
    /// By role.
    members: BTreeMap<String, BTreeSet<Identity>>,
}

#[derive(Deserialize)]
struct Mapping {
    role: String,
    identities: BTreeSet<Identity>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Identity {
    id: String,
    r#type: String,
}

fn at(member: &str) -> String {
    format!("{ROOT}.{member}")
}

fn mappings(input: &Input, member: &str) -> Result<Vec<Mapping>> {
    let mappings: Vec<Mapping> = input.list(&at(member))?;
    for Mapping { role, identities } in &mappings {
        one_of("role", role, &["ADMIN", "EDITOR", "VIEWER"])?;
        ensure(!identities.is_empty(), "A role mapping needs an identity.")?;
        for identity in identities {
            one_of("type", &identity.r#type, &["SSO_USER", "SSO_GROUP"])?;
        }
    }
    Ok(mappings)
}

impl ArgoCd {
    pub fn is_asked_for(input: &Input) -> bool {
        input.has(ROOT)
    }

    pub fn parse(cx: &Context, input: &Input) -> Result<Self> {
        let region = input.text(&at("awsIdc.idcRegion")).unwrap_or(&cx.call.region);
        let mut settings = Self {
            namespace: input.text(&at("namespace")).unwrap_or("argocd").to_owned(),
            instance: input.required(&at("awsIdc.idcInstanceArn"))?.to_owned(),
            instance_region: region.to_owned(),
            endpoints: input.get(&at("networkAccess.vpceIds"))?.unwrap_or_default(),
            members: BTreeMap::new(),
        };
        for Mapping { role, identities } in mappings(input, "rbacRoleMappings")? {
            settings.members.entry(role).or_default().extend(identities);
        }
        Ok(settings)
    }

    pub fn update(&mut self, input: &Input) -> Result<()> {
        input.read_into(&at("networkAccess.vpceIds"), &mut self.endpoints)?;
        for Mapping { role, identities } in mappings(input, "rbacRoleMappings.removeRoleMappings")?
        {
            self.members.entry(role).or_default().retain(|it| !identities.contains(it));
        }
        let granted = mappings(input, "rbacRoleMappings.addOrUpdateRoleMappings")?;
        self.members.extend(granted.into_iter().map(|it| (it.role, it.identities)));
        self.members.retain(|_, members| !members.is_empty());
        Ok(())
    }

    pub fn render(&self) -> Value {
        let mappings =
            self.members.iter().map(|(role, it)| json!({"role": role, "identities": it}));
        json!({"argoCd": {
            "namespace": self.namespace,
            "awsIdc": {"idcInstanceArn": self.instance, "idcRegion": self.instance_region},
            "networkAccess": {"vpceIds": self.endpoints},
            "rbacRoleMappings": mappings.collect::<Value>(),
        }})
    }
}
