//! Kedge's promise, checked for one seed.

use std::collections::BTreeSet;

use jiff::SignedDuration;
use kedge_sandbox::Call;
use serde_json::Value;

use crate::manifests::{Manifest, role_arn, trusting};
use crate::mishaps::{self, Mishap};
use crate::outcome::{Outcome, on_stage};
use crate::story::{BYSTANDER, Edit, Story};
use crate::verdict::{Verdict, none, same};
use crate::{Mark, Stage, Strike, skew};

/// How long after the last fault a token may still be out of date: the longest back-off, and a bit.
const RECOVERY: SignedDuration = SignedDuration::from_mins(6);

pub(crate) const OUT_OF_BOUNDS: &str = "the number or the version of nodes was out of bounds";

/// Runs a seed's story without faults and with them, and checks the promise.
///
/// # Panics
///
/// Inside a runtime.
pub fn simulate(seed: u64) -> Outcome {
    check(seed, false)
}

/// As [`simulate`], with the trace of the run with faults, unless the other failed first.
pub fn replay(seed: u64) -> Outcome {
    check(seed, true)
}

fn check(seed: u64, is_traced: bool) -> Outcome {
    let set_up = || Stage::new(seed);
    let story = Story::new(seed);
    let mut expected = Value::Null;
    let clean = on_stage(is_traced, set_up, async |stage| {
        // Where nothing drifts and no event is lost, nothing may depend on a resync.
        restart_with_rare_resyncs(stage);
        play(stage, &story, Vec::new())
            .await
            .map_err(|broken| format!("without faults, {broken}"))?;
        expected = end_state(stage, &story);
        Ok(())
    });
    if clean.verdict.is_err() {
        return clean;
    }
    on_stage(is_traced, set_up, async |stage| {
        // Half of each dialect's seeds start as the controller of a large fleet does.
        stage.options.rest_above = (seed / 16 % 2 == 1).then_some(0);
        stage.restart();
        play(stage, &story, mishaps::choose(seed, &story)).await?;
        same(
            "the end state differs from that without faults",
            &expected,
            &end_state(stage, &story),
        )?;
        stays_silent(stage, &story).await?;
        leaves_nothing(stage, &story, seed).await?;
        none(OUT_OF_BOUNDS, stage.objections())?;
        let touched = stage.mutations_since(Mark::default()).into_iter();
        none("something foreign was touched", touched.filter(|it| it.contains(BYSTANDER)))?;
        none("an unready object gave no cause", stage.unexplained())
    })
}

/// Plays the edits and the mishaps, and expects the world to come to match the last manifests.
async fn play(stage: &mut Stage, story: &Story, mishaps: Vec<(SignedDuration, Mishap)>) -> Verdict {
    story.dialect.prepare(stage);
    stage.audit(skew::objection);
    stage.outsider().create_role(BYSTANDER, &trusting(&["ec2"]), &["AdministratorAccess"]);
    let mut beats: Vec<_> = mishaps.into_iter().map(|(time, mishap)| (time, Err(mishap))).collect();
    beats.extend(story.edits.iter().map(|(time, edit)| (*time, Ok(edit))));
    beats.sort_by_key(|(time, _)| *time);

    let (mut applied, mut last) = (Vec::<Manifest>::new(), SignedDuration::ZERO);
    let mut deleted = BTreeSet::new();
    for (time, beat) in beats {
        stage.pass(time - std::mem::replace(&mut last, time)).await;
        match beat {
            Ok(Edit::Apply(manifest)) => {
                stage.note(format!("apply {}: {}", manifest.key(), manifest.object().spec()));
                stage.apply([manifest]).await;
                stage.count(deleted.remove(&manifest.key()).then_some(Strike::Recreation));
                applied.retain(|it| it.key() != manifest.key());
                applied.push(manifest.clone());
            }
            Ok(Edit::Delete(manifest)) => {
                stage.note(format!("delete {}", manifest.key()));
                stage.delete([manifest]).await;
                deleted.insert(manifest.key());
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
                mishap.strike(stage, &*story.dialect, &applied).await?;
            }
        }
    }
    stage.note("edits and faults have stopped");
    stage.count(vec![Strike::BadSpec; story.bad_specs]);
    stage.crash_after(None);
    stage.excuse_tokens_for(RECOVERY);
    // A lost event, or drift, is only found by the next resync.
    stage.until_at_rest().await?;
    none("a step hurt a cluster", stage.hazards(false))?;
    story.dialect.check(stage, &story.fleet, &stage.objects().await)?;
    none("a token has expired", stage.expired_tokens().await)?;
    none(OUT_OF_BOUNDS, stage.objections())?;
    let forced = |call: &Call| (call.parameters["force"] == true).then(|| call.resource.clone());
    none("an update was forced", stage.sift_calls(Mark::default(), forced))
}

/// The engine after this one resyncs as usual.
fn restart_with_rare_resyncs(stage: &mut Stage) {
    let usual =
        std::mem::replace(&mut stage.options.settings.resync, SignedDuration::from_hours(8));
    stage.restart();
    stage.options.settings.resync = usual;
}

fn end_state(stage: &Stage, story: &Story) -> Value {
    let mut world = stage.sandbox.world();
    story.dialect.blur(&mut world);
    world
}

/// A day without a write, through a restart, and with other people's things beside ours.
async fn stays_silent(stage: &mut Stage, story: &Story) -> Verdict {
    stage.note("a silent day");
    let mark = stage.mark();
    let meddled = story.dialect.meddle(stage, &story.clusters[0]);
    same("the outsider could not meddle", &true.into(), &meddled.into())?;
    stage.pass(SignedDuration::from_mins(20)).await;

    // Every resync at rest is the same, and each costs real time.
    restart_with_rare_resyncs(stage);
    stage.pass(story.dialect.silence()).await;
    none("it was not silent at rest", stage.noise_since(mark))?;
    none("a token has expired", stage.expired_tokens().await)?;

    stage.note("the store is lost");
    let manifests = story.dialect.for_a_new_store(&story.fleet);
    mishaps::lose_store(stage, &*story.dialect, &manifests).await;
    stage.until_ready().await?;
    none("a new store changed the cloud", stage.mutations_since(mark))
}

async fn leaves_nothing(stage: &mut Stage, story: &Story, seed: u64) -> Verdict {
    stage.note("everything is deleted");
    stage.crash_after(u32::try_from(seed % 60).ok());
    story.dialect.last_fault().into_iter().for_each(|fault| stage.sandbox.inject(fault));
    stage.delete(&story.farewell).await;
    stage.until_ready().await?;
    let left = stage.sandbox.resources().into_iter().map(|resource| resource.arn);
    let provided = story.edits.iter().filter_map(|(_, edit)| match edit {
        Edit::ProvideRole(name) => Some(name.as_str()),
        _ => None,
    });
    let foreign: Vec<_> = provided.chain([BYSTANDER]).map(role_arn).collect();
    let (kept, leaked): (Vec<_>, Vec<_>) = left.partition(|arn| foreign.contains(arn));
    none("something leaked", leaked)?;
    none("something foreign was deleted", foreign.into_iter().filter(|arn| !kept.contains(arn)))?;

    stage.delete(&story.fleet).await;
    stage.until_ready().await?;
    none("an object is left", stage.objects().await.iter().map(|it| it.key().to_string()))
}
