//! Child processes that see none of the developer's settings, and never outlive their test.

use std::ffi::OsStr;
use std::fmt;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::NamedTempFile;

use super::eventually;

/// A command whose only way to AWS is `endpoint`, with dummy keys.
pub fn isolated(program: impl AsRef<OsStr>, home: &Path, endpoint: &str) -> Command {
    let mut command = Command::new(program);
    command.env_clear().current_dir(home).env("HOME", home).env("KUBECONFIG", home.join("kube"));
    command.env("PATH", std::env::var_os("PATH").unwrap_or_default()).envs([
        ("AWS_ENDPOINT_URL", endpoint),
        ("AWS_EC2_METADATA_DISABLED", "true"),
        ("AWS_REGION", "us-west-2"),
        ("AWS_DEFAULT_REGION", "us-west-2"),
        ("AWS_ACCESS_KEY_ID", "test"),
        ("AWS_SECRET_ACCESS_KEY", "test"),
    ]);
    command
}

/// A running process. Dropping it kills it with SIGKILL.
pub struct Process {
    child: Child,
    line: String,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let [stdout, stderr] = [(); 2].map(|()| NamedTempFile::new().unwrap());
        command.stdout(stdout.reopen().unwrap()).stderr(stderr.reopen().unwrap());
        let line = format!("{:?} {:?}", command.get_program(), Vec::from_iter(command.get_args()));
        let child = command.stdin(Stdio::piped()).spawn();
        let child = child.unwrap_or_else(|error| panic!("cannot run {line}: {error}"));
        Self { child, line, stdout, stderr }
    }

    /// Writes to its standard input.
    pub fn send(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    /// Waits until it has printed `text` on either stream.
    #[track_caller]
    pub fn await_text(&mut self, text: &str) {
        self.await_output(text, |it| {
            (it.stdout.contains(text) || it.stderr.contains(text)).then_some(())
        });
    }

    /// Waits for a whole line of its standard output, counted from 0.
    #[track_caller]
    pub fn await_line(&mut self, number: usize) -> String {
        self.await_output("a line", |it| {
            Some(it.stdout.split_inclusive('\n').nth(number)?.strip_suffix('\n')?.to_owned())
        })
    }

    /// Waits for a line of its JSON log that has this message.
    #[track_caller]
    pub fn await_log(&mut self, message: &str) -> Value {
        self.await_output(message, |it| {
            let mut entries = it.stderr.lines().filter_map(|line| serde_json::from_str(line).ok());
            entries.find(|entry: &Value| entry["message"] == message)
        })
    }

    #[track_caller]
    fn await_output<T>(&mut self, what: &str, find: impl Fn(&Outcome) -> Option<T>) -> T {
        let found = eventually(what, || {
            let (is_running, outcome) = (self.is_running(), self.so_far());
            find(&outcome).map(Ok).or((!is_running).then_some(Err(outcome)))
        });
        found.unwrap_or_else(|outcome| panic!("it ended without printing {what}\n{outcome}"))
    }

    /// How often it has printed `text` on standard error so far.
    pub fn times_said(&mut self, text: &str) -> usize {
        self.so_far().stderr.matches(text).count()
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    /// Sends a signal such as `INT`, and waits for the end.
    #[track_caller]
    pub fn signal(self, name: &str) -> Outcome {
        self.send_signal(name);
        self.finish()
    }

    /// Sends a signal such as `STOP`.
    #[track_caller]
    pub fn send_signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Closes its standard input, and waits for the end.
    #[track_caller]
    pub fn finish(mut self) -> Outcome {
        self.child.stdin = None;
        eventually(&self.line.clone(), || self.child.try_wait().unwrap());
        self.so_far()
    }

    fn so_far(&mut self) -> Outcome {
        let code = self.child.try_wait().unwrap().and_then(|status| status.code());
        let [stdout, stderr] = [&self.stdout, &self.stderr]
            .map(|file| String::from_utf8_lossy(&std::fs::read(file).unwrap()).into_owned());
        Outcome { line: self.line.clone(), code, stdout, stderr }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
        if std::thread::panicking() {
            eprintln!("{}", self.so_far());
        }
    }
}

/// What a process printed, and how it ended. A failed check shows all of it.
pub struct Outcome {
    line: String,
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    /// Checks standard output for a text.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} on standard output\n{self}");
        self
    }

    /// Checks standard error for a text.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} on standard error\n{self}");
        self
    }

    /// Checks that it printed nothing but one line of error, which has this text.
    #[track_caller]
    pub fn fails_with(self, text: &str) -> Self {
        let is_one_line = self.stderr.starts_with("error: ") && self.stderr.lines().count() == 1;
        assert!(is_one_line && self.stdout.is_empty(), "not one line of error\n{self}");
        self.exits(1).says(text)
    }

    /// Standard output, which must be one JSON document.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}\n{self}"))
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { line, code, stdout, stderr } = self;
        write!(f, "{line}\nexit code {code:?}\n--- stdout\n{stdout}--- stderr\n{stderr}")
    }
}
