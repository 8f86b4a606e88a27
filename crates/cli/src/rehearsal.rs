//! `--sandbox`: the built-in cloud in this process, saved beside the store.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use futures::FutureExt;
use jiff::Timestamp;
use kedge_api::Object;
use kedge_aws::Aws;
use kedge_engine::{Clock, Cloud, Options};
use kedge_net::InProcess;
use kedge_plan::resources::iam::{InstanceProfile, Policy, Role};
use kedge_plan::{Arn, Code, Keys, Route};
use kedge_sandbox::{Assumed, Config, DEFAULT_ACCOUNT, Fault, Reply, Sandbox};
use kedge_store::SandboxScope;
use kedge_vsphere::Vsphere;
use kedge_workload::Workload;
use serde_json::Value;

use crate::{site, terminal};

/// The ten minutes that a cluster takes pass in three seconds.
const SPEED: u32 = 200;

const DEFAULT_REGION: &str = "us-west-2";

/// A saved world.
pub struct Rehearsal {
    path: PathBuf,
    scope: SandboxScope,
}

/// An open world.
pub struct World {
    sandbox: Sandbox,
    /// The way to it for an engine.
    pub cloud: Cloud,
}

impl Rehearsal {
    /// The world of the store in `folder`.
    pub fn new(folder: &Path, scope: SandboxScope) -> Self {
        Self { path: folder.join("sandbox.jsonl"), scope }
    }

    /// The later of the wall's time and the last that the world saw. Every call to the world saves
    /// the time, so this also follows an engine in another process.
    pub fn now(&self) -> Result<Timestamp> {
        Ok(Sandbox::saved_time(&self.path)?.unwrap_or(Timestamp::MIN).max(Timestamp::now()))
    }

    /// A fast clock that goes on from where the world stopped.
    pub fn clock(&self) -> Result<Clock> {
        Ok(Clock::starting_at(self.now()?, SPEED))
    }

    /// The world itself, for the holder of the engine lock.
    pub fn open(&self, clock: &Clock) -> Result<World> {
        let sandbox = Sandbox::open(&self.path, config(clock))?;
        self.faults()?.into_iter().for_each(|fault| sandbox.inject(fault));
        Ok(self.connect(sandbox, clock))
    }

    /// What the user wants to go wrong.
    fn faults(&self) -> Result<Vec<Fault>> {
        let path = self.path.with_file_name("sandbox-faults.json");
        let faults = match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            read => read.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)),
        };
        faults.map_err(|why| anyhow!("cannot read a list of faults from {}: {why}", path.display()))
    }

    /// A copy that is never saved.
    pub fn copy(&self, clock: &Clock) -> Result<World> {
        Ok(self.connect(Sandbox::open_copy(&self.path, config(clock))?, clock))
    }

    fn connect(&self, sandbox: Sandbox, clock: &Clock) -> World {
        let (server, clock) = (sandbox.clone(), clock.clone());
        let send = move |request| match server.handle(request) {
            Reply::Response(response) => futures::future::ready(Some(response)).boxed(),
            Reply::Lost => futures::future::ready(None).boxed(),
            Reply::Hang => futures::future::pending().boxed(),
        };
        let aws = Aws::in_process(
            &self.scope.account,
            &self.scope.region,
            move || clock.now(),
            send.clone(),
        );
        let vsphere = Vsphere::new(Arc::new(InProcess::new(send.clone())));
        let mut cloud = site::cloud(aws, |admission| Workload::in_process(admission, send));
        cloud.drivers = vsphere.join(cloud.drivers);
        World { sandbox, cloud }
    }
}

fn config(clock: &Clock) -> Config {
    let clock = clock.clone();
    Config { assume_existing: true, call_log_limit: 0, ..Config::new(move || clock.now()) }
}

impl World {
    /// What has been taken to exist.
    pub fn assumed(&self) -> Vec<Assumed> {
        self.sandbox.assumed()
    }

