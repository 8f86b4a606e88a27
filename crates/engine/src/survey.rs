//! Questions about the world that change nothing in it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use futures::{StreamExt, stream};
use jiff::{SignedDuration, Timestamp};
use kedge_api::{Object, kinds};
use kedge_plan::driver::{Drivers, Sighting};
use kedge_plan::lookups::Listing;
use kedge_plan::resources::child::Child;
use kedge_plan::resources::hold::Hold;
use kedge_plan::resources::machine::{ExternalEtcd, Group};
use kedge_plan::{
    Access, Dynamic, Fault, Model, Pending, Reading, ResourceId, Route, Scope, backoff, owner,
    resources,
};
use kedge_store::{Change, Store};

use crate::calls::{self, Read};
use crate::catalog::Catalog;
use crate::children::{Snapshot, fault};
use crate::exports::{Exports, Previewed};
use crate::keys::{ClusterKeys, Vault};
use crate::kubeconfigs::Kubeconfigs;
use crate::{Clock, Cloud, Options};

const AT_ONCE: usize = 8;

/// With the pauses between them, these tries take about four seconds.
const TRIES: u32 = 5;
const FIRST_PAUSE: SignedDuration = SignedDuration::from_millis(250);

/// What the engine would do for these objects, from the cloud as it is now. The store is only
/// asked for what is not among them.
pub async fn preview(
    objects: Vec<Object>,
    store: Arc<dyn Store>,
    cloud: &Cloud,
    clock: &Clock,
    options: &Options,
) -> Result<Route, Fault> {
    let (home, now) = (home(&objects, cloud).await?, clock.now());
    let keyed = objects.iter().map(|it| (it.key(), it.clone()));
    let snapshot = Snapshot(Arc::new(keyed.collect()), store.clone());
    let kubeconfigs = Kubeconfigs::new(&store, cloud, clock);
    let (proposed, entropy) = (Some(snapshot.clone()), options.entropy.clone());
    let vault = Vault { store: store.clone(), proposed, clock: clock.clone(), entropy };
    let targets = Previewed(snapshot.clone(), Exports(store.clone()));
    let drivers = cloud
        .drivers
        .clone()
        .lookup::<Hold>(snapshot.clone())
        .lookup::<Group>(snapshot.clone())
        .lookup::<ExternalEtcd>(snapshot.clone())
        .lookup::<Child>(snapshot)
        .lookup(targets)
        .lookup(ClusterKeys::new(vault, &cloud.admission))
        .lookup(kubeconfigs);
    let (mut catalog, mut model) = declared(objects, home, cloud, options, now).await;
    for key in catalog.take_hidden(&*store) {
        if catalog.get(&key).is_none() {
            let secret = store.get(&key).await.map_err(fault)?;
            catalog.set_secret(key, secret);
        }
    }
    catalog.declare(&mut model, now);
    let read = async |readings: &[Reading]| read_all(&drivers, clock, readings).await;
    let declare = |model: &mut Model, key, object: Option<&Object>| {
        catalog.predict(key, object, now);
        catalog.declare(model, now);
    };
    Ok(Route::find(model, now, read, declare).await)
}

/// The resources that these objects need and do not declare, with the roles that Kedge assumes.
pub async fn undeclared(
    objects: Vec<Object>,
    cloud: &Cloud,
    options: &Options,
) -> Result<BTreeSet<ResourceId>, Fault> {
    let home = home(&objects, cloud).await?;
    Ok(declared(objects, home, cloud, options, Timestamp::UNIX_EPOCH).await.1.undeclared_needs())
}

