//! The Kubernetes store: objects are custom resources on an API server.

mod address;
mod apply;
mod connection;
mod decode;
mod error;
mod events;
mod feed;
pub mod lease;
mod movable;
mod patch;
pub mod profile;
mod watch;

use std::collections::BTreeSet;

pub use apply::bare_namespace;
use async_trait::async_trait;
pub use connection::{Connection, Source};
pub use error::OpenError;
use futures::stream::{self, BoxStream};
use futures::{StreamExt, TryStreamExt};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{APIResource, APIResourceList};
use kedge_api::kinds::{self, Kind};
use kedge_api::summary::Summary;
use kedge_api::{GroupKind, Object, ObjectKey, Spec, capi};

use self::address::{Address, Part};
use self::feed::Feed;
use crate::{Change, Error, Instance, Mode, Store};

/// How many calls one operation has under way.
const AT_ONCE: usize = 8;

/// A [`Store`] on a Kubernetes API server.
///
/// [`list`](Store::list) and [`watch`](Store::watch) leave out the Secrets of all but the system
/// namespace, and all ConfigMaps but the maps of roles. The other calls work on any.
#[derive(Clone)]
pub struct KubeStore {
    connection: Connection,
    system_namespace: String,
    instance: Instance,
    /// Empty for all.
    watched: Vec<String>,
    cluster_api: bool,
}

impl KubeStore {
    /// The store on a server. The instance is that of its [`profile`].
    pub fn new(connection: Connection, system_namespace: &str, instance: Instance) -> Self {
        let system_namespace = system_namespace.into();
        Self { connection, system_namespace, instance, watched: Vec::new(), cluster_api: true }
    }

    /// Takes another instance name.
    pub fn with_instance(self, instance: Instance) -> Self {
        Self { instance, ..self }
    }

    /// Lists and watches only these namespaces, or all if there are none. The maps of roles are
    /// read in any case.
    pub fn watch_namespaces(self, namespaces: &[String]) -> Self {
        let namespaces: BTreeSet<_> = namespaces.iter().cloned().collect();
        Self { watched: namespaces.into_iter().collect(), ..self }
    }

    /// Leaves Cluster API's kinds, and the Secrets that they use, to others.
    pub fn without_cluster_api(self) -> Self {
        Self { cluster_api: false, ..self }
    }

    /// Whether Cluster API's kinds are Kedge's to manage here.
    pub fn has_cluster_api(&self) -> bool {
        self.cluster_api
    }

    /// The way to the server.
    pub fn connection(&self) -> &Connection {
        &self.connection
    }

    /// The client. Its own calls have no deadline.
    pub fn client(&self) -> kube::Client {
        self.connection.client()
    }

    /// Where the profile, the Lease and the maps of roles are.
    pub fn system_namespace(&self) -> &str {
        &self.system_namespace
    }

    /// Fails unless the server has every kind of ACK's. It needs no rights.
    pub async fn check_installed(&self) -> Result<(), Error> {
        let wanted =
            || kinds::managed().filter(|it| !kinds::needs_cluster_api(it.group_kind.group));
        for version in BTreeSet::from_iter(wanted().map(Kind::api_version)) {
            let served = self.served(&version).await?;
            let mut wanted = wanted().filter(|kind| kind.api_version() == version);
            if let Some(kind) = wanted.find(|kind| served.iter().all(|it| it.name != kind.plural)) {
                return Err(self.connection.not_installed(&kind.full_name()));
            }
        }
        Ok(())
    }

    /// Leaves out Cluster API where its CRDs are missing, or are upstream's. It needs no rights.
    pub async fn as_served(self) -> Result<Self, Error> {
        Ok(Self { cluster_api: self.owns_cluster_api().await? == Some(true), ..self })
    }

    /// Takes in Cluster API unless its CRDs are upstream's: missing ones may be on their way.
    pub async fn expecting_cluster_api(self) -> Result<Self, Error> {
        Ok(Self { cluster_api: self.owns_cluster_api().await? != Some(false), ..self })
    }

    /// Only Kedge's CRDs are in the category `kedge`. `None` if `Cluster` is not served.
    async fn owns_cluster_api(&self) -> Result<Option<bool>, Error> {
        let served = self.served(&format!("{}/{}", capi::GROUP, capi::VERSION)).await?;
        let clusters = served.into_iter().find(|it| it.name == capi::ClusterSpec::PLURAL);
        Ok(clusters.map(|it| it.categories.unwrap_or_default().contains(&"kedge".into())))
    }

    /// Fails if what every kind needs cannot be listed. A watch would wait for that for ever.
    pub async fn check_readable(&self) -> Result<(), Error> {
        let inputs = self.feeds().into_iter().filter(|feed| !feed.kind.is_managed());
        self.gather(inputs.collect()).await.map(drop)
    }

    async fn served(&self, api_version: &str) -> Result<Vec<APIResource>, Error> {
        let request = http::Request::get(format!("/apis/{api_version}")).body(Vec::new());
        let request = request.map_err(kube::core::request::Error::BuildRequest);
        let answer = self.connection.call(request).await;
        match answer.and_then(|json| Ok(serde_json::from_str(&json)?)) {
            Ok(APIResourceList { resources, .. }) => Ok(resources),
            Err(failure) if failure.is_unknown_kind() => Ok(Vec::new()),
            Err(failure) => Err(self.connection.unavailable(&failure)),
        }
    }

