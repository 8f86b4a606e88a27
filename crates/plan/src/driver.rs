//! The boundary between planning and the world: what a driver must do, and the set of them.
//!
//! A driver makes its calls once, each with a deadline. Retries and back-off are the engine's.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Arc;

use async_trait::async_trait;

use crate::lookups::{Listing, Operation, answering_kind};
use crate::resources::eks::Cluster;
use crate::{Access, Dynamic, Fault, FaultKind, Observable, Resource, ResourceId, Scope};

/// What one read gave: present, absent, or a fault that leaves it unknown.
pub type Sighting<T> = Result<Option<T>, Fault>;

/// Reads one kind of thing.
#[async_trait]
pub trait Observer<T: Observable>: Send + Sync + 'static {
    /// Reads it. `None` only when the cloud says that it does not exist.
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<T>;

    /// Reads many of one scope in a few calls, in order; `None` where that is not possible.
    async fn observe_all(&self, _access: &Access, _ids: &[ResourceId]) -> Option<Vec<Sighting<T>>> {
        None
    }
}

/// Changes one kind of resource.
#[async_trait]
pub trait Driver<R: Resource>: Observer<R> {
    /// Asks for a change, and does not wait for the cloud to finish it.
    async fn execute(&self, order: Order<'_>, action: &R::Action) -> Result<Receipt, Fault>;

    /// Every `R` in `parent`, or else in `scope`. A parent that does not exist has none.
    /// By default none is found, which suits what is only ever found by its name.
    async fn list(
        &self,
        _access: &Access,
        _scope: &Scope,
        _parent: Option<&ResourceId>,
    ) -> Result<Vec<ResourceId>, Fault> {
        Ok(Vec::new())
    }

    /// Reads the operation that a [`Receipt::Running`] named.
    async fn follow(&self, _access: &Access, _id: &ResourceId, _name: &str) -> Sighting<Operation> {
        Ok(None)
    }
}

/// Whom an action is for.
#[derive(Clone, Copy, Debug)]
pub struct Order<'a> {
    /// The credentials.
    pub access: &'a Access,
    /// The resource.
    pub id: &'a ResourceId,
    /// The idempotency token, for calls that take one.
    pub token: &'a str,
}

/// The cloud's answer to an action.
#[derive(Clone, Debug, PartialEq)]
pub enum Receipt {
    /// It was done, or shows from now on in the resource's own state.
    Done,
    /// It was done, and the resource of this [incarnation](Resource::incarnation) is now ours.
    /// It is the answer to a create or an adoption that leaves no tag to show that.
    Claimed(String),
    /// It goes on as the operation of this name.
    Running(String),
}

/// Tells whose credentials Kedge has.
#[async_trait]
pub trait Identity: Send + Sync {
    /// Their account, and the default region.
    async fn scope(&self) -> Result<Scope, Fault>;
}

/// Finds the Kubernetes API of a cluster, and signs in to it.
#[async_trait]
pub trait Admission: Send + Sync {
    /// The cluster's API server; `None` if it is not up.
    async fn api_server(&self, access: &Access, cluster: &ResourceId) -> Sighting<ApiServer>;

    /// A new token for it. That is cheap enough for each request.
    async fn token(&self, access: &Access, cluster: &ResourceId) -> Result<Token, Fault>;

    /// Says that a token was refused, so that the next is made from nothing that was kept.
    fn distrust(&self, access: &Access);

    /// A short-lived certificate, for a cluster whose keys are in the store. It takes the place of
    /// a token, and is as cheap.
    async fn certificate(&self, _cluster: &ResourceId, _for: Service) -> Sighting<Certificate> {
        Ok(None)
    }
}

/// What a [`Certificate`] signs in to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Service {
    /// A cluster's API servers.
    Kubernetes,
    /// The members of its etcd.
    Etcd,
}

/// A client certificate, all as PEM. It can be neither printed nor serialised.
#[derive(Clone, PartialEq)]
pub struct Certificate {
    /// The certificate of the authority, which also vouches for the servers.
    pub authority: String,
    /// The client's certificate.
    pub certificate: String,
    /// Its private key.
    pub key: String,
}

/// Where a cluster answers.
#[derive(Clone, Debug, PartialEq)]
pub struct ApiServer {
    /// Its URL.
    pub url: String,
    /// The PEM certificate of its authority, in base64.
    pub authority: String,
}

