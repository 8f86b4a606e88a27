//! The filters of describe calls. All must hold, each for any of its values.

use serde::Deserialize;
use serde_json::Value;

use super::error;
use crate::state::Tags;
use crate::wire::{Input, Result};

const MOST_FILTERS: usize = 50;

/// In all the filters of a call together.
const MOST_VALUES: usize = 200;

const LONGEST_VALUE: usize = 255;

/// Filter names, each with the dotted path of what it looks at in a description.
pub type Paths = &'static [(&'static str, &'static str)];

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Filter {
    name: String,
    #[serde(default)]
    value: Vec<String>,
}

impl Filter {
    fn admits(&self, text: &str) -> bool {
        self.value.iter().any(|pattern| fits(pattern, text))
    }

    /// Whether anything at `path` is admitted. A path leads through lists.
    fn finds(&self, view: &Value, path: &str) -> bool {
        match view {
            Value::Null => false,
            Value::Array(items) => items.iter().any(|item| self.finds(item, path)),
            Value::Object(_) => {
                let (member, rest) = path.split_once('.').unwrap_or((path, ""));
                self.finds(&view[member], rest)
            }
            Value::String(text) => self.admits(text),
            scalar => self.admits(&scalar.to_string()),
        }
    }

    fn is_on_tags(&self) -> bool {
        self.name.starts_with("tag:") || self.name == "tag-key" || self.name == "tag-value"
    }
}

pub struct Filters {
    filters: Vec<Filter>,
    paths: Paths,
}

impl Filters {
    pub fn parse(input: &Input, paths: Paths) -> Result<Self> {
        let filters: Vec<Filter> = input.list("Filter")?;
        for filter @ Filter { name, value } in &filters {
            if !filter.is_on_tags() && !paths.iter().any(|(known, _)| known == name) {
                return Err(input.invalid(format!("The filter '{name}' is invalid")));
            }
            if value.iter().any(|it| it.chars().count() > LONGEST_VALUE) {
                let message = format!("A filter value has at most {LONGEST_VALUE} characters.");
                return Err(error("FilterLimitExceeded", message));
            }
        }
        let values: usize = filters.iter().map(|filter| filter.value.len()).sum();
        if filters.len() > MOST_FILTERS || values > MOST_VALUES {
            let message =
                format!("Give at most {MOST_FILTERS} filters, with {MOST_VALUES} values in all.");
            return Err(error("FilterLimitExceeded", message));
        }
        Ok(Self { filters, paths })
    }

    /// The values of the filters of this name.
    pub fn values(&self, name: &str) -> Vec<&str> {
        let named = self.filters.iter().filter(|filter| filter.name == name);
        named.flat_map(|filter| &filter.value).map(String::as_str).collect()
    }

    /// Whether the filters of this name admit `text`.
    pub fn admit(&self, name: &str, text: &str) -> bool {
        self.filters.iter().all(|filter| filter.name != name || filter.admits(text))
    }

    pub fn admit_tags(&self, tags: &Tags) -> bool {
        self.filters.iter().all(|filter| match filter.name.as_str() {
            "tag-key" => tags.keys().any(|key| filter.admits(key)),
            "tag-value" => tags.values().any(|value| filter.admits(value)),
            name => name
                .strip_prefix("tag:")
                .is_none_or(|key| tags.get(key).is_some_and(|value| filter.admits(value))),
        })
    }

    /// Whether the filters that are not on tags admit a description.
    pub fn admit_view(&self, view: &Value) -> bool {
        self.filters.iter().all(|filter| {
            let path = self.paths.iter().find(|(name, _)| *name == filter.name);
            path.is_none_or(|(_, path)| filter.finds(view, path))
        })
    }
}

pub fn is_literal(pattern: &str) -> bool {
    !pattern.bytes().any(|byte| matches!(byte, b'*' | b'?' | b'\\'))
}

/// `*` stands for any text and `?` for one character. A backslash makes either plain.
pub fn fits(pattern: &str, text: &str) -> bool {
    if pattern == text && !pattern.contains('\\') {
        return true;
    }
    let (mut pattern, mut text) = (pattern.chars(), text.chars());
    // Where to go on from if what follows the latest star does not fit.
    let mut retry = None;
    loop {
        let matched = match pattern.next() {
            Some('*') => {
                retry = Some((pattern.clone(), text.clone()));
                true
            }
            Some('?') => text.next().is_some(),
            Some('\\') => pattern.next() == text.next(),
            Some(plain) => text.next() == Some(plain),
            None if text.as_str().is_empty() => return true,
            None => false,
        };
        if !matched {
            let Some((after_star, rest)) = &mut retry else { return false };
            if rest.next().is_none() {
                return false;
            }
            (pattern, text) = (after_star.clone(), rest.clone());
        }
    }
}
