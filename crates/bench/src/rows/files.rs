//! `validate` on a fleet's manifests and `doctor -f` on its dump, and on ten times as much.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::Row;
use crate::figure::{Sheet, Target, percentile};
use crate::fleet::{Fleet, stem};
use crate::rig::isolated;
use crate::{say, usage};

const RUNS: usize = 3;
const GROWTH: usize = 10;
const LINEAR: Target = Target::AtMost(12.0);

/// Each command, and its input.
const COMMANDS: [(&str, &str); 2] = [("validate", "manifests.yaml"), ("doctor", "dump.yaml")];

/// `sample` lists the objects of a fleet's first cluster, with their status.
pub fn measure(kedge: &Path, clusters: usize, sample: &Path, sheet: &mut Sheet) -> Result<()> {
    let (folder, sample) = (TempDir::with_prefix("kedge-bench-")?, fs::read_to_string(sample)?);
    let mut earlier = Vec::new();
    for size in [clusters, clusters * GROWTH] {
        say(format!("{size} clusters: validate and doctor"));
        write_inputs(folder.path(), Fleet::of(size), &sample)?;
        let section = &mut sheet.section(Row::Files, size);
        for (place, (command, input)) in COMMANDS.into_iter().enumerate() {
            let runs = (0..RUNS).map(|_| run(kedge, folder.path(), [command, "-f", input], size));
            let (times, peaks): (Vec<_>, Vec<_>) = runs.collect::<Result<_>>()?;
            let (time, peak) = (percentile(&times, 50), percentile(&peaks, 50));
            let megabytes = fs::metadata(folder.path().join(input))?.len() as f64 / 1e6;
            section.note(format!("{command}: input, MB"), megabytes);
            section.note(format!("{command}: peak memory, MiB"), peak);
            if size == clusters {
                section.judge(format!("{command}: s"), time, Target::Under(3.0));
                earlier.push((time, peak));
            } else {
                section.note(format!("{command}: s"), time);
                section.judge(format!("{command}: times as long"), time / earlier[place].0, LINEAR);
                section.judge(
                    format!("{command}: times as large"),
                    peak / earlier[place].1,
                    LINEAR,
                );
            }
        }
    }
    Ok(())
}

/// The dump is one List, as from kubectl.
fn write_inputs(folder: &Path, fleet: Fleet, sample: &str) -> Result<()> {
    let items = sample.split_once("items:\n").and_then(|it| it.1.split_once("\nkind: List"));
    let (items, _) = items.context("the sample is not a List")?;
    let [manifests, dump] = COMMANDS.map(|it| File::create(folder.join(it.1)).map(BufWriter::new));
    let (mut manifests, mut dump) = (manifests?, dump?);
    writeln!(dump, "apiVersion: v1\nkind: List\nitems:")?;
    for member in fleet.members() {
        writeln!(manifests, "---\n{}", member.text())?;
        let copy = items.replace(&stem(0), &stem(member.number));
        writeln!(dump, "{}", copy.replace(" uid: ", &format!(" uid: {}-", member.number)))?;
    }
    Ok(manifests.flush().and(dump.flush())?)
}

/// The seconds that a command takes, and its peak of memory. It must have read every object.
fn run(kedge: &Path, folder: &Path, arguments: [&str; 3], clusters: usize) -> Result<(f64, f64)> {
    let log = folder.join("output");
    let output = File::create(&log)?;
    let (mut command, began) = (isolated(kedge, folder), Instant::now());
    let mut child = command.args(arguments).stdout(output.try_clone()?).stderr(output).spawn()?;
    let mut peak = 0.0;
    let status = loop {
        std::thread::sleep(Duration::from_millis(2));
        // The kernel keeps the peak, until the process ends.
        peak = usage::peak(child.id()).unwrap_or(peak);
        if let Some(status) = child.try_wait()? {
            break status;
        }
    };
    let time = began.elapsed().as_secs_f64();
    let objects = clusters * Fleet::of(1).member(0).manifests().len();
    let output = fs::read_to_string(log)?;
    let tally = output.lines().last().unwrap_or_default();
    let has_read_all = tally.contains(&format!(" {objects} objects"));
    ensure!(status.success() && has_read_all, "{arguments:?} ended with {status}: {tally}");
    Ok((time, peak))
}
