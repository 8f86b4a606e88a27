//! Finds the latest moment that files tell of as past.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Map, Value};

/// The fields that say when something happened. Expiries and deadlines are not among them.
const PAST: &[&str] = &[
    "createdAt",
    "creationTimestamp",
    "deletionTimestamp",
    "eventTime",
    "firstTimestamp",
    "lastHeartbeatTime",
    "lastObservedTime",
    "lastProbeTime",
    "lastTimestamp",
    "lastTransitionTime",
    "lastUpdateTime",
    "lastUpdated",
    "modifiedAt",
    "renewTime",
    "since",
    "time",
];

/// klog writes no year, so a line is taken to be within this of the latest full date.
const HALF_A_YEAR: SignedDuration = SignedDuration::from_hours(24 * 182);

#[derive(Default)]
pub(super) struct Latest {
    dated: Option<Timestamp>,
    /// The last `MMDD HH:MM:SS` of each log in klog's format.
    yearless: Vec<String>,
}

impl Latest {
    pub fn see(&mut self, value: &Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.see(item)),
            Value::Object(fields) => {
                for (key, value) in fields {
                    match value.as_str() {
                        Some(text) if PAST.contains(&key.as_str()) => {
                            self.dated = self.dated.max(happened(fields, key, text));
                        }
                        _ => self.see(value),
                    }
                }
            }
            _ => {}
        }
    }

    /// A log is in order, so its last stamps are its latest.
    pub fn see_log(&mut self, text: &str) {
        self.dated = self.dated.max(text.lines().rev().find_map(dated));
        self.yearless.extend(text.lines().rev().find_map(yearless).map(String::from));
    }

    pub fn get(&self) -> Timestamp {
        let Some(dated) = self.dated else { return Timestamp::default() };
        let year: i32 = dated.to_string()[..4].parse().unwrap_or_default();
        let stamps = self.yearless.iter().flat_map(|it| [(year, it), (year + 1, it)]);
        let guesses = stamps.filter_map(|(year, it)| {
            format!("{year}-{}-{}T{}Z", &it[..2], &it[2..4], &it[5..]).parse::<Timestamp>().ok()
        });
        guesses.filter(|it| it.duration_since(dated) < HALF_A_YEAR).fold(dated, Timestamp::max)
    }
}

/// A `deletionTimestamp` is the end of the grace period, and not the time of the request.
fn happened(fields: &Map<String, Value>, key: &str, text: &str) -> Option<Timestamp> {
    let grace = fields.get("deletionGracePeriodSeconds").filter(|_| key == "deletionTimestamp");
    let grace = grace.and_then(Value::as_i64).unwrap_or(0).max(0);
    text.parse::<Timestamp>().ok()?.checked_sub(SignedDuration::from_secs(grace)).ok()
}

fn dated(line: &str) -> Option<Timestamp> {
    if !line.starts_with('{') {
        return line.split_whitespace().next()?.parse().ok();
    }
    let entry: Value = serde_json::from_str(line).ok()?;
    match ["ts", "time", "timestamp"].iter().find_map(|key| entry.get(key))? {
        Value::String(text) => text.parse().ok(),
        // zap counts seconds, and Kubernetes' JSON format milliseconds.
        count => {
            let count = count.as_f64()? as i64;
            Timestamp::from_second(if count > 100_000_000_000 { count / 1000 } else { count }).ok()
        }
    }
}

fn yearless(line: &str) -> Option<&str> {
    let stamp = line.strip_prefix(['I', 'W', 'E', 'F'])?.get(..13)?;
    stamp.bytes().all(|byte| byte.is_ascii_digit() || b" :".contains(&byte)).then_some(stamp)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grace_period_has_not_passed_yet() {
        let mut latest = Latest::default();
        latest.see(&serde_json::json!({
            "deletionTimestamp": "2026-03-10T13:00:00Z", "deletionGracePeriodSeconds": 3600,
        }));
        assert_eq!(latest.get().to_string(), "2026-03-10T12:00:00Z");
    }
}
