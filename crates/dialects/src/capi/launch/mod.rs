//! How and where an EC2 node is launched, whether by a node group, by an Auto Scaling group or
//! on its own.

mod hook;
mod image;
mod naming;
mod placement;
mod security_groups;
mod settings;
mod version;

pub(super) use self::hook::{lifecycle_hook, seconds};
pub(super) use self::image::{Picking, Picture, cluster_version, named_image};
pub(super) use self::naming::{node_marks, unshared};
pub(super) use self::placement::{Placement, named_subnets};
pub(super) use self::security_groups::security_groups;
pub(super) use self::settings::{self_managed, settings};
pub(super) use self::version::current_version;
