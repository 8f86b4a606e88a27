//! What nodes boot, and rolling them onto something newer.

use super::{Nodegroup, NodegroupAction, Source};
use crate::resources::eks::Cluster;
use crate::{Change, Code, Field, Minor, Pending, Planner, Step, Terms};

/// The AMI type of a node group whose launch template names the image.
pub const CUSTOM: &str = "CUSTOM";

/// One version of a launch template. EKS reports both ID and name, and takes only one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Template {
    /// Its ID.
    pub id: Option<String>,
    /// Its name.
    pub name: Option<String>,
    /// The version; the template's default if there is none.
    pub version: Option<String>,
}

/// What nodes should boot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WantedImage {
    /// Their version. Without one, they follow a cluster whose object has a version.
    pub version: Field<Option<Minor>>,
    /// The family of machine image.
    pub ami_type: Field<Option<String>>,
    /// The exact release of the image.
    pub release: Field<Option<String>>,
    /// The launch template's ID.
    pub template_id: Field<Option<String>>,
    /// Its name, which counts only where there is no ID.
    pub template_name: Field<Option<String>>,
    /// Its version.
    pub template_version: Field<Option<String>>,
    /// What is known of the image in that version.
    pub source: Source,
    /// Whether that version is another tool's, and was kept at adoption.
    pub is_inherited: bool,
    /// Whether to replace nodes even if their pods cannot be drained.
    pub force: bool,
}

/// What a call asks nodes to boot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Image {
    /// The version to ask for.
    pub version: Option<Minor>,
    /// The release to ask for.
    pub release: Option<String>,
    /// The launch template to ask for.
    pub template: Option<Template>,
    /// The version that the node group will then report. It is not sent.
    pub reaches: Option<Minor>,
}

/// The Kubernetes version that a release is for. Bottlerocket has numbers of its own.
fn version_of(release: &str, ami_type: Option<&str>) -> Option<Minor> {
    Minor::parse(release).filter(|_| !ami_type.is_some_and(|it| it.starts_with("BOTTLEROCKET")))
}

impl WantedImage {
    /// The version that the spec names, itself or through a release, and where.
    pub(super) fn pin(&self, ami_type: Option<&str>) -> Field<Option<Minor>> {
        match &self.release.value {
            Some(release) if self.version.value.is_none() => {
                self.release.with(version_of(release, ami_type))
            }
            _ => self.version.clone(),
        }
    }

    fn check(&self, ami_type: Option<&str>) -> Pending<()> {
        let released = self.release.value.as_ref().and_then(|it| version_of(it, ami_type));
        match released.zip(self.version.value) {
            Some((released, version)) if released != version => Err(Code::InvalidSpec
                .because(format!("the release is for {released}, and the version is {version}"))
                .fix(format!("name a release for {version}, or none"))
                .at(self.release.path)),
            _ => Ok(()),
        }
    }

    pub(super) fn template(&self) -> Option<Template> {
        let id = self.template_id.value.clone();
        let name = self.template_name.value.clone().filter(|_| id.is_none());
        let version = self.template_version.value.clone();
        (id.is_some() || name.is_some()).then_some(Template { id, name, version })
    }

    /// What a new node group boots, once the cluster has reached its version.
    pub(super) fn initial(
        &self,
        cluster: &Cluster,
        cx: &Planner<Nodegroup>,
        changes: &mut Vec<Change>,
    ) -> Pending<Image> {
        let ami_type = self.ami_type.value.as_deref();
        self.check(ami_type)?;
        let pin = self.pin(ami_type);
        if let Some((needed, running)) = pin.value.max(self.source.runs()).zip(cluster.version) {
            if needed > running {
                return Err(cx.awaiting_cluster(needed).at(pin.path));
            } else if needed < running && matches!(self.source, Source::LookedUp { .. }) {
                return Err(Code::InvalidSpec
                    .because(format!("a new node group takes its cluster's version, {running}"))
                    .fix(format!("ask for {running}, or for no version"))
                    .at(pin.path));
            }
        }
        for field in [&self.template_id, &self.template_name, &self.template_version] {
            cx.initial(field, changes);
        }
        let reaches = pin.value.filter(|_| ami_type != Some(CUSTOM)).or(cluster.version);
        let mut image = Image { template: self.template(), reaches, ..Image::default() };
        if ami_type != Some(CUSTOM) {
            image.version = cx.initial(&self.version, changes);
            image.release = cx.initial(&self.release, changes);
        }
        Ok(image)
    }
}

impl Nodegroup {
    /// Whether its launch template names the image. EKS then takes no version or release.
    pub fn has_custom_image(&self) -> bool {
        self.ami_type.as_deref() == Some(CUSTOM)
    }

