//! The columns that `get` prints.

/// One column, as a CRD's `additionalPrinterColumns` describes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column {
    /// The heading.
    pub name: &'static str,
    /// Where the value is, in kubectl's JSONPath.
    pub json_path: &'static str,
    /// Where `kedge get` looks if there is none. A CRD has no such thing.
    pub fallback: Option<&'static str>,
    /// How the value is shown.
    pub r#type: ColumnType,
    /// 0 is always shown; anything higher only with `-o wide`.
    pub priority: i32,
}

/// How a column's value is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnType {
    /// As it is.
    String,
    /// As a number.
    Integer,
    /// As the time since.
    Date,
}

impl Column {
    /// The time since the object was created.
    pub const AGE: Self = Self::new("Age", ".metadata.creationTimestamp", ColumnType::Date);

    const fn new(name: &'static str, json_path: &'static str, r#type: ColumnType) -> Self {
        Self { name, json_path, fallback: None, r#type, priority: 0 }
    }

    pub(crate) const fn text(name: &'static str, json_path: &'static str) -> Self {
        Self::new(name, json_path, ColumnType::String)
    }

    pub(crate) const fn integer(name: &'static str, json_path: &'static str) -> Self {
        Self::new(name, json_path, ColumnType::Integer)
    }

    pub(crate) const fn or(self, json_path: &'static str) -> Self {
        Self { fallback: Some(json_path), ..self }
    }

    pub(crate) const fn wide(self) -> Self {
        Self { priority: 1, ..self }
    }
}
