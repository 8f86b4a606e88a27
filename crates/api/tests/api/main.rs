//! The registry, the checks and the loader, as their callers see them.

mod checks;
mod cluster_parts;
mod exports;
mod folders;
mod forms;
mod iam;
mod kinds;
mod limits;
mod mistakes;
mod properties;
mod support;
