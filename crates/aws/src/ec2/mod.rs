//! EC2, and what its drivers share.

mod instance;
mod launch_data;
mod launch_lookups;
mod launch_template;
mod live_profiles;
mod network;
mod security_group;

use aws_sdk_ec2::Client;
use aws_sdk_ec2::types::{Filter, ResourceType, Tag, TagSpecification};
use kedge_plan::driver::Sighting;
use kedge_plan::resources::Retag;
use kedge_plan::resources::ec2::Part;
use kedge_plan::{Fault, ResourceId, Tags};

pub(crate) use self::security_group::delete_interface;
use crate::calls::Answer;

/// How many values the filters of one call may have.
const MOST_VALUES: usize = 200;

fn tags_of(tags: &[Tag]) -> Tags {
    let pair = |tag: &Tag| Some((tag.key.clone()?, tag.value.clone().unwrap_or_default()));
    tags.iter().filter_map(pair).collect()
}

fn tag_list(tags: &Tags) -> Vec<Tag> {
    tags.iter().map(|(key, value)| Tag::builder().key(key).value(value).build()).collect()
}

/// The tags that a resource of this type is made with.
fn tagged(r#type: ResourceType, tags: &Tags) -> TagSpecification {
    TagSpecification::builder().resource_type(r#type).set_tags(Some(tag_list(tags))).build()
}

/// Changes the tags of resources of any type, in one call.
async fn retag(ec2: &Client, ids: &[String], change: &Retag) -> Result<(), Fault> {
    let ids = Some(ids.to_vec());
    match change {
        Retag::Set(tags) => {
            let call = ec2.create_tags().set_resources(ids).set_tags(Some(tag_list(tags)));
            call.send().await.of("ec2:CreateTags").map(drop)
        }
        Retag::Remove(keys) => {
            let tags = keys.iter().map(|key| Tag::builder().key(key).build()).collect();
            let call = ec2.delete_tags().set_resources(ids).set_tags(Some(tags));
            call.send().await.of("ec2:DeleteTags").map(drop)
        }
    }
}

/// Matches any of the values. Unlike a list of IDs, it is no error if one of them matches nothing.
fn filter(name: &str, values: impl IntoIterator<Item = impl Into<String>>) -> Filter {
    let values = values.into_iter().map(Into::into).collect();
    Filter::builder().name(name).set_values(Some(values)).build()
}

fn part<T>(id: Option<&str>, tags: &[Tag], details: T) -> Option<Part<T>> {
    Some(Part { id: id?.into(), tags: tags_of(tags), details })
}

/// EC2 answers in no fixed order.
fn sorted<T>(parts: impl Iterator<Item = Part<T>>) -> Vec<Part<T>> {
    let mut parts = Vec::from_iter(parts);
    parts.sort_by(|a, b| a.id.cmp(&b.id));
    parts
}

/// A sighting for each of the resources that were read together. A fault is that of all: to read
/// them one by one would only multiply the calls that fail.
fn each<T>(ids: &[ResourceId], read: Result<Vec<Option<T>>, Fault>) -> Vec<Sighting<T>> {
    match read {
        Ok(found) => found.into_iter().map(Ok).collect(),
        Err(fault) => ids.iter().map(|_| Err(fault.clone())).collect(),
    }
}
