//! Having a kubelet register its Node with taints, so that no pod gets there before them.

use kedge_api::capi::Kubelet;
use serde_json::{Value, json};

use super::Bootstrap;

const FLAG: &str = "register-with-taints";

impl Bootstrap {
    /// The same config with these taints, each as `key=value:effect`, beside the user's own.
    pub fn tainted(&self, taints: &[String]) -> Self {
        let mut tainted = self.clone();
        match &mut tainted {
            _ if taints.is_empty() => {}
            Self::Script(config) => {
                let own = config.kubelet_extra_args.get_or_insert_default().entry(FLAG.into());
                let own = own.or_default();
                *own = merged(own, taints);
            }
            Self::Nodeadm(config) => add(config.kubelet.get_or_insert_default(), taints),
            Self::Secret(_) => {}
        }
        tainted
    }
}

/// The flag counts only once, and then in place of the list in the kubelet's config.
fn add(kubelet: &mut Kubelet, taints: &[String]) {
    let (flags, prefix) = (kubelet.flags.get_or_insert_default(), format!("--{FLAG}="));
    let flagged = flags.iter().rev().find_map(|flag| flag.strip_prefix(&prefix));
    let listed = kubelet.config.as_ref().map_or(json!([]), |it| it["registerWithTaints"].clone());
    let listed = Vec::from_iter(listed.as_array().into_iter().flatten().filter_map(written));
    let all = merged(flagged.unwrap_or(&listed.join(",")), taints);
    flags.retain(|flag| !flag.starts_with(&prefix));
    flags.push(prefix + &all);
}

/// A taint as the flag has it.
pub(in crate::capi) fn written(taint: &Value) -> Option<String> {
    let (key, effect) = (taint["key"].as_str()?, taint["effect"].as_str()?);
    Some(match taint["value"].as_str().filter(|it| !it.is_empty()) {
        Some(value) => format!("{key}={value}:{effect}"),
        None => format!("{key}:{effect}"),
    })
}

/// An API server refuses a Node that has two taints with the same key and effect.
fn merged(own: &str, taints: &[String]) -> String {
    fn identity(taint: &str) -> (Option<&str>, Option<&str>) {
        (taint.split(['=', ':']).next(), taint.rsplit(':').next())
    }
    let is_kept = |own: &&str| !taints.iter().any(|it| identity(it) == identity(own));
    let own = own.trim_matches(['"', '\'']).split(',').filter(|it| !it.is_empty()).filter(is_kept);
    Vec::from_iter(own.chain(taints.iter().map(String::as_str))).join(",")
}
