//! Someone with a home folder of their own, who runs `kedge` in it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use jiff::Timestamp;
use kedge_sandbox::{Config, Sandbox};
use serde_json::Value;
use tempfile::TempDir;

use super::process::isolated;
use super::{Outcome, Process, eventually};

pub const KEDGE: &str = env!("CARGO_BIN_EXE_kedge");

/// Port 1 needs root to be listened on, and no port that a test is given can be it.
pub const CLOSED_PORT: &str = "http://127.0.0.1:1";

/// A home folder that holds `examples/eks.yaml`. The store is its folder `state`.
pub struct User {
    home: TempDir,
    endpoint: String,
}

impl User {
    /// A user with no AWS to reach.
    pub fn offline() -> Self {
        Self::of(CLOSED_PORT)
    }

    /// A user whose AWS is at `endpoint`.
    pub fn of(endpoint: &str) -> Self {
        let user = Self { home: TempDir::new().unwrap(), endpoint: endpoint.into() };
        fs::create_dir(user.path("examples")).unwrap();
        user.write("examples/eks.yaml", include_str!("../../../../../examples/eks.yaml"));
        user
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// Replaces a text that a file must have.
    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = fs::read_to_string(self.path(name)).unwrap();
        assert!(text.contains(from), "{name} lacks {from}");
        self.write(name, &text.replace(from, to));
    }

    /// Writes these objects to `app.json`.
    pub fn declare(&self, objects: &[Value]) {
        self.write("app.json", &format!("{:#}", Value::from(objects)));
    }

    /// Any program, in this user's environment.
    pub fn program(&self, program: &str) -> Command {
        let mut command = isolated(program, self.home.path(), &self.endpoint);
        command.env("KEDGE_STATE", self.path("state"));
        command
    }

    /// `kedge`, with arguments that are split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(KEDGE);
        command.args(line.split_whitespace());
        command
    }

    pub fn start(&self, line: &str) -> Process {
        Process::start(&mut self.command(line))
    }

    /// Starts a controller, and waits until it holds the store.
    pub fn controller(&self, flags: &str) -> Process {
        let mut controller = self.start(&format!("controller {flags}"));
        controller.await_text("running the engine");
        controller
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Outcome {
        self.start(line).finish()
    }

    /// Runs `kedge` with a changed environment; `None` unsets a variable.
    #[track_caller]
    pub fn run_with(&self, variables: &[(&str, Option<&str>)], line: &str) -> Outcome {
        let mut command = self.command(line);
        for (name, value) in variables {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        Process::start(&mut command).finish()
    }

    /// Declares these objects, and applies them to the end.
    #[track_caller]
    pub fn apply(&self, objects: &[Value]) -> Outcome {
        self.declare(objects);
        self.run("apply --yes -f app.json").ok()
    }

    /// A stored object, such as `role tern`.
    #[track_caller]
    pub fn get(&self, object: &str) -> Value {
        self.run(&format!("get {object} -o json")).ok().json()
    }

    /// The code of what each object that is not ready waits for, by its name.
    #[track_caller]
    pub fn causes(&self) -> BTreeMap<String, String> {
        let status = self.run("status -o json").json();
        let objects = &status["objects"];
        let pairs = super::each(objects, "/name").into_iter();
        let pairs = pairs.zip(super::each(objects, "/cause/code"));
        pairs.filter(|(_, code)| !code.is_empty()).map(|(a, b)| (a.into(), b.into())).collect()
    }

    /// Waits until an engine in another process has every object ready.
    #[track_caller]
    pub fn await_ready(&self) {
        eventually("every object to be ready", || self.causes().is_empty().then_some(()));
    }

    /// A copy of the world that `--sandbox` has saved.
    pub fn rehearsal(&self) -> Sandbox {
        Sandbox::open_copy(self.path("state/sandbox.jsonl"), Config::new(Timestamp::now)).unwrap()
    }

    /// Every file and folder in the home folder, with what it holds.
    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        fn walk(folder: &Path, found: &mut BTreeMap<PathBuf, Vec<u8>>) {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() {
                    walk(&path, found);
                    found.insert(path, Vec::new());
                } else {
                    found.insert(path.clone(), fs::read(path).unwrap());
                }
            }
        }
        let mut found = BTreeMap::new();
        walk(self.home.path(), &mut found);
        found
    }
}
