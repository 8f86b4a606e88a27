//! An operation's parameters.

use std::ops::RangeInclusive;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{ApiError, Protocol, Result};

/// Parameters by wire name. A bad one gives the protocol's validation error.
pub struct Input<'a> {
    parameters: &'a Value,
    protocol: Protocol,
    /// Whether a fault shortens the pages of the answer.
    pub has_short_pages: bool,
}

impl<'a> Input<'a> {
    pub fn new(parameters: &'a Value, protocol: Protocol) -> Self {
        Self { parameters, protocol, has_short_pages: false }
    }

    /// A parameter as it came, or null. Dots lead into structures: `scalingConfig.minSize`.
    pub fn value(&self, name: &str) -> &'a Value {
        name.split('.').fold(self.parameters, |parent, member| &parent[member])
    }

    /// The structures of a list.
    pub fn each(&self, name: &str) -> impl Iterator<Item = Input<'a>> + use<'a> {
        let protocol = self.protocol;
        self.value(name).as_array().into_iter().flatten().map(move |it| Self::new(it, protocol))
    }

    /// A structure, if it is there.
    pub fn part(&self, name: &str) -> Option<Self> {
        self.has(name).then(|| Self::new(self.value(name), self.protocol))
    }

    pub fn has(&self, name: &str) -> bool {
        !self.value(name).is_null()
    }

    pub fn text(&self, name: &str) -> Option<&'a str> {
        self.value(name).as_str()
    }

    pub fn required(&self, name: &str) -> Result<&'a str> {
        let text = self.text(name).filter(|text| !text.is_empty());
        text.ok_or_else(|| self.invalid(format!("{name} is required.")))
    }

    /// A boolean, from a body or from a query string. Absent is false.
    pub fn flag(&self, name: &str) -> bool {
        self.value(name) == true
            || self.text(name).is_some_and(|text| text.eq_ignore_ascii_case("true"))
    }

    /// A number from a form or a query string.
    pub fn number(&self, name: &str, range: RangeInclusive<usize>) -> Result<Option<usize>> {
        let parse = |text: &str| {
            text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
                self.invalid(format!("{name} must be from {} to {}.", range.start(), range.end()))
            })
        };
        self.text(name).map(parse).transpose()
    }

    /// A list that is empty if absent. A form spells an empty list as an empty string.
    pub fn list<T: DeserializeOwned>(&self, name: &str) -> Result<Vec<T>> {
        if self.text(name) == Some("") {
            return Ok(Vec::new());
        }
        Ok(self.get(name)?.unwrap_or_default())
    }

    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        serde::Deserialize::deserialize(self.value(name))
            .map_err(|error| self.invalid(format!("{name} is not valid: {error}.")))
    }

    /// Overwrites `slot` if the parameter is there.
    pub fn read_into<T: DeserializeOwned>(&self, name: &str, slot: &mut T) -> Result<()> {
        if let Some(value) = self.get(name)? {
            *slot = value;
        }
        Ok(())
    }

    pub fn invalid(&self, message: impl Into<String>) -> ApiError {
        ApiError::new(400, self.protocol.invalid_code(), message)
    }
}
