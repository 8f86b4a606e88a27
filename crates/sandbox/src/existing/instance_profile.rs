//! Instance profiles that are taken to exist, each with a role of the same name.

use jiff::Timestamp;

use super::{DeclareError, Existing, note};
use crate::arn::Arn;
use crate::context::Context;
use crate::iam::InstanceProfile;
use crate::state::World;

const KIND: &str = "instance profile";

/// How the names of the profiles that `clusterawsadm` makes end.
const BOOTSTRAPPED: &str = ".cluster-api-provider-aws.sigs.k8s.io";

pub(super) fn add(world: &mut World, text: &str, now: Timestamp) -> Result<(), DeclareError> {
    let arn = Arn::iam(text, "instance-profile").ok_or_else(|| DeclareError::Arn(text.into()))?;
    if world.instance_profiles.get(&arn.iam_key()).is_none() {
        let role = text.replacen(":instance-profile/", ":role/", 1);
        Existing::Role { arn: role.clone() }.add_to(world, now)?;
        let role = world.roles.get(&arn.iam_key()).map_or(role, |it| it.arn.clone());
        let profile = InstanceProfile::for_nodes(arn.name().to_owned(), role, now);
        world.instance_profiles.insert(arn.iam_key(), profile);
        note(world, KIND, text);
    }
    Ok(())
}

/// Removes a profile that was only assumed, and gives the key of its note.
pub(super) fn forget(world: &mut World, arn: Arn) -> Option<String> {
    let Arn { partition, account, resource, .. } = arn;
    let note = format!("{KIND}/arn:{partition}:iam::{account}:{resource}");
    world.assumed.get(&note)?;
    world.instance_profiles.remove(&arn.iam_key()).map(|_| note)
}

impl Context<'_> {
    /// Takes one of Cluster API's usual profiles to exist, if the sandbox is set up to. Of any
    /// other, a client may be asking whether the name is free.
    pub fn assume_instance_profile(&mut self, name: &str) {
        let is_usual =
            name.ends_with(BOOTSTRAPPED) && !self.config.expected_profiles.contains(name);
        if self.config.assume_existing && is_usual {
            let (partition, now) = (self.partition(), self.now());
            let arn = format!("arn:{partition}:iam::{}:instance-profile/{name}", self.call.account);
            add(self.world, &arn, now).ok();
        }
    }
}