    /// Proposes the next roll of its nodes, if they are to boot anything else.
    pub(super) fn roll(&self, wanted: &WantedImage, cx: &mut Planner<Self>) -> Pending<()> {
        self.check_template(wanted, cx);
        let mut image =
            Image { template: self.next_template(wanted, cx.terms), ..Image::default() };
        let mut changes = Vec::from_iter(image.template.iter().map(|to| {
            let from = self.template.as_ref().and_then(|it| it.version.as_ref());
            Change::new(wanted.template_version.path, from, &to.version)
        }));
        if self.has_custom_image() {
            let Some(template) = self.custom_roll(wanted, cx)? else { return Ok(()) };
            (image.template, image.reaches) = (Some(template), cx.cluster()?.version);
            if wanted.source != Source::Opaque && image.reaches != self.version {
                changes.push(Change::new(wanted.version.path, self.version, image.reaches));
            }
        } else {
            wanted.check(self.ami_type.as_deref())?;
            let to = self.next_version(wanted, cx)?;
            cx.changed(&wanted.version.with(to), self.version.as_ref(), &mut changes);
            let fits = |release: &String| {
                !cx.terms.ignores(wanted.release.path)
                    && version_of(release, self.ami_type.as_deref()).is_none_or(|it| Some(it) == to)
            };
            image.release = wanted.release.value.clone().filter(fits);
            let release = wanted.release.with(image.release.clone());
            cx.changed(&release, self.release.as_ref(), &mut changes);
            // Given no version, EKS would move the nodes to the cluster's.
            (image.version, image.reaches) = (to, to);
        }
        if !changes.is_empty() {
            let what = match image.reaches.filter(|_| image.reaches != self.version) {
                Some(version) => format!("upgrade {} to {version}", cx.id),
                None => format!("roll {}", cx.id),
            };
            let what = match self.config.sizes.desired {
                Some(0) => format!("{what}, which has no nodes"),
                Some(1) => format!("{what}, replacing its node"),
                Some(count) => format!("{what}, replacing its {count} nodes"),
                None => format!("{what}, replacing its nodes"),
            };
            let action = NodegroupAction::Roll { image, force: wanted.force };
            // Nodes that have their image gain nothing from a second try at EKS's record of it.
            let is_once_only =
                self.has_custom_image() && self.next_template(wanted, cx.terms).is_none();
            cx.update_in_turn(
                &self.life,
                Step { is_once_only, ..Step::new(what, action, changes) },
            );
        }
        Ok(())
    }

    /// One version on towards the goal, and never past the cluster.
    fn next_version(&self, wanted: &WantedImage, cx: &mut Planner<Self>) -> Pending<Option<Minor>> {
        let pin = wanted.pin(self.ami_type.as_deref());
        let is_managed = !cx.terms.ignores(wanted.version.path);
        let Some(running) = self.version.filter(|_| is_managed) else { return Ok(self.version) };
        self.check_downgrade(&pin, cx)?;
        let Some(goal) = pin.value.or_else(|| cx.cluster_goal()).filter(|goal| *goal > running)
        else {
            return Ok(self.version);
        };
        if cx.cluster()?.version > self.version {
            return Ok(Some(running.next()));
        }
        // Were it ready meanwhile, all could seem ready at the end of the cluster's last hop.
        let cause = cx.awaiting_cluster(goal);
        cx.wait(if pin.value.is_some() { cause.at(pin.path) } else { cause });
        Ok(self.version)
    }

    pub(super) fn check_downgrade(
        &self,
        pin: &Field<Option<Minor>>,
        cx: &Planner<Self>,
    ) -> Pending<()> {
        match pin.value.zip(self.version) {
            Some((pinned, running)) if pinned < running => {
                let message = format!("{} runs {running}, which is newer than {pinned}", cx.id);
                Err(Code::VersionDowngrade.because(message).at(pin.path))
            }
            _ => Ok(()),
        }
    }

    /// A node group moves only between the versions of the template that it was made with.
    fn check_template(&self, wanted: &WantedImage, cx: &mut Planner<Self>) {
        let has = self.template.clone().unwrap_or_default();
        match wanted.template_id.value {
            Some(_) => cx.immutable(&wanted.template_id, has.id.as_ref()),
            None => cx.immutable(&wanted.template_name, has.name.as_ref()),
        }
        let Field { path, value } = &wanted.template_name;
        if let Some((name, actual)) = value.as_ref().zip(has.name)
            && wanted.template_id.value.is_some()
            && *name != actual
        {
            cx.warn(format!("{path} has no effect beside an ID: the template is {actual}"));
        }
        let Field { path, value } = &wanted.template_version;
        if let Some(alias) = value.as_ref().filter(|version| is_alias(version)) {
            cx.warn(format!("{path} is {alias}, which counts only at creation: name a number"));
        }
    }

    /// The other version of its template that is wanted, if any.
    pub(super) fn next_template(&self, wanted: &WantedImage, terms: &Terms) -> Option<Template> {
        let (from, to) = (self.template.as_ref()?, wanted.template()?);
        let is_same = if to.id.is_some() { to.id == from.id } else { to.name == from.name };
        let is_new = !is_alias(to.version.as_ref()?) && to.version != from.version;
        (is_same && is_new && !terms.ignores(wanted.template_version.path)).then_some(to)
    }
}

/// `$Latest` or `$Default`, which EKS reports as the number that it stood for.
fn is_alias(template_version: &str) -> bool {
    template_version.starts_with('$')
}
