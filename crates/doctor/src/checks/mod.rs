//! The checks, a file each.

mod blocked;
#[cfg(test)]
mod cases;
mod certificate_expiry;
mod contract_skew;
mod controller_down;
mod credentials;
mod dangling_reference;
mod dead_webhook;
mod expired_kubeconfig;
mod failed;
mod hot_loop;
mod late_init_stuck;
mod left_paused;
mod missing_arn;
mod node_missing_provider_id;
mod node_never_joined;
mod poisoned_last_applied;
mod shared_bootstrap_config;
mod stale_status;
mod stuck_deletion;
mod support;
mod terminal_not_retried;
#[cfg(test)]
mod testing;
mod unserved_api_version;

pub use self::credentials::redact as redact_secret;
use crate::Check;

/// Every check. Of two findings that are equally severe, that of the earlier check comes first.
pub static CHECKS: &[Check] = &[
    controller_down::CHECK,
    dead_webhook::CHECK,
    blocked::CHECK,
    shared_bootstrap_config::CHECK,
    contract_skew::CHECK,
    unserved_api_version::CHECK,
    poisoned_last_applied::CHECK,
    terminal_not_retried::CHECK,
    late_init_stuck::CHECK,
    missing_arn::CHECK,
    node_missing_provider_id::CHECK,
    dangling_reference::CHECK,
    expired_kubeconfig::CHECK,
    certificate_expiry::CHECK,
    node_never_joined::CHECK,
    left_paused::CHECK,
    stuck_deletion::CHECK,
    failed::CHECK,
    stale_status::CHECK,
    hot_loop::CHECK,
];