impl ApiServer {
    /// That of an EKS cluster, once it has one.
    pub fn of(Cluster { outputs, .. }: &Cluster) -> Option<Self> {
        let authority = outputs.certificate_authority.clone()?;
        Some(Self { url: outputs.endpoint.clone()?, authority })
    }
}

/// A bearer token. It can be neither printed nor serialised.
pub struct Token {
    /// The secret.
    pub text: String,
    /// How long it is good for, from now.
    pub lasts: jiff::SignedDuration,
}

/// The drivers of every kind.
#[derive(Clone, Default)]
pub struct Drivers {
    observers: BTreeMap<&'static str, Arc<dyn AnyObserver>>,
    drivers: BTreeMap<&'static str, Arc<dyn AnyDriver>>,
}

impl Drivers {
    /// Adds the driver of a resource.
    pub fn resource<R: Resource>(mut self, driver: impl Driver<R> + Clone) -> Self {
        self.drivers.insert(R::KIND, Arc::new(Typed(driver.clone(), PhantomData)));
        self.lookup(driver)
    }

    /// Adds the observer of a lookup.
    pub fn lookup<T: Observable>(mut self, observer: impl Observer<T>) -> Self {
        self.observers.insert(T::KIND, Arc::new(Typed(observer, PhantomData)));
        self
    }

    /// Whether a resource or a lookup can be read.
    pub fn answer_for(&self, id: &ResourceId) -> bool {
        self.observers.contains_key(answering_kind(id))
    }

    /// Reads a resource or a lookup.
    pub async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Dynamic> {
        let kind = answering_kind(id);
        if kind == id.kind {
            find(&self.observers, kind)?.observe(access, id).await
        } else {
            find(&self.drivers, kind)?.look_up(access, id).await
        }
    }

    /// Reads many of one kind and scope in a few calls; `None` where that is not possible.
    pub async fn observe_all(
        &self,
        access: &Access,
        ids: &[ResourceId],
    ) -> Option<Vec<Sighting<Dynamic>>> {
        self.observers.get(ids.first()?.kind.as_str())?.observe_all(access, ids).await
    }

    /// Asks for a change.
    pub async fn execute(&self, order: Order<'_>, action: &Dynamic) -> Result<Receipt, Fault> {
        find(&self.drivers, &order.id.kind)?.execute(order, action).await
    }
}

fn find<'a, T>(table: &'a BTreeMap<&'static str, T>, kind: &str) -> Result<&'a T, Fault> {
    table.get(kind).ok_or_else(|| no_driver(kind))
}

fn no_driver(kind: &str) -> Fault {
    Fault::new(FaultKind::Invalid, kind, format!("Kedge has no driver for {kind}"))
}

struct Typed<D, T>(D, PhantomData<T>);

#[async_trait]
trait AnyObserver: Send + Sync {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Dynamic>;
    async fn observe_all(&self, _: &Access, _: &[ResourceId]) -> Option<Vec<Sighting<Dynamic>>>;
}

#[async_trait]
impl<T: Observable, D: Observer<T>> AnyObserver for Typed<D, T> {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Dynamic> {
        erase(self.0.observe(access, id).await)
    }

    async fn observe_all(
        &self,
        access: &Access,
        ids: &[ResourceId],
    ) -> Option<Vec<Sighting<Dynamic>>> {
        Some(self.0.observe_all(access, ids).await?.into_iter().map(erase).collect())
    }
}

#[async_trait]
trait AnyDriver: Send + Sync {
    async fn execute(&self, order: Order<'_>, action: &Dynamic) -> Result<Receipt, Fault>;
    async fn look_up(&self, access: &Access, id: &ResourceId) -> Sighting<Dynamic>;
}

#[async_trait]
impl<R: Resource, D: Driver<R>> AnyDriver for Typed<D, R> {
    async fn execute(&self, order: Order<'_>, action: &Dynamic) -> Result<Receipt, Fault> {
        self.0.execute(order, action.get().ok_or_else(|| no_driver(R::KIND))?).await
    }

    async fn look_up(&self, access: &Access, id: &ResourceId) -> Sighting<Dynamic> {
        match id.parent() {
            Some(resource) if id.is::<Operation>() => {
                erase(self.0.follow(access, resource, &id.name).await)
            }
            parent => erase(self.0.list(access, &id.scope, parent).await.map(Listing).map(Some)),
        }
    }
}

fn erase<T: Observable>(sighting: Sighting<T>) -> Sighting<Dynamic> {
    // A list that was collected from an answer keeps the answer's room. Its copy does not.
    Ok(sighting?.as_ref().cloned().map(Dynamic::new))
}
