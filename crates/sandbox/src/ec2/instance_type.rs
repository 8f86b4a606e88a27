//! Instance types. Any well-formed name is one, and tells its architecture and its size.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::describe::{PageSizes, page};
use super::error;
use super::filter::Filters;
use crate::context::Context;
use crate::wire::{Answer, Input};

/// A Graviton family has a `g` right after its generation, as `m7g` and `c6gn` do.
pub fn architecture(name: &str) -> Option<&'static str> {
    let (family, _) = name.split_once('.').filter(|(_, size)| !size.is_empty())?;
    let (_, options) = family.split_once(|c: char| c.is_ascii_digit())?;
    Some(if family == "a1" || options.starts_with('g') { "arm64" } else { "x86_64" })
}

/// Its vCPUs and its memory in MiB, by the usual ratio of its class.
fn capacity(family: &str, size: &str) -> (u32, u32) {
    let sixteenths_of_large = match size {
        "nano" => 1,
        "micro" => 2,
        "small" => 4,
        "medium" => 8,
        "large" => 16,
        "xlarge" => 32,
        _ => {
            32 * size
                .strip_suffix("xlarge")
                .and_then(|it| it.parse::<u8>().ok())
                .map_or(24, u32::from)
        }
    };
    let gib_per_cpu = match family.chars().next() {
        Some('c' | 'a') => 2,
        Some('r' | 'i' | 'p' | 'z') => 8,
        Some('x') => 16,
        _ => 4,
    };
    let fewest = if family.starts_with('t') && family != "t2" { 2 } else { 1 };
    ((sixteenths_of_large / 8).max(fewest), sixteenths_of_large * 128 * gib_per_cpu)
}

fn gpus(family: &str, cpus: u32) -> Option<Value> {
    let count = match (family.chars().next()?, cpus) {
        ('p', _) => (cpus / 8).clamp(1, 8),
        ('g', 48 | 96) => 4,
        ('g', 192) => 8,
        ('g', _) => 1,
        _ => return None,
    };
    let maker = if family == "g4ad" { "AMD" } else { "NVIDIA" };
    Some(json!({"gpus": [{"count": count, "manufacturer": maker}]}))
}

fn render(name: &str) -> Option<Value> {
    let (family, size) = name.split_once('.')?;
    let (cpus, memory) = capacity(family, size);
    Some(json!({
        "gpuInfo": gpus(family, cpus),
        "instanceType": name,
        "memoryInfo": {"sizeInMiB": memory},
        "processorInfo": {"supportedArchitectures": [architecture(name)?]},
        "vCpuInfo": {"defaultVCpus": cpus},
    }))
}

pub fn describe(_: &mut Context, input: &Input) -> Answer {
    let filters = Filters::parse(input, &[("instance-type", "instanceType")])?;
    let listed: Vec<String> = input.list("InstanceType")?;
    if let Some(unknown) = listed.iter().find(|name| architecture(name).is_none()) {
        let message = format!("The following supplied instance types do not exist: [{unknown}]");
        return Err(error("InvalidInstanceType", message));
    }
    let names = listed.iter().map(String::as_str).chain(filters.values("instance-type"));
    let views = BTreeMap::from_iter(names.filter_map(|name| Some((name, render(name)?))));
    page(input, "instanceTypeSet", Some(PageSizes(5..=100, 100)), views)
}
