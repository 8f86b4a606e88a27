//! A place in an object that problems are reported against, and the rules that fit any field.

use std::cell::RefCell;
use std::fmt::Display;
use std::ops::RangeInclusive;

use super::Problem;
use crate::text::{closest, quoted};
use crate::{FieldPath, FindingCode, Severity};

pub(crate) struct Field<'p> {
    path: FieldPath,
    related: Option<FieldPath>,
    offset: Option<usize>,
    problems: &'p RefCell<Vec<Problem>>,
}

impl<'p> Field<'p> {
    pub(super) fn root(problems: &'p RefCell<Vec<Problem>>) -> Self {
        Self { path: FieldPath::default(), related: None, offset: None, problems }
    }

    pub(super) fn at(&self, key: &str) -> Self {
        Self { path: self.path.key(key), related: None, offset: None, problems: self.problems }
    }

    /// The field `key`, for a problem that lies between it and its sibling `other`.
    pub(super) fn between(&self, key: &str, other: &str) -> Self {
        Self { related: Some(self.path.key(other)), ..self.at(key) }
    }

    /// A position inside this field's text.
    pub(super) fn within(&self, offset: usize) -> Self {
        Self { path: self.path.clone(), related: None, offset: Some(offset), ..*self }
    }

    /// An item of the list that this field holds.
    pub(super) fn item(&self, index: usize) -> Self {
        Self { path: self.path.index(index), related: None, ..*self }
    }

    /// Checks each item of the list that this field holds.
    pub(super) fn each<'v, T>(
        &self,
        list: &'v Option<Vec<T>>,
        mut check: impl FnMut(&Self, &'v T),
    ) {
        for (index, item) in list.iter().flatten().enumerate() {
            check(&self.item(index), item);
        }
    }

    /// Checks this field's text, unless it is absent or empty.
    pub(super) fn text(&self, value: &Option<String>, check: impl FnOnce(&Self, &str)) {
        if let Some(text) = value.as_deref().filter(|text| !text.is_empty()) {
            check(self, text);
        }
    }

    /// Runs a check of this field, and says whether it found nothing.
    pub(super) fn passes(&self, check: impl FnOnce(&Self)) -> bool {
        let before = self.problems.borrow().len();
        check(self);
        self.problems.borrow().len() == before
    }

    /// Reports an error. The `predicate` continues a sentence that begins with the path.
    pub(super) fn error(&self, code: FindingCode, predicate: impl Display, fix: impl Display) {
        self.report(Severity::Error, code, &predicate, &fix);
    }

    pub(super) fn warn(&self, code: FindingCode, predicate: impl Display, fix: impl Display) {
        self.report(Severity::Warning, code, &predicate, &fix);
    }

    fn report(
        &self,
        severity: Severity,
        code: FindingCode,
        predicate: &dyn Display,
        fix: &dyn Display,
    ) {
        self.problems.borrow_mut().push(Problem {
            code,
            severity,
            path: self.path.clone(),
            related: self.related.clone(),
            offset: self.offset,
            message: format!("{} {predicate}", self.path),
            fix: fix.to_string(),
        });
    }

    pub(super) fn missing(&self, fix: impl Display) {
        self.error(FindingCode::MissingField, "is required", fix);
    }

    /// Reports that `value` is not `what` it should be.
    pub(super) fn invalid(&self, value: &str, what: &str, fix: impl Display) {
        let predicate = format!("is {}, which is not {what}", quoted(value));
        self.error(FindingCode::InvalidValue, predicate, fix);
    }

    pub(super) fn in_range(&self, value: Option<i64>, range: RangeInclusive<i64>) {
        if let Some(value) = value.filter(|value| !range.contains(value)) {
            let fix = format!("use a number from {} to {}", range.start(), range.end());
            self.error(
                FindingCode::InvalidValue,
                format!("is {value}, which is out of range"),
                fix,
            );
        }
    }

    pub(super) fn at_most(&self, text: &str, most: usize) {
        let length = text.chars().count();
        if length > most {
            let fix = format!("shorten it to {most}");
            self.error(FindingCode::InvalidValue, format!("has {length} characters"), fix);
        }
    }

    /// Catches misspellings of the values known today, and lets through any that AWS may add.
    pub(super) fn spelling(&self, value: &str, known: &[&str]) {
        let letters = |text: &str| text.replace(['_', '-', ' '], "").to_lowercase();
        if value.is_empty() || known.contains(&value) {
            return;
        }
        if let Some(meant) = known.iter().find(|known| letters(known) == letters(value)) {
            self.invalid(value, "how AWS spells it", format!("write {meant}"));
        } else if let Some(meant) = closest(value, known.iter().copied()) {
            let predicate = format!("is {}, which AWS may not know", quoted(value));
            self.warn(FindingCode::InvalidValue, predicate, format!("did you mean {meant}?"));
        }
    }
}

/// Whether optional text says anything: upstream treats empty as absent.
pub(super) fn is_set(text: &Option<String>) -> bool {
    text.as_ref().is_some_and(|text| !text.is_empty())
}

pub(super) fn has_items<T>(list: &Option<Vec<T>>) -> bool {
    list.as_ref().is_some_and(|list| !list.is_empty())
}
