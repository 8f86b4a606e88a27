//! An add-on's own settings, compared by what they mean.

use serde::{Serialize, Serializer};
use serde_json::Value;

/// JSON or YAML text. Two are equal when they hold the same values; none is the same as `{}`.
#[derive(Clone, Debug, Default)]
pub struct Configuration(pub String);

impl Configuration {
    fn meaning(&self) -> Value {
        let parsed = serde_json::from_str(&self.0).ok();
        match parsed.or_else(|| serde_saphyr::from_str(&self.0).ok()) {
            Some(Value::Object(settings)) if settings.is_empty() => Value::Null,
            Some(value) => value,
            None if self.0.trim().is_empty() => Value::Null,
            None => self.0.as_str().into(),
        }
    }
}

impl PartialEq for Configuration {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || self.meaning() == other.meaning()
    }
}

impl Serialize for Configuration {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.meaning().serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(text: &str) -> Configuration {
        Configuration(text.into())
    }

    #[test]
    fn json_and_yaml_with_the_same_values_are_equal() {
        assert_eq!(of(r#"{"b": {"on": "true"}, "a": 2}"#), of("a: 2\nb:\n  on: \"true\"\n"));
        assert_ne!(of(r#"{"a": "2"}"#), of("a: 2"));
    }

    #[test]
    fn nothing_is_the_same_however_it_is_written() {
        for text in ["", " \n", "{}", "null", "# none\n"] {
            assert_eq!(of(text), Configuration::default(), "{text:?}");
        }
    }
}
