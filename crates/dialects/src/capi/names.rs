//! Upstream's default names and tags. Any other default would make a second cluster beside one
//! that upstream made.

use std::collections::BTreeMap;

use blake2::digest::consts::U27;
use blake2::{Blake2b, Digest};
use kedge_api::Object;
use kedge_plan::{Field, Tags, owner};

use super::family::Eks;

const PROVIDER: &str = "sigs.k8s.io/cluster-api-provider-aws";

/// The length from which an EKS cluster's or a Fargate profile's name is hashed.
pub(super) const LONG: usize = 100;

/// The same for a node group or a role.
pub(super) const SHORT: usize = 64;

/// The EKS name of a control plane that gives none.
pub(super) fn cluster(control_plane: &Object) -> String {
    of(control_plane, LONG)
}

/// The name in EKS of an object that gives none.
pub(super) fn of(object: &Object, limit: usize) -> String {
    joined(&object.metadata.namespace, &object.metadata.name, limit)
}

/// `<prefix>_<name>`, or a hash of that if it reaches the limit.
pub(super) fn joined(prefix: &str, name: &str, limit: usize) -> String {
    let plain = format!("{prefix}_{}", name.replace('.', "_"));
    if plain.len() < limit { plain } else { format!("capa_{}", hashed(&plain)) }
}

/// Twenty-seven digits and letters.
pub(super) fn hashed(text: &str) -> String {
    let digits = Blake2b::<U27>::digest(text).into_iter();
    digits.filter_map(|byte| char::from_digit(u32::from(byte % 36), 36)).collect()
}

/// The tag by which Kubernetes' cloud provider knows a cluster's resources.
pub(super) fn kubernetes_tag(cluster: &str) -> String {
    format!("kubernetes.io/cluster/{cluster}")
}

/// The tag by which upstream knows them.
pub(super) fn provider_tag(cluster: &str) -> String {
    format!("{PROVIDER}/cluster/{cluster}")
}

/// Upstream's marks on a resource of the cluster of this name, with a part to play such as
/// `common`. They are [birth tags](kedge_plan::Terms::birth_tags): what upstream made may bear
/// older ones, and is adopted as it is.
pub(super) fn marks(cluster: &str, name: &str, role: &str) -> Tags {
    Tags::from([
        ("Name".into(), name.into()),
        (provider_tag(cluster), "owned".into()),
        (format!("{PROVIDER}/role"), role.into()),
    ])
}

impl Eks<'_> {
    /// The control plane's `additionalTags`, overlaid with those of one of its parts.
    pub fn tags(&self, own: Option<&BTreeMap<String, String>>) -> Field<Tags> {
        let all = self.spec.additional_tags.iter().chain(own).flatten();
        let users = all.filter(|(key, _)| *key != owner::TAG && !key.starts_with("aws:"));
        Field::new("spec.additionalTags", users.map(|(k, v)| (k.clone(), v.clone())).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_no_dots_and_is_hashed_from_its_limit_on() {
        assert_eq!(joined("live", "shop.eu", SHORT), "live_shop_eu");
        assert_eq!(joined("live", &"a".repeat(58), SHORT).len(), 63);
        // As Python's hashlib.blake2b(digest_size=27) has it.
        assert_eq!(joined("live", &"a".repeat(59), SHORT), "capa_2967et8ewjjhsuj0n0x6fmxjayh");
    }
}
