//! moto and boto3: a server and a client that share nothing with Kedge.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Process, User};

/// Starts a script, and gives its first line.
fn script(owner: &User, source: &str, arguments: &[&str]) -> (Process, String) {
    let mut command = owner.program("python3");
    command
        .args(["-u", "-c", source])
        .args(arguments)
        .env("MOTO_IAM_LOAD_MANAGED_POLICIES", "true");
    command.env("AWS_ACCESS_KEY_ID", Boto::KEY).env("MOTO_EC2_LOAD_DEFAULT_AMIS", "false");
    let mut process = Process::start(&mut command);
    let line = process.await_line(0);
    (process, line)
}

/// Builds the cluster of these manifests as Cluster API's AWS provider would, and exports them.
pub fn built_by_upstream(endpoint: &str, manifests: &str) -> String {
    script(&User::of(endpoint), include_str!("be_upstream.py"), &[manifests]).1
}

/// For each of these calls, whether it pages and the codes of its errors, as botocore has them.
pub fn modelled(calls: &[String]) -> BTreeMap<String, (bool, Vec<String>)> {
    let calls = Vec::from_iter(calls.iter().map(String::as_str));
    let owner = User::offline();
    let (_process, line) = script(&owner, include_str!("read_model.py"), &calls);
    serde_json::from_str(&line).unwrap()
}

/// A running moto server.
pub struct Moto {
    pub url: String,
    _process: Process,
    _owner: User,
}

impl Moto {
    pub fn start() -> Self {
        Self::serving(&[])
    }

    /// One whose NAT gateways can be deleted as EC2's can.
    pub fn with_ec2() -> Self {
        Self::serving(&["ec2"])
    }

    fn serving(arguments: &[&str]) -> Self {
        let owner = User::offline();
        let (process, url) = script(&owner, include_str!("serve_moto.py"), arguments);
        Self { url, _process: process, _owner: owner }
    }
}

/// A proxy that loses the reply to the first of each kind of EC2 create.
pub struct LossyProxy {
    pub url: String,
    process: Process,
    _owner: User,
}

impl LossyProxy {
    pub fn before(endpoint: &str) -> Self {
        let owner = User::of(endpoint);
        let (process, url) = script(&owner, include_str!("lose_replies.py"), &[]);
        Self { url, process, _owner: owner }
    }

    /// Waits until it has lost this many replies, and gives their operations in order of name.
    pub fn lost(&mut self, count: usize) -> Vec<String> {
        let mut lost = Vec::from_iter((1..=count).map(|n| self.process.await_line(n)));
        lost.sort();
        lost
    }
}

/// A boto3 client.
pub struct Boto {
    process: Process,
    calls: usize,
    _owner: User,
}

impl Boto {
    /// Tells its calls from Kedge's in a server's log.
    pub const KEY: &str = "outsider";

    pub fn of(endpoint: &str) -> Self {
        let owner = User::of(endpoint);
        Self {
            process: script(&owner, include_str!("call_boto.py"), &[]).0,
            calls: 0,
            _owner: owner,
        }
    }

    /// Makes a call such as `iam.get_role`. A refusal gives the name of boto3's exception.
    #[track_caller]
    pub fn attempt(&mut self, call: &str, parameters: Value) -> Result<Value, String> {
        self.process.send(&format!("{}\n", json!([call, parameters])));
        self.calls += 1;
        serde_json::from_str(&self.process.await_line(self.calls)).unwrap()
    }

    /// Makes a call that must succeed.
    #[track_caller]
    pub fn call(&mut self, call: &str, parameters: Value) -> Value {
        match self.attempt(call, parameters) {
            Ok(answer) => answer,
            Err(error) => panic!("{call} failed with {error}"),
        }
    }
}
