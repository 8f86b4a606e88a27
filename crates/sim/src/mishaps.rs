//! What goes wrong in one seed.

use jiff::SignedDuration;
use kedge_sandbox::{Effect, Fault};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::manifests::Manifest;
use crate::story::{Dialect, Story};
use crate::verdict::Verdict;
use crate::{Stage, StoreFaults, Strike};

/// One thing that goes wrong.
#[derive(Clone, Debug)]
pub(crate) enum Mishap {
    Cloud(Box<Fault>),
    Store(StoreFaults),
    /// The cloud's and the store's faults end.
    Calm,
    Crash {
        after_edges: u32,
    },
    /// Somebody changes what a manifest sets.
    Drift {
        cluster: String,
        how: u32,
    },
    /// Somebody deletes a resource of this cluster's and makes another of the same name.
    Impostor(String),
    StatusErased,
    StoreLost,
}

/// The mishaps of a seed, each with its time.
pub(crate) fn choose(seed: u64, story: &Story) -> Vec<(SignedDuration, Mishap)> {
    let random = &mut StdRng::seed_from_u64(!seed);
    let length = story.length() + SignedDuration::from_mins(25);
    let mut mishaps = Vec::new();
    for _ in 0..random.random_range(8..30) {
        // Half of them fall right before an edit, where there is most to upset.
        let time = match story.edits.choose(random).filter(|_| random.random()) {
            Some((time, _)) => *time,
            None => length.mul_f64(random.random()),
        };
        let cluster = story.clusters.choose(random).cloned().unwrap_or_default();
        let mishap = match random.random_range(0..20) {
            0..6 => Mishap::Cloud(story.dialect.aim(cloud_fault(random), random).into()),
            6..8 => Mishap::Store(store_faults(random)),
            8..10 => Mishap::Calm,
            10..13 => Mishap::Drift { cluster, how: random.random() },
            13 => Mishap::Impostor(cluster),
            14 => Mishap::StatusErased,
            15 if !story.drops => Mishap::StoreLost,
            _ => {
                Mishap::Crash { after_edges: random.random_range(0..story.dialect.longest_fuse()) }
            }
        };
        mishaps.push((time, mishap));
    }
    mishaps.push((length, Mishap::Calm));
    mishaps
}

fn cloud_fault(random: &mut StdRng) -> Fault {
    let effects = [
        Effect::Throttle,
        Effect::TooManyRequests,
        Effect::ErrorBefore,
        Effect::ErrorAfter,
        Effect::LoseRequest,
        Effect::LoseReply,
        Effect::Hang,
        Effect::AccessDenied,
        Effect::StaleRead,
        Effect::CreateFails { code: "InternalFailure".into() },
        Effect::UpdateFails { code: "PodEvictionFailure".into() },
        Effect::Degraded { code: "AsgInstanceLaunchFailures".into() },
        Effect::Patching { seconds: 600 },
    ];
    let effect = effects[random.random_range(0..effects.len())].clone();
    let mutating_only = effect != Effect::StaleRead && random.random();
    let fault = Fault { mutating_only, ..Fault::new(effect) };
    fault.probability(random.random_range(0.1..0.9)).times(random.random_range(1..30))
}

fn store_faults(random: &mut StdRng) -> StoreFaults {
    let mut chance = || if random.random() { random.random_range(0.0..0.5) } else { 0.0 };
    let (lost_write, lost_answer, lost_event) = (chance(), chance(), chance());
    let refusing = random.random_ratio(1, 8);
    StoreFaults { lost_write, lost_answer, lost_event, refusing, unwatched: None }
}

impl Mishap {
    /// Makes it happen. `applied` is what the owners would apply to a new store.
    pub async fn strike(
        &self,
        stage: &mut Stage,
        dialect: &dyn Dialect,
        applied: &[Manifest],
    ) -> Verdict {
        match self {
            Self::Cloud(fault) => stage.sandbox.inject((**fault).clone()),
            Self::Store(faults) => stage.set_store_faults(*faults),
            Self::Calm => calm(stage),
            Self::Crash { after_edges } => stage.crash_after(Some(*after_edges)),
            Self::Drift { cluster, how } => {
                let has_drifted = dialect.drift(stage, cluster, *how, applied);
                stage.count(has_drifted.then_some(Strike::Drift));
            }
            Self::Impostor(cluster) => {
                return dialect.prey(cluster).impersonate(stage).await;
            }
            Self::StatusErased => {
                for mut object in stage.objects().await {
                    object.body.remove("status");
                    stage.store().update_status(&object).await.map_err(|it| it.to_string())?;
                }
            }
            Self::StoreLost => {
                lose_store(stage, dialect, applied).await;
                stage.count([Strike::LostStore]);
            }
        }
        Ok(())
    }
}

/// Goes on with a new store, which gets these manifests and what only a backup has.
pub(crate) async fn lose_store(stage: &mut Stage, dialect: &dyn Dialect, manifests: &[Manifest]) {
    let mut backup = stage.objects().await;
    backup.retain(|it| dialect.is_backed_up(it));
    stage.restore(&backup).await;
    stage.apply(manifests).await;
}

pub(crate) fn calm(stage: &Stage) {
    stage.sandbox.clear_faults();
    stage.set_store_faults(StoreFaults::default());
}
