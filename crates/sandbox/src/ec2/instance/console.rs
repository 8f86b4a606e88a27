//! What an instance writes to its serial console.

use super::{Instance, State};

/// EC2 keeps this much of the end.
const MOST: usize = 64 * 1024;

const KERNEL: [&str; 10] = [
    "[    0.000000] Linux version 5.10.245-241.976.amzn2 (mockbuild@ip-10-0-41-7) #1 SMP",
    "[    0.000000] Command line: root=UUID=7a3e ro console=tty0 console=ttyS0,115200n8 panic=-1",
    "[    0.000000] Hypervisor detected: KVM",
    "[    0.412907] acpi PNP0A03:00: fail to add MMCONFIG information, can't access extended PCI configuration space",
    "[    0.731552] i8042: Warning: Keylock active",
    "[    0.902114] RAS: Correctable Errors collector initialized.",
    "[    1.204861] nvme nvme0: 2/0/0 default/read/poll queues",
    "[    1.377020] ena: module verification failed: signature and/or required key missing - tainting kernel",
    "[    1.518344] ena 0000:00:05.0: Elastic Network Adapter (ENA) found at mem febf4000",
    "[    1.930175] Freeing unused kernel image memory: 2476K",
];

pub const PANIC: [&str; 2] = [
    "[    2.104776] VFS: Cannot open root device \"UUID=7a3e\" or unknown-block(0,0): error -6",
    "[    2.109358] Kernel panic - not syncing: VFS: Unable to mount root fs on unknown-block(0,0)",
];

pub const CLOUD_INIT: [&str; 4] = [
    "Cloud-init v. 22.2.2 running 'init'. Up 6.12 seconds.",
    "Generating public/private ed25519 key pair.",
    "Cloud-init v. 22.2.2 running 'modules:config'. Up 9.87 seconds.",
    "Cloud-init v. 22.2.2 running 'modules:final'. Up 11.40 seconds.",
];

pub const FINISHED: &str = "Cloud-init v. 22.2.2 finished. Datasource DataSourceEc2.";

pub const SCRIPT_FAILED: [&str; 3] = [
    "util.py[WARNING]: Failed running /var/lib/cloud/instance/scripts/runcmd [1]",
    "cc_scripts_user.py[WARNING]: Failed to run module scripts-user (scripts in /var/lib/cloud/instance/scripts)",
    FINISHED,
];

pub fn cloud_init(text: &str) -> String {
    format!("cloud-init[2217]: {text}")
}

/// A line of a script as `set -x` shows it, with every argument.
pub fn trace(line: &str) -> Option<String> {
    let command = line.trim();
    (!command.is_empty() && !command.starts_with('#')).then(|| cloud_init(&format!("+ {command}")))
}

pub fn kubelet(what: &str, error: &str) -> String {
    format!("kubelet[2954]: E0615 kubelet_node_status.go:96] {what:?} err={error:?}")
}

impl Instance {
    /// The end of all that it has written. Each line has the seconds since the kernel started.
    pub fn console(&self) -> String {
        if self.state == State::Pending {
            return String::new();
        }
        let log = self.log.iter().enumerate().map(|(index, line)| match line.starts_with('[') {
            true => line.clone(),
            false => format!("[{:12.6}] {line}", 6.0 + index as f64 * 0.731_042),
        });
        let lines = KERNEL.map(str::to_owned).into_iter().chain(log);
        let text: String = lines.map(|line| line + "\r\n").collect();
        let start = (text.len().saturating_sub(MOST)..).find(|at| text.is_char_boundary(*at));
        text[start.unwrap_or_default()..].to_owned()
    }
}
