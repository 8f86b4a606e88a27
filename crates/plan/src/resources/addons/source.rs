//! Where an add-on's objects come from.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::{Value, json};

use crate::{Keys, digest};

/// All that an add-on's objects follow from.
#[derive(Clone, Default, PartialEq)]
pub struct Source {
    /// What plans and later upgrades call it.
    pub version: String,
    /// A chart to render.
    pub chart: Option<Chart>,
    /// Further objects, which may be Secrets.
    pub objects: Vec<Value>,
}

impl Source {
    /// Differs when the objects are to be made anew. It follows from secrets too, and so belongs
    /// only where they are kept.
    pub fn revision(&self) -> String {
        // Neither the way to a chart nor an upgrade of Kubernetes is a reason to render it again.
        let chart = self.chart.as_ref().map(|it| json!([it.reference, it.version, it.values]));
        digest(&json!([self.version, chart, self.objects]).to_string())
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let chart = self.chart.as_ref().map(|it| &it.reference);
        write!(f, "Source({}, {chart:?}, {} objects)", self.version, self.objects.len())
    }
}

/// A Helm chart, and what to render it with.
#[derive(Clone, Default, PartialEq)]
pub struct Chart {
    /// The name of the release.
    pub release: String,
    /// An `oci://` reference without its tag, a URL, or an absolute path.
    pub reference: String,
    /// The tag of a reference.
    pub version: Option<String>,
    /// The version of Kubernetes that it is rendered for.
    pub kubernetes: String,
    /// Its values.
    pub values: Value,
    /// If set, only the objects that have this in their names are taken.
    pub only_named: Option<&'static str>,
    /// How to reach it.
    pub registry: Registry,
}

/// How to reach the registry of a chart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Registry {
    /// The PEM certificates that vouch for it, if the system's do not.
    pub authority: Option<String>,
    /// Whether any certificate will do.
    pub is_insecure: bool,
    /// The user and the password.
    pub login: Option<Keys>,
    /// Variables such as `HTTPS_PROXY`, for a Kedge that has none of its own.
    pub proxy: BTreeMap<&'static str, String>,
}
