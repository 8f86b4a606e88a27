//! A report as JSON. Its shape is a public interface.

use jiff::Timestamp;
use kedge_doctor::{Affected, Finding, Refusal, Report, Verdict};
use serde_json::{Value, json};

use crate::render::json::{document, object};

pub fn report(now: Timestamp, report: &Report, migration: Option<&[Verdict]>) -> String {
    let findings = Value::from_iter(report.findings.iter().map(finding));
    let mut root = json!({"findings": findings, "unseen": report.unseen, "asOf": now});
    if let Some(verdicts) = migration {
        root["migration"] = verdicts.iter().map(verdict).collect();
    }
    document(&root)
}

fn finding(finding: &Finding) -> Value {
    let mut entry = finding.affected.first().map(affected).unwrap_or_default();
    entry["code"] = json!(finding.code);
    entry["severity"] = json!(finding.severity);
    entry["cause"] = json!(finding.cause);
    entry["followsFrom"] = json!(finding.follows_from);
    entry["affected"] = finding.affected.iter().map(affected).collect();
    entry
}

fn affected(Affected { object: key, message, evidence, fix, location }: &Affected) -> Value {
    let object = object(key);
    json!({"object": object, "message": message, "evidence": evidence, "fix": fix, "location": location})
}

fn verdict(Verdict { cluster, refusals, .. }: &Verdict) -> Value {
    let refusal = |Refusal { code, message, fix, objects }: &Refusal| {
        let objects = Value::from_iter(objects.iter().map(object));
        json!({"code": code, "message": message, "fix": fix, "objects": objects})
    };
    json!({
        "cluster": cluster.as_ref().map(object),
        "supported": refusals.is_empty(),
        "refusals": Value::from_iter(refusals.iter().map(refusal)),
    })
}
