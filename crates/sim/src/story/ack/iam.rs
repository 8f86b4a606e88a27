//! The IAM objects that only some fleets have.

use kedge_api::annotations::ADOPT;
use serde_json::json;

use super::parts::{Part, Place, with_unknown_policy};
use crate::manifests::{self, Manifest, allowing, aws_policy, reference};
use crate::story::dice::Dice;
use crate::{ACCOUNT, Stage};

pub(super) static PARTS: &[Part] = &[
    Part { optional: true, draft: user, spoil: with_unknown_policy },
    Part { optional: true, draft: group, spoil: with_unknown_policy },
    Part { optional: true, draft: profile, spoil: |it| it.with("roleRef", reference("no")) },
    Part { optional: true, draft: provider, spoil: |it| it.with("thumbprints", ["short"]) },
    Part { optional: true, draft: linked_role, spoil: |it| it.with("description", "\u{2603}") },
];

/// Whether the fleet of this seed has these parts.
pub(super) fn is_in(seed: u64) -> bool {
    seed % 4 == 1
}

fn with_policies(identity: &Manifest, place: &Place, dice: &mut Dice) -> Manifest {
    let inline = dice.maybe(&[allowing(&["ec2:DescribeVpcs"]), allowing(&["sqs:*"])]);
    (identity.with("path", dice.pick(&["/", "/staff/"])))
        .with("policyRefs", dice.maybe(&[[reference(&place.name("policy"))]]))
        .with("inlinePolicies", inline.map(|document| json!({"extra": document})))
}

/// Where the store may be lost, what has no tag yet is found again only by adoption.
fn recoverable(manifest: Manifest, dice: &Dice) -> Manifest {
    if dice.may_drop { manifest } else { manifest.annotated(ADOPT, "true") }
}

fn user(place: &Place, dice: &mut Dice) -> Manifest {
    with_policies(&manifests::user(&place.name("deployer")), place, dice)
        .with("permissionsBoundaryRef", dice.maybe(&[reference(&place.name("policy"))]))
        .with("tags", dice.tag_list())
}

fn group(place: &Place, dice: &mut Dice) -> Manifest {
    recoverable(with_policies(&manifests::group(&place.name("admins")), place, dice), dice)
}

fn profile(place: &Place, dice: &mut Dice) -> Manifest {
    let roles = ["nodes", "control-plane"].map(|role| reference(&place.name(role)));
    let profile = manifests::instance_profile(&place.name("bastion"));
    profile.with("roleRef", dice.maybe(&roles)).with("tags", dice.tag_list())
}

fn provider(place: &Place, dice: &mut Dice) -> Manifest {
    let thumbprint = dice.pick(&["a", "B"]).repeat(40);
    manifests::oidc_provider(&place.name("issuer"))
        .with("clientIDs", dice.pick(&[["sts", "app"], ["web", "sts"]]))
        .with("thumbprints", dice.always().then_some([thumbprint]))
        .with("tags", dice.tag_list())
}

fn linked_role(place: &Place, dice: &mut Dice) -> Manifest {
    let role = manifests::linked_role("autoscaling").with("customSuffix", &place.cluster);
    recoverable(role.with("description", dice.maybe(&["First", "Second"])), dice)
}

/// Somebody changes what these parts set.
pub(super) fn drift(stage: &Stage, applied: &[Manifest]) {
    let (outsider, admin) = (stage.outsider(), aws_policy("AdministratorAccess"));
    for key in applied.iter().map(Manifest::key) {
        let (kind, name) = (key.kind.as_str(), key.name.as_str());
        if kind == "User" || kind == "Group" {
            let parameters = [(&*format!("{kind}Name"), name), ("PolicyArn", &admin)];
            outsider.iam(&format!("Attach{kind}Policy"), &parameters);
        } else if kind == "OpenIDConnectProvider" {
            let arn = manifests::oidc_provider_arn(name);
            let parameters = [("OpenIDConnectProviderArn", &*arn), ("ClientID", "intruder")];
            outsider.iam("AddClientIDToOpenIDConnectProvider", &parameters);
        }
    }
}

/// Whether no tag can show whose the object's resource is.
pub(super) fn is_untagged(manifest: &Manifest) -> bool {
    manifest.key().kind == "Group"
}

/// The manifests, as their owners apply them to a store that has lost its records.
pub(super) fn for_a_new_store(fleet: &[Manifest]) -> Vec<Manifest> {
    let adopting =
        |it: &Manifest| if is_untagged(it) { it.annotated(ADOPT, "true") } else { it.clone() };
    fleet.iter().map(adopting).collect()
}

/// There is one group for each manifest, and no other.
pub(super) fn check_groups(stage: &Stage, fleet: &[Manifest]) -> Result<(), String> {
    let world = stage.sandbox.world();
    let found = world[ACCOUNT]["global"]["groups"].as_object().into_iter().flatten();
    let found = Vec::from_iter(found.map(|(name, _)| name.clone()));
    let wanted =
        Vec::from_iter(fleet.iter().filter(|it| is_untagged(it)).map(|it| it.key().name.clone()));
    (found == wanted)
        .then_some(())
        .ok_or_else(|| format!("the groups are {found:?}, not {wanted:?}"))
}
