//! Turns results into lines and documents. Only [`progress`] prints.

pub mod findings;
mod forest;
pub mod json;
mod line;
pub mod plan;
pub mod progress;
#[cfg(test)]
pub mod samples;
pub mod table;
pub mod text;
pub mod tree;
pub mod yaml;

pub use line::{Line, Tone};