    /// Takes the roles, policies and instance profiles that objects only name to exist, and makes
    /// way for those that an object has come to declare. The sandbox cannot tell the two apart.
    /// All that they name in a vCenter is taken to exist too.
    pub async fn assume_undeclared(&self, objects: Vec<Object>, options: &Options) -> Result<()> {
        self.sandbox.assume_vsphere(objects.iter().map(|it| (it.kind.as_str(), it.spec())))?;
        let written =
            arns(objects.iter().flat_map(|it| it.body.get("data").or(it.body.get("spec"))));
        let declared: Vec<_> =
            objects.iter().map(|it| (it.kind.to_lowercase(), it.spec()["name"].clone())).collect();
        let profiles = objects.iter().filter(|it| it.kind == "InstanceProfile");
        let names = profiles.filter_map(|it| it.spec()["name"].as_str().map(str::to_owned));
        self.sandbox.expect_instance_profiles(names);
        let undeclared = kedge_engine::undeclared(objects, &self.cloud, options).await;
        for id in undeclared.map_err(|fault| anyhow!(fault.message))? {
            if id.is::<Role>() {
                // A role's ID lacks its path.
                let is_it =
                    |arn: &&Arn| arn.resource().starts_with("role/") && Role::link(arn).id == id;
                let arn = written.iter().find(is_it).cloned().unwrap_or_else(|| Role::arn_of(&id));
                self.sandbox.assume_role_exists(arn.as_str())?;
            } else if id.is::<Policy>() {
                self.sandbox.assume_policy_exists(Policy::arn_of(&id).as_str())?;
            } else if id.is::<InstanceProfile>() {
                let arn = Arn::new(&id.scope, "iam", &format!("instance-profile/{}", id.name));
                self.sandbox.assume_instance_profile_exists(arn.as_str())?;
            }
        }
        // Last, since a profile brings a role with it.
        for assumed in self.assumed() {
            let Some(arn) = Arn::parse(&assumed.id) else { continue };
            let it = (assumed.kind.replace(' ', ""), Value::from(arn.name()));
            if arn.scope().account != "aws" && declared.contains(&it) {
                self.sandbox.forget_assumed(arn.as_str())?;
            }
        }
        Ok(())
    }
}

/// What a rehearsal signs in to a vCenter with, so that it needs no account there.
pub fn vsphere_login() -> Keys {
    Keys { id: "sandbox".into(), secret: "sandbox".into(), token: None }
}

/// Says what was taken to exist, and why something that the route waits for was not.
pub fn report(assumed: &[Assumed], route: &Route) {
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    assumed.iter().for_each(|it| by_kind.entry(&it.kind).or_default().push(it.id.as_str()));
    for (kind, ids) in by_kind {
        terminal::note(format!("taken to exist in the sandbox: {kind} {}", ids.join(", ")));
    }
    if route.waits.iter().any(|(_, wait)| wait.code == Code::ResourceMissing.as_str()) {
        terminal::note(
            "a cluster, or a resource to adopt or read, is in the sandbox only once a manifest \
             has created it there",
        );
    }
}

/// The account and region for a new sandbox, such that the manifests work unchanged.
pub fn scope_for(manifests: &[Object]) -> Result<SandboxScope> {
    let region = std::env::var("AWS_REGION").ok().filter(|region| !region.is_empty());
    let region = region.unwrap_or_else(|| DEFAULT_REGION.into());
    let allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    ensure!(region.bytes().all(allowed), "AWS_REGION is {region:?}, which is not a region");
    Ok(SandboxScope { account: most_named_account(manifests), region })
}

fn most_named_account(manifests: &[Object]) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    for account in arns(manifests.iter().map(Object::spec)).iter().map(|arn| arn.scope().account) {
        if account.len() == 12 && account.bytes().all(|byte| byte.is_ascii_digit()) {
            *counts.entry(account).or_default() += 1;
        }
    }
    let most = counts.into_iter().max_by_key(|(_, count)| *count);
    most.map_or_else(|| DEFAULT_ACCOUNT.into(), |(account, _)| account)
}

/// The fields that are ARNs. Those inside a policy are left out, as they often name other accounts.
fn arns<'a>(values: impl Iterator<Item = &'a Value>) -> Vec<Arn> {
    let mut pending: Vec<_> = values.collect();
    let mut arns = Vec::new();
    while let Some(value) = pending.pop() {
        match value {
            Value::String(text) => arns.extend(Arn::parse(text)),
            Value::Array(items) => pending.extend(items),
            Value::Object(fields) => pending.extend(fields.values()),
            _ => {}
        }
    }
    arns
}

#[cfg(test)]
mod tests {
    use super::*;

    fn account_of(accounts: &[&str]) -> String {
        let arns = accounts.iter().map(|account| format!("arn:aws:iam::{account}:policy/p"));
        let mut role = Object::default();
        role.body.insert("spec".into(), serde_json::json!({"policies": Vec::from_iter(arns)}));
        most_named_account(&[role])
    }

    #[test]
    fn the_account_is_the_one_that_the_manifests_name_most() {
        let (rare, common) = ("999999999999", "111122223333");
        assert_eq!(account_of(&["aws", "aws", "aws", rare, common, common]), common);
        assert_eq!(account_of(&["aws"]), DEFAULT_ACCOUNT);
    }
}
