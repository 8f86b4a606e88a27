//! What an engine says about itself to Prometheus.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use jiff::Timestamp;
use kedge_api::summary::{State, Summary, Wait};
use kedge_api::{Object, ObjectKey};
use prometheus_client::collector::Collector;
use prometheus_client::encoding::DescriptorEncoder;
use prometheus_client::metrics::MetricType;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tokio::time::Instant;

use crate::Clock;

type Labels = Vec<(&'static str, String)>;

/// The metrics of whichever engine of a process is running. Clones share them.
#[derive(Clone, Debug)]
pub struct Metrics {
    queue_delay: Family<[(&'static str, &'static str); 1], Histogram>,
    shared: Arc<Mutex<Option<Running>>>,
}

/// What is known only while an engine runs.
#[derive(Debug)]
struct Running {
    clock: Clock,
    objects: BTreeMap<ObjectKey, Standing>,
    planning_since: Option<Instant>,
}

#[derive(Debug)]
struct Standing {
    state: State,
    waits: Vec<Wait>,
    /// Unlike the age of a wait, this goes on through a cycle of failing and trying again.
    unready_since: Option<Timestamp>,
}

impl Default for Metrics {
    fn default() -> Self {
        let buckets = || Histogram::new(exponential_buckets(0.001, 4.0, 10));
        Self { queue_delay: Family::new_with_constructor(buckets), shared: Arc::default() }
    }
}

impl Metrics {
    /// Has a registry report them.
    pub fn register(&self, registry: &mut Registry) {
        let help = "How long work was due before it began";
        registry.register("queue_delay_seconds", help, self.queue_delay.clone());
        registry.register_collector(Box::new(self.clone()));
    }

    /// How long the engine has been at one round of planning, during which it does nothing else.
    pub fn planning_for(&self) -> Duration {
        let since = self.running().as_ref().and_then(|running| running.planning_since);
        since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    fn running(&self) -> MutexGuard<'_, Option<Running>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Says that an engine runs, until the recorder is dropped.
    pub(crate) fn record(&self, clock: Clock) -> Recorder {
        *self.running() = Some(Running { clock, objects: BTreeMap::new(), planning_since: None });
        Recorder(self.clone())
    }
}

/// A running engine's side of the metrics.
pub(crate) struct Recorder(Metrics);

impl Recorder {
    pub fn object(&self, key: &ObjectKey, object: Option<&Object>) {
        let standing = object.and_then(|object| {
            let Summary { state, waits, .. } = Summary::of(object)?;
            Some(Standing { state, waits, unready_since: unready_since(object) })
        });
        if let Some(Running { objects, .. }) = &mut *self.0.running() {
            match standing {
                Some(standing) => objects.insert(key.clone(), standing),
                None => objects.remove(key),
            };
        }
    }

    pub fn planning(&self, is_planning: bool) {
        if let Some(running) = &mut *self.0.running() {
            running.planning_since = is_planning.then(Instant::now);
        }
    }

    pub fn dequeued(&self, queue: &'static str, since: Instant) {
        let delay = since.elapsed().as_secs_f64();
        self.0.queue_delay.get_or_create(&[("queue", queue)]).observe(delay);
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        *self.0.running() = None;
    }
}

fn unready_since(object: &Object) -> Option<Timestamp> {
    let mut conditions = object.status()["conditions"].as_array()?.iter();
    let ready = conditions.find(|it| it["type"] == "Ready" && it["status"] != "True")?;
    ready["lastTransitionTime"].as_str()?.parse().ok()
}

impl Collector for Metrics {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        let [mut objects, mut waits, mut unready] = <[BTreeMap<Labels, i64>; 3]>::default();
        let is_leader = self.running().as_ref().is_some_and(|running| {
            let now = running.clock.now();
            let keep_oldest = |ages: &mut BTreeMap<Labels, i64>, labels, since| {
                let age = ages.entry(labels).or_default();
                *age = now.duration_since(since).as_secs().max(*age);
            };
            for (key, it) in &running.objects {
                let kind = [("group", key.group.clone()), ("kind", key.kind.clone())];
                let cause = it.waits.first().map(|wait| wait.code.clone());
                let state = [("state", it.state.to_string()), ("cause", cause.unwrap_or_default())];
                *objects.entry([kind.clone(), state].concat()).or_default() += 1;
                for wait in &it.waits {
                    let actor = format!("{:?}", wait.actor).to_lowercase();
                    let labels = vec![("cause", wait.code.clone()), ("actor", actor)];
                    keep_oldest(&mut waits, labels, wait.since);
                }
                if let Some(since) = it.unready_since.filter(|_| it.state != State::Paused) {
                    keep_oldest(&mut unready, kind.into(), since);
                }
            }
            true
        });

        let help = "Whether this process runs the engine.";
        let mut leader = encoder.encode_descriptor("leader", help, None, MetricType::Gauge)?;
        leader.encode_gauge(&i64::from(is_leader))?;
        for (name, help, values) in [
            ("objects", "Objects, by their state and first cause.", objects),
            ("oldest_wait_seconds", "The age of the oldest wait of each cause.", waits),
            ("longest_unready_seconds", "How long an unpaused object has been unready.", unready),
        ] {
            let mut gauges = encoder.encode_descriptor(name, help, None, MetricType::Gauge)?;
            for (labels, value) in &values {
                gauges.encode_family(labels)?.encode_gauge(value)?;
            }
        }
        Ok(())
    }
}
