//! What a process uses, as Linux tells it.

use std::fs;

use anyhow::{Context, Result};

/// `/proc` counts time in hundredths of a second, whatever the kernel's own tick.
const TICKS: f64 = 100.0;

/// The seconds of CPU that all of its threads have used, in the kernel and outside it.
pub fn cpu(process: u32) -> Result<f64> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat"))?;
    let fields = stat.rsplit(") ").next().unwrap_or_default().split(' ');
    let ticks = fields.skip(11).take(2).map(str::parse::<f64>).sum::<Result<f64, _>>()?;
    Ok(ticks / TICKS)
}

/// Its resident memory, in MiB.
pub fn resident(process: u32) -> Result<f64> {
    mebibytes(process, "VmRSS:")
}

/// The most that has ever been resident, in MiB.
pub fn peak(process: u32) -> Result<f64> {
    mebibytes(process, "VmHWM:")
}

fn mebibytes(process: u32, field: &str) -> Result<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status"))?;
    let line = status.lines().find_map(|line| line.strip_prefix(field));
    let kibibytes = line.context("the process has ended")?.trim_end_matches("kB").trim();
    Ok(kibibytes.parse::<f64>()? / 1024.0)
}
