//! Someone who runs `kedge` and `kubectl` in the lab's network.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use kedge_testbed::{Lab, Vcsim};
use serde_json::Value;

use crate::support::{CLOSED_PORT, KEDGE};

/// Only a hang takes this long, even on two cores that run other tests too.
const PATIENCE: Duration = Duration::from_mins(20);

const KUBECONFIG: &str = "dock/dock-eks-a-cluster.kubeconfig";

/// Works in the lab's folder, where `cluster.yaml` is the config of the cluster `dock`.
pub struct Operator {
    pub lab: Lab,
}

impl Operator {
    pub fn of(lab: Lab) -> Self {
        let thumbprint = lab.vcenter().thumbprint("sha1");
        let config = include_str!("cluster.yaml").replace("THUMBPRINT", &thumbprint);
        fs::write(lab.path("cluster.yaml"), config).unwrap();
        Self { lab }
    }

    /// Replaces a text that the config must have.
    #[track_caller]
    pub fn edit(&self, from: &str, to: &str) {
        let config = fs::read_to_string(self.lab.path("cluster.yaml")).unwrap();
        assert!(config.contains(from), "the config lacks {from}");
        fs::write(self.lab.path("cluster.yaml"), config.replace(from, to)).unwrap();
    }

    fn command(&self, program: &str, line: &str) -> Command {
        let mut command = self.lab.command(program);
        command.args(line.split_whitespace()).stdin(Stdio::null());
        command.current_dir(self.lab.path("")).env("HOME", self.lab.path(""));
        command
    }

    fn kedge_command(&self, line: &str) -> Command {
        let mut command = self.command(KEDGE, line);
        command.env("KEDGE_STATE", self.lab.path("state")).envs([
            ("EKSA_VSPHERE_USERNAME", Vcsim::USERNAME),
            ("EKSA_VSPHERE_PASSWORD", Vcsim::PASSWORD),
            ("AWS_ENDPOINT_URL", CLOSED_PORT),
            ("AWS_EC2_METADATA_DISABLED", "true"),
        ]);
        command
    }

    /// Starts `kedge anywhere`, whose output is added to `logs/kedge.log`.
    pub fn start(&self, line: &str) -> Child {
        eprintln!("{} kedge anywhere {line}", jiff::Timestamp::now());
        let log = File::options().create(true).append(true).open(self.lab.path("logs/kedge.log"));
        let log = log.unwrap();
        let mut command = self.kedge_command(&format!("anywhere {line} --yes -v 1"));
        command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap()
    }

    /// Runs `kedge anywhere`, which must succeed.
    #[track_caller]
    pub fn anywhere(&self, line: &str) {
        let mut kedge = self.start(line);
        let status = self.until(line, || kedge.try_wait().unwrap());
        assert!(status.success(), "`{line}` ended with {status}\n{}", self.situation());
    }

    /// Creates the cluster, with more flags.
    #[track_caller]
    pub fn create(&self, flags: &str) {
        self.anywhere(&format!(
            "create cluster -f cluster.yaml --bundles-override bundles.json {flags}"
        ));
    }

    /// The Machines in the local store.
    #[track_caller]
    pub fn machines(&self) -> Value {
        let list = output(self.kedge_command("get machines -n eksa-system -o json")).unwrap();
        serde_json::from_str::<Value>(&list).unwrap()["items"].take()
    }

    /// Runs `kubectl` on the cluster. Arguments are split at spaces.
    pub fn try_kubectl(&self, line: &str) -> Result<String, String> {
        let line = format!("--kubeconfig {KUBECONFIG} --request-timeout 20s {line}");
        output(self.command("kubectl", &line))
    }

    /// Runs `kubectl` until it succeeds: on a busy host an API server may miss a request.
    #[track_caller]
    pub fn kubectl(&self, line: &str) -> String {
        self.until(line, || self.try_kubectl(line).inspect_err(|it| eprintln!("{it}")).ok())
    }

    /// The objects that `kubectl get` lists.
    #[track_caller]
    pub fn list(&self, what: &str) -> Value {
        let list = self.kubectl(&format!("get {what} -o json"));
        serde_json::from_str::<Value>(&list).unwrap()["items"].take()
    }

    /// The BIOS UUID of each VM, by its name.
    pub fn vms(&self) -> BTreeMap<String, String> {
        self.lab.vcenter().vms().into_iter().map(|vm| (vm.name, vm.bios_uuid)).collect()
    }

    /// Polls until there is a value.
    #[track_caller]
    pub fn until<T>(&self, what: &str, mut look: impl FnMut() -> Option<T>) -> T {
        let started = Instant::now();
        loop {
            if let Some(value) = look() {
                return value;
            }
            assert!(started.elapsed() < PATIENCE, "gave up on {what}\n{}", self.situation());
            std::thread::sleep(Duration::from_secs(1));
        }
    }

    /// What explains a failure, since the machines will be gone when it is read.
    fn situation(&self) -> String {
        let log = fs::read_to_string(self.lab.path("logs/kedge.log")).unwrap_or_default();
        let lines = Vec::from_iter(log.lines());
        let last = lines[lines.len().saturating_sub(40)..].join("\n");
        let cluster = self.try_kubectl("get nodes,pods --all-namespaces -o wide");
        format!("{last}\n{}", cluster.unwrap_or_else(|error| error))
    }
}

/// Standard output, or standard error if it fails.
fn output(mut command: Command) -> Result<String, String> {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}
