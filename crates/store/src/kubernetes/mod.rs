//! The Kubernetes store: objects are custom resources on an API server.

mod address;
mod apply;
mod connection;
mod decode;
mod error;
mod events;
mod feed;
pub mod lease;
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
use k8s_openapi::apimachinery::pkg::apis::meta::v1::APIResourceList;
use kedge_api::kinds::{self, Kind};
use kedge_api::summary::Summary;
use kedge_api::{Object, ObjectKey};

use self::address::{Address, Part};
use self::feed::Feed;
use crate::{Change, Error, Instance, Mode, Store};

/// How many calls one operation has under way.
const AT_ONCE: usize = 8;

/// A [`Store`] on a Kubernetes API server.
///
/// [`list`](Store::list) and [`watch`](Store::watch) leave out Secrets, and all ConfigMaps but the
/// maps of roles. The other calls work on any.
#[derive(Clone)]
pub struct KubeStore {
    connection: Connection,
    system_namespace: String,
    instance: Instance,
    /// Empty for all.
    watched: Vec<String>,
}

impl KubeStore {
    /// The store on a server. The instance is that of its [`profile`].
    pub fn new(connection: Connection, system_namespace: &str, instance: Instance) -> Self {
        let system_namespace = system_namespace.into();
        Self { connection, system_namespace, instance, watched: Vec::new() }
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

    /// Fails unless the server has every managed kind. It needs no rights.
    pub async fn check_installed(&self) -> Result<(), Error> {
        let versions: BTreeSet<_> = kinds::managed().map(Kind::api_version).collect();
        for version in versions {
            let request = http::Request::get(format!("/apis/{version}")).body(Vec::new());
            let request = request.map_err(kube::core::request::Error::BuildRequest);
            let answer = self.connection.call(request).await;
            let served = match answer.and_then(|json| Ok(serde_json::from_str(&json)?)) {
                Ok(APIResourceList { resources, .. }) => resources,
                Err(failure) if failure.is_unknown_kind() => Vec::new(),
                Err(failure) => return Err(self.connection.unavailable(&failure)),
            };
            let mut wanted = kinds::managed().filter(|kind| kind.api_version() == version);
            if let Some(kind) = wanted.find(|kind| served.iter().all(|it| it.name != kind.plural)) {
                return Err(self.connection.not_installed(&kind.full_name()));
            }
        }
        Ok(())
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
        feed::all(&self.system_namespace, &self.watched)
    }

    fn address(&self, key: &ObjectKey) -> Result<Address<'_>, Error> {
        Address::new(&self.connection, key.clone())
    }
}

#[async_trait]
impl Store for KubeStore {
    fn instance(&self) -> &str {
        self.instance.as_str()
    }

    async fn get(&self, key: &ObjectKey) -> Result<Option<Object>, Error> {
        let Ok(address) = self.address(key) else { return Ok(None) };
        address.get().await
    }

    async fn list(&self) -> Result<Vec<Object>, Error> {
        self.gather(self.feeds()).await
    }

    fn watch(&self) -> BoxStream<'static, Change> {
        watch::follow(self.connection.clone(), self.feeds())
    }

    /// Creates the namespaces that are missing. An object that is being deleted stays so.
    async fn apply(&self, manifests: &[Object], mode: Mode) -> Result<Vec<Object>, Error> {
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
