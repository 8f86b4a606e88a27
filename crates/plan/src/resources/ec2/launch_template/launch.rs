//! How an instance is launched, and the digest that tells one way from another.
//!
//! The digest is kept in the cloud, and another digest replaces every node. So the serialised form
//! of these types is a stored format: a new field must be an `Option` that is `None` unless the
//! user asks for something new.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::resources::ec2::image::ImageChoice;
use crate::resources::eks::Names;
use crate::{Tags, digest};

/// How an instance is launched, in the user's terms.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Launch {
    /// How its image is picked. That a lookup has come to give another is no change.
    pub image: ImageChoice,
    /// Its type.
    pub instance_type: Option<String>,
    /// The key pair for SSH.
    pub key_pair: Option<String>,
    /// Its security groups.
    pub security_groups: Names,
    /// The volume that it boots from, if that is not as the image has it.
    pub root_volume: Option<Volume>,
    /// Further volumes, by device.
    pub volumes: BTreeMap<String, Volume>,
    /// Its metadata service.
    pub metadata: Option<MetadataService>,
    /// Whether it can run Nitro Enclaves.
    pub enclaves: bool,
    /// Its host name.
    pub host_name: Option<HostName>,
    /// The capacity reservation that it goes into.
    pub reservation: Option<String>,
    /// Which reservations it uses: `open`, `none` or `capacity-reservations-only`.
    pub reservation_preference: Option<String>,
    /// Whether that reservation is a capacity block.
    pub capacity_block: bool,
    /// The tags on it and on its volumes.
    pub tags: Tags,
    /// What it runs when it first boots.
    pub user_data: Option<UserData>,
    /// The name or the ARN of its instance profile.
    pub profile: Option<String>,
    /// Its terms, if it is a spot instance.
    pub spot: Option<Spot>,
}

/// The terms of a spot instance.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Spot {
    /// The most to pay for an hour, if not the on-demand price.
    pub max_price: Option<String>,
}

/// An EBS volume.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Volume {
    /// Its size in GiB.
    pub size: i32,
    /// Its type.
    pub kind: Option<String>,
    /// Its operations a second.
    pub iops: Option<i32>,
    /// Its MiB a second.
    pub throughput: Option<i32>,
    /// Whether it is encrypted, whatever the account's default.
    pub encrypted: bool,
    /// The KMS key.
    pub key: Option<String>,
}

/// The metadata service of an instance.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MetadataService {
    /// Whether it answers.
    pub enabled: bool,
    /// Whether it answers over IPv6.
    pub ipv6: bool,
    /// Whether it wants a token.
    pub needs_token: bool,
    /// How many hops a token travels.
    pub hop_limit: i32,
    /// Whether it shows the instance's tags.
    pub shows_tags: bool,
}

/// The host name of an instance.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct HostName {
    /// `ip-name` or `resource-name`.
    pub kind: Option<String>,
    /// Whether it has an A record.
    pub a_record: Option<bool>,
    /// Whether it has an AAAA record.
    pub aaaa_record: Option<bool>,
}

/// What an instance runs when it first boots. It may hold secrets, so only the digest of what it
/// was made from is ever shown or compared with the cloud.
#[derive(Clone, PartialEq)]
pub struct UserData {
    bytes: Vec<u8>,
    inputs: String,
    traces: Vec<(&'static str, String)>,
}

impl UserData {
    /// These bytes, which were made from `inputs` and from nothing else.
    pub fn new(bytes: Vec<u8>, inputs: &impl Serialize) -> Self {
        Self { bytes, inputs: digest_of(inputs), traces: Vec::new() }
    }

    /// The same, with the texts that any tool would put into it, each with the field that it is from.
    pub fn traced(self, traces: Vec<(&'static str, String)>) -> Self {
        Self { traces, ..self }
    }

    pub(super) fn traces(&self) -> &[(&'static str, String)] {
        &self.traces
    }

    /// The bytes, for the driver.
    pub fn reveal(&self) -> &[u8] {
        &self.bytes
    }

    /// The digest of what it was made from.
    pub fn inputs(&self) -> &str {
        &self.inputs
    }
}

impl fmt::Debug for UserData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "UserData({})", self.inputs)
    }
}

impl Serialize for UserData {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.inputs)
    }
}

impl Launch {
    /// Tells it from every other way to launch.
    pub fn inputs(&self) -> String {
        digest_of(self)
    }
}

/// The first half of the SHA-256 of a value's JSON, with its keys in order and no null members.
fn digest_of(value: &impl Serialize) -> String {
    let mut value = serde_json::to_value(value).unwrap_or_default();
    drop_nulls(&mut value);
    value.sort_all_objects();
    digest(&value.to_string())[..32].into()
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            members.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Minor;
    use crate::resources::ec2::image::Family;

    fn launch(rendered: &str) -> Launch {
        let (family, version) = (Family::AmazonLinux2, Minor::LAST_WITH_AL2);
        let (kind, key) = (Some("gp3".into()), Some("alias/disks".into()));
        let (iops, throughput) = (Some(4000), Some(250));
        let volume = Volume { size: 50, kind, iops, throughput, encrypted: true, key };
        Launch {
            image: ImageChoice::Recommended { family, version },
            instance_type: Some("m6i.large".into()),
            key_pair: Some("ops".into()),
            security_groups: ["sg-1".into()].into(),
            root_volume: Some(volume),
            volumes: [("/dev/sdb".into(), Volume { size: 8, ..Volume::default() })].into(),
            metadata: Some(MetadataService {
                enabled: true,
                ipv6: false,
                needs_token: true,
                hop_limit: 2,
                shows_tags: false,
            }),
            enclaves: false,
            host_name: Some(HostName {
                kind: Some("ip-name".into()),
                a_record: Some(true),
                aaaa_record: Some(false),
            }),
            reservation: Some("cr-1".into()),
            reservation_preference: Some("open".into()),
            capacity_block: false,
            tags: [("team".into(), "shop".into())].into(),
            user_data: Some(UserData::new(rendered.into(), &["the config"])),
            profile: None,
            spot: None,
        }
    }

    /// If this fails, the release would replace every node of every user.
    #[test]
    fn the_digest_of_the_same_inputs_never_changes() {
        assert_eq!(launch("one rendering").inputs(), launch("another").inputs());
        let newest = ImageChoice::Newest { owner: "self".into(), name: "node-*".into() };
        let others = [ImageChoice::Id("ami-1".into()), newest];
        let others = others.map(|image| Launch { image, ..launch("") }.inputs());
        assert_eq!(
            [&launch("").inputs(), &others[0], &others[1]],
            [
                "7ccd94ce9487bad013518f58e3a9db7a",
                "da5e32221d531a55f4b6a7e1f33323dd",
                "da2418edef0743640cad77ae90bf81cc"
            ]
        );
    }

    #[test]
    fn user_data_is_not_shown() {
        let shown = format!("{:?} {}", launch("hunter2"), serde_json::json!(launch("hunter2")));
        assert!(!shown.contains("hunter2") && !shown.contains("104, 117"), "{shown}");
    }
}
