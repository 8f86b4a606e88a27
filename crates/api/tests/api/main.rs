//! The registry, the checks and the loader, as their callers see them.

mod anywhere;
mod capi;
mod checks;
mod cluster_parts;
mod conversion;
mod exports;
mod folders;
mod forms;
mod iam;
mod kinds;
mod kubeadm;
mod limits;
mod machines;
mod mistakes;
mod properties;
mod support;
