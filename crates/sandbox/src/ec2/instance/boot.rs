//! The way from user data to a Node: by Amazon Linux 2's `bootstrap.sh`, or by nodeadm.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::life::{self, Step};
use super::{Instance, Kubelet, admission, console, kubelet};
use crate::Effect;
use crate::context::Context;
use crate::ec2::{Image, Item};
use crate::user_data::{Joining, Orders, fails};

/// `aws eks wait cluster-active` asks this often, and this many times.
const WAITER: (SignedDuration, u32) = (SignedDuration::from_secs(30), 40);
const KUBELET_START: SignedDuration = SignedDuration::from_secs(15);

/// A kubelet tries for ever. To keep that cheap, its pauses here grow with its age.
const LONGEST_PAUSE: SignedDuration = SignedDuration::from_mins(10);

/// What an instance does next.
#[derive(Clone, Serialize, Deserialize)]
pub enum Stage {
    UserData,
    /// `bootstrap.sh` asks EKS for what it was not told, and has done so this many times.
    Asking(Joining, u32),
    Registering(Joining),
}

/// What comes of a stage.
enum Outcome {
    Next(SignedDuration, Stage),
    Joined(Box<Kubelet>),
    Failed,
}

type Log = Vec<String>;

pub(super) fn advance(cx: &mut Context, id: &str, stage: Stage) -> Option<()> {
    let (instance, mut log) = (cx.get::<Instance>(id)?.clone(), Log::new());
    let outcome = match stage {
        Stage::UserData => start(cx, &instance, &mut log),
        Stage::Asking(told, tries) => ask(cx, &instance, told, tries, &mut log),
        Stage::Registering(told) => register(cx, &instance, told, &mut log),
    };
    let place = cx.place();
    // A complaint that is repeated is written once.
    if !instance.log.ends_with(&log) {
        cx.world.item_mut::<Instance>(&place, id)?.log.extend(log);
    }
    match outcome {
        Outcome::Next(delay, stage) => life::later(cx, id, delay, Step::Boots(stage)),
        Outcome::Joined(it) => cx.world.item_mut::<Instance>(&place, id)?.kubelet = Some(*it),
        Outcome::Failed => {}
    }
    Some(())
}

fn start(cx: &mut Context, instance: &Item<Instance>, log: &mut Log) -> Outcome {
    let is_its =
        |it: &Effect| matches!(it, Effect::BrokenImage { image } if *image == instance.image);
    if cx.faults.strike(cx.call, |it| is_its(it).then_some(())).is_some() {
        log.extend(console::PANIC.map(str::to_owned));
        return Outcome::Failed;
    }
    // Only the names of Amazon's images tell which tool they have. Others are taken to have both.
    let name = cx.get::<Image>(&instance.image).map_or("", |it| it.name.as_str());
    let (is_amazons, is_al2023) = (name.starts_with("amazon-eks-"), name.contains("al2023"));
    let orders = Orders::read(&instance.user_data());
    let (config, call) = (orders.node_config(), orders.bootstrap());
    let has_config = !matches!(config, Ok(None));
    let by_nodeadm = if is_amazons { is_al2023 } else { has_config };

    log.extend(console::CLOUD_INIT.map(console::cloud_init));
    if let Some(kind) = orders.unreadable {
        log.push(console::cloud_init(&format!(
            "util.py[WARNING]: Failed loading yaml blob of a {kind}"
        )));
    }
    if orders.skips_bootstrap {
        let warning =
            "__init__.py[WARNING]: Unhandled non-multipart (text/x-not-multipart) userdata";
        log.push(console::cloud_init(warning));
    }
    if has_config && !by_nodeadm {
        let warning = "__init__.py[WARNING]: Unhandled unknown content-type (application/node.eks.aws) userdata";
        log.push(console::cloud_init(warning));
    }
    // What comes after `bootstrap.sh` cannot keep the node from joining.
    let until = call.as_ref().filter(|_| !by_nodeadm).map_or(usize::MAX, |(line, _)| line + 1);
    for line in orders.script.lines().take(until) {
        log.extend(console::trace(line));
        if fails(line) {
            return script_failed(log);
        }
    }
    let told = match (by_nodeadm, config, call) {
        (true, Ok(Some(told)), _) => told,
        (true, config, call) => {
            if call.is_some() {
                let removed = "ERROR: bootstrap.sh has been removed from AL2023-based EKS AMIs.";
                log.push(console::cloud_init(removed));
            }
            let error = config.err().unwrap_or("could not find NodeConfig within UserData".into());
            log.push(format!("nodeadm[1873]: fatal Command failed {{\"error\": \"{error}\"}}"));
            log.push(
                "[FAILED] Failed to start nodeadm-config.service - EKS Nodeadm Config.".into(),
            );
            return Outcome::Failed;
        }
        (false, _, Some((_, told))) => told,
        (false, _, None) => {
            log.push(console::cloud_init(console::FINISHED));
            return Outcome::Failed;
        }
    };
    let told = Joining { name: told.name.clone().or_else(|| tagged_cluster(instance)), ..told };
    if told.endpoint.is_some() && told.authority.is_some() {
        return start_kubelet(told, log);
    }
    log.push(console::cloud_init(
        "[eks-bootstrap] INFO: --cluster-ca or --api-server-endpoint is not defined, describing cluster...",
    ));
    ask(cx, instance, told, 0, log)
}

