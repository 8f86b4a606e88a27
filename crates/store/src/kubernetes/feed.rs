//! The lists that make up the store's contents.

use kedge_api::ack::annotations::{ACCOUNT_MAP, TEAM_MAP};
use kedge_api::kinds::{self, Kind, Purpose};
use kedge_api::{GroupKind, Object};
use kube::api::{ListParams, WatchParams};

use super::address::collection;
use super::connection::{Connection, Failure, Request};
use super::decode::{self, Page};
use crate::Error;

/// With their managed fields, about a megabyte.
const PAGE: u32 = 200;

/// Where upstream's chart keeps the maps of roles.
const UPSTREAM_NAMESPACE: &str = "ack-system";

/// Helm keeps each revision of a release in a Secret of up to a megabyte.
const NO_RELEASES: &str = "type!=helm.sh/release.v1";

/// The objects that one list or watch covers.
#[derive(Clone)]
pub(super) struct Feed {
    pub kind: &'static Kind,
    /// Empty for all.
    namespace: String,
    /// On fields. Selecting by name lets RBAC grant just that object.
    selector: Option<String>,
    /// On labels. Only a list heeds it.
    labels: Option<String>,
    /// Whether Kedge can do without, if the kind is not served or not Kedge's to read.
    is_optional: bool,
}

/// What the engine works from. `watched` is empty for all namespaces.
pub(super) fn all(system_namespace: &str, watched: &[String], cluster_api: bool) -> Vec<Feed> {
    let mut feeds = Vec::new();
    for kind in kinds::all() {
        match kind.group_kind {
            GroupKind { group, .. } if kinds::needs_cluster_api(group) && !cluster_api => {}
            // The keys of static identities. Without the right to them, there are none.
            GroupKind::SECRET => feeds.extend(cluster_api.then(|| Feed {
                selector: Some(NO_RELEASES.into()),
                is_optional: true,
                ..Feed::new(kind, system_namespace)
            })),
            GroupKind::CONFIG_MAP => {
                let upstream = Some(UPSTREAM_NAMESPACE).filter(|it| *it != system_namespace);
                for namespace in [system_namespace].into_iter().chain(upstream) {
                    let is_optional = namespace != system_namespace;
                    let maps = Feed { is_optional, ..Feed::new(kind, namespace) };
                    feeds.extend([ACCOUNT_MAP, TEAM_MAP].map(|name| maps.clone().named(name)));
                }
            }
            GroupKind::NAMESPACE if !watched.is_empty() => {
                feeds.extend(watched.iter().map(|name| Feed::new(kind, "").named(name)));
            }
            _ if watched.is_empty() || !kind.namespaced => feeds.push(Feed::new(kind, "")),
            _ => feeds.extend(watched.iter().map(|namespace| Feed::new(kind, namespace))),
        }
    }
    feeds
}

impl Feed {
    pub fn new(kind: &'static Kind, namespace: &str) -> Self {
        let is_optional = kind.purpose == Purpose::Referenced;
        Self { kind, namespace: namespace.into(), selector: None, labels: None, is_optional }
    }

    pub fn named(self, name: &str) -> Self {
        Self { selector: Some(format!("metadata.name={name}")), ..self }
    }

    pub fn labelled(self, label: &str, value: &str) -> Self {
        Self { labels: Some(format!("{label}={value}")), ..self }
    }

    /// The objects as they are now, and the version to watch from. It goes page by page, since a
    /// streaming list needs a recent etcd.
    pub async fn list<T>(
        &self,
        connection: &Connection,
        decode: fn(&Kind, &str) -> serde_json::Result<T>,
    ) -> Result<(Vec<T>, String), Failure> {
        let (url, mut objects) = (collection(self.kind, &self.namespace), Vec::new());
        let mut params = ListParams {
            field_selector: self.selector.clone(),
            label_selector: self.labels.clone(),
            ..ListParams::default().limit(PAGE)
        };
        loop {
            let json = connection.call(url.list(&params)).await?;
            let Page { metadata, items } = serde_json::from_str(&json)?;
            for item in items.unwrap_or_default() {
                objects.push(decode(self.kind, item.get())?);
            }
            if metadata.next_page.is_empty() {
                return Ok((objects, metadata.resource_version));
            }
            params.continue_token = Some(metadata.next_page);
        }
    }

    /// The objects, of which an optional feed that is not to be had has none.
    pub async fn objects(&self, connection: &Connection) -> Result<Vec<Object>, Error> {
        match self.list(connection, decode::object).await {
            Ok((objects, _)) => Ok(objects),
            Err(failure) if self.does_without(&failure) => Ok(Vec::new()),
            Err(failure) => Err(self.error(connection, &failure)),
        }
    }

    /// The request for what has changed since `version`, which the server ends after `seconds`.
    pub fn watch(&self, version: &str, seconds: u32) -> Request {
        let params =
            WatchParams { field_selector: self.selector.clone(), ..WatchParams::default() };
        collection(self.kind, &self.namespace).watch(&params.timeout(seconds), version)
    }

    /// The server checks rights first, so a kind that it does not serve may also give a 403.
    pub fn does_without(&self, failure: &Failure) -> bool {
        self.is_optional && matches!(failure.code(), Some(403 | 404))
    }

    pub fn error(&self, connection: &Connection, failure: &Failure) -> Error {
        match failure.is_unknown_kind() && self.kind.is_managed() {
            true => connection.not_installed(&self.kind.full_name()),
            false => connection.unavailable(failure),
        }
    }
}
