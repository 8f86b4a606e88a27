//! Settings of the API server, the scheduler and the controller manager.

use serde_json::{Map, Value, json};

use crate::eks::{ensure, merge, one_of};
use crate::wire::{Input, Result};

pub const NAMES: [&str; 3] =
    ["kubeApiServerConfig", "kubeSchedulerConfig", "kubeControllerManagerConfig"];

const DURATIONS: [&str; 2] = [
    "kubeApiServerConfig.eventTtl",
    "kubeControllerManagerConfig.horizontalPodAutoscalerControllerConfig.horizontalPodAutoscalerSyncPeriod",
];

/// Those of Kubernetes itself.
pub fn defaults() -> Value {
    json!({
        "kubeApiServerConfig": {
            "eventTtl": "60m",
            "serviceNodePortRange": {"minPort": 30000, "maxPort": 32767},
        },
        "kubeSchedulerConfig": {"nodeResourcesFit": {"scoringStrategy": {
            "type": "LeastAllocated",
            "resources": [{"name": "cpu", "weight": 1}, {"name": "memory", "weight": 1}],
        }}},
        "kubeControllerManagerConfig": {
            "horizontalPodAutoscalerControllerConfig": {"horizontalPodAutoscalerSyncPeriod": "15s"},
        },
    })
}

pub fn set(components: &mut Value, input: &Input) -> Result<()> {
    for text in DURATIONS.iter().filter_map(|name| input.text(name)) {
        let number = text.strip_suffix(['s', 'm', 'h']).and_then(|it| it.parse::<u32>().ok());
        ensure(number.is_some(), format!("{text} is not a duration in one unit, such as 30m."))?;
    }
    if let Some(kind) = input.text("kubeSchedulerConfig.nodeResourcesFit.scoringStrategy.type") {
        one_of("The scoring strategy", kind, &["LeastAllocated", "MostAllocated"])?;
    }
    for name in NAMES {
        merge(&mut components[name], json!(input.get::<Map<String, Value>>(name)?));
    }
    let ports = &components["kubeApiServerConfig"]["serviceNodePortRange"];
    let range = ports["minPort"].as_u64().zip(ports["maxPort"].as_u64());
    let valid = range.is_some_and(|(min, max)| 0 < min && min <= max && max <= 65_535);
    ensure(valid, "serviceNodePortRange must be a range of ports.")
}