/// The cluster that the tags name, which stands for a name that only a real shell could work out.
fn tagged_cluster(instance: &Item<Instance>) -> Option<String> {
    let mut keys = instance.tags.keys();
    keys.find_map(|key| key.strip_prefix("kubernetes.io/cluster/")).map(str::to_owned)
}

fn script_failed(log: &mut Log) -> Outcome {
    log.extend(console::SCRIPT_FAILED.map(console::cloud_init));
    Outcome::Failed
}

fn ask(cx: &Context, it: &Item<Instance>, told: Joining, tries: u32, log: &mut Log) -> Outcome {
    let cluster = told.name.as_ref().and_then(|name| cx.world.clusters.get(&cx.key(name)));
    let error = match cluster {
        _ if admission::role(cx, it).is_none() => "Unable to locate credentials.",
        None => "Waiter ClusterActive failed: An error occurred (ResourceNotFoundException)",
        Some(cluster) if cluster.is_active(cx) => {
            return start_kubelet(Joining { flags: told.flags, ..cluster.joining(cx) }, log);
        }
        Some(_) if tries + 1 < WAITER.1 => {
            return Outcome::Next(WAITER.0, Stage::Asking(told, tries + 1));
        }
        Some(_) => "Waiter ClusterActive failed: Max attempts exceeded",
    };
    log.extend([error, "Exited with error on line 358"].map(console::cloud_init));
    script_failed(log)
}

fn start_kubelet(told: Joining, log: &mut Log) -> Outcome {
    log.push("[  OK  ] Started kubelet.service - Kubernetes Kubelet.".to_owned());
    log.push(console::cloud_init(console::FINISHED));
    if let Some(problem) = kubelet::bad_flag(&told.flags) {
        log.push(console::kubelet("command failed", &problem));
        return Outcome::Failed;
    }
    Outcome::Next(KUBELET_START, Stage::Registering(told))
}

fn register(cx: &Context, instance: &Item<Instance>, told: Joining, log: &mut Log) -> Outcome {
    match admission::admit(cx, instance, &told) {
        Ok(cluster) => {
            log.push(format!(
                "kubelet[2954]: \"Successfully registered node\" node={:?}",
                instance.hostname
            ));
            Outcome::Joined(Box::new(Kubelet::new(cx, instance, cluster, &told.flags)))
        }
        Err(refusal) => {
            log.push(console::kubelet("Unable to register node with API server", &refusal.error));
            let age = cx.now().duration_since(instance.launched);
            let pause = (age / 30).clamp(SignedDuration::from_secs(10), LONGEST_PAUSE);
            if refusal.is_final {
                Outcome::Failed
            } else {
                Outcome::Next(pause, Stage::Registering(told))
            }
        }
    }
}
