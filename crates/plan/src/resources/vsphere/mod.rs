//! Virtual machines on vSphere, and what they are made from.

mod fleet;
mod guest;
mod inventory;
mod life;
mod occupant;
mod trace;
mod vm;
mod wanted;

pub use self::fleet::Fleet;
pub use self::guest::{Guest, UserData};
pub use self::inventory::{Inventory, Part, Placement, Problem, Template, Vcenter};
pub use self::life::{VirtualMachine, VmAction};
pub use self::occupant::Occupant;
pub use self::trace::Trace;
pub use self::vm::{Card, Vm};
pub use self::wanted::{Cloning, DataDisk, Hardware, NewCard, NewVm, PowerOff, Settings, WantedVm};

/// The advanced setting that is a VM's proof of ownership.
pub const OWNER: &str = "kedge.owner";

/// The advanced setting that holds the name in a VM's [ID](VirtualMachine::id).
pub const MACHINE: &str = "kedge.machine";

/// The advanced setting that names the group that made a VM.
pub const GROUP: &str = "kedge.group";

/// The advanced setting that says which state of its group's templates a VM has.
pub const BLUEPRINT: &str = "kedge.blueprint";

/// The advanced setting that holds a VM's version of Kubernetes.
pub const VERSION: &str = "kedge.version";

/// The advanced setting that says when a VM was powered on to join, which is the age of its
/// certificates. vCenter tells only the latest start, and may date a clone as its template.
pub const BORN: &str = "kedge.born";

/// The URLs of the external etcd that its machine was given.
pub const ETCD_ENDPOINTS: &str = "kedge.etcd-endpoints";

/// The advanced setting that says how a VM was cloned: [`LINKED`] or `full`.
pub const CLONE: &str = "kedge.clone";

/// A clone that shares its disks with a snapshot of the template.
pub const LINKED: &str = "linked";

/// The advanced setting that says how far a VM has been built. It changes in the same call that
/// does the work, so a build resumes from what it shows.
pub const STAGE: &str = "kedge.stage";

/// The stage of a VM that has its template's hardware.
pub const CLONED: &str = "cloned";

/// The stage of a VM that has its own hardware, and nothing for its guest.
pub const FITTED: &str = "fitted";

/// The stage of a VM that may be started.
pub const PRIMED: &str = "primed";

/// The advanced setting that cloud-init reads its user data from.
pub const USER_DATA: &str = "guestinfo.userdata";
