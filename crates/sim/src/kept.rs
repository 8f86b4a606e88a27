//! The seeds that have failed, and what each showed.
//!
//! A change to a story or to the engine's timing moves a seed's faults, so a fix has a scenario too.

/// Each seed that once broke the promise, with what went wrong.
pub const KEPT: &[(u64, &str)] = &[
    (88, "The check counted a terminated instance as lost before its Node showed that"),
    (96, "A deletion that was called off stuck, as the add-ons held up their own cluster"),
    (136, "The impostor came between two calls of one read"),
    (272, "The check took the end of a deleted cluster's quorum for harm"),
    (336, "After a lost store and a lost write, an outdated Machine never got its VSphereMachine"),
    (405, "The story referred to the object of a role that another team makes"),
    (471, "A log that the spec dropped while EKS was turning it on stayed on"),
    (568, "The store was lost before EC2 showed a launch, and the group launched one too many"),
    (
        592,
        "A machine that was found again stayed in the wrong MachineSet when its template came back",
    ),
];
