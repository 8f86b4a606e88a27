//! The files of `examples/`, and what is done with each.

use kedge_api::load::{self, Source};
use kedge_sandbox::Config;

use super::vms;
use crate::manifests::Manifest;
use crate::workers::Workers;
use crate::{ACCOUNT, Stage, skew};

const EKS: &str = include_str!("../../../../examples/eks.yaml");
const CLUSTER_API: &str = include_str!("../../../../examples/cluster-api.yaml");
const MACHINES: &str = include_str!("../../../../examples/machines.yaml");
const ANYWHERE: &str = include_str!("../../../../examples/anywhere.yaml");

/// A file of `examples/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Example {
    /// From 1.33 to 1.34
    Eks,
    /// From 1.32 to 1.34
    ClusterApi,
    /// Added to that cluster, which is upgraded to 1.33 and deleted with them
    Machines,
    /// From 1.33 to 1.34
    Anywhere,
}

/// A part of an example's life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Phase {
    /// Applying it
    Create,
    /// Applying it at a later version
    Upgrade,
    /// Deleting all of its objects
    Delete,
}

crate::display_as_argument!(Example);
crate::display_as_argument!(Phase);

impl Example {
    /// All of them.
    pub const ALL: [Self; 4] = [Self::Eks, Self::ClusterApi, Self::Machines, Self::Anywhere];

    /// A stage that takes to exist what the examples only name, as `--sandbox` does.
    pub(super) fn stage() -> Stage {
        Stage::configured(0, |config| Config { assume_existing: true, ..config })
    }

    /// Brings about what the file builds on.
    pub(super) async fn prepare(self, stage: &mut Stage) -> Result<(), String> {
        stage.audit(skew::objection);
        if self == Self::Machines {
            let profile = format!("arn:aws:iam::{ACCOUNT}:instance-profile/{}", Workers::PROFILE);
            stage.sandbox.assume_instance_profile_exists(&profile).map_err(|it| it.to_string())?;
            stage.apply(&manifests(CLUSTER_API)).await;
            stage.until_at_rest().await?;
            let cluster = stage.sandbox.world()[ACCOUNT][crate::REGION]["clusters"].clone();
            let name = cluster.as_object().and_then(|it| it.keys().next()).ok_or("no cluster")?;
            stage.count_machines(name);
        }
        Ok(())
    }

    /// Makes the edit that a phase begins with.
    pub(super) async fn begin(self, phase: Phase, stage: &Stage) {
        let manifests = manifests(&self.text(phase != Phase::Create));
        if self == Self::Anywhere {
            stage.audit(vms::auditor(manifests[0].object(), phase == Phase::Upgrade));
        }
        match phase {
            Phase::Create | Phase::Upgrade => stage.apply(&manifests).await,
            Phase::Delete => stage.delete(&manifests).await,
        }
    }

    fn text(self, is_upgraded: bool) -> String {
        let (text, edits): (String, &[_]) = match self {
            Self::Eks => (EKS.into(), &[("1.33", "1.34")]),
            Self::ClusterApi => (CLUSTER_API.into(), &[("v1.32", "v1.34")]),
            Self::Machines => (format!("{CLUSTER_API}---\n{MACHINES}"), &[("v1.32", "v1.33")]),
            Self::Anywhere => (ANYWHERE.into(), &[("1.33", "1.34"), ("1-33", "1-34")]),
        };
        edits.iter().filter(|_| is_upgraded).fold(text, |text, (from, to)| text.replace(from, to))
    }
}

fn manifests(text: &str) -> Vec<Manifest> {
    let loaded = load::load(&[Source::bytes("example", text)], &load::Options::default());
    assert!(!loaded.has_errors(), "{:?}", loaded.findings);
    loaded.objects.into_iter().map(Manifest::from).collect()
}
