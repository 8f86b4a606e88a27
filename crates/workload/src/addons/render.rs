//! An add-on's render, and the Secret in which the cluster keeps it.

use std::io::{Read, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use kedge_plan::resources::addons::{Addon, Source};
use kedge_plan::{Fault, FaultKind};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::member::Member;
use super::{Helm, NAMESPACE};
use crate::api::Api;

const SECRETS: &str = "/api/v1/namespaces/kube-system/secrets";
const KEY: &str = "render.json.gz";

/// Whoever can write the Secret is not to exhaust Kedge's memory with it.
const LARGEST: u64 = 32 << 20;

/// What an add-on was rendered to.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Render {
    pub version: String,
    pub revision: String,
    /// In the order of applying.
    pub members: Vec<Member>,
    /// What only earlier renders had, and has not been deleted yet.
    pub dropped: Vec<Member>,
}

impl Render {
    /// Renders an add-on. What it has in common with the earlier render stays applied.
    pub async fn new(
        addon: &str,
        source: &Source,
        helm: &dyn Helm,
        earlier: Self,
    ) -> Result<Self, Fault> {
        let unusable = |why: &str| {
            Fault::new(FaultKind::Invalid, Addon::RENDERING, format!("the chart of {addon} {why}"))
        };
        let mut objects = Vec::new();
        if let Some(chart) = &source.chart {
            let yaml = helm.template(chart).await?;
            objects = documents(&yaml).ok_or_else(|| unusable("does not render to YAML"))?;
            let name = |it: &Value| it["metadata"]["name"].as_str().unwrap_or_default().to_owned();
            objects.retain(|it| chart.only_named.is_none_or(|part| name(it).contains(part)));
        }
        objects.extend(source.objects.iter().cloned());

        let mut dropped = [earlier.members, earlier.dropped].concat();
        let mut members: Vec<Member> = Vec::new();
        for object in objects {
            let nameless = || unusable("has an object without a version, a kind or a name");
            let mut member = Member::new(object, addon).ok_or_else(nameless)?;
            let same = dropped.iter().find(|old| old.object == member.object);
            member.applied = same.and_then(|old| old.applied.clone());
            dropped.retain(|old| !old.is(&member));
            // Two that differ would each undo the other.
            members.retain(|other| !other.is(&member));
            members.push(member);
        }
        members.sort_by_key(Member::rank);
        dropped.retain(|it| !it.holds_others());
        Ok(Self { version: source.version.clone(), revision: source.revision(), members, dropped })
    }
}

/// Kubernetes reads YAML 1.1, in which a file mode such as `0400` is octal. It lets a key
/// be repeated, as charts do when a value adds one that they set too.
fn documents(yaml: &str) -> Option<Vec<Value>> {
    let options = serde_saphyr::options! {
        legacy_octal_numbers: true,
        duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins,
    };
    let all: Vec<Value> = serde_saphyr::from_multiple_with_options(yaml, options).ok()?;
    Some(all.into_iter().filter(|it| !it.is_null()).collect())
}

/// The Secret of one add-on.
pub(super) struct Shelf<'a> {
    pub api: Api<'a>,
    name: String,
}

impl<'a> Shelf<'a> {
    pub fn new(api: Api<'a>, addon: &str) -> Self {
        Self { api, name: format!("kedge-addon-{addon}") }
    }

    fn path(&self) -> String {
        format!("{SECRETS}/{}", self.name)
    }

    /// The render. One that cannot be read counts as none, and so is made again.
    pub async fn read(&self) -> Result<Option<Render>, Fault> {
        let unpack = |secret: Value| {
            let packed = BASE64_STANDARD.decode(secret["data"][KEY].as_str()?).ok()?;
            let mut json = Vec::new();
            GzDecoder::new(packed.as_slice()).take(LARGEST).read_to_end(&mut json).ok()?;
            serde_json::from_slice(&json).ok()
        };
        Ok(self.api.get(&self.path()).await?.and_then(unpack))
    }

    pub async fn write(&self, render: &Render) -> Result<(), Fault> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        let packed = encoder.write_all(json!(render).to_string().as_bytes());
        let packed = packed.and_then(|()| encoder.finish()).map_err(|error| {
            Fault::new(FaultKind::Invalid, "gzip", format!("cannot pack {}: {error}", self.name))
        })?;
        let secret = json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": {"namespace": NAMESPACE, "name": self.name},
            "type": "kedge/addon",
            "data": {KEY: BASE64_STANDARD.encode(packed)},
        });
        self.api.apply(&self.path(), &secret).await.map(drop)
    }

    pub async fn clear(&self) -> Result<(), Fault> {
        self.api.delete(&self.path()).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_mode_is_octal_the_last_of_two_keys_counts_and_an_empty_template_is_no_object() {
        let yaml = "---\n# Source: empty.yaml\n---\nmode: 0400\nname: a\nname: \"0400\"\n";
        assert_eq!(documents(yaml), Some(vec![json!({"mode": 256, "name": "0400"})]));
    }
}
