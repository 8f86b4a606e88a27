//! One line of a log: klog's text or JSON, zap's JSON or console form, or that of eksctl anywhere.

use jiff::Timestamp;
use kedge_api::{ObjectKey, kinds};
use serde_json::{Map, Value};

use super::is_ack;

/// What a line says, apart from its form.
pub struct Line {
    /// In seconds. klog's text has no year or zone, so only differences mean anything.
    pub second: Option<f64>,
    pub message: String,
    fields: Map<String, Value>,
}

impl Line {
    /// Anything may come before the line proper, as `kubectl logs --prefix` and stern put it there.
    pub fn parse(line: &str) -> Self {
        if let Some(klog) = Self::klog(line) {
            return klog;
        }
        let (head, tail) = line.split_at(line.find('{').unwrap_or(line.len()));
        let fields: Map<String, Value> = serde_json::from_str(tail).unwrap_or_default();
        let second = match fields.get("ts") {
            Some(Value::String(time)) => seconds(time),
            // klog counts milliseconds, and zap seconds.
            Some(count) => count.as_f64().map(|it| if it > 1e11 { it / 1e3 } else { it }),
            None => head.split_whitespace().take(3).find_map(seconds),
        };
        let message = fields.get("msg").and_then(Value::as_str);
        let message = message.or(head.trim_end().rsplit('\t').next()).unwrap_or_default().into();
        Self { second, message, fields }
    }

    /// `I0310 11:58:03.120000 1 file.go:10] "message" key="value"`
    fn klog(line: &str) -> Option<Self> {
        let mut words = line.split_whitespace().take(6);
        let (stamp, date) = words.find_map(|word| {
            let date = word.strip_prefix(['I', 'W', 'E', 'F'])?;
            (date.len() == 4 && date.bytes().all(|it| it.is_ascii_digit())).then_some((word, date))
        })?;
        // A leap year has every date.
        let second = seconds(&format!("2024-{}-{}T{}Z", &date[..2], &date[2..], words.next()?))?;
        let mut rest = line.split_once(stamp)?.1.split_once("] ")?.1;
        let (mut message, mut fields) = (None, Map::new());
        while !rest.is_empty() {
            let (name, after) = token(rest, &[' ', '=']);
            rest = after;
            if let Some(after) = rest.strip_prefix('=') {
                let (value, after) = token(after, &[' ']);
                fields.entry(name).or_insert(value.into());
                rest = after;
            } else {
                message.get_or_insert(name);
            }
            rest = rest.trim_start();
        }
        let message = fields.get("msg").and_then(Value::as_str).or(message)?.into();
        Some(Self { second: Some(second), message, fields })
    }

    pub fn text(&self, field: &str) -> &str {
        self.fields.get(field).and_then(Value::as_str).unwrap_or_default()
    }

    pub fn number(&self, field: &str) -> Option<u64> {
        self.fields.get(field)?.as_u64()
    }

    /// The object that was being reconciled.
    pub fn object(&self) -> Option<ObjectKey> {
        let first = |names: &[&str]| names.iter().map(|it| self.text(it)).find(|it| !it.is_empty());
        let kind = first(&["controllerKind", "reconciler kind", "kind"])?;
        // ACK's own lines leave out the group.
        let group = first(&["controllerGroup", "reconciler group"]).or_else(|| {
            let mut known = kinds::all().iter().map(|it| it.group_kind);
            Some(known.find(|it| it.kind == kind && is_ack(it.group))?.group)
        })?;
        Some(ObjectKey::new(group, kind, self.text("namespace"), first(&["name"])?))
    }
}

fn seconds(time: &str) -> Option<f64> {
    Some(time.parse::<Timestamp>().ok()?.as_millisecond() as f64 / 1e3)
}

/// A quoted or bare word, and what follows it.
fn token<'t>(text: &'t str, ends: &[char]) -> (&'t str, &'t str) {
    let Some(quoted) = text.strip_prefix('"') else {
        return text.split_at(text.find(ends).unwrap_or(text.len()));
    };
    let mut is_escaped = false;
    for (at, byte) in quoted.bytes().enumerate() {
        if byte == b'"' && !is_escaped {
            return (&quoted[..at], &quoted[at + 1..]);
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    (quoted, "")
}

#[cfg(test)]
mod tests {
    use super::super::ROLE;
    use super::*;

    #[test]
    fn every_form_gives_the_time_the_message_and_the_object() {
        let fields = r#""kind":"Role","namespace":"a","name":"b""#;
        let klog = r#"I0310 12:00:00.000000  1 x.go:1] "Go on" err="name=\"c\"" controllerGroup="iam.services.k8s.aws" controllerKind="Role" namespace="a" name="b""#;
        for line in [
            klog.to_owned(),
            format!("[pod/iam-0/manager] {klog}"),
            format!(r#"{{"ts":1710072000000.0,"msg":"Go on",{fields}}}"#),
            format!(r#"{{"ts":1710072000.0,"msg":"Go on",{fields}}}"#),
            format!(r#"{{"level":"info","ts":"2024-03-10T12:00:00.000Z","msg":"Go on",{fields}}}"#),
            format!("2024-03-10T05:00:00.000-0700\tV5\tGo on\t{{{fields}}}"),
        ] {
            let read = Line::parse(&line);
            let found = (read.second, read.message.as_str(), read.object());
            assert_eq!(found, (Some(1_710_072_000.0), "Go on", Some(ROLE.key("a", "b"))), "{line}");
            line.char_indices().for_each(|(end, _)| drop(Line::parse(&line[..end])));
        }
    }
}
