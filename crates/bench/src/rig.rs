//! The servers of one fleet, and the controller between them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use kedge_testbed::{ControlPlane, Daemon, Write};
use serde_json::Value;
use tempfile::TempDir;

use crate::api::Api;
use crate::cloud::{Cloud, WORLD};
use crate::fleet::Fleet;
use crate::kept::Kept;
use crate::{Options, say};

/// How many times sooner EKS ends its operations while a fleet is measured. A cluster then takes
/// under two minutes, with the same calls and writes as in seventeen, but for polls.
const HASTE: u16 = 10;

const SERVICE_ACCOUNT: &str = "system:serviceaccount:kedge-system:kedge";

pub struct Rig {
    pub fleet: Fleet,
    controller: Option<Daemon>,
    pub cloud: Cloud,
    /// The API server, as its administrator.
    pub api: Api,
    pub plane: ControlPlane,
    kedge: PathBuf,
    /// The controller's arguments.
    flags: String,
    /// Where the controller runs, and leaves its log.
    home: PathBuf,
    folder: TempDir,
}

impl Rig {
    /// With Kedge installed and no cluster. The sandbox and the controller listen on `host`.
    pub fn empty(fleet: Fleet, host: &str, options: &Options) -> Result<Self> {
        Self::start(fleet, host, options, ControlPlane::start(), None)
    }

    /// With a copy of a kept fleet.
    pub fn resume(kept: &Kept, options: &Options) -> Result<Self> {
        say(format!("{} clusters: starting the servers", kept.fleet.clusters));
        let plane = ControlPlane::resume(&kept.etcd());
        let rig = Self::start(kept.fleet, &kept.host, options, plane, Some(&kept.world()))?;
        rig.cloud.hasten(HASTE)?;
        Ok(rig)
    }

    fn start(
        fleet: Fleet,
        host: &str,
        options: &Options,
        plane: ControlPlane,
        world: Option<&Path>,
    ) -> Result<Self> {
        let (kedge, folder) = (options.kedge()?, TempDir::with_prefix("kedge-bench-")?);
        if let Some(world) = world {
            fs::copy(world, folder.path().join(WORLD))?;
        }
        let cloud = Cloud::start(&kedge, folder.path(), &format!("{host}:4566"))?;

        let mut install = isolated(&kedge, folder.path());
        install.args(["install", "--instance", "bench", "--kubeconfig"]).arg(plane.kubeconfig());
        succeed(install.args(["--external-url", &format!("https://{host}:9443")]))?;
        let home = options.out.canonicalize()?.join(fleet.clusters.to_string());
        fs::create_dir_all(&home)?;
        let pod = plane.service_account_kubeconfig("kedge-system", "kedge");
        fs::copy(pod, home.join("kubeconfig"))?;

        let mut flags = format!(
            "controller --kubeconfig kubeconfig --log-format json \
             --metrics-addr {host}:8080 --webhook-addr {host}:9443"
        );
        flags.extend(options.trial_interval.map(|it| format!(" --resync {it}s")));
        let api = Api::of(&plane.kubeconfig())?;
        Ok(Self { fleet, controller: None, cloud, api, plane, kedge, flags, home, folder })
    }

    /// Starts a controller with only its ServiceAccount's rights, and does not wait for it.
    pub fn start_controller(&mut self) {
        let (home, variables) = (&self.home, environment(&self.cloud.url));
        self.controller =
            Some(Daemon::of("controller", &self.kedge, home, &self.flags, &variables));
    }

    /// Waits until the controller leads, and the API server has what it needs of its webhook. That
    /// keeps a cache for each version, and fills it by converting every object.
    pub fn await_controller(&mut self) -> Result<()> {
        let log = self.home.join("controller.log");
        let controller = self.controller.as_mut().context("no controller runs")?;
        let leads = |log: String| log.contains("running the engine");
        controller.await_ready(|| fs::read_to_string(&log).is_ok_and(leads));
        for plural in ["clusters", "machinepools"] {
            let cache = "resourceVersion=0&labelSelector=absent";
            let path = format!("/apis/cluster.x-k8s.io/v1beta1/{plural}?{cache}");
            controller.await_ready(|| self.api.get::<Value>(&path).is_ok());
        }
        Ok(())
    }

    /// Waits until the API server takes an object that the webhook has to convert.
    pub fn await_webhook(&mut self) -> Result<()> {
        let cluster = self.fleet.member(0).manifests().swap_remove(0);
        let path = format!("{}?dryRun=All", cluster.collection);
        let send = || self.api.send("POST", &path, "application/yaml", cluster.text.clone());
        self.controller.as_mut().context("no controller runs")?.await_ready(|| send().is_ok());
        Ok(())
    }

    /// Stops the controller as a rollout does, so that it gives up the Lease.
    pub fn stop_controller(&mut self) {
        self.controller.take().into_iter().for_each(Daemon::terminate);
    }

    /// The controller's process ID.
    pub fn controller(&self) -> Result<u32> {
        self.controller.as_ref().map(Daemon::id).context("no controller runs")
    }

    /// Every attempt of a controller to write to the API server.
    pub fn writes(&self) -> Vec<Write> {
        let mut writes = self.plane.audit_log();
        writes.retain(|write| write.user == SERVICE_ACCOUNT);
        writes
    }

    /// Ends all, and keeps etcd's data and the sandbox's world.
    pub fn save(mut self, kept: &Kept) -> Result<()> {
        self.stop_controller();
        self.cloud.process.terminate();
        fs::copy(self.folder.path().join(WORLD), kept.world())?;
        self.plane.save(&kept.etcd());
        Ok(())
    }

    /// Says how to run the controller by hand, and keeps the servers up for ever.
    pub fn hold(self) -> Result<()> {
        let variables = environment(&self.cloud.url).map(|(name, it)| format!("{name}={it}"));
        println!("cd {}\nexport {}", self.home.display(), variables.join(" "));
        println!("export KUBECONFIG={}", self.plane.kubeconfig().display());
        println!("{} {}", self.kedge.display(), self.flags);
        say("the servers are up until this process is ended");
        loop {
            std::thread::park();
        }
    }
}

/// All of the controller's environment.
fn environment(endpoint: &str) -> [(&'static str, String); 5] {
    [
        ("AWS_ENDPOINT_URL", endpoint.into()),
        ("AWS_EC2_METADATA_DISABLED", "true".into()),
        ("AWS_REGION", "us-west-2".into()),
        ("AWS_ACCESS_KEY_ID", "bench".into()),
        ("AWS_SECRET_ACCESS_KEY", "bench".into()),
    ]
}

/// `kedge` in a folder, with nothing of the developer's and no AWS to reach.
pub fn isolated(kedge: &Path, folder: &Path) -> Command {
    let mut command = Command::new(kedge);
    command.env_clear().envs(environment("http://127.0.0.1:1")).env("HOME", folder);
    command.current_dir(folder);
    command
}

/// Runs a command that must succeed, and gives its standard output.
pub fn succeed(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    let arguments = Vec::from_iter(command.get_args());
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "kedge {arguments:?} failed\n{complaint}");
    Ok(String::from_utf8(output.stdout)?)
}
