//! An example's life without a crash, and the recovery from each crash that it could have had.

use std::collections::BTreeMap;
use std::sync::mpsc::SyncSender;

use serde_json::{Value, json};

use super::{Example, Phase};
use crate::anywhere::vcenter;
use crate::outcome::{Outcome, on_stage};
use crate::promise::OUT_OF_BOUNDS;
use crate::stage::{Points, Wreck};
use crate::story::blur_instances;
use crate::verdict::none;
use crate::{Stage, Strike};

/// A phase without a crash.
pub(super) struct Reference {
    pub phase: Phase,
    pub points: Points,
    pub end: Value,
}

/// Lives through the phases, and sends each wreck whose number is wanted.
pub(super) fn live(
    example: Example,
    is_wanted: impl Fn(Phase, usize) -> bool + Copy + Send + 'static,
    wrecks: &SyncSender<(Phase, Wreck)>,
) -> Result<Vec<Reference>, String> {
    let outcome = on_stage(false, Example::stage, async |stage| {
        example.prepare(stage).await?;
        let mut references = Vec::new();
        for phase in [Phase::Create, Phase::Upgrade, Phase::Delete] {
            let (wrecks, mark) = (wrecks.clone(), stage.mark());
            let send = move |wreck| drop(wrecks.send((phase, wreck)));
            stage.record_wrecks(move |number| is_wanted(phase, number), send);
            example.begin(phase, stage).await;
            let end = finish(stage, phase).await;
            let points = stage.end_recording();
            let end = end.map_err(|broken| format!("{phase}, without a crash: {broken}"))?;

            // The sandbox has its own idea of what is a write.
            let (seen, logged) = (Strike::CrashBeforeCloudWrite, stage.mutations_since(mark).len());
            if logged == 0 || points.edges.count(seen) < logged {
                return Err(format!("{phase}: not all of {logged} writes had a crash point"));
            }
            references.push(Reference { phase, points, end });
        }
        Ok(references)
    });
    outcome.verdict
}

/// Starts an engine on what a crash has left, and gives the end state.
pub(super) fn recover(phase: Phase, wreck: Wreck, is_traced: bool) -> Outcome<Value> {
    on_stage(
        is_traced,
        || Stage::after(wreck),
        async |stage| {
            stage.recover().await;
            finish(stage, phase).await
        },
    )
}

/// Waits for rest, checks all that can be told from one run, and gives the end state.
async fn finish(stage: &mut Stage, phase: Phase) -> Result<Value, String> {
    stage.until_at_rest().await?;
    none("a step hurt a cluster", stage.hazards(phase == Phase::Delete))?;
    none(OUT_OF_BOUNDS, stage.objections())?;
    none("an unready object gave no cause", stage.unexplained())?;
    let objects = stage.objects().await;
    if phase == Phase::Delete {
        none("something leaked", stage.sandbox.resources().into_iter().map(|it| it.arn))?;
        none("an object is left", objects.iter().map(|it| it.key().to_string()))?;
    }
    let (mut world, mut kinds) = (stage.sandbox.world(), BTreeMap::<_, usize>::new());
    blur_instances(&mut world);
    objects.into_iter().for_each(|it| *kinds.entry(it.kind).or_default() += 1);
    let members = stage.sandbox.etcds().iter().map(|it| it.members.len()).sum::<usize>();
    // A twin that was removed again shows in the counts of all that were ever made.
    Ok(json!({
        "cloud": world,
        "objects": kinds,
        "members of etcd": members,
        "launches": stage.sandbox.instances().len(),
        "clones": vcenter(stage).clones(),
    }))
}
