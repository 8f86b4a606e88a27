//! Making a cluster that manages itself host Kedge and its own store.
//!
//! 1. Kedge is installed in the cluster, with no pods, under the store's instance name.
//! 2. The store is moved there.
//! 3. The pods are started.
//!
//! Each step may be taken again. A file beside the local store says that the last has not ended.

mod handover;
mod household;

use anyhow::{Result, bail};
use clap::Args;
use kedge_api::Object;
use kedge_api::Spec;
use kedge_api::anywhere::{CONTROLLER_IMAGE, ClusterSpec};
use kedge_store::Standing;

pub use self::handover::Handover;
use crate::Exit;
use crate::site::{Site, SiteArgs};
use crate::terminal;

/// The flag that asks for a cluster to host Kedge.
#[derive(Args)]
pub struct HostingArgs {
    /// Move Kedge, as this image, and its store into a cluster that manages itself
    #[arg(long, value_name = "IMAGE", env = "KEDGE_CONTROLLER_IMAGE")]
    pub controller_image: Option<String>,
}

/// What is to happen once the manifests are ready.
pub enum Intent {
    /// None of them is a cluster that has yet to manage itself.
    Nothing,
    /// The store is in a cluster already, so this is all that comes of the flag.
    Advice(String),
    /// There is no image, so the local store goes on managing this cluster.
    Stay(String),
    /// The store moves into a cluster.
    Host(Handover),
}

impl HostingArgs {
    fn image_for(&self, cluster: &Object) -> Option<String> {
        let given = self.controller_image.as_deref().filter(|it| !it.is_empty());
        given.or(cluster.annotation(CONTROLLER_IMAGE)).map(str::to_owned)
    }

    /// Decides before anything is made, so that what would stop the handover is known by then.
    pub async fn intent(&self, site: &Site, manifests: &[Object]) -> Result<Intent> {
        let mut candidates = manifests.iter().filter(|it| is_self_managed(it));
        let with_image = candidates.clone().find_map(|it| Some((it, self.image_for(it)?)));
        Ok(match (with_image, candidates.next()) {
            (_, Some(cluster)) if site.kubernetes().is_some() => self.advise(cluster, site),
            (Some((cluster, image)), _) => {
                let stored = site.reader().list().await?;
                household::check(&cluster.metadata.name, manifests.iter().chain(&stored), site)?;
                Intent::Host(Handover { cluster: cluster.metadata.name.clone(), image })
            }
            (None, Some(cluster)) => Intent::Stay(cluster.metadata.name.clone()),
            (None, None) => Intent::Nothing,
        })
    }

    fn advise(&self, cluster: &Object, site: &Site) -> Intent {
        let name = &cluster.metadata.name;
        if site.options().defaults.hosted_by.as_ref() != Some(name) {
            return Intent::Advice(format!(
                "{site} manages {name}; only a local store moves into a cluster by itself"
            ));
        }
        self.controller_image.as_ref().map_or(Intent::Nothing, |image| {
            let command = format!("kedge install --kubeconfig FILE --image {image}");
            Intent::Advice(format!("{name} hosts Kedge already; to upgrade that, run `{command}`"))
        })
    }

    /// Finishes a handover that was cut short after the store had moved. Gives the flags of the
    /// store in the cluster, where the command then goes on.
    pub async fn resume(&self, args: &SiteArgs, manifests: &[Object]) -> Result<Option<SiteArgs>> {
        let mut candidates = manifests.iter().filter(|it| is_self_managed(it)).peekable();
        if args.names_a_cluster() || candidates.peek().is_none() {
            return Ok(None);
        }
        let site = args.locate_to_move(manifests).await?;
        if !site.papers().await?.is_some_and(|it| matches!(it.standing, Standing::MovedTo(_))) {
            return Ok(None);
        }
        let Some(begun) = Handover::unfinished(&site) else { return Ok(None) };
        let Some(cluster) = candidates.find(|it| it.metadata.name == begun.cluster) else {
            return Ok(None);
        };
        let handover = Handover { image: self.image_for(cluster).unwrap_or(begun.image), ..begun };
        if handover.run(args, site.clone()).await? != Exit::Done {
            bail!("the manifests were not applied");
        }
        Ok(Some(handover.destination(args, &site)))
    }
}

impl Intent {
    /// Does it, or says why the local store stays in charge.
    pub async fn carry_out(self, args: &SiteArgs) -> Result<Exit> {
        let name = match &self {
            Self::Nothing => return Ok(Exit::Done),
            Self::Advice(text) => {
                terminal::note(text);
                return Ok(Exit::Done);
            }
            Self::Stay(name) | Self::Host(Handover { cluster: name, .. }) => name,
        };
        // The store may not have existed when the command began.
        let site = args.locate_to_write(&[]).await?;
        match &self {
            Self::Host(_) if site.rehearsal().is_some() => terminal::note(format!(
                "outside the sandbox, Kedge and its store would now move into the cluster {name}"
            )),
            Self::Host(handover) => return handover.run(args, site).await,
            _ => terminal::note(format!(
                "{name} does not manage itself yet: {site} holds its keys, and it heals only while \
                 Kedge runs here. To move Kedge into it, run this again with --controller-image IMAGE"
            )),
        }
        Ok(Exit::Done)
    }
}

fn is_self_managed(object: &Object) -> bool {
    object.key().is(ClusterSpec::KIND)
        && ClusterSpec::of(object).is_ok_and(|it| it.is_self_managed(&object.metadata.name))
}