    /// Whether a namespace is being deleted, or has gone.
    async fn is_ending(&self, namespace: &str) -> Result<bool, Error> {
        let kind = kinds::of(&GroupKind::NAMESPACE.key("", namespace));
        let feeds = kind.map(|kind| Feed::new(kind, "").named(namespace));
        Ok(self.gather(Vec::from_iter(feeds)).await?.iter().all(Object::is_deleting))
    }

    /// The objects of any one kind in a namespace, or in all, in key order.
    pub async fn list_kind(
        &self,
        kind: &'static Kind,
        namespace: Option<&str>,
    ) -> Result<Vec<Object>, Error> {
        match namespace.filter(|_| kind.namespaced) {
            Some(namespace) if !address::is_name(namespace) => Ok(Vec::new()),
            namespace => self.gather(vec![Feed::new(kind, namespace.unwrap_or_default())]).await,
        }
    }

    /// Fails if [`delete`](Store::delete) would be refused for any of the objects.
    pub async fn check_delete(&self, keys: &[ObjectKey]) -> Result<(), Error> {
        self.delete_each(keys, Mode::DryRun).await
    }

    async fn delete_each(&self, keys: &[ObjectKey], mode: Mode) -> Result<(), Error> {
        let addresses: Vec<_> = keys.iter().filter_map(|key| self.address(key).ok()).collect();
        let calls: Vec<_> = addresses.iter().map(|address| address.delete(mode)).collect();
        stream::iter(calls).buffered(AT_ONCE).try_collect().await
    }

    async fn gather(&self, feeds: Vec<Feed>) -> Result<Vec<Object>, Error> {
        let lists: Vec<_> = feeds.iter().map(|feed| feed.objects(&self.connection)).collect();
        let mut objects: Vec<_> = stream::iter(lists).buffered(AT_ONCE).try_concat().await?;
        objects.sort_by_cached_key(Object::key);
        Ok(objects)
    }

    fn feeds(&self) -> Vec<Feed> {
        feed::all(&self.system_namespace, &self.watched, self.cluster_api)
    }

    fn address(&self, key: &ObjectKey) -> Result<Address<'_>, Error> {
        if kinds::needs_cluster_api(&key.group) && !self.cluster_api {
            let reason = "Kedge does not manage Cluster API's kinds in this cluster; run \
                          `kedge install --cluster-api true`";
            return Err(Error::Refused { key: key.clone(), reason: reason.into() });
        }
        Address::new(&self.connection, key.clone())
    }
}

#[async_trait]
impl Store for KubeStore {
    fn instance(&self) -> &str {
        self.instance.as_str()
    }

    fn hides(&self, key: &ObjectKey) -> bool {
        key.is(GroupKind::SECRET) && key.namespace != self.system_namespace
    }

    async fn get(&self, key: &ObjectKey) -> Result<Option<Object>, Error> {
        let Ok(address) = self.address(key) else { return Ok(None) };
        match address.get().await {
            // A namespace that is being deleted takes its RoleBindings along with its Secrets.
            Err(Error::Refused { .. })
                if key.is(GroupKind::SECRET)
                    && self.is_ending(&key.namespace).await == Ok(true) =>
            {
                Ok(None)
            }
            found => found,
        }
    }

    async fn list(&self) -> Result<Vec<Object>, Error> {
        self.gather(self.feeds()).await
    }

    async fn select(
        &self,
        kind: GroupKind,
        namespace: &str,
        (label, value): (&str, &str),
    ) -> Result<Vec<Object>, Error> {
        let feed = kinds::get(kind.group, kind.kind).map(|kind| Feed::new(kind, namespace));
        self.gather(Vec::from_iter(feed.map(|it| it.labelled(label, value)))).await
    }

    fn watch(&self) -> BoxStream<'static, Change> {
        watch::follow(self.connection.clone(), self.feeds())
    }

    /// Creates the namespaces that are missing. An object that is being deleted stays so.
    async fn apply(&self, manifests: &[Object], mode: Mode) -> Result<Vec<Object>, Error> {
        manifests.iter().try_for_each(|it| self.address(&it.key()).map(drop))?;
        apply::apply(&self.connection, manifests, mode).await
    }

    async fn create(&self, object: &Object) -> Result<Object, Error> {
        let address = self.address(&object.key())?;
        address.create(object, Mode::Write).await.map_err(|failure| address.error(failure))
    }

    async fn update(&self, object: &Object) -> Result<Option<Object>, Error> {
        let stored = self.address(&object.key())?.update(object, Part::AllButStatus).await?;
        // The server answers the write that removes an object with a last state of that object.
        let is_gone = stored.is_deleting() && object.metadata.finalizers.is_empty();
        Ok((!is_gone).then_some(stored))
    }

    async fn update_status(&self, object: &Object) -> Result<Object, Error> {
        self.address(&object.key())?.update(object, Part::Status).await
    }

    async fn delete(&self, keys: &[ObjectKey]) -> Result<(), Error> {
        self.delete_each(keys, Mode::Write).await
    }

    async fn announce(&self, object: &Object, summary: &Summary) -> Result<(), Error> {
        events::record(self.client(), self.instance(), object, summary).await
    }
}
