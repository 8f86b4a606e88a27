//! A first boot, from the user data to the last of kubeadm's phases.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::cloud_init::{Setup, words};
use super::config::{self, Config};
use super::guest::{Guest, log};
use super::{Step, hazard, init, join};
use crate::etcd::{self, Process};
use crate::state::World;
use crate::user_data;

/// How long each of kubeadm's phases takes, and the pause before it tries one again.
const PHASE: SignedDuration = SignedDuration::from_secs(15);

/// How long kubeadm keeps trying.
const PATIENCE: SignedDuration = SignedDuration::from_mins(10);

pub const PKI: &str = "/etc/kubernetes/pki";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    Init,
    Join,
    /// A control-plane machine waits for its own learner to catch up.
    Promote,
    FoundEtcd,
    /// A machine of an external etcd waits, without end, for somebody to add its member.
    JoinEtcd,
}

/// How far a boot has come.
#[derive(Clone, Serialize, Deserialize)]
pub struct Progress {
    phase: Phase,
    pub setup: Setup,
    pub config: Config,
    since: Timestamp,
}

/// Why a phase did not end.
pub enum Setback {
    /// It is tried again.
    NotYet(String),
    Fatal(String),
}

impl From<String> for Setback {
    fn from(why: String) -> Self {
        Self::Fatal(why)
    }
}

/// The phase that comes next, if any.
pub type Outcome = Result<Option<Phase>, Setback>;

/// One machine in one phase.
pub struct Boot<'a> {
    pub world: &'a mut World,
    pub key: &'a str,
    pub guest: Guest,
    pub setup: &'a Setup,
    pub config: &'a Config,
    pub now: Timestamp,
}

pub fn begin(world: &mut World, key: &str, metadata: &Value, user_data: &str, now: Timestamp) {
    match Setup::read(user_data, metadata).and_then(|setup| plan(setup, now)) {
        Ok(progress) => world.schedule(now + PHASE, Step::Boot(key.into(), progress.into()).into()),
        Err(why) => log(world, key, &format!("cloud-init: {why}")),
    }
}

fn plan(setup: Setup, since: Timestamp) -> Result<Progress, String> {
    for line in &setup.lines {
        // cloud-init goes on after a command that merely fails.
        if line.starts_with("exit") && user_data::fails(line) {
            return Err(format!("the commands ended at {line:?}"));
        }
        let words = Vec::from_iter(words(line).skip_while(|it| !it.ends_with("kubeadm")).skip(1));
        let phase = match words[..] {
            [_, "phase", ..] if !setup.mentions("etcd local") => continue,
            ["init", "phase", ..] if peers(&setup).next().is_some() => Phase::JoinEtcd,
            ["init", "phase", ..] => Phase::FoundEtcd,
            ["init", ..] => Phase::Init,
            ["join", ..] => Phase::Join,
            _ => continue,
        };
        let path = words.iter().skip_while(|it| **it != "--config").nth(1);
        let path = path.ok_or("kubeadm is called without --config")?;
        let text =
            if path.starts_with('$') { named_config(&setup) } else { setup.files.get(*path) };
        let text = text.ok_or_else(|| format!("kubeadm cannot read {path}"))?;
        return Ok(Progress { phase, config: Config::read(text)?, setup, since });
    }
    Err("no command calls kubeadm".into())
}

/// What a variable stands for is not known, so it is the first such file that a command names.
fn named_config(setup: &Setup) -> Option<&String> {
    let mut files =
        setup.lines.iter().flat_map(|it| words(it)).filter_map(|it| setup.files.get(it));
    files.find(|it| it.contains("kubeadm.k8s.io/") && it.contains("ClusterConfiguration"))
}

/// The addresses of the other machines' etcd members that the commands name.
fn peers(setup: &Setup) -> impl Iterator<Item = &str> {
    let urls = setup.lines.iter().flat_map(|it| words(it));
    let hosts = urls.filter_map(|it| it.strip_prefix("https://")?.strip_suffix(":2379"));
    hosts.filter(|it| it.parse::<std::net::Ipv4Addr>().is_ok_and(|it| !it.is_loopback()))
}

