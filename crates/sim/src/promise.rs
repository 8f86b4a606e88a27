//! Kedge's promise, checked for one seed.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use kedge_plan::owner;
use kedge_sandbox::Resource;
use serde_json::{Value, json};

use crate::manifests::{Manifest, trusting};
use crate::mishaps::{self, Mishap};
use crate::story::{Edit, Story, check_exports, iam};
use crate::{ACCOUNT, Mark, REGION, Stage};

/// A role that no manifest names.
const BYSTANDER: &str = "bystander";

/// What came of a seed.
pub struct Outcome {
    /// The part of the promise that was broken, if any.
    pub verdict: Result<(), String>,
    /// All that happened, in the run with faults unless the other failed first.
    pub trace: Vec<String>,
}

/// Runs a seed's story without faults and with them, and checks the promise.
///
/// # Panics
///
/// Inside a runtime, and where the engine or the sandbox panics.
pub fn simulate(seed: u64) -> Outcome {
    let story = Story::new(seed);
    let mut expected = Value::Null;
    let clean = on_stage(seed, async |stage| {
        play(stage, &story, Vec::new())
            .await
            .map_err(|broken| format!("without faults, {broken}"))?;
        expected = end_state(stage);
        Ok(())
    });
    if clean.verdict.is_err() {
        return clean;
    }
    on_stage(seed, async |stage| {
        play(stage, &story, mishaps::choose(seed, &story)).await?;
        same("the end state differs from that without faults", &expected, &end_state(stage))?;
        stays_silent(stage, &story).await?;
        leaves_nothing(stage, &story, seed).await?;
        let touched = stage.mutations_since(Mark::default()).into_iter();
        none("something foreign was touched", touched.filter(|it| it.contains(BYSTANDER)))?;
        none("an unready object gave no cause", stage.unexplained())
    })
}

fn on_stage(seed: u64, run: impl AsyncFnOnce(&mut Stage) -> Result<(), String>) -> Outcome {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let runtime = runtime.enable_time().start_paused(true).build().expect("a runtime without I/O");
    runtime.block_on(async {
        let mut stage = Stage::new(seed);
        Outcome { verdict: run(&mut stage).await, trace: stage.trace() }
    })
}

/// Plays the edits and the mishaps, and expects the world to come to match the last manifests.
async fn play(
    stage: &mut Stage,
    story: &Story,
    mishaps: Vec<(SignedDuration, Mishap)>,
) -> Result<(), String> {
    stage.outsider().create_role(BYSTANDER, &trusting(&["ec2"]), &["AdministratorAccess"]);
    let mut beats: Vec<_> = mishaps.into_iter().map(|(time, mishap)| (time, Err(mishap))).collect();
    beats.extend(story.edits.iter().map(|(time, edit)| (*time, Ok(edit))));
    beats.sort_by_key(|(time, _)| *time);

    let (mut applied, mut last) = (Vec::<Manifest>::new(), SignedDuration::ZERO);
    for (time, beat) in beats {
        stage.pass(time - std::mem::replace(&mut last, time)).await;
        match beat {
            Ok(Edit::Apply(manifest)) => {
                stage.note(format!("apply {}: {}", manifest.key(), manifest.object().spec()));
                stage.apply([manifest]).await;
                applied.retain(|it| it.key() != manifest.key());
                applied.push(manifest.clone());
            }
            Ok(Edit::Delete(manifest)) => {
                stage.note(format!("delete {}", manifest.key()));
                stage.delete([manifest]).await;
                applied.retain(|it| it.key() != manifest.key());
            }
            Ok(Edit::ProvideRole(name)) => {
                stage.sandbox.clear_faults();
                stage.outsider().create_role(
                    name,
                    &trusting(&["eks"]),
                    &["AmazonEKSClusterPolicy"],
                );
            }
            Err(mishap) => {
                stage.note(format!("{mishap:?}"));
                mishap.strike(stage, &applied).await?;
            }
        }
    }
    stage.note("edits and faults have stopped");
    stage.crash_after(None);
    // A lost event, or drift, is only found by the next resync.
    stage.until_at_rest().await?;
    check_exports(stage, &story.fleet).await?;
    iam::check_groups(stage, &story.fleet)?;
    matches_manifests(stage, &story.fleet)
}

