//! IAM.

mod group;
mod instance_profile;
mod oidc_provider;
mod policies;
mod policy;
mod role;
mod service_linked_role;
mod user;

use aws_sdk_iam::types::Tag;
use kedge_plan::resources::iam::Document;
use kedge_plan::{Fault, FaultKind, Tags};
use percent_encoding::percent_decode_str;

/// Makes the call for a [`Retag`](kedge_plan::resources::Retag). Each sort of entity has the same
/// two, under names and with types of its own.
macro_rules! retag {
    (
        $iam:ident.$key:ident($name:expr), $change:expr,
        $tag:ident: $tag_action:literal,
        $untag:ident: $untag_action:literal,
    ) => {
        match $change {
            kedge_plan::resources::Retag::Set(tags) => {
                let call = $iam.$tag().$key($name).set_tags($crate::iam::tag_list(tags));
                call.send().await.of($tag_action).map(drop)
            }
            kedge_plan::resources::Retag::Remove(keys) => {
                let call = $iam.$untag().$key($name).set_tag_keys(Some(keys.clone()));
                call.send().await.of($untag_action).map(drop)
            }
        }
    };
}
use retag;

/// A policy document from an answer, where it is URL-encoded.
fn document(text: Option<&str>, operation: &str) -> Result<Document, Fault> {
    let text = text.unwrap_or_default();
    // Some stand-ins for IAM send it plain, and a `%` in it must then stay as it is.
    Document::parse(text)
        .or_else(|_| Document::parse(&percent_decode_str(text).decode_utf8_lossy()))
        .map_err(|error| {
            Fault::new(FaultKind::Invalid, operation, format!("a policy is not JSON: {error}"))
        })
}

/// A policy document for a request. IAM takes characters beyond Latin-1 only as JSON's escapes.
fn sent(document: &Document) -> String {
    let mut text = String::new();
    for unit in document.text().encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) => text.push(byte.into()),
            Err(_) => text += &format!("\\u{unit:04x}"),
        }
    }
    text
}

fn tags_of(tags: &[Tag]) -> Tags {
    tags.iter().map(|tag| (tag.key.clone(), tag.value.clone())).collect()
}

fn tag_list(tags: &Tags) -> Option<Vec<Tag>> {
    tags.iter().map(|(key, value)| Tag::builder().key(key).value(value).build().ok()).collect()
}

/// A description from an answer: IAM returns none, or an empty one.
fn description(text: Option<String>) -> Option<String> {
    text.filter(|text| !text.is_empty())
}
