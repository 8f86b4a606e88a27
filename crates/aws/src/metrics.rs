//! The count of all calls that this process has made to AWS.

use std::sync::LazyLock;

use kedge_plan::FaultKind;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::registry::Registry;

type Labels = [(&'static str, String); 2];

static CALLS: LazyLock<Family<Labels, Counter>> = LazyLock::new(Family::default);

/// Has a registry report the calls.
pub fn register_metrics(registry: &mut Registry) {
    registry.register("cloud_calls", "Calls to a cloud, by operation and outcome", CALLS.clone());
}

pub(crate) fn count(operation: &str, fault: Option<FaultKind>) {
    let outcome = match fault {
        None => "ok",
        Some(FaultKind::NotFound) => "not-found",
        Some(kind) => kind.code().as_str(),
    };
    CALLS.get_or_create(&[("operation", operation.into()), ("outcome", outcome.into())]).inc();
}
