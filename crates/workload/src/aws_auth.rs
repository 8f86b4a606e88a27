//! The `aws-auth` ConfigMap: two lists in YAML, of which only some entries are ours.

use std::collections::BTreeMap;

use async_trait::async_trait;
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::eks::node_access::NodeMappings;
use kedge_plan::resources::workload::{AuthEdit, AwsAuth, Mapping, Mappings};
use kedge_plan::{Access, Fault, ResourceId};
use serde_json::{Value, json};

use crate::Workload;
use crate::api::changed;

const CONFIG_MAPS: &str = "/api/v1/namespaces/kube-system/configmaps";

/// The key of a list, and the field that holds an entry's ARN.
#[derive(Clone, Copy)]
struct List(&'static str, &'static str);

const ROLES: List = List("mapRoles", "rolearn");
const USERS: List = List("mapUsers", "userarn");

/// EKS reads field names in any case.
fn field<'a>(entry: &'a Value, name: &str) -> &'a Value {
    let mut fields = entry.as_object().into_iter().flatten();
    fields.find(|(key, _)| key.eq_ignore_ascii_case(name)).map_or(&Value::Null, |(_, value)| value)
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

impl List {
    fn entries(self, config_map: &Value) -> Result<Vec<Value>, String> {
        let yaml = config_map["data"][self.0].as_str().unwrap_or_default();
        match serde_saphyr::from_str(yaml) {
            _ if yaml.lines().map(str::trim).all(|it| it.is_empty() || it.starts_with('#')) => {
                Ok(Vec::new())
            }
            Ok(Value::Null) => Ok(Vec::new()),
            Ok(Value::Array(entries)) if entries.iter().all(Value::is_object) => Ok(entries),
            Ok(_) => Err(format!("{} is not a list of entries", self.0)),
            Err(_) => Err(format!("{} is not valid YAML", self.0)),
        }
    }

    fn read(self, config_map: &Value) -> Result<Mappings, String> {
        let mapping = |entry: Value| Mapping {
            arn: text(field(&entry, self.1)),
            username: text(field(&entry, "username")),
            groups: field(&entry, "groups").as_array().into_iter().flatten().map(text).collect(),
        };
        Ok(Mapping::index(self.entries(config_map)?.into_iter().map(mapping)))
    }

    /// A list that has nothing to change keeps its very text.
    fn edit(
        self,
        config_map: &mut Value,
        edit: &BTreeMap<String, Option<Mapping>>,
    ) -> Result<(), String> {
        let mut entries = self.entries(config_map)?;
        if edit.is_empty() {
            return Ok(());
        }
        entries
            .retain(|entry| !edit.contains_key(&text(field(entry, self.1)).to_ascii_lowercase()));
        entries.extend(edit.values().flatten().map(|Mapping { arn, username, groups }| {
            json!({self.1: arn, "username": username, "groups": groups})
        }));
        let yaml = serde_saphyr::to_string(&entries).map_err(|error| error.to_string())?;
        config_map["data"][self.0] = yaml.into();
        Ok(())
    }
}

#[async_trait]
impl Observer<AwsAuth> for Workload {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<AwsAuth> {
        let Some(api) = self.api(access, id).await? else { return Ok(None) };
        let found = api.get(&format!("{CONFIG_MAPS}/{}", id.name)).await?.unwrap_or_default();
        Ok(Some(match (ROLES.read(&found), USERS.read(&found)) {
            (Ok(roles), Ok(users)) => AwsAuth { roles, users, damage: None },
            (Err(why), _) | (_, Err(why)) => AwsAuth { damage: Some(why), ..AwsAuth::default() },
        }))
    }
}

#[async_trait]
impl Driver<AwsAuth> for Workload {
    async fn execute(&self, order: Order<'_>, edit: &AuthEdit) -> Result<Receipt, Fault> {
        let (api, name) = (self.api_for(order).await?, &order.id.name);
        let blank = || json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}});
        let mut config_map = api.get(&format!("{CONFIG_MAPS}/{name}")).await?.unwrap_or_else(blank);
        ROLES.edit(&mut config_map, &edit.roles).map_err(|why| changed(&why))?;
        USERS.edit(&mut config_map, &edit.users).map_err(|why| changed(&why))?;
        api.store(CONFIG_MAPS, &config_map).await.map(|()| Receipt::Done)
    }
}

#[async_trait]
impl Observer<NodeMappings> for Workload {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<NodeMappings> {
        Ok(Observer::<AwsAuth>::observe(self, access, id).await?.map(NodeMappings))
    }
}

#[async_trait]
impl Driver<NodeMappings> for Workload {
    async fn execute(&self, order: Order<'_>, edit: &AuthEdit) -> Result<Receipt, Fault> {
        Driver::<AwsAuth>::execute(self, order, edit).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_replaces_every_entry_of_its_arn_and_keeps_the_others_whole() {
        let roles = "
- {rolearn: 'arn:aws:iam::1:role/Ops', username: old, groups: [a]}
- {sso: {permissionSetName: View}, username: '007', groups: ['no', 'on']}
- {roleARN: 'arn:aws:iam::1:role/ops', username: last}
- {rolearn: 'arn:aws:iam::1:role/nodes', username: 'system:node:{{EC2PrivateDNSName}}'}";
        let mut config_map = json!({"data": {"mapRoles": roles, "mapUsers": "# nobody\n"}});
        let (key, before) = ("arn:aws:iam::1:role/ops", ROLES.entries(&config_map).unwrap());
        assert_eq!(ROLES.read(&config_map).unwrap()[key].username, "last");

        let ours =
            Mapping { arn: key.into(), username: "a: b".into(), groups: ["c".into()].into() };
        ROLES.edit(&mut config_map, &[(key.into(), Some(ours))].into()).unwrap();
        USERS.edit(&mut config_map, &BTreeMap::new()).unwrap();
        let ours = json!({"rolearn": key, "username": "a: b", "groups": ["c"]});
        assert_eq!(
            ROLES.entries(&config_map).unwrap(),
            [before[1].clone(), before[3].clone(), ours]
        );
        assert_eq!(config_map["data"]["mapUsers"], "# nobody\n");
        // EKS reads YAML 1.1, where these are booleans unless they are quoted.
        assert!(!config_map["data"]["mapRoles"].as_str().unwrap().contains("- no"));
    }
}
