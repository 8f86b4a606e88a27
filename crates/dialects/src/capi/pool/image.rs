//! The image in a pool's launch template, and the version of Kubernetes that it is for.

use kedge_plan::resources::ec2::image::ImageChoice;
use kedge_plan::resources::eks::Nodegroup;
use kedge_plan::resources::eks::nodegroup::Source;
use kedge_plan::{Cause, Code, Minor, Pending, View};

use super::{Bootstrap, Pool};
use crate::capi::launch::{Picking, Picture, cluster_version, named_image};

/// A field of the MachinePool.
pub(super) const VERSION: &str = "spec.template.spec.version";
pub(super) const AMI_TYPE: &str = "spec.amiType";
pub(super) const AMI: &str = "spec.awsLaunchTemplate.ami";

impl Pool {
    /// The version that its MachinePool names.
    pub(super) fn pin(&self) -> Option<Minor> {
        self.machines().ok()?.version.as_deref().and_then(Minor::parse)
    }

    /// The version that its nodes should run now: never past the cluster's, and never back.
    pub(super) fn version_now(&self, running: Option<&Nodegroup>, view: &View) -> Pending<Minor> {
        let cluster = cluster_version(&self.cluster, self.cluster_version.as_deref(), view)?;
        let version = self.pin().map_or(cluster, |pinned| pinned.min(cluster));
        Ok(running.and_then(|it| it.version).map_or(version, |own| own.max(version)))
    }

    fn picking(&self) -> Pending<&Picking> {
        let none = || Code::Internal.because("the pool has no launch template");
        self.picking.as_ref().ok_or_else(none)?.as_ref().map_err(Cause::clone)
    }

    pub(super) fn image(&self, running: Option<&Nodegroup>, view: &View) -> Pending<ImageChoice> {
        let picking = self.picking()?;
        let picture = Picture {
            version: self.version_now(running, view),
            written: self.machines()?.version.as_deref(),
            bootstrap: &self.bootstrap,
            path: AMI,
        };
        picking.choose(picture, view)
    }

    /// What the node group's planner is told of the image.
    pub(super) fn source(&self, running: Option<&Nodegroup>, view: &View) -> Pending<Source> {
        let now = self.version_now(running, view).ok();
        Ok(match self.picking() {
            Ok(Picking::Named(image)) => {
                let shown =
                    named_image(image, view)?.zip(now).and_then(|(it, now)| it.version(now));
                Source::Named { image: image.clone(), runs: shown.or(self.pin()) }
            }
            Ok(Picking::Recommended(family)) => Source::LookedUp { runs: now, last: family.last() },
            Ok(Picking::Newest { .. }) | Err(_) => Source::LookedUp { runs: now, last: None },
        })
    }

    /// How its nodes join: as the MachinePool says, or else as EKS's own image expects.
    pub(super) fn joining(&self) -> Pending<Option<Bootstrap>> {
        let usual = self.picking()?.usual_bootstrap();
        Ok(self.bootstrap.clone()?.or(usual))
    }
}