/// The resources that bear this instance's tag and that no object claims, each with its tag.
///
/// It looks in the default account and region, and in every other that an object is for.
pub async fn orphans(
    objects: Vec<Object>,
    cloud: &Cloud,
    options: &Options,
) -> Result<Vec<(ResourceId, String)>, Fault> {
    let home = match objects.iter().any(kinds::is_managed) {
        true => home(&objects, cloud).await?,
        false => Ok(calls::identify(cloud).await?),
    };
    let clock = Clock::wall();
    let (catalog, model) = declared(objects, home, cloud, options, clock.now()).await;
    let mut orphans = BTreeMap::new();
    for access in catalog.accesses() {
        let mut unclaimed = everything(&cloud.drivers, &clock, &access).await?;
        unclaimed.retain(|reading| !model.is_claimed(&reading.id));
        let sightings = read_all(&cloud.drivers, &clock, &unclaimed).await;
        for (Reading { id, .. }, sighting) in unclaimed.into_iter().zip(sightings) {
            let found = sighting?.zip(resources::kind(&id.kind));
            let found =
                found.filter(|(it, kind)| !kind.aliases(it).iter().any(|id| model.is_claimed(id)));
            let tag = found.and_then(|(resource, kind)| kind.owner(&resource));
            let ours = tag.filter(|tag| owner::instance(tag) == options.settings.instance);
            orphans.extend(ours.map(|tag| (id, tag)));
        }
    }
    Ok(orphans.into_iter().collect())
}

/// The account of Kedge's own AWS credentials. Those who have nothing there need none.
async fn home(objects: &[Object], cloud: &Cloud) -> Result<Pending<Scope>, Fault> {
    match objects.iter().any(kedge_dialects::is_on_aws) {
        true => calls::identify(cloud).await.map(Ok),
        false => Ok(Err(calls::unidentified())),
    }
}

async fn declared(
    objects: Vec<Object>,
    home: Pending<Scope>,
    cloud: &Cloud,
    options: &Options,
    now: Timestamp,
) -> (Catalog, Model) {
    let mut catalog = Catalog::new(home, options.defaults.clone());
    let mut model = Model::new(options.settings.clone());
    objects.into_iter().for_each(|object| catalog.follow(Change::Put(object.into())));
    catalog.declare(&mut model, now);
    for keys in catalog.take_untraced() {
        let account = calls::trace(&cloud.drivers, &keys).await;
        catalog.set_account(&keys, account.map_err(|fault| calls::untraced(&fault)));
    }
    catalog.declare(&mut model, now);
    (catalog, model)
}

/// A reading for every resource that these credentials can list.
async fn everything(
    drivers: &Drivers,
    clock: &Clock,
    access: &Access,
) -> Result<Vec<Reading>, Fault> {
    let reading = |id| Reading { id, access: access.clone(), urgent: true };
    let mut found = Vec::new();
    let mut listings = Listing::of_everything(&access.scope);
    listings.retain(|listing| drivers.answer_for(listing));
    while !listings.is_empty() {
        let readings: Vec<_> = listings.drain(..).map(reading).collect();
        for sighting in read_all(drivers, clock, &readings).await {
            for id in sighting?.iter().filter_map(Dynamic::get::<Listing>).flat_map(|it| &it.0) {
                listings.extend(Listing::of_all_parts(id));
                found.push(reading(id.clone()));
            }
        }
    }
    Ok(found)
}

/// A sighting for each reading, in order. A transient fault is tried again a few times.
async fn read_all(
    drivers: &Drivers,
    clock: &Clock,
    readings: &[Reading],
) -> Vec<Sighting<Dynamic>> {
    let mut together = BTreeMap::new();
    for read in Read::group(readings.iter().cloned()).into_iter().filter(|it| it.ids.len() > 1) {
        let sightings = read.run(drivers).await.unwrap_or_default();
        together.extend(read.ids.into_iter().zip(sightings).filter(|(_, it)| it.is_ok()));
    }
    let read = |Reading { id, access, .. }: Reading| {
        let known = together.remove(&id);
        async move {
            let mut sighting = match known {
                Some(sighting) => sighting,
                None => calls::observe(drivers, &access, &id).await,
            };
            for failures in 1..TRIES {
                if !sighting.as_ref().is_err_and(|fault| fault.kind.is_transient()) {
                    break;
                }
                clock.sleep(backoff(FIRST_PAUSE, failures)).await;
                sighting = calls::observe(drivers, &access, &id).await;
            }
            sighting
        }
    };
    stream::iter(readings.to_vec()).map(read).buffered(AT_ONCE).collect().await
}
