//! `kedge get`.

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use jiff::Timestamp;
use kedge_api::Object;
use kedge_api::kinds::{self, Kind};
use kedge_plan::owner;
use kedge_store::Store;
use kedge_store::kubernetes::KubeStore;
use serde_json::json;

use crate::Exit;
use crate::render::table::{self, Extras};
use crate::render::{Line, Tone, json, yaml};
use crate::site::{Site, SiteArgs};
use crate::terminal::{self, Stream};

#[derive(Args)]
pub struct Get {
    /// A kind, such as cluster or roles.iam
    #[arg(value_name = "KIND[.GROUP]")]
    kind: String,
    /// One object of that kind
    name: Option<String>,
    /// The namespace
    #[arg(short, long, default_value = "default")]
    namespace: String,
    /// Look in every namespace
    #[arg(short = 'A', long)]
    all_namespaces: bool,
    /// Output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Wide,
    Name,
    Json,
    Yaml,
}

impl Get {
    pub async fn run(self, site: &SiteArgs) -> Result<Exit> {
        let (typed, name) = match (self.kind.split_once('/'), self.name.as_deref()) {
            (Some((kind, name)), None) => (kind, Some(name)),
            (_, name) => (self.kind.as_str(), name),
        };
        let namesakes = kinds::find_all(typed)?;
        let site = site.locate(&[]).await?;
        let mut objects = self.candidates(&site, &namesakes, name).await?;
        objects.retain(|it| namesakes.iter().any(|kind| it.key().is(kind.group_kind)));
        objects.retain(|it| name.is_none_or(|name| it.metadata.name == name));
        let anywhere = objects.len();
        let mut place = String::new();
        if namesakes.iter().all(|kind| kind.namespaced) && !self.all_namespaces {
            objects.retain(|it| it.metadata.namespace == self.namespace);
            let hint = if anywhere > 0 { "; -A looks in the others" } else { "" };
            place = format!(" in the namespace {}{hint}", self.namespace);
        }
        let kind = meant_kind(typed, &objects)?;
        objects.retain(|it| it.key().is(kind.group_kind));

        let document = match (name, &objects[..]) {
            (Some(name), []) if namesakes.len() > 1 => {
                bail!("{} {name:?} not found{place}", kind.plural)
            }
            (Some(name), []) => bail!("{} {name:?} not found{place}", kind.full_name()),
            (Some(_), [object]) => json!(object),
            _ => json!({"apiVersion": "v1", "kind": "List", "metadata": {}, "items": objects}),
        };
        match self.output {
            Format::Json => Stream::Out.write(&json::document(&document))?,
            Format::Yaml => Stream::Out.write(&yaml::document(&document)?)?,
            _ if objects.is_empty() => terminal::say(format!("No {} found{place}.", kind.plural)),
            Format::Name => {
                let group_kind = format!("{}.{}", kind.group_kind.kind, kind.group_kind.group);
                let prefix = group_kind.trim_end_matches('.').to_lowercase();
                let names = objects.iter().map(|it| format!("{prefix}/{}", it.metadata.name));
                Stream::Out.print(&Vec::from_iter(names.map(|it| Line::of(Tone::Plain, it))))?;
            }
            Format::Text | Format::Wide => {
                let wide = self.output == Format::Wide;
                let extras = Extras { namespace: self.all_namespaces, wide };
                // An API server stamps objects by the wall's clock, also for a sandbox.
                let now = if site.kubernetes().is_some() { Timestamp::now() } else { site.now()? };
                Stream::Out.print(&table::objects(kind, &objects, extras, now))?;
            }
        }
        Ok(Exit::Done)
    }

    /// At least the objects asked for. Of a cluster, no more is read than that takes.
    async fn candidates(
        &self,
        site: &Site,
        namesakes: &[&'static Kind],
        name: Option<&str>,
    ) -> Result<Vec<Object>> {
        let Some(cluster) = site.kubernetes() else { return Ok(site.reader().list().await?) };
        let (mut objects, mut failure) = (Vec::new(), None);
        for &kind in namesakes {
            match self.of_kind(cluster, kind, name).await {
                Ok(found) => objects.extend(found),
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        // Someone may be allowed to read only the kind that they mean.
        failure.filter(|_| objects.is_empty()).map_or(Ok(objects), Err)
    }

    async fn of_kind(
        &self,
        cluster: &KubeStore,
        kind: &'static Kind,
        name: Option<&str>,
    ) -> Result<Vec<Object>> {
        let namespace = match (kind.namespaced, self.all_namespaces) {
            (false, _) => Some(""),
            (true, false) => Some(self.namespace.as_str()),
            (true, true) => None,
        };
        Ok(match namespace.zip(name) {
            Some((namespace, name)) => {
                Vec::from_iter(cluster.get(&kind.group_kind.key(namespace, name)).await?)
            }
            None => cluster.list_kind(kind, namespace).await?,
        })
    }
}

/// The kind that a name means, given the `objects` of the kinds that go by it. What Kedge made for
/// another object, as it makes a Cluster for an EKS Anywhere Cluster, counts only if there is no other.
pub fn meant_kind(typed: &str, objects: &[Object]) -> Result<&'static Kind> {
    let (made, declared): (Vec<_>, Vec<_>) =
        objects.iter().partition(|it| it.annotation(owner::TAG).is_some());
    let held = if declared.is_empty() { made } else { declared };
    Ok(kinds::find_held(typed, |kind| held.iter().any(|it| it.key().is(kind.group_kind)))?)
}
