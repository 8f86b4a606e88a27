//! An instance's console, and what it tells of why the instance has not joined.

mod redact;
#[cfg(test)]
mod tests;

use std::fmt;

use super::Vm;
use crate::{Cause, Code, Observable, Pending, ResourceId, Scope, View};

/// How many lines a clue quotes, and how many characters of each.
const QUOTED: usize = 3;
const LONGEST: usize = 200;

/// Each likely cause, with words in lower case that show it. A failure is also reported by all
/// that waited for it, so the more particular ones come first.
const CAUSES: &[(&str, &[&str])] = &[
    ("the image does not boot", &["kernel panic", "emergency mode"]),
    (
        "the node has no credentials: check its instance profile and metadata options",
        &["unable to locate credentials"],
    ),
    (
        "the cluster does not admit the node's role: it has no access entry, and is not in aws-auth",
        &["unauthorized", "asked for the client to provide credentials", "is forbidden: user"],
    ),
    (
        "the node waited in vain for EKS to describe the cluster, whose endpoint its user data lacks",
        &["waiter clusteractive", "cluster-active", "describe-cluster", "describecluster"],
    ),
    (
        "the node does not trust the cluster's certificate authority",
        &["x509:", "certificate signed by unknown authority"],
    ),
    (
        "the node cannot reach the cluster's endpoint, or another that it needs: check its routes \
         and security groups",
        &[
            "i/o timeout",
            "no such host",
            "connection refused",
            "no route to host",
            "connect timeout",
        ],
    ),
    (
        "the image lacks a command that the user data runs",
        &["command not found", "bootstrap.sh: no such file", "bootstrap.sh has been removed"],
    ),
    (
        "a bootstrap command failed",
        &[
            "failed to run module scripts",
            "failed running /var/lib/cloud",
            "exited with error",
            "failed to start nodeadm",
            "command failed",
        ],
    ),
];

/// Words that make a line worth quoting where no cause is known.
const TROUBLE: [&str; 4] = ["error", "fail", "fatal", "panic"];

/// The latest output of the instance by whose ID this lookup is named. It may hold secrets.
#[derive(Clone, PartialEq)]
pub struct Console(pub String);

impl fmt::Debug for Console {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Console({} bytes)", self.0.len())
    }
}

/// Texts that user data holds, and that are never shown.
#[derive(Clone, Default, PartialEq)]
pub struct Secrets(pub Vec<String>);

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secrets")
    }
}

impl Observable for Console {
    const KIND: &'static str = "ec2-console";
}

impl Console {
    /// The lookup of an instance's console.
    pub fn id(scope: &Scope, instance_id: &str) -> ResourceId {
        ResourceId::new::<Self>(scope.clone(), instance_id)
    }

    /// Why an instance may not have joined, without any of these `secrets` or what looks like one.
    /// It waits only for first reads: a console that cannot be read gives no clue, and none is
    /// quoted if the secrets cannot be.
    pub fn clue(
        scope: &Scope,
        instance_id: &str,
        secrets: &Pending<Secrets>,
        view: &View,
    ) -> Pending<Option<String>> {
        let vm = view.observe::<Vm>(&Vm::id(scope, instance_id));
        let console = view.observe::<Self>(&Self::id(scope, instance_id));
        let secrets = if_readable(secrets.as_ref().map(Some).map_err(Cause::clone))?;
        Ok(match (if_readable(vm.known())?, if_readable(console.known())?) {
            (Some(vm), _) if vm.is_halted() => Some(format!("its instance is {}", vm.state)),
            (_, console) => console.and_then(|it| it.explain(secrets)),
        })
    }

    fn explain(&self, secrets: Option<&Secrets>) -> Option<String> {
        let lines = redact::lines(&self.0, secrets.map_or(&[], |it| &it.0));
        let those = |words: &[&str]| {
            let shows = |line: &&String| {
                let line = line.to_lowercase();
                words.iter().any(|word| line.contains(word))
            };
            Some(Vec::from_iter(lines.iter().filter(shows))).filter(|it| !it.is_empty())
        };
        let known = CAUSES.iter().find_map(|(cause, words)| Some((cause, those(words)?)));
        if secrets.is_none() {
            return known.map(|(cause, _)| cause.to_string());
        }
        let mut others = those(&TROUBLE).unwrap_or_default();
        others.retain(|line| !is_kernels(line));
        Some(match known {
            Some((cause, shown)) => format!("{cause}; its console says {}", quote(&shown)),
            None if !others.is_empty() => format!("its console says {}", quote(&others)),
            None => format!("its console shows no error, and ends {}", quote(&[lines.last()?])),
        })
    }
}

/// Whether a line has a time and names no process. The kernel reports failures in any healthy boot.
fn is_kernels(line: &str) -> bool {
    let time = line.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    time.is_some_and(|(time, rest)| time.trim().parse::<f64>().is_ok() && !rest.contains("]:"))
}

fn if_readable<T>(read: Pending<Option<T>>) -> Pending<Option<T>> {
    match read {
        Err(cause) if cause.code() != Code::Observing => Ok(None),
        known => known,
    }
}

/// The last few of these lines. A retry prints the same line with another time, and counts once.
fn quote(lines: &[&String]) -> String {
    let gist = |line: &str| line.replace(|it: char| it.is_ascii_digit(), "");
    let mut distinct = Vec::<&String>::new();
    for line in lines {
        if !distinct.iter().any(|it| gist(it) == gist(line)) {
            distinct.push(line);
        }
    }
    // Lines are in ASCII, and an error ends with its root cause.
    let quoted = |line: &&String| match line.len().checked_sub(LONGEST + 1) {
        Some(cut) => format!("\"{}...{}\"", &line[..LONGEST / 4], &line[LONGEST / 4 + cut + 1..]),
        None => format!("\"{line}\""),
    };
    Vec::from_iter(distinct[distinct.len().saturating_sub(QUOTED)..].iter().map(quoted)).join(", ")
}
