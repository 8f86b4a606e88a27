//! What goes wrong in one seed.

use jiff::SignedDuration;
use kedge_api::summary::{State, Summary};
use kedge_sandbox::{Effect, Fault};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::manifests::{self, Manifest, allowing, aws_policy, trusting};
use crate::story::{Story, iam};
use crate::{Stage, StoreFaults};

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
    /// Somebody deletes one of our roles and makes another of the same name.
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
            0..6 => Mishap::Cloud(cloud_fault(random).into()),
            6..8 => Mishap::Store(store_faults(random)),
            8..10 => Mishap::Calm,
            10..13 => Mishap::Drift { cluster, how: random.random() },
            13 => Mishap::Impostor(format!("{cluster}-app")),
            14 => Mishap::StatusErased,
            15 if !story.drops => Mishap::StoreLost,
            _ => Mishap::Crash { after_edges: random.random_range(0..24) },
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
    StoreFaults { lost_write, lost_answer, lost_event, refusing: random.random_ratio(1, 8) }
}

impl Mishap {
    /// Makes it happen. `applied` is what the owners would apply to a new store.
    pub async fn strike(&self, stage: &mut Stage, applied: &[Manifest]) -> Result<(), String> {
        match self {
            Self::Cloud(fault) => stage.sandbox.inject((**fault).clone()),
            Self::Store(faults) => stage.set_store_faults(*faults),
            Self::Calm => calm(stage),
            Self::Crash { after_edges } => stage.crash_after(Some(*after_edges)),
            Self::Drift { cluster, how } => drift(stage, cluster, *how, applied),
            Self::Impostor(role) => return impersonate(stage, role).await,
            Self::StatusErased => {
                for mut object in stage.objects().await {
                    object.body.remove("status");
                    stage.store().update_status(&object).await.map_err(|it| it.to_string())?;
                }
            }
            Self::StoreLost => {
                stage.replace_store("main");
                stage.apply(applied).await;
            }
        }
        Ok(())
    }
}

fn calm(stage: &Stage) {
    stage.sandbox.clear_faults();
    stage.set_store_faults(StoreFaults::default());
}

/// The call may fail, as when the resource is not there yet. That is then no drift.
fn drift(stage: &Stage, cluster: &str, how: u32, applied: &[Manifest]) {
    iam::drift(stage, applied);
    let (outsider, nodes) = (stage.outsider(), format!("{cluster}-nodes"));
    let on_role = |action, more: &[(&str, &str)]| {
        outsider.iam(action, &[&[("RoleName", nodes.as_str())], more].concat())
    };
    let group = format!("/clusters/{cluster}/node-groups/{cluster}-general");
    let is_applied = |name: String| applied.iter().any(|it| it.key().name == name);
    match how % 7 {
        0 => {
            on_role("DetachRolePolicy", &[("PolicyArn", &aws_policy("AmazonEKSWorkerNodePolicy"))])
        }
        1 => on_role("AttachRolePolicy", &[("PolicyArn", &aws_policy("AdministratorAccess"))]),
        2 => on_role(
            "PutRolePolicy",
            &[("PolicyName", "own"), ("PolicyDocument", &allowing(&["*"]))],
        ),
        3 => on_role("UpdateAssumeRolePolicy", &[("PolicyDocument", &trusting(&["ec2", "ssm"]))]),
        4 => outsider.eks(
            &format!("POST {group}/update-config"),
            &json!({"scalingConfig": {"desiredSize": 8}}),
        ),
        5 => outsider.eks(&format!("DELETE {group}"), &Value::Null),
        _ => {
            is_applied(format!("{cluster}-vpc-cni"))
                && outsider.eks(&format!("DELETE /clusters/{cluster}/addons/vpc-cni"), &Value::Null)
        }
    };
}

/// The impostor stays through a resync, and must not be touched.
async fn impersonate(stage: &mut Stage, name: &str) -> Result<(), String> {
    let object = stage.get(&manifests::role(name).key()).await;
    if object.and_then(|it| Summary::current(&it)).is_none_or(|it| it.state != State::Ready) {
        return Ok(());
    }
    // The outsider's own calls must get through, and IAM has no write that is conditional on a
    // tag: a step that is already on its way would land on whatever has the name.
    calm(stage);
    stage.pass(SignedDuration::from_mins(1)).await;
    let (outsider, role) = (stage.outsider(), [("RoleName", name)]);
    if !outsider.iam("DeleteRole", &role) || !outsider.create_role(name, &trusting(&["ssm"]), &[]) {
        return Ok(());
    }
    let mark = stage.mark();
    stage.pass(stage.options.settings.resync + SignedDuration::from_mins(2)).await;
    let calls = stage.calls_since(mark);
    if let Some(call) = calls.iter().find(|call| call.mutating && call.resource == name) {
        return Err(format!("{} touched somebody else's role {name}", call.operation));
    }
    outsider.iam("DeleteRole", &role).then_some(()).ok_or_else(|| format!("{name} is gone"))
}
