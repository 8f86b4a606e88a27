//! Add-ons: sets of objects that Kedge keeps in a workload cluster.
//!
//! An add-on is rendered once for each [revision](Source::revision), and the result is kept in the
//! cluster. Drift is repaired from there, so a chart that makes up certificates does not loop, and
//! a chart that can no longer be fetched changes nothing.

mod release;
mod source;

pub use release::{Cilium, Image, Published, Release, split_tag};
pub use source::{Chart, Registry, Source};

use super::workload::{place, presuming};
use crate::{
    Cause, Change, Code, Fault, Observable, Pending, Planner, Resource, ResourceId, Step, View,
};

/// An add-on in a cluster. Its objects are named as in `DaemonSet kube-system/cilium`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Addon {
    /// What was last rendered, if anything was.
    pub installed: Option<Installed>,
    /// The objects that have yet to be applied as they were rendered.
    pub pending: Vec<String>,
    /// The objects that someone has changed or deleted since.
    pub drifted: Vec<String>,
    /// The objects that only an earlier render had.
    pub dropped: Vec<String>,
    /// What keeps each of its workloads from being ready.
    pub unready: Vec<String>,
    /// Whether one of its DaemonSets has no pod that works.
    pub is_down: bool,
}

/// The render that a cluster keeps.
#[derive(Clone, PartialEq)]
pub struct Installed {
    /// Its [`Source::version`].
    pub version: String,
    /// Its [`Source::revision`].
    pub revision: String,
}

impl std::fmt::Debug for Installed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Installed({})", self.version)
    }
}

/// What is to become of an add-on.
#[derive(Clone, Debug, PartialEq)]
pub enum WantedAddon {
    /// It is kept as this source says.
    From(Source),
    /// It is installed from this source if it never was, and is the user's from then on.
    Once(Source),
    /// It is kept as it was last rendered.
    AsInstalled,
    /// What Kedge installed is removed.
    Removed,
}

/// What the driver can do to an add-on.
#[derive(Clone, Debug, PartialEq)]
pub enum AddonAction {
    /// Renders it, keeps the result, and applies that.
    Install(Source),
    /// The same, unless the cluster has one of its workloads already.
    Seed(Source),
    /// Applies the objects that differ from the render.
    Apply,
    /// Deletes the objects that the render has dropped.
    Prune,
    /// Deletes every object, and the render.
    Remove,
}

impl Addon {
    /// The [operation](Fault::operation) of a failure to start `helm`.
    pub const FINDING_HELM: &str = "helm";

    /// The [operation](Fault::operation) of a failure to render a chart.
    pub const RENDERING: &str = "helm template";

    /// Whether it runs as this source says.
    pub fn runs(&self, source: &Source) -> bool {
        self.is_from(source)
            && [&self.pending, &self.drifted, &self.unready].iter().all(|it| it.is_empty())
    }

    /// The version that was last rendered.
    pub fn version(&self) -> Option<&str> {
        self.installed.as_ref().map(|it| it.version.as_str())
    }

    fn is_from(&self, source: &Source) -> bool {
        self.installed.as_ref().is_some_and(|it| it.revision == source.revision())
    }

    fn install(&self, source: &Source, action: AddonAction, cx: &mut Planner<Self>) {
        let (id, version) = (cx.id, &source.version);
        let upgrade = Change::new("version", self.version(), version);
        let (what, changes) = match self.version() {
            None => (format!("install {id}"), vec![upgrade]),
            Some(old) if old != version => (format!("upgrade {id}"), vec![upgrade]),
            Some(_) => (format!("change the settings of {id}"), Vec::new()),
        };
        cx.step(Step::new(what, action, changes));
    }

    fn keep(&self, cx: &mut Planner<Self>) {
        let id = cx.id;
        if !self.pending.is_empty() || !self.drifted.is_empty() {
            let pending = self.pending.iter().map(|it| Change::new(it, (), "as rendered"));
            let drifted = self.drifted.iter().map(|it| Change::new(it, "changed", "as rendered"));
            let changes = pending.chain(drifted).collect();
            cx.step(Step::new(format!("apply the objects of {id}"), AddonAction::Apply, changes));
        } else if !self.unready.is_empty() {
            // Pods of the earlier render may still need what the new one has dropped.
            let reasons = self.unready.join("; ");
            cx.wait(Code::AddonNotReady.because(format!("{id} is not ready: {reasons}")));
        } else if !self.dropped.is_empty() {
            let changes = self.dropped.iter().map(|it| Change::new(it, "present", ())).collect();
            let what = format!("delete what {id} no longer has");
            cx.step(Step::new(what, AddonAction::Prune, changes));
        }
    }
}

impl Observable for Addon {
    const KIND: &'static str = "workload-addon";
}

impl Resource for Addon {
    const NOUN: &'static str = "add-on";
    const IS_CONSISTENT: bool = true;
    type Wanted = WantedAddon;
    type Action = AddonAction;

    place!();

    fn vacated() -> Option<WantedAddon> {
        Some(WantedAddon::AsInstalled)
    }

    fn create(wanted: &WantedAddon, cx: &mut Planner<Self>) -> Pending<Step<AddonAction>> {
        presuming(&Self::default(), wanted, cx)
    }

    fn update(&self, wanted: &WantedAddon, cx: &mut Planner<Self>) -> Pending<()> {
        match (wanted, self.version()) {
            (WantedAddon::From(source), _) if !self.is_from(source) => {
                self.install(source, AddonAction::Install(source.clone()), cx);
            }
            (WantedAddon::Once(source), None) => {
                self.install(source, AddonAction::Seed(source.clone()), cx);
            }
            (WantedAddon::Once(_), Some(_)) => {
                Self { pending: self.pending.clone(), ..Self::default() }.keep(cx);
            }
            (WantedAddon::From(_) | WantedAddon::AsInstalled, _) => self.keep(cx),
            (WantedAddon::Removed, Some(version)) => {
                let changes = vec![Change::new("version", version, ())];
                cx.step(Step::new(format!("remove {}", cx.id), AddonAction::Remove, changes));
            }
            (WantedAddon::Removed, None) => {}
        }
        Ok(())
    }

    fn diagnose(_: &AddonAction, fault: &Fault, _: &View) -> Option<Cause> {
        match fault.operation.as_str() {
            Self::FINDING_HELM => Some(Code::HelmMissing.because(&fault.message)),
            Self::RENDERING => Some(Code::ChartFailed.because(&fault.message)),
            _ => None,
        }
    }

    fn predict(_: &ResourceId, before: Option<Self>, action: &AddonAction) -> Option<Self> {
        let installed = match action {
            AddonAction::Install(source) | AddonAction::Seed(source) => {
                Some(Installed { version: source.version.clone(), revision: source.revision() })
            }
            AddonAction::Apply | AddonAction::Prune => before?.installed,
            AddonAction::Remove => None,
        };
        Some(Self { installed, ..Self::default() })
    }

    fn at_rest(self) -> Option<Self> {
        Some(Self { unready: Vec::new(), ..self })
    }
}