/// What can be told without Kedge's help: one resource for each manifest, with its tags.
fn matches_manifests(stage: &Stage, fleet: &[Manifest]) -> Result<(), String> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for Resource { mut tags, .. } in stage.sandbox.resources() {
        let Some(owner) = tags.remove(owner::TAG) else { continue };
        tags.retain(|key, _| !key.contains('/') && !key.starts_with("aws:"));
        found.entry(owner).or_default().push(json!(tags));
    }
    let tagged = fleet.iter().filter(|it| !iam::is_untagged(it));
    let wanted =
        tagged.filter(|it| it.key().group.ends_with(".services.k8s.aws")).map(|manifest| {
            let tags = match &manifest.object().spec()["tags"] {
                Value::Array(tags) => {
                    let pair = |tag: &Value| {
                        (tag["key"].as_str().unwrap_or_default().to_owned(), tag["value"].clone())
                    };
                    tags.iter().map(pair).collect()
                }
                tags => tags.as_object().cloned().unwrap_or_default(),
            };
            (owner::of("main", &manifest.key()), [tags])
        });
    let wanted: BTreeMap<_, _> = wanted.collect();
    same("the resources are not those of the manifests", &json!(wanted), &json!(found))?;

    let world = stage.sandbox.world();
    for cluster in fleet.iter().map(Manifest::object).filter(|it| it.kind == "Cluster") {
        let version = &world[ACCOUNT][REGION]["clusters"][&cluster.metadata.name]["version"];
        same("a cluster has another version", &cluster.spec()["version"], version)?;
    }
    Ok(())
}

/// The world, less the version that EKS chose for an add-on on the day it was installed.
fn end_state(stage: &Stage) -> Value {
    let mut world = stage.sandbox.world();
    let addons = world[ACCOUNT][REGION].get_mut("addons").and_then(Value::as_object_mut);
    for addon in addons.into_iter().flat_map(|addons| addons.values_mut()) {
        addon["addonVersion"] = Value::Null;
    }
    world
}

/// A day without a write, through a restart, and with other people's things beside ours.
async fn stays_silent(stage: &mut Stage, story: &Story) -> Result<(), String> {
    stage.note("a silent day");
    let (mark, cluster) = (stage.mark(), &story.clusters[0]);
    let by_hand = json!({"addonName": "kube-proxy", "tags": {"by": BYSTANDER}});
    let meddled = stage.outsider().tag_role(&format!("{cluster}-nodes"), "cost-centre", "42")
        && stage.outsider().eks(&format!("POST /clusters/{cluster}/addons"), &by_hand);
    same("the outsider could not meddle", &true.into(), &meddled.into())?;
    stage.pass(SignedDuration::from_mins(20)).await;

    // Every resync at rest is the same, and each costs real time.
    let resync =
        std::mem::replace(&mut stage.options.settings.resync, SignedDuration::from_hours(8));
    stage.restart();
    stage.pass(SignedDuration::from_hours(24)).await;
    stage.options.settings.resync = resync;
    none("it was not silent at rest", stage.noise_since(mark))?;

    stage.note("the store is lost");
    stage.replace_store("main");
    stage.apply(&iam::for_a_new_store(&story.fleet)).await;
    stage.until_ready().await?;
    none("a new store changed the cloud", stage.mutations_since(mark))
}

async fn leaves_nothing(stage: &mut Stage, story: &Story, seed: u64) -> Result<(), String> {
    stage.note("everything is deleted");
    stage.crash_after(u32::try_from(seed % 60).ok());
    stage.delete(&story.fleet).await;
    stage.until_ready().await?;
    let left = stage.sandbox.resources().into_iter().map(|resource| resource.arn);
    let provided = story.edits.iter().filter_map(|(_, edit)| match edit {
        Edit::ProvideRole(name) => Some(name.as_str()),
        _ => None,
    });
    let foreign: Vec<_> = provided.chain([BYSTANDER]).map(crate::manifests::role_arn).collect();
    let (kept, leaked): (Vec<_>, Vec<_>) = left.partition(|arn| foreign.contains(arn));
    none("something leaked", leaked)?;
    none("something foreign was deleted", foreign.into_iter().filter(|arn| !kept.contains(arn)))
}

fn none(broken: &str, examples: impl IntoIterator<Item = String>) -> Result<(), String> {
    examples.into_iter().next().map_or(Ok(()), |example| Err(format!("{broken}: {example}")))
}

/// Names the first place where two values differ.
fn same(broken: &str, expected: &Value, actual: &Value) -> Result<(), String> {
    match expected.as_object().zip(actual.as_object()) {
        Some((left, right)) => left
            .keys()
            .chain(right.keys())
            .try_for_each(|key| same(&format!("{broken} > {key}"), &expected[key], &actual[key])),
        None if expected == actual => Ok(()),
        None => Err(format!("{broken}: {actual} instead of {expected}")),
    }
}
