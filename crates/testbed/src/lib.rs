//! Real servers for tests: a Kubernetes control plane, [`Vcsim`], and the node [`Lab`].
//!
//! [`ControlPlane`] runs `etcd`, `kube-apiserver` and `kube-controller-manager` from the PATH,
//! where `scripts/test` puts them. There are no nodes, so no pod ever runs. Every call blocks, and
//! panics if it fails.

mod audit;
mod control_plane;
mod daemon;
mod etcd;
mod kubectl;
mod lab;
mod port;
mod slot;
mod vcsim;

pub use audit::Write;
pub use control_plane::ControlPlane;
pub use daemon::Daemon;
pub use etcd::Etcd;
pub use lab::{Lab, ProviderIds};
pub use port::Port;
pub use vcsim::{Inventory, Vcsim, Vm};
