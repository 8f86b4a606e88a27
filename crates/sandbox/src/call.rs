//! The log of calls.

use std::collections::VecDeque;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One signed request to a known operation, and what came of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Call {
    /// Its place in the log, counted from 1.
    pub seq: u64,
    /// When it arrived, on the sandbox's clock.
    pub time: Timestamp,
    /// The access key that it was signed with.
    pub access_key: String,
    /// The account that the key belongs to.
    pub account: String,
    /// The region that it was signed for.
    pub region: String,
    /// The name that it was signed for, such as `eks` or `ec2`.
    pub service: String,
    /// The operation, such as `CreateCluster`.
    pub operation: String,
    /// The name of the innermost resource that it is about; empty if there is none.
    pub resource: String,
    /// Whether the operation is one that changes things, whatever its outcome.
    pub mutating: bool,
    /// Its parameters under their wire names, from the path, the query and the body.
    pub parameters: Value,
    /// What the caller saw.
    pub outcome: Outcome,
}

impl Call {
    /// Its name in an IAM policy, such as `eks:CreateCluster`.
    pub fn action(&self) -> String {
        format!("{}:{}", self.service, self.operation)
    }
}

/// What the caller saw of a call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    /// A success.
    Ok,
    /// An error, with its AWS code.
    Error(String),
    /// No answer.
    Lost,
}

/// The latest calls.
#[derive(Default)]
pub struct CallLog {
    calls: VecDeque<Call>,
    recorded: u64,
}

impl CallLog {
    pub fn next_seq(&self) -> u64 {
        self.recorded + 1
    }

    pub fn record(&mut self, call: Call, limit: usize) {
        self.recorded = call.seq;
        self.calls.push_back(call);
        if self.calls.len() > limit {
            self.calls.pop_front();
        }
    }

    pub fn after(&self, seq: u64) -> impl Iterator<Item = &Call> {
        self.calls.range(self.calls.partition_point(|call| call.seq <= seq)..)
    }

    /// An empty log that counts on from this one.
    pub fn sequel(&self) -> Self {
        Self { calls: VecDeque::new(), recorded: self.recorded }
    }
}
