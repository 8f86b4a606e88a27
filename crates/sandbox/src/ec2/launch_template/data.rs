//! What a version of a launch template holds. It is kept as a description gives it.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::ec2::item::small;
use crate::ec2::{ensure, error, missing};
use crate::user_data;
use crate::wire::{Input, Result};

const MOST_USER_DATA: usize = 16 * 1024;

/// The lists that have another name in a reply than in a request.
const LISTS: [(&str, &str); 7] = [
    ("BlockDeviceMapping", "blockDeviceMappingSet"),
    ("LicenseSpecification", "licenseSet"),
    ("NetworkInterface", "networkInterfaceSet"),
    ("SecurityGroup", "securityGroupSet"),
    ("SecurityGroupId", "securityGroupIdSet"),
    ("Tag", "tagSet"),
    ("TagSpecification", "tagSpecificationSet"),
];

pub type Data = Map<String, Value>;

/// The data that a call gives.
pub fn parse(input: &Input) -> Result<Data> {
    let given = input.value("LaunchTemplateData").as_object();
    let data = respell(given.ok_or_else(|| missing("LaunchTemplateData"))?, "");
    check_user_data(&data).map(|()| data)
}

/// The parameters of a call about an instance, spelt as the data of a template.
pub fn of_launch(parameters: &Value) -> Result<Value> {
    let data = parameters.as_object().map(|it| respell(it, "")).unwrap_or_default();
    check_user_data(&data).map(|()| data.into())
}

fn check_user_data(data: &Data) -> Result<()> {
    if let Some(text) = data.get("userData").and_then(Value::as_str) {
        let malformed =
            |_| error("InvalidUserData.Malformed", "Invalid BASE64 encoding of user data.");
        let size = BASE64_STANDARD.decode(text).map_err(malformed)?.len();
        let message = format!("User data is limited to {MOST_USER_DATA} bytes.");
        ensure(size <= MOST_USER_DATA, "InvalidUserData.Malformed", message)?;
    }
    Ok(())
}

/// The members of a structure called `parent`, under their names in a reply.
fn respell(members: &Data, parent: &str) -> Data {
    let member = |(name, value): (&String, &Value)| {
        let spelt = match LISTS.iter().find(|(request, _)| request == name) {
            Some(("SecurityGroupId", _)) if parent == "NetworkInterface" => "groupSet".to_owned(),
            Some((_, reply)) => (*reply).to_owned(),
            None => small(name),
        };
        (spelt, respell_value(value, name))
    };
    members.iter().map(member).collect()
}

fn respell_value(value: &Value, name: &str) -> Value {
    match value {
        Value::Object(members) => respell(members, name).into(),
        Value::Array(items) => items.iter().map(|item| respell_value(item, name)).collect(),
        scalar => scalar.clone(),
    }
}

fn decoded_user_data(data: &Data) -> Option<String> {
    let bytes = BASE64_STANDARD.decode(data.get("userData")?.as_str()?).ok()?;
    (!bytes.is_empty()).then(|| String::from_utf8_lossy(&bytes).into_owned())
}

/// The data for the inventory, with its user data readable and free of generated values.
pub fn for_inventory(data: &Data) -> Value {
    let mut view = Value::from(data.clone());
    view["userData"] = decoded_user_data(data).map(|text| user_data::masked(&text)).into();
    view
}

/// What EKS reads in a version.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Launch {
    pub image: Option<String>,
    pub instance_type: Option<String>,
    pub key_pair: Option<String>,
    pub groups: BTreeSet<String>,
    /// Whether instances get a public address, if that is not left to their subnet.
    pub public_ip: Option<bool>,
    /// The first thing that it sets and that a node group's template may not.
    pub forbidden: Option<String>,
    /// Decoded. It is read when nodes are launched, and not kept.
    #[serde(skip)]
    pub user_data: Option<String>,
}

impl Launch {
    pub fn of(data: &Data) -> Self {
        let member = |name: &str| data.get(name).unwrap_or(&Value::Null);
        let text = |name: &str| member(name).as_str().map(str::to_owned);
        let interface = &member("networkInterfaceSet")[0];
        let lists = [member("securityGroupIdSet"), &interface["groupSet"]];
        let groups = lists.into_iter().filter_map(Value::as_array).flatten();
        let forbidden = [
            (!interface["subnetId"].is_null(), "a subnet"),
            (!member("iamInstanceProfile").is_null(), "an instance profile"),
            (member("instanceMarketOptions")["marketType"] == "spot", "Spot market options"),
            (member("hibernationOptions")["configured"] == "true", "hibernation"),
            (!member("instanceInitiatedShutdownBehavior").is_null(), "a shutdown behavior"),
            (
                member("securityGroupIdSet").is_array() && !interface.is_null(),
                "both instance-level security groups and a network interface",
            ),
        ];
        Self {
            image: text("imageId"),
            instance_type: text("instanceType"),
            key_pair: text("keyName"),
            groups: groups.filter_map(Value::as_str).map(str::to_owned).collect(),
            public_ip: interface["associatePublicIpAddress"].as_str().map(|it| it == "true"),
            forbidden: forbidden.iter().find(|(set, _)| *set).map(|(_, what)| (*what).to_owned()),
            user_data: decoded_user_data(data),
        }
    }
}
