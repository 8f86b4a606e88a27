//! The tag that shows which object of which store a resource belongs to.

use kedge_api::ObjectKey;

use crate::digest;

/// The tag's key.
pub const TAG: &str = kedge_api::annotations::OWNER;

/// The longest tag value that both IAM and EKS take.
const LONGEST: usize = 256;

/// The tag's value: `<instance>/<group>/<kind>/<namespace>/<name>`.
///
/// Where that is too long, all but the instance is hashed, so that the store can still be told.
pub fn of(instance: &str, object: &ObjectKey) -> String {
    let [group, kind, namespace, name] = object.fields();
    let plain = format!("{instance}/{group}/{kind}/{namespace}/{name}");
    if plain.len() <= LONGEST { plain } else { format!("{instance}/sha256:{}", digest(&plain)) }
}

/// The instance that a tag's value names.
pub fn instance(owner: &str) -> &str {
    owner.split('/').next().unwrap_or_default()
}

/// The object that a tag's value names, unless it is hashed.
pub(crate) fn object(owner: &str) -> Option<ObjectKey> {
    let mut parts = owner.split('/').skip(1);
    Some(ObjectKey::new(parts.next()?, parts.next()?, parts.next()?, parts.next()?))
}

#[cfg(test)]
mod tests {
    use kedge_api::GroupKind;

    use super::*;

    const ROLE: GroupKind = GroupKind { group: "iam.services.k8s.aws", kind: "Role" };

    #[test]
    fn the_tag_names_the_instance_and_the_object() {
        let owner = of("prod", &ROLE.key("platform", "tern"));
        assert_eq!(owner, "prod/iam.services.k8s.aws/Role/platform/tern");
    }

    #[test]
    fn a_long_tag_is_hashed_and_still_names_the_instance() {
        let owner = of("prod", &ROLE.key("platform", &"a".repeat(253)));
        assert_eq!(
            owner,
            "prod/sha256:547dcf3b5a52a8c309af961265ed0084b9662b178c033e3822ddfc0310ed1699"
        );
        assert_eq!(instance(&owner), "prod");
    }
}
