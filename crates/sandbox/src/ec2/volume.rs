//! EBS volumes, which only instances make.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::filter::Paths;
use super::item::{Item, Kind};
use super::{done, ensure};
use crate::context::Context;
use crate::wire::{Answer, Input};

#[derive(Clone, Serialize, Deserialize)]
pub struct Volume {
    pub instance: Option<String>,
    pub zone: String,
    pub device: String,
    /// In GiB.
    pub size: usize,
    pub kind: String,
    pub encrypted: bool,
    pub outlives_instance: bool,
}

impl Kind for Volume {
    const FILTERS: Paths = &[
        ("attachment.instance-id", "attachmentSet.instanceId"),
        ("status", "status"),
        ("volume-id", "volumeId"),
    ];

    fn render(volume: &Item<Self>, _: &Context) -> Value {
        let attachment = volume.instance.as_ref().map(|instance| {
            json!({
                "deleteOnTermination": !volume.outlives_instance,
                "device": volume.device,
                "instanceId": instance,
                "status": "attached",
                "volumeId": volume.id,
            })
        });
        json!({
            "attachmentSet": attachment.as_slice(),
            "availabilityZone": volume.zone,
            "encrypted": volume.encrypted,
            "size": volume.size,
            "status": if attachment.is_some() { "in-use" } else { "available" },
            "volumeType": volume.kind,
        })
    }
}

pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let volume = cx.subject::<Volume>(input)?;
    let message = format!("Volume {} is currently attached", volume.id);
    ensure(volume.instance.is_none(), "VolumeInUse", message)?;
    cx.discard::<Volume>(&volume.id);
    done()
}
