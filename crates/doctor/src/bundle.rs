//! A snapshot as a file. It has no secrets, since no snapshot has.

use std::io;

use flate2::Compression;
use flate2::write::GzEncoder;
use jiff::Timestamp;
use kedge_api::{Object, ObjectKey};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Log, Snapshot, Unseen};

pub(crate) const KIND: &str = "DoctorBundle";
const API_VERSION: &str = "kedge/v1";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Bundle {
    api_version: String,
    kind: String,
    now: Timestamp,
    unseen: Vec<Unseen>,
    listed: Vec<(String, String)>,
    objects: Vec<Object>,
    locations: Vec<(ObjectKey, String)>,
    nodes: Vec<(ObjectKey, Vec<Object>)>,
    loose_nodes: Vec<Object>,
    /// Each source with its lines.
    logs: Vec<(String, Vec<String>)>,
}

/// The content of a file of this name: JSON, in an archive if the name ends as one does.
pub fn write(snapshot: Snapshot, name: &str) -> io::Result<Vec<u8>> {
    let Snapshot { now, objects, locations, nodes, loose_nodes, logs, listed, unseen } = snapshot;
    let lines = |log: Log| (log.source, log.text.split('\n').map(String::from).collect());
    let bundle = Bundle {
        api_version: API_VERSION.into(),
        kind: KIND.into(),
        now,
        unseen,
        listed,
        objects: objects.into_values().collect(),
        locations: locations.into_iter().collect(),
        nodes: nodes.into_iter().collect(),
        loose_nodes,
        logs: logs.into_iter().map(lines).collect(),
    };
    let json = serde_json::to_string_pretty(&bundle)? + "\n";
    match name.ends_with(".tar.gz") || name.ends_with(".tgz") {
        true => pack(&[("kedge-bundle.json", &json)]),
        false => Ok(json.into()),
    }
}

pub(crate) fn pack(members: &[(&str, &str)]) -> io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (name, text) in members {
        let mut header = tar::Header::new_ustar();
        header.set_size(text.len() as u64);
        header.set_mode(0o600);
        archive.append_data(&mut header, name, text.as_bytes())?;
    }
    archive.into_inner()?.finish()
}

pub(crate) fn parse(value: Value) -> Result<Snapshot, &'static str> {
    if value["apiVersion"] != API_VERSION {
        return Err("this bundle is in a format that this Kedge does not know; upgrade Kedge");
    }
    let bundle: Bundle = serde_json::from_value(value).map_err(|_| "this bundle is damaged")?;
    let log = |(source, lines): (_, Vec<String>)| Log { source, text: lines.join("\n") };
    Ok(Snapshot {
        now: bundle.now,
        objects: bundle.objects.into_iter().map(|object| (object.key(), object)).collect(),
        locations: bundle.locations.into_iter().collect(),
        nodes: bundle.nodes.into_iter().collect(),
        loose_nodes: bundle.loose_nodes,
        logs: bundle.logs.into_iter().map(log).collect(),
        listed: bundle.listed,
        unseen: bundle.unseen,
    })
}
