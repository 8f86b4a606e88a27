//! Values that fit a CRD's schema. It shares no code with the conversion that it is to check.

use serde_json::{Map, Value};

const WORDS: &[&str] = &["", "a", "5m", "5m0s", "-1.5h", "9999999h", "v1", "a.b", "a.b/v2beta2"];
const NUMBERS: &[i64] = &[0, 1, 300, -5400, i32::MIN as i64, i32::MAX as i64 + 1, i64::MAX];

/// Bytes, read as one choice after another. Once they run out, each choice is the first.
pub struct Choices<'b>(pub &'b [u8]);

impl Choices<'_> {
    pub fn pick<T: Copy>(&mut self, among: &[T]) -> T {
        among[usize::from(self.0.split_off_first().copied().unwrap_or(0)) % among.len()]
    }

    pub fn value(&mut self, schema: &Value) -> Value {
        match schema["type"].as_str() {
            Some("object") => {
                let known = schema["properties"].as_object().into_iter().flatten();
                let entries = schema.get("additionalProperties").map(|it| [("a", it), ("b", it)]);
                let all =
                    known.map(|(name, it)| (&**name, it)).chain(entries.into_iter().flatten());
                let mut fields = Map::new();
                for (name, field) in all {
                    if self.pick(&[false, true]) {
                        fields.insert(name.into(), self.value(field));
                    }
                }
                fields.into()
            }
            Some("array") => {
                (0..self.pick(&[0, 1, 2])).map(|_| self.value(&schema["items"])).collect()
            }
            Some("integer") => self.pick(NUMBERS).into(),
            Some("boolean") => self.pick(&[false, true]).into(),
            _ => {
                let length = self.pick(&[0, 0, 0, 3, 12]);
                match self.0.split_off(..length) {
                    Some(text @ [_, ..]) => String::from_utf8_lossy(text).into(),
                    _ => self.pick(WORDS).into(),
                }
            }
        }
    }
}

/// An object without the parts that an API server would drop, or refuse for their type.
pub fn admitted(object: &Value, schema: &Value) -> Value {
    let mut admitted = Map::new();
    for (name, value) in object.as_object().into_iter().flatten() {
        let kept = match name.as_str() {
            "apiVersion" | "kind" => Some(value.clone()),
            "metadata" => Some(value.clone())
                .filter(|it| it.is_object() && it.get("annotations").is_none_or(Value::is_object)),
            _ => schema["properties"].get(name).and_then(|schema| fitting(value, schema)),
        };
        admitted.extend(kept.map(|value| (name.clone(), value)));
    }
    admitted.into()
}

fn fitting(value: &Value, schema: &Value) -> Option<Value> {
    let fits = match (schema["type"].as_str(), value) {
        (_, Value::Null) => false,
        (None, _) if schema["x-kubernetes-preserve-unknown-fields"] == true => true,
        (Some("object"), Value::Object(fields)) => {
            let is_open = schema["x-kubernetes-preserve-unknown-fields"] == true;
            let kept = fields.iter().filter_map(|(name, field)| {
                let kept =
                    match schema["properties"].get(name).or(schema.get("additionalProperties")) {
                        Some(known) => fitting(field, known),
                        None => is_open.then(|| field.clone()),
                    };
                Some((name.clone(), kept?))
            });
            return Some(Map::from_iter(kept).into());
        }
        (Some("array"), Value::Array(items)) => {
            return Some(items.iter().filter_map(|it| fitting(it, &schema["items"])).collect());
        }
        (Some("string") | None, Value::String(_)) | (Some("boolean"), Value::Bool(_)) => true,
        (Some("integer") | None, Value::Number(number)) => number.is_i64(),
        _ => false,
    };
    fits.then(|| value.clone())
}

/// Drops the fields that say nothing.
pub fn without_empty_objects(value: Value) -> Value {
    let Value::Object(fields) = value else { return value };
    let fields = fields.into_iter().map(|(name, field)| (name, without_empty_objects(field)));
    let says_something = |it: &Value| !it.is_null() && !it.as_object().is_some_and(Map::is_empty);
    Map::from_iter(fields.filter(|(_, field)| says_something(field))).into()
}
