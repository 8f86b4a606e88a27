//! The format of the files in `cases/`.
//!
//! An object is `Kind/name` or `Kind/namespace/name`. Its cases are a map from a path below `spec`,
//! in which a number is a place in a list, to one of these:
//!
//! | Case | Means |
//! |---|---|
//! | `[VALUE, PATTERN]` | The [views](super::views) come to match the [pattern](super::pattern) |
//! | `[VALUE, a.path]` | They come to have the same value there |
//! | `[VALUE, fixed]` | The wait `immutable-field` names the field |
//! | `[VALUE, PATTERN, fixed]` | Both: it shows once the step has replaced the object |
//! | `[VALUE, refused]`, `[VALUE, warns]` | A finding, wait or warning names it, and so do the docs |
//! | `refused`, `warns` | The same for any value of each leaf below, from the loader |
//! | `[VALUE, restored]` | Kedge writes the field, and puts its own value back |
//! | `[VALUE, given]` | The other cases need it. It accounts for nothing |
//! | `{use: [SETS]}` | An [`Include`]. Its path is `.` for the spec itself |
//!
//! A third item other than `fixed` is the field that the wait names instead, or `~` and words that
//! it has. The value `NOW` is the time of the edit.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::LazyLock;

use kedge_api::kinds::{self, Kind};
use serde::Deserialize;
use serde_json::{Value, json};

use super::actions::Action;
use super::{FILES, paths};
use crate::fields::fields;

/// For each object, a map by path.
pub type ByObject = BTreeMap<String, BTreeMap<String, Value>>;

pub struct Book {
    pub files: BTreeMap<&'static str, File>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct File {
    /// Groups of objects to start from. Each has its spec's fields, and `metadata`.
    casts: BTreeMap<String, ByObject>,
    /// Cases that several kinds share.
    sets: ByObject,
    /// Cases that need no engine.
    loader: Vec<ByObject>,
    pub scenarios: BTreeMap<String, Scenario>,
}

/// Steps in one world, which first comes to rest with the casts.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    /// Whether it runs only when it is asked for.
    pub long: bool,
    pub casts: Vec<String>,
    /// What is done to the empty world.
    pub prepare: Vec<Action>,
    /// Changes to the casts.
    pub with: ByObject,
    pub steps: Vec<Step>,
}

/// Edits that are made together. Then every object must become ready.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Step {
    /// Whether the edits of earlier steps are taken back.
    pub fresh: bool,
    /// Changes and new objects that account for nothing.
    pub with: ByObject,
    #[serde(rename = "do")]
    pub actions: Vec<Action>,
    /// The minutes that pass with all but the cases, and then again with them. Nothing has to
    /// become ready.
    #[serde(rename = "for")]
    pub minutes: Option<i64>,
    /// Changes that follow the edit by a minute.
    pub then: ByObject,
    /// The objects or kinds to delete after the edit, and to apply again. `*` is a new world.
    pub replace: Vec<String>,
    /// A pattern that must match at the end.
    pub shows: Option<Value>,
    #[serde(flatten)]
    pub cases: ByObject,
}

/// Shared cases, below a path.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Include {
    #[serde(rename = "use")]
    sets: Vec<String>,
    /// The beginnings of the paths to leave out.
    except: Vec<String>,
    /// Whether each is `fixed` here.
    fixed: bool,
    /// The kind that is made from this part of the spec. One must get the value, and the cases
    /// account for its leaves too.
    child: Option<String>,
}

pub enum Outcome {
    Shows(Value),
    Fixed,
    Refused,
    Warns,
    Restored,
    Given,
}