pub fn go_on(world: &mut World, key: &str, mut progress: Progress, now: Timestamp) {
    let Some(guest) = world.guests.get(key).filter(|it| it.is_alive()).cloned() else { return };
    let Progress { phase, setup, config, since } = &progress;
    let mut boot = Boot { world, key, guest, setup, config, now };
    let outcome = match phase {
        _ if boot.guest.address.is_none() => Err("the machine has no address".to_owned().into()),
        Phase::Init => init::run(&mut boot),
        Phase::Join => join::run(&mut boot),
        Phase::Promote => join::promote(&mut boot),
        Phase::FoundEtcd => boot.found_etcd().map(|_| None),
        Phase::JoinEtcd => boot.join_etcd(),
    };
    let waited = now.duration_since(*since);
    let is_patient = *phase == Phase::JoinEtcd || waited < PATIENCE;
    match outcome {
        Ok(None) => return log(world, key, "cloud-init: finished"),
        Ok(Some(next)) => (progress.phase, progress.since) = (next, now),
        Err(Setback::NotYet(why)) if is_patient => log(world, key, &format!("waiting: {why}")),
        Err(Setback::NotYet(why) | Setback::Fatal(why)) => {
            return log(world, key, &format!("kubeadm failed: {why}"));
        }
    }
    // A machine that waits for days must not fill them with events.
    let pause = PHASE.max(waited / 40);
    world.schedule(now + pause, Step::Boot(key.into(), progress.into()).into());
}

/// Fails for good unless something holds.
pub fn ensure(holds: bool, otherwise: impl Into<String>) -> Result<(), Setback> {
    if holds { Ok(()) } else { Err(Setback::Fatal(otherwise.into())) }
}

impl Boot<'_> {
    pub fn address(&self) -> &str {
        self.guest.address.as_deref().unwrap_or_default()
    }

    pub fn node_name(&self) -> String {
        let given = self.config.node()["nodeRegistration"]["name"].as_str();
        given.or(self.guest.hostname.as_deref()).unwrap_or_default().to_lowercase()
    }

    /// A file of the PKI folder; empty if there is none.
    pub fn pki(&self, name: &str) -> &str {
        self.pki_of(self.config.get("ClusterConfiguration"), name)
    }

    /// The same, for a machine that has the cluster's settings from elsewhere.
    pub fn pki_of(&self, settings: &Value, name: &str) -> &str {
        let folder = settings["certificatesDir"].as_str().unwrap_or(PKI);
        self.setup.file(&format!("{folder}/{name}")).trim()
    }

    /// The kubelet's version, in a cluster of this one.
    pub fn installed<'a>(&'a self, asked: &'a str) -> &'a str {
        self.guest.image.version.as_deref().unwrap_or(asked)
    }

    pub fn etcd_process(&self) -> Process {
        let (guest, address) = (self.key.to_owned(), self.address().to_owned());
        Process { name: self.node_name(), guest, address, since: self.now }
    }

    /// Starts an etcd of one member, and gives its key.
    pub fn found_etcd(&mut self) -> Result<String, Setback> {
        let extra = &self.config.get("ClusterConfiguration")["etcd"]["local"]["extraArgs"];
        let is_new = !config::arguments(extra).contains(&("initial-cluster-state", "existing"));
        ensure(is_new, "etcd is to join, and knows no member")?;
        let authority = self.pki("etcd/ca.crt").to_owned();
        if !authority.is_empty() && self.world.etcds.under("").any(|it| it.authority == authority) {
            hazard::record(
                self.world,
                self.now,
                &format!("{} founded a second etcd", self.guest.name),
            );
        }
        let process = self.etcd_process();
        Ok(etcd::found(self.world, &authority, process))
    }

    /// Starts the member that was added for this machine, unless a test has doomed the join.
    pub fn start_member(&mut self, cluster: &str) -> Result<(), Setback> {
        ensure(!self.world.spend_failed_join(self.key), "etcd did not start")?;
        let process = self.etcd_process();
        ensure(etcd::start(self.world, cluster, process), "etcd has no member for this machine")
    }

    fn join_etcd(&mut self) -> Outcome {
        let mut peers = peers(self.setup)
            .filter_map(|it| etcd::at(self.world, it))
            .filter(|it| !it.1.is_learner);
        let (cluster, _) = peers.next().ok_or_else(|| Setback::NotYet("no peer answers".into()))?;
        let has_keys =
            cluster.authority == self.pki("etcd/ca.crt") && !self.pki("etcd/ca.key").is_empty();
        ensure(has_keys, "the peers have another certificate authority")?;
        let own = etcd::peer_url(self.address());
        if cluster.members.iter().all(|it| it.peer_url != own) {
            return Err(Setback::NotYet(format!("etcd has no member at {own}")));
        }
        self.start_member(&cluster.key()).map(|()| None)
    }
}
