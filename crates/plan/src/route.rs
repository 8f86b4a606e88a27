//! The whole way from what is there to what is wanted, found by predicting each step's effect.

use std::collections::BTreeMap;

use jiff::Timestamp;
use kedge_api::summary::{Actor, Wait};
use kedge_api::{Object, ObjectKey};

use crate::driver::Receipt;
use crate::resources::child::Child;
use crate::resources::kubeconfig::Kubeconfig;
use crate::{Change, Code, Dynamic, Model, Reading, ResourceId, Verb, resources};

/// Enough to roll a thousand machines one by one. A prediction that never converges ends here.
const MOST_ROUNDS: usize = 2500;

/// One step of a route.
#[derive(Clone, Debug, PartialEq)]
pub struct PlannedStep {
    /// The object that it is for.
    pub object: ObjectKey,
    /// The resource that it changes.
    pub resource: ResourceId,
    /// What sort of change it is.
    pub verb: Verb,
    /// What it does.
    pub what: String,
    /// The fields that it changes.
    pub changes: Vec<Change>,
}

/// What the engine would do, made by the same planners that it runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    /// The steps, in an order in which they can run.
    pub steps: Vec<PlannedStep>,
    /// What the cloud is working on now, and what would be left waiting in the end.
    pub waits: Vec<(ObjectKey, Wait)>,
    /// What is worth knowing, but holds nothing up.
    pub warnings: Vec<(ObjectKey, String)>,
}

impl Route {
    /// Walks a model to its end. `read` answers each reading, in order, and changes nothing.
    /// `declare` is told of each object that a step would write or delete, as that has wants too.
    pub async fn find(
        mut model: Model,
        now: Timestamp,
        mut read: impl AsyncFnMut(&[Reading]) -> Vec<crate::driver::Sighting<Dynamic>>,
        mut declare: impl FnMut(&mut Model, ObjectKey, Option<&Object>),
    ) -> Self {
        model.predicting = true;
        // What is under way shows in the resources, and what has failed is worth another try.
        model.claims.change_each(|entry| entry.memory_mut().attempts.clear());
        let mut route = Self::default();
        let mut objects = std::collections::BTreeSet::new();
        let mut under_way = BTreeMap::new();
        let mut rounds = 0;
        while rounds < MOST_ROUNDS {
            model.replan(now);
            let readings = model.take_readings(now);
            if !readings.is_empty() {
                for (reading, sighting) in readings.iter().zip(read(&readings).await) {
                    model.observed(&reading.id, sighting, now, now);
                }
                continue;
            }
            objects.extend(model.take_touched());
            if rounds == 0 {
                under_way = waits(&model, &objects, |wait| wait.actor == Actor::Cloud);
            }
            rounds += 1;
            if !route.predict_steps(&mut model, &objects, now, &mut declare)
                && !route.release(&mut model, &objects)
                && !come_to_rest(&mut model, now)
            {
                break;
            }
        }

        under_way.extend(waits(&model, &objects, |_| true));
        for (object, waits) in under_way {
            route.waits.extend(waits.into_iter().map(|wait| (object.clone(), wait)));
        }
        objects.iter().for_each(|object| route.note_warnings(&model, object));
        route
    }

    fn predict_steps<'a>(
        &mut self,
        model: &mut Model,
        objects: impl IntoIterator<Item = &'a ObjectKey>,
        now: Timestamp,
        declare: &mut impl FnMut(&mut Model, ObjectKey, Option<&Object>),
    ) -> bool {
        let mut children = Vec::new();
        let ready: Vec<_> = objects.into_iter().flat_map(|object| model.ready(object)).collect();
        for (claim, id) in &ready {
            let Some(kind) = resources::kind(&id.kind) else { continue };
            let Some(batch) = model.dispatch(claim, now) else { continue };
            let mut resource = model.observations.last(id).flatten().cloned();
            let mut answers = Vec::new();
            for (_, step) in batch.steps() {
                resource = (kind.predict)(id, resource.as_ref(), &step.action);
                let facts = resource.as_ref().and_then(kind.facts);
                let claimed = facts.filter(|_| matches!(step.verb, Verb::Create | Verb::Adopt));
                answers
                    .push(Ok(claimed.map_or(Receipt::Done, |it| Receipt::Claimed(it.incarnation))));
                self.steps.push(PlannedStep {
                    object: claim.object.clone(),
                    resource: id.clone(),
                    verb: if self.comes_with_adoption(id) { Verb::Adopt } else { step.verb },
                    what: step.what.clone(),
                    changes: step.changes.clone(),
                });
            }
            model.finish(batch, answers, now);
            children.extend(id.is::<Child>().then(|| (Child::key(id), resource.clone())));
            model.observed(id, Ok(resource), now, now);
        }
        for (key, child) in children {
            declare(model, key, child.as_ref().and_then(Dynamic::get).map(|Child(it)| it));
        }
        !ready.is_empty()
    }

    /// A cluster's kubeconfig Secrets are how Kedge holds it, and change nothing of it.
    fn comes_with_adoption(&self, id: &ResourceId) -> bool {
        let adopts = |it: &PlannedStep| it.verb == Verb::Adopt && Some(&it.resource) == id.parent();
        id.is::<Kubeconfig>() && self.steps.iter().any(adopts)
    }

    /// Takes away the objects whose deletion is complete.
    fn release<'a>(
        &mut self,
        model: &mut Model,
        objects: impl IntoIterator<Item = &'a ObjectKey>,
    ) -> bool {
        let is_released = |object: &&ObjectKey| model.report(object).is_some_and(|it| it.released);
        let released: Vec<_> = objects.into_iter().filter(is_released).collect();
        for object in &released {
            self.note_warnings(model, object);
            model.forget(object);
        }
        !released.is_empty()
    }

    fn note_warnings(&mut self, model: &Model, object: &ObjectKey) {
        let warnings = model.report(object).into_iter().flat_map(|it| it.summary.warnings);
        self.warnings.extend(warnings.map(|warning| (object.clone(), warning)));
    }
}

/// Lets the cloud finish what it is doing. Says whether that changed anything.
fn come_to_rest(model: &mut Model, now: Timestamp) -> bool {
    let changes: Vec<_> = (model.observations.ids())
        .filter_map(|id| {
            let before = model.observations.last(id)??;
            let after = (resources::kind(&id.kind)?.at_rest)(before);
            (after.as_ref() != Some(before)).then(|| (id.clone(), after))
        })
        .collect();
    for (id, after) in &changes {
        model.observed(id, Ok(after.clone()), now, now);
    }
    !changes.is_empty()
}

fn waits<'a>(
    model: &Model,
    objects: impl IntoIterator<Item = &'a ObjectKey>,
    wanted: fn(&Wait) -> bool,
) -> BTreeMap<ObjectKey, Vec<Wait>> {
    let reports = objects.into_iter().filter_map(|object| Some((object, model.report(object)?)));
    reports
        .map(|(object, report)| {
            let waits = report.summary.waits.into_iter();
            let waits = waits.filter(|wait| wanted(wait) && wait.code != Code::Changing.as_str());
            (object.clone(), waits.collect::<Vec<_>>())
        })
        .filter(|(_, waits)| !waits.is_empty())
        .collect()
}
