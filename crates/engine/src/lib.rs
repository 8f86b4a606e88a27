//! The loop that observes, plans, acts and reports.
//!
//! Every decision is the [`Model`](kedge_plan::Model)'s. This crate gives it the time, feeds it
//! the store and the cloud, and carries out what it hands back, within each account's budget.
//! [`Engine`] is the only writer; [`preview`] runs the same model and writes nothing.

mod budget;
mod calls;
mod catalog;
mod children;
mod clock;
mod engine;
mod exports;
mod fence;
mod groups;
mod holds;
mod keys;
mod kubeconfigs;
mod metrics;
mod queue;
mod survey;
mod unlisted;
mod watch;
mod writes;

use std::sync::Arc;

use kedge_dialects::Defaults;
use kedge_plan::Settings;
use kedge_plan::driver::{Drivers, Identity};

pub use children::Entropy;
pub use clock::Clock;
pub use engine::Engine;
pub use fence::Fence;
pub use keys::Keyring;
pub use metrics::Metrics;
pub use survey::{orphans, preview, undeclared};

/// The way to the world.
#[derive(Clone)]
pub struct Cloud {
    /// Reads and changes resources.
    pub drivers: Drivers,
    /// Tells whose credentials the drivers have.
    pub identity: Arc<dyn Identity>,
    /// Signs in to clusters, for the drivers and for exported kubeconfigs.
    pub admission: Arc<Keyring>,
}

/// The operator's choices.
#[derive(Clone, Debug)]
pub struct Options {
    /// For planning.
    pub settings: Settings,
    /// For lowering.
    pub defaults: Defaults,
    /// For keys and tokens.
    pub entropy: Entropy,
    /// Ends the engine when its right to act ends.
    pub fence: Fence,
    /// Where the engine reports on itself.
    pub metrics: Metrics,
    /// If a store has more objects than this, those that are ready when the engine starts are first
    /// read in their turn, within one resync interval. `None` reads everything at once.
    pub rest_above: Option<usize>,
}

impl Options {
    /// The defaults for an instance.
    pub fn new(instance: &str) -> Self {
        let (defaults, entropy, fence, metrics, rest_above) = Default::default();
        Self { settings: Settings::new(instance), defaults, entropy, fence, metrics, rest_above }
    }
}
