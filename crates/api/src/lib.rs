//! Manifest types and file loading.

pub mod ack;
pub mod annotations;
pub mod anywhere;
pub mod capi;
mod check;
mod code;
pub mod crds;
mod fields;
mod jq;
pub mod kinds;
pub mod load;
mod object;
mod packed;
mod path;
mod pool;
mod secret;
pub mod summary;
mod text;

pub use check::{Problem, check, is_region};
pub use code::{FindingCode, Severity};
pub use kinds::Spec;
use object::group_of;
pub use object::{GroupKind, KeyFields, Metadata, Object, ObjectKey, OwnerReference};
pub use packed::Packed;
pub use path::{FieldPath, Segment};
pub use pool::{Interned, Pool};
pub use text::span;