pub struct Case {
    pub object: String,
    pub path: String,
    /// `None` stands for any value of each leaf.
    pub value: Option<Value>,
    pub outcome: Outcome,
    /// The path that the wait `immutable-field` names.
    pub fixed: Option<String>,
    /// The kind of the child, and the path that its spec is made from.
    pub child: Option<(&'static Kind, String)>,
}

impl Book {
    pub fn get() -> &'static Self {
        static BOOK: LazyLock<Book> = LazyLock::new(|| {
            let read = |name: &&'static str| {
                let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sim/cluster_fields/cases");
                let text = std::fs::read_to_string(format!("{folder}/{name}.yaml")).unwrap();
                let tree: Value =
                    serde_saphyr::from_str(&text).unwrap_or_else(|it| panic!("{name}: {it}"));
                (*name, File::deserialize(tree).unwrap_or_else(|it| panic!("{name}: {it}")))
            };
            Book { files: FILES.iter().map(read).collect() }
        });
        &BOOK
    }

    pub fn cast(&self, name: &str) -> &ByObject {
        let found = self.files.values().find_map(|it| it.casts.get(name));
        found.unwrap_or_else(|| panic!("there is no cast {name}"))
    }

    pub fn of_loader(&self) -> Vec<Vec<Case>> {
        self.files.values().flat_map(|it| &it.loader).map(|it| self.cases(it)).collect()
    }

    /// The cases, with those that they include.
    pub fn cases(&self, written: &ByObject) -> Vec<Case> {
        let mut cases = Vec::new();
        for (object, by_path) in written {
            for (path, entry) in by_path {
                if entry.is_object() {
                    let include = Include::deserialize(entry);
                    let include = include.unwrap_or_else(|it| panic!("{object} {path}: {it}"));
                    cases.extend(self.included(object, path.trim_matches('.'), &include));
                } else {
                    cases.push(Case::new(object, path.clone(), entry));
                }
            }
        }
        cases
    }

    fn included(&self, object: &str, prefix: &str, include: &Include) -> Vec<Case> {
        let entries = include.sets.iter().flat_map(|name| {
            let found = self.files.values().find_map(|it| it.sets.get(name));
            found.unwrap_or_else(|| panic!("there is no set {name}"))
        });
        let wanted =
            entries.filter(|(path, _)| !include.except.iter().any(|it| path.starts_with(it)));
        let case = |(path, entry): (&String, &Value)| {
            let path = format!("{prefix}.{path}").trim_start_matches('.').to_owned();
            let mut case = Case::new(object, path, entry);
            if !case.is_given() {
                case.fixed = case.fixed.or(include.fixed.then(|| case.path.clone()));
                case.child = include.child.as_ref().map(|it| (kind(it), prefix.to_owned()));
            }
            case
        };
        wanted.map(case).collect()
    }
}

impl Case {
    fn new(object: &str, path: String, entry: &Value) -> Self {
        let (value, said) =
            if entry.is_array() { (entry.get(0), &entry[1]) } else { (None, entry) };
        let outcome = match (said.as_str(), value) {
            (Some("refused"), _) => Outcome::Refused,
            (Some("warns"), _) => Outcome::Warns,
            (Some("fixed"), Some(_)) => Outcome::Fixed,
            (Some("restored"), Some(_)) => Outcome::Restored,
            (Some("given"), Some(_)) => Outcome::Given,
            (Some(place), Some(value)) => Outcome::Shows(json!({place: value})),
            (None, Some(_)) if said.is_object() => Outcome::Shows(said.clone()),
            _ => panic!("{object} {path}: {entry} is no case"),
        };
        let fixed = entry[2].as_str().or(said.as_str().filter(|it| *it == "fixed"));
        let fixed = fixed.map(|it| if it == "fixed" { path.clone() } else { it.into() });
        Self { object: object.into(), value: value.cloned(), child: None, path, outcome, fixed }
    }

    pub fn kind(&self) -> &'static Kind {
        kind(&self.object)
    }

    pub fn is_given(&self) -> bool {
        matches!(self.outcome, Outcome::Given)
    }

    /// The schema of its field; null if there is none.
    pub fn schema(&self) -> &'static Value {
        paths::schema_at(&self.kind().schema()["properties"]["spec"], &self.path)
    }

    /// The leaves that it sets.
    pub fn leaves(&self) -> BTreeSet<String> {
        let path = paths::plain(&self.path);
        match &self.value {
            Some(value) => paths::leaves(value, self.schema(), &path),
            None => fields(self.schema(), &path),
        }
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.object, self.path)
    }
}

/// What the cases call a kind. `Cluster` is Cluster API's.
pub fn title(kind: &Kind) -> &'static str {
    match (kind.group_kind.group, kind.group_kind.kind) {
        (kedge_api::anywhere::GROUP, "Cluster") => "AnywhereCluster",
        (kedge_api::ack::eks::GROUP, "Cluster") => "AckCluster",
        (_, name) => name,
    }
}

/// The kind of an object, or of this title.
pub fn kind(object: &str) -> &'static Kind {
    let name = object.split('/').next().unwrap_or_default();
    let found = kinds::all().iter().find(|it| title(it) == name);
    found.unwrap_or_else(|| panic!("there is no kind {name}"))
}
