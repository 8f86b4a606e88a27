//! The whole loop on virtual time: the real engine, SDK and store, against the sandbox.
//!
//! A [`Stage`] is one such world, for scenarios that are written by hand. [`simulate`] lets a seed
//! write the scenario, and checks Kedge's promise in it. [`crashes`] kills the engine at every write.

pub mod anywhere;
mod bounds;
mod campaign;
pub mod capi;
pub mod crashes;
mod impostor;
mod kept;
pub mod lone;
pub mod manifests;
mod mishaps;
mod outcome;
mod pool;
mod promise;
mod skew;
mod stage;
mod story;
mod tally;
mod verdict;
pub mod workers;

pub use campaign::Campaign;
pub use kept::KEPT;
pub use outcome::Outcome;
pub use pool::Pool;
pub use promise::{replay, simulate};
pub use stage::{ACCOUNT, Mark, Outsider, REGION, Stage, StoreFaults};
pub use story::{Genre, fleet_of};
pub use tally::{Strike, Tally};

/// Shows a value as the command line takes it.
macro_rules! display_as_argument {
    ($name:ty) => {
        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let value = clap::ValueEnum::to_possible_value(self);
                value.map_or(Ok(()), |it| out.write_str(it.get_name()))
            }
        }
    };
}
use display_as_argument;
