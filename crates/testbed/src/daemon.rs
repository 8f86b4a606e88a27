//! Servers that never outlive the test process.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// Only a hang takes this long, however busy the machine is.
const HANG: Duration = Duration::from_mins(5);

/// Becomes the server, beside a watcher that kills both once standard input closes. The system
/// closes it when the test process ends, also on SIGKILL, which no destructor would see.
const TETHER: &str = r#"exec 3<&0; (read -r _ <&3; kill -s KILL 0) & exec "$@""#;

/// Finds one of the tools on the PATH.
pub(crate) fn tool(name: &str) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path).map(|it| it.join(name)).find(|it| it.is_file());
    found.unwrap_or_else(|| {
        panic!("{name} is not on the PATH: run the tests with scripts/test, which installs it")
    })
}

/// A running server. Dropping it kills it.
pub struct Daemon {
    name: &'static str,
    child: Child,
    log: PathBuf,
}

impl Daemon {
    /// Starts a tool in `folder`, with flags that are split at spaces.
    pub(crate) fn start(name: &'static str, folder: &Path, flags: &str) -> Self {
        // These servers are written in Go, and trade memory for time.
        let collector = [("GOGC", "300".into()), ("GOMEMLIMIT", "12GiB".into())];
        Self::of(name, &tool(name), folder, flags, &collector)
    }

    /// Starts any program in that way, with only these variables. It writes to `NAME.log`.
    pub fn of(
        name: &'static str,
        program: &Path,
        folder: &Path,
        flags: &str,
        variables: &[(&str, String)],
    ) -> Self {
        let log = folder.join(format!("{name}.log"));
        let output = File::create(&log).unwrap();
        let mut command = Command::new("/bin/sh");
        command.args(["-c", TETHER, "sh"]).arg(program).args(flags.split_whitespace());
        // A group of its own is all that the watcher kills.
        command.process_group(0).env_clear().envs(variables.iter().cloned()).current_dir(folder);
        command.stdin(Stdio::piped()).stdout(output.try_clone().unwrap()).stderr(output);
        Self { name, child: command.spawn().unwrap(), log }
    }

    /// Its process ID.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Polls until it is ready, and shows the end of its log if it never is.
    pub fn await_ready(&mut self, mut is_ready: impl FnMut() -> bool) {
        let started = Instant::now();
        while !is_ready() {
            if let Some(status) = self.child.try_wait().unwrap() {
                panic!("{} ended with {status}\n{}", self.name, self.last_words());
            }
            assert!(started.elapsed() < HANG, "{} is not ready\n{}", self.name, self.last_words());
            std::thread::sleep(Duration::from_millis(300));
        }
    }

    /// Sends it SIGTERM, and waits until it has ended by itself.
    pub fn terminate(mut self) {
        Command::new("/bin/sh").args(["-c", &format!("kill {}", self.id())]).status().unwrap();
        let asked = Instant::now();
        // `wait` would close its standard input, and so have it killed.
        while self.child.try_wait().unwrap().is_none() {
            assert!(asked.elapsed() < HANG, "{} does not end\n{}", self.name, self.last_words());
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// Kills it, and waits for the end.
    pub(crate) fn stop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }

    fn last_words(&self) -> String {
        let log = fs::read_to_string(&self.log).unwrap_or_default();
        let lines = Vec::from_iter(log.lines());
        lines[lines.len().saturating_sub(30)..].join("\n")
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.stop();
    }
}
