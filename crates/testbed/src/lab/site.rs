//! The namespaces that hold all of a lab. `site.sh` makes them, and cleans up.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use super::{GATEWAY, VCENTER, source};
use crate::daemon::tool;
use crate::{Inventory, vcsim};

/// A script that runs until its standard input closes. Dropping it waits for its end.
pub(super) struct Tethered(Child);

impl Tethered {
    pub fn start(command: &mut Command, log: &Path) -> Self {
        // In a group of its own, Ctrl-C cannot cut its cleaning up short.
        command.process_group(0).stdin(Stdio::piped()).stderr(File::create(log).unwrap());
        Self(command.spawn().unwrap())
    }
}

impl Drop for Tethered {
    fn drop(&mut self) {
        // Waiting closes standard input first.
        self.0.wait().ok();
    }
}

/// A network with vcsim in it, and a folder.
pub(super) struct Site {
    _script: Tethered,
    pub folder: PathBuf,
    pub vcenter: Inventory,
    /// The first process in its namespaces.
    pid: u32,
}

impl Site {
    pub fn start() -> Self {
        let folder = tempfile::Builder::new().prefix("kedge-lab-").tempdir().unwrap().keep();
        for name in ["images", "logs", "python", "scratch"] {
            fs::create_dir(folder.join(name)).unwrap();
        }
        let mut command = Command::new(source("site.sh"));
        command.arg(tool("vcsim")).args(vcsim::flags(VCENTER).split_whitespace());
        command.current_dir(&folder).env("GATEWAY", GATEWAY).stdout(Stdio::piped());
        let log = folder.join("logs/site.log");
        let mut script = Tethered::start(&mut command, &log);
        // The script removes the folder when it ends, and this log with it.
        let log = File::open(log).unwrap();

        let mut line = String::new();
        BufReader::new(script.0.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let Ok(pid) = line.trim().parse() else {
            panic!("the lab cannot start: {}", std::io::read_to_string(log).unwrap());
        };
        let vcenter = Inventory::of(&folder);
        let is_up = (0..3000).any(|_| {
            std::thread::sleep(Duration::from_millis(100));
            vcenter.is_open()
        });
        assert!(is_up, "{}", fs::read_to_string(folder.join("logs/vcsim.log")).unwrap());
        Self { _script: script, folder, vcenter, pid }
    }

    /// The path of one of its namespaces, such as `net`.
    pub fn namespace(&self, kind: &str) -> String {
        format!("/proc/{}/ns/{kind}", self.pid)
    }
}
