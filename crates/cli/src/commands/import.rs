//! `kedge import`.

use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use clap::{Args, Subcommand};
use futures::{StreamExt, TryStreamExt, stream};
use kedge_dialects::{Imported, Inventory};
use kedge_plan::driver::{Drivers, Sighting};
use kedge_plan::lookups::Listing;
use kedge_plan::resources::eks::Cluster;
use kedge_plan::{Access, Dynamic, Fault, FaultKind, ResourceId};
use serde_json::json;

use crate::Exit;
use crate::args::{self, OutputArgs};
use crate::render::{json, yaml};
use crate::site::SiteArgs;
use crate::terminal::{self, Stream};

/// How many reads run at once. EKS allows an account about ten a second.
const AT_ONCE: usize = 4;

/// The pauses before a read is repeated.
const PAUSES: [Duration; 3] =
    [Duration::from_millis(250), Duration::from_secs(1), Duration::from_secs(4)];

#[derive(Args)]
pub struct Import {
    #[command(subcommand)]
    source: Source,
}

#[derive(Subcommand)]
enum Source {
    /// Print ACK manifests for an EKS cluster, its parts and its roles
    Eks {
        /// The cluster's name in EKS
        name: String,
        /// The namespace to write into the manifests
        #[arg(short, long, value_parser = args::namespace)]
        namespace: Option<String>,
        #[command(flatten)]
        output: OutputArgs,
    },
}

impl Import {
    pub async fn run(self, site: &SiteArgs) -> Result<Exit> {
        let Source::Eks { name, namespace, output } = self.source;
        let site = site.locate(&[]).await?;
        let (cloud, _) = site.cloud_to_read(&[], &site.clock()?).await?;
        let scope = cloud.identity.scope().await.map_err(|fault| anyhow!(fault.message))?;
        let id = Cluster::id(&scope, &name);
        let reader =
            Reader { drivers: cloud.drivers, access: Access { scope, ..Access::default() } };
        let found = reader.inventory(&id).await.map_err(|it| anyhow!(why(&it)))?;
        if !found.resources.contains_key(&id) {
            bail!("AWS account {} has no cluster {name} in {}", id.scope.account, id.scope.region);
        }
        let Imported { manifests, notes } = kedge_dialects::import(&found, namespace.as_deref());
        Stream::Out.write(&match output.is_json() {
            true => {
                json::document(&json!({"apiVersion": "v1", "kind": "List", "items": manifests}))
            }
            false => yaml::documents(&manifests)?,
        })?;
        notes.into_iter().for_each(terminal::note);
        Ok(Exit::Done)
    }
}

fn why(fault: &Fault) -> String {
    format!("{} failed: {}", fault.operation, fault.message)
}

struct Reader {
    drivers: Drivers,
    access: Access,
}

impl Reader {
    async fn inventory(&self, cluster: &ResourceId) -> Result<Inventory, Fault> {
        let mut found = self.with_role_users(cluster).await?;
        if found.resources.is_empty() {
            return Ok(found);
        }
        for listing in found.other_parts() {
            found.resources.extend(self.read_all(self.list(&listing).await?).await?);
        }
        let roles = found.roles();
        for role in roles.iter().filter(|it| self.access.reaches(it)) {
            match self.read(role).await {
                Ok(seen) => found.resources.extend(seen.map(|it| (role.clone(), it))),
                Err(fault) if fault.kind == FaultKind::Denied => {
                    found.shared.insert(role.clone(), why(&fault));
                }
                Err(fault) => return Err(fault),
            }
        }
        match self.roles_of_others(cluster).await {
            Ok(shared) => found.shared.extend(shared),
            Err(fault) if fault.kind == FaultKind::Denied => {
                let doubt = format!("another cluster may use it, and {}", why(&fault));
                found.shared.extend(roles.into_iter().map(|it| (it, doubt.clone())));
            }
            Err(fault) => return Err(fault),
        }
        Ok(found)
    }

    /// A cluster, and those of its parts that can have roles.
    async fn with_role_users(&self, cluster: &ResourceId) -> Result<Inventory, Fault> {
        let mut found = Inventory::of(cluster);
        let Some(seen) = self.read(cluster).await? else { return Ok(found) };
        found.resources.insert(cluster.clone(), seen);
        for listing in found.role_users() {
            found.resources.extend(self.read_all(self.list(&listing).await?).await?);
        }
        Ok(found)
    }

    /// The roles of the region's other clusters.
    async fn roles_of_others(&self, own: &ResourceId) -> Result<Vec<(ResourceId, String)>, Fault> {
        let mut shared = Vec::new();
        let clusters = self.list(&Listing::of::<Cluster>(&own.scope)).await?;
        for other in clusters.iter().filter(|it| *it != own) {
            let roles = self.with_role_users(other).await?.roles();
            shared.extend(roles.into_iter().map(|it| (it, format!("{other} uses it too"))));
        }
        Ok(shared)
    }

    async fn list(&self, listing: &ResourceId) -> Result<Vec<ResourceId>, Fault> {
        let seen = self.read(listing).await?;
        Ok(seen.and_then(|it| Some(it.get::<Listing>()?.0.clone())).unwrap_or_default())
    }

    async fn read_all(&self, ids: Vec<ResourceId>) -> Result<Vec<(ResourceId, Dynamic)>, Fault> {
        let read = async |id| Ok::<_, Fault>(self.read(&id).await?.map(|it| (id, it)));
        let seen: Vec<_> = stream::iter(ids).map(read).buffered(AT_ONCE).try_collect().await?;
        Ok(seen.into_iter().flatten().collect())
    }

    async fn read(&self, id: &ResourceId) -> Sighting<Dynamic> {
        for pause in PAUSES {
            match self.drivers.observe(&self.access, id).await {
                Err(fault) if fault.kind.is_transient() => tokio::time::sleep(pause).await,
                seen => return seen,
            }
        }
        self.drivers.observe(&self.access, id).await
    }
}
