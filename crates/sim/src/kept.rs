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
    (500, "An add-on was dropped during an update, which then reset the CNI's variables unseen"),
    (568, "The store was lost before EC2 showed a launch, and the group launched one too many"),
    (
        592,
        "A machine that was found again stayed in the wrong MachineSet when its template came back",
    ),
    (1153, "A read that lagged brought back a role's session length, which the spec had dropped"),
    (
        1328,
        "The store was lost while the first machine was cloned, and nothing founded the cluster",
    ),
    (1456, "The first API server answered while its VM was powered off, and none could join"),
    (
        1688,
        "The watch missed the AWSMachine of an instance that was found again, so it seemed spare",
    ),
    (1800, "A taint that was dropped while a node booted stayed on it"),
    (2664, "An instance that was found again vanished, and its Machine was launched a second time"),
    (2768, "The story lost two stores in one instant, and they gave out the same UIDs"),
    (3304, "The check took a Node for needed that joined just as its Machine was chosen to go"),
    (3496, "Likewise, with a Node that joined minutes after that"),
    (4200, "The store was lost at the end of a pool's refresh, and its join hook stayed"),
    (
        4478,
        "After a crash, the records of a cluster and its node group each showed the other's lock",
    ),
    (4632, "A set that had been named around a namesake got another name from a new store"),
    (5168, "The story destroyed more workers than their health check allowed to be replaced"),
    (
        5424,
        "The watch missed an EtcdCluster, and its control plane was founded with a stacked etcd",
    ),
    (
        5824,
        "The store was lost while the first machine failed to boot, and it passed for a lost quorum",
    ),
    (7980, "An upgrade waited for an add-on that lacked nodes, and their pool for the upgrade"),
    (9836, "The story dropped an access policy while the store with its record was lost"),
];
