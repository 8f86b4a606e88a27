//! Somebody else with access to the account.

use bytes::Bytes;
use http::Request;
use kedge_sandbox::{Reply, Sandbox};
use serde_json::Value;

use super::REGION;
use crate::manifests::aws_policy;

/// Calls the sandbox directly, with none of Kedge's code. Each call says whether it succeeded.
pub struct Outsider(pub(super) Sandbox);

impl Outsider {
    /// Tells its calls from the engine's in the log.
    pub(super) const KEY: &str = "OUTSIDER";

    /// Calls IAM.
    pub fn iam(&self, action: &str, parameters: &[(&str, &str)]) -> bool {
        let mut form = form_urlencoded::Serializer::new(String::new());
        form.append_pair("Action", action).append_pair("Version", "2010-05-08");
        self.send("iam", "POST /", form.extend_pairs(parameters).finish())
    }

    /// Calls EC2.
    pub fn ec2(&self, action: &str, parameters: &[(&str, &str)]) -> bool {
        let mut form = form_urlencoded::Serializer::new(String::new());
        form.append_pair("Action", action).append_pair("Version", "2016-11-15");
        self.send("ec2", "POST /", form.extend_pairs(parameters).finish())
    }

    /// Calls Auto Scaling.
    pub fn autoscaling(&self, action: &str, parameters: &[(&str, &str)]) -> bool {
        let mut form = form_urlencoded::Serializer::new(String::new());
        form.append_pair("Action", action).append_pair("Version", "2011-01-01");
        self.send("autoscaling", "POST /", form.extend_pairs(parameters).finish())
    }

    /// Calls EKS with a request such as `DELETE /clusters/tern`.
    pub fn eks(&self, request: &str, body: &Value) -> bool {
        self.send("eks", request, if body.is_null() { String::new() } else { body.to_string() })
    }

    /// Makes a role, with some of AWS's policies.
    pub fn create_role(&self, name: &str, trust: &str, policies: &[&str]) -> bool {
        let attach = |policy: &&str| {
            self.iam("AttachRolePolicy", &[("RoleName", name), ("PolicyArn", &aws_policy(policy))])
        };
        self.iam("CreateRole", &[("RoleName", name), ("AssumeRolePolicyDocument", trust)])
            && policies.iter().all(attach)
    }

    /// Puts a tag on a role.
    pub fn tag_role(&self, name: &str, key: &str, value: &str) -> bool {
        let tag = [("RoleName", name), ("Tags.member.1.Key", key), ("Tags.member.1.Value", value)];
        self.iam("TagRole", &tag)
    }

    fn send(&self, service: &str, request: &str, body: String) -> bool {
        let (method, path) = request.split_once(' ').unwrap_or_default();
        let credential = format!("{}/20260101/{REGION}/{service}/aws4_request", Self::KEY);
        let authorization =
            format!("AWS4-HMAC-SHA256 Credential={credential}, SignedHeaders=host, Signature=0");
        let request =
            Request::builder().method(method).uri(path).header("authorization", authorization);
        request.body(Bytes::from(body)).is_ok_and(|request| {
            matches!(self.0.handle(request), Reply::Response(it) if it.status().is_success())
        })
    }
}
