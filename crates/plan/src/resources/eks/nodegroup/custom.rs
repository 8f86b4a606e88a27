//! Node groups whose launch template names the image.
//!
//! EKS does not look inside such an image. It records the version that the cluster had at the last
//! roll, and holds the cluster to that. So Kedge keeps image, record and control plane in step.

use jiff::{SignedDuration, Timestamp};

use super::{Nodegroup, Template, WantedImage};
use crate::{Cause, Code, Field, Minor, Pending, Planner};

/// Begins the record's note of the last image that nodes got without its version being known.
const UNPLACED: &str = "unplaced-image=";

/// A control plane that is upgraded this soon after such a roll was a part of the same commit.
const SAME_COMMIT: SignedDuration = SignedDuration::from_hours(3);

/// What is known of the image in a launch template.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Source {
    /// Nothing: there is no template, or it is not Kedge's.
    #[default]
    Opaque,
    /// The user names the image.
    Named {
        /// Its ID.
        image: String,
        /// Its version of Kubernetes, if anything shows that.
        runs: Option<Minor>,
    },
    /// The image is looked up anew for each version.
    LookedUp {
        /// The version that it is looked up for now.
        runs: Option<Minor>,
        /// The last version that there is one for, if its line has ended.
        last: Option<Minor>,
    },
}

impl Source {
    /// The image's version of Kubernetes, where that is known.
    pub fn runs(&self) -> Option<Minor> {
        match self {
            Self::Opaque => None,
            Self::Named { runs, .. } | Self::LookedUp { runs, .. } => *runs,
        }
    }
}

impl Nodegroup {
    /// The version of its template that it is to roll onto now, if any.
    pub(super) fn custom_roll(
        &self,
        wanted: &WantedImage,
        cx: &mut Planner<Self>,
    ) -> Pending<Option<Template>> {
        let Field { path, value: pinned } = wanted.version;
        let pinned = pinned.filter(|_| !cx.terms.ignores(path));
        let next = self.next_template(wanted, cx.terms);
        if wanted.source == Source::Opaque && next.is_none() {
            return self.check_opaque(wanted, cx).map(|()| None);
        }
        let cluster = cx.cluster()?.version;
        let runs = wanted.source.runs().or(pinned);
        let goal = match &wanted.source {
            Source::LookedUp { .. } => {
                self.check_downgrade(&wanted.version, cx)?;
                pinned.or_else(|| cx.cluster_goal())
            }
            _ => runs,
        };
        if let (Source::Named { image, .. }, Some(pinned), Some(runs)) =
            (&wanted.source, pinned, runs)
            && pinned > runs
        {
            let message = format!("the image {image} is for {runs}, and the version is {pinned}");
            let fix = format!("name an image for {pinned}");
            cx.wait(Code::InvalidSpec.because(message).fix(fix).at(path));
        }

        if next.is_some() {
            let needed = runs.or_else(|| self.presumed_version(wanted, cluster, cx));
            return match needed.filter(|_| needed > cluster.max(self.version)) {
                Some(needed) => Err(self.too_early(needed, cluster, cx).at(path)),
                None => {
                    self.note_unplaced(wanted, cx);
                    Ok(next)
                }
            };
        }
        let runs = runs.or_else(|| self.placed_in_hindsight(wanted, cx));
        // Its nodes got the image before the cluster was there. Only a roll corrects the record.
        let is_current = wanted.template_version.value.is_some()
            && self.template.as_ref().is_some_and(|it| it.version == wanted.template_version.value);
        if is_current && runs > self.version && runs <= cluster {
            if !wanted.is_inherited || cx.cluster_goal() > cluster {
                return Ok(wanted.template());
            }
            cx.warn(format!(
                "EKS has an older version on record for {} than its image runs; to correct that, \
                 its nodes are replaced before the cluster's next upgrade",
                cx.id
            ));
            return Ok(None);
        }
        let is_behind = matches!(wanted.source, Source::LookedUp { .. }) && self.version < cluster;
        match goal.filter(|_| goal > cluster) {
            // The cluster's next hop waits for this group, and not the other way round.
            Some(_) if is_behind => {
                cx.wait(Code::DependencyNotReady.because("waiting for its next launch template"));
            }
            Some(goal) => cx.wait(cx.awaiting_cluster(goal)),
            None => {}
        }
        Ok(None)
    }

    /// A new image that shows no version, and comes with an upgrade, is taken to be for that.
    fn presumed_version(
        &self,
        wanted: &WantedImage,
        cluster: Option<Minor>,
        cx: &Planner<Self>,
    ) -> Option<Minor> {
        let Source::Named { image, .. } = &wanted.source else { return None };
        let is_new = self.release.as_ref() != Some(image);
        // The cluster waits for a group that is behind or unhealthy.
        let can_wait = self.version >= cluster && self.life.trouble(cx.id).is_none();
        cluster.map(Minor::next).filter(|_| is_new && can_wait && cx.cluster_goal() > cluster)
    }

    /// Notes a new image that shows no version: its pool may have been applied before its cluster.
    fn note_unplaced(&self, wanted: &WantedImage, cx: &mut Planner<Self>) {
        let Some((image, note)) = self.unplaced(wanted) else { return };
        let set = &mut cx.memory.set;
        if self.release.as_ref() != Some(image) && !set.iter().any(|it| it.starts_with(&note)) {
            set.retain(|it| !it.starts_with(UNPLACED));
            set.insert(format!("{note}{:.0}", cx.view.now()));
        }
    }

    /// The next version, for an image that its nodes got shortly before.
    fn placed_in_hindsight(&self, wanted: &WantedImage, cx: &Planner<Self>) -> Option<Minor> {
        let (_, note) = self.unplaced(wanted)?;
        let time = cx.memory.set.iter().find_map(|it| it.strip_prefix(&note))?;
        let is_recent = cx.view.now() < time.parse::<Timestamp>().ok()? + SAME_COMMIT;
        let next = self.version?.next();
        (is_recent && cx.cluster_goal() >= Some(next)).then_some(next)
    }

    /// An image of unknown version, and how a note of it at the group's present version begins.
    fn unplaced<'w>(&self, wanted: &'w WantedImage) -> Option<(&'w String, String)> {
        let Source::Named { image, runs: None } = &wanted.source else { return None };
        Some((image, format!("{UNPLACED}{image} {} ", self.version?)))
    }

    fn too_early(&self, needed: Minor, cluster: Option<Minor>, cx: &Planner<Self>) -> Cause {
        if self.version >= cluster {
            return cx.awaiting_cluster(needed);
        }
        Code::InvalidSpec
            .because(format!("{} must catch up with its cluster before {needed}", cx.id))
            .fix("give it an image for each Kubernetes version in turn")
    }

    /// Without a new version of its template, the spec's version and release can do nothing.
    fn check_opaque(&self, wanted: &WantedImage, cx: &mut Planner<Self>) -> Pending<()> {
        let Field { path, value: pinned } = wanted.version;
        if let Some(needed) = pinned.filter(|_| pinned > self.version && !cx.terms.ignores(path)) {
            return Err(Code::InvalidSpec
                .because(format!("{} runs a custom image, which EKS cannot upgrade", cx.id))
                .fix(format!("give it a launch template version whose image runs {needed}"))
                .at(path));
        }
        let stale_version = pinned.is_some() && pinned != self.version;
        let stale_release = wanted.release.value.is_some() && wanted.release.value != self.release;
        for (is_stale, path) in [(stale_version, path), (stale_release, wanted.release.path)] {
            if is_stale {
                cx.warn(format!("{path} has no effect: the launch template names the image"));
            }
        }
        Ok(())
    }
}
