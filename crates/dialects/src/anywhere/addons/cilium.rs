//! Installing Cilium, and upgrading it as its makers ask: one minor version at a time, and after a
//! pre-flight check has pulled the new image to every node and found the policies valid.

use kedge_plan::resources::addons::{Addon, Source, WantedAddon};
use kedge_plan::{Code, Inquiry, Pending, Recipe, ResourceId, View, Want};

use super::chart::Settings;
use super::{CILIUM, Target, removed, series};

pub(super) const PREFLIGHT: &str = "cilium-preflight";

/// The version that the cluster began with, whose defaults it keeps.
const FIRST: &str = "first";

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Cilium {
    pub target: Target,
    pub settings: Settings,
}

/// The check that runs beside the old version.
#[derive(Debug, PartialEq)]
pub(super) struct Preflight(pub Cilium);

impl Cilium {
    /// The check that an upgrade has to pass, if one is due; a wait if it may not begin.
    fn trial(&self, found: &Addon, view: &View) -> Pending<Option<Source>> {
        let Some(installed) = found.version().filter(|_| !self.settings.is_left_to_user()) else {
            return Ok(None);
        };
        let release = self.target.release(view)?;
        let wanted = Settings::version(release);
        if installed == wanted {
            return Ok(None);
        }
        if let Some((from, to)) = series(installed).zip(series(wanted))
            && from.0 == to.0
            && from.1.abs_diff(to.1) > 1
        {
            let message = format!("Cilium cannot go from {installed} to {wanted} in one step");
            let fix = "first name a release of EKS Anywhere that has the minor version between";
            return Err(Code::UpgradeBlocked.because(message).fix(fix));
        }
        // With the network down there is nothing to lose, and the edit may be the cure.
        if found.is_down {
            return Ok(None);
        }
        if !self.target.is_upgraded(view) {
            let message = format!("Cilium {wanted} follows the upgrade of the control plane");
            return Err(Code::ClusterUpgrading.because(message));
        }
        self.settings.preflight(release).map(Some)
    }

    fn source(&self, found: &Addon, cx: &mut Inquiry) -> Pending<Source> {
        if let Some(trial) = self.trial(found, cx)?
            && !self.target.observe(PREFLIGHT, cx)?.runs(&trial)
        {
            let message = format!("Cilium {} waits for its pre-flight check", trial.version);
            return Err(match cx.claim_in(cx.object(), PREFLIGHT) {
                Some(check) => cx.behind(check, Code::DependencyNotReady, &message),
                None => Code::DependencyNotReady.because(message),
            });
        }
        let first = cx.recall(FIRST).or_else(|| series(found.version()?));
        first.iter().for_each(|first| cx.note(FIRST, first));
        self.settings.source(self.target.release(cx)?, first)
    }
}

impl Recipe for Cilium {
    fn id(&self, view: &View) -> Option<Pending<ResourceId>> {
        Some(self.target.addon(CILIUM, view))
    }

    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let found = self.target.observe(CILIUM, cx)?;
        Ok(Want::spec::<Addon>(match (self.source(&found, cx), found.version()) {
            (source, Some(_)) if self.settings.is_left_to_user() => {
                WantedAddon::Once(source.unwrap_or_default())
            }
            (source, None) if self.settings.is_left_to_user() => WantedAddon::Once(source?),
            (Err(cause), Some(_)) => {
                cx.wait(cause);
                WantedAddon::AsInstalled
            }
            (source, _) => WantedAddon::From(source?),
        }))
    }
}

impl Recipe for Preflight {
    fn id(&self, view: &View) -> Option<Pending<ResourceId>> {
        Some(self.0.target.addon(PREFLIGHT, view))
    }

    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let found = self.0.target.observe(CILIUM, cx)?;
        match self.0.trial(&found, cx) {
            Ok(Some(trial)) => Ok(Want::spec::<Addon>(WantedAddon::From(trial))),
            Err(cause) if cause.code() == Code::Observing => Err(cause),
            Ok(None) | Err(_) => Ok(removed(&self.0.target.observe(PREFLIGHT, cx)?)),
        }
    }
}
