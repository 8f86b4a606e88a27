//! An EC2 launch template.
//!
//! Its versions cannot change, and each that Kedge makes has the digest of its
//! [inputs](Launch::inputs) in its description. So what is wanted exists if a version has that
//! digest, whatever bytes it holds, and whether or not the answer to making it ever came.

mod inheritance;
mod launch;

use std::collections::BTreeMap;

pub use self::inheritance::Contents;
pub use self::launch::{HostName, Launch, MetadataService, Spot, UserData, Volume};
use super::image;
use crate::resources::Retag;
use crate::{
    Arn, Change, Field, Observable, Pending, Planner, Resource, ResourceId, Scope, Step, Tags,
    Verb, View, owner,
};

/// What the description of a version begins with, before the digest.
const DESCRIBED: &str = "kedge/inputs=";

/// The tag that gives a digest to the version that was in use at adoption: `<number>:<digest>`.
const INHERITED: &str = "kedge/inputs";

/// How many versions stay beside the one in use and the default, which EC2 never deletes.
const SPARES: usize = 2;

/// The most versions that one call deletes.
const MOST_PRUNED: usize = 200;

/// A launch template, as EC2 has it.
#[derive(Clone, Debug, PartialEq)]
pub struct LaunchTemplate {
    /// The ID that EC2 gave it.
    pub template_id: String,
    /// The number of its default version.
    pub default_version: i64,
    /// Its versions, by number. A map would keep room for eleven of them if they were not boxed.
    pub versions: BTreeMap<i64, Box<Version>>,
    /// Its tags.
    pub tags: Tags,
}

/// What matters of a version.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Version {
    /// Its description.
    pub description: Option<String>,
    /// The ID of its image.
    pub image: Option<String>,
    /// Its instance type.
    pub instance_type: Option<String>,
    /// Its key pair.
    pub key_pair: Option<String>,
    /// The rest.
    pub contents: Contents,
}

/// A launch template, as it should be.
#[derive(Clone, Debug, PartialEq)]
pub struct WantedLaunchTemplate {
    /// What one of its versions should launch.
    pub launch: Field<Launch>,
    /// Who launches from it.
    pub usage: Option<Usage>,
    /// Its tags.
    pub tags: Field<Tags>,
}

/// The version that a group of instances runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Usage {
    /// Its number.
    pub version: i64,
    /// Whether the group may be on its way to another.
    pub is_moving: bool,
    /// Whether the group runs an older Kubernetes than the image that is wanted.
    pub is_behind: bool,
}

/// What the driver can do to a launch template. All but the first name it by its ID.
#[derive(Clone, Debug, PartialEq)]
pub enum LaunchTemplateAction {
    /// Makes it, with its first version and these tags.
    Create(Box<NewVersion>, Tags),
    /// Adds a version.
    Extend(String, Box<NewVersion>),
    /// Deletes these versions.
    Prune(String, Vec<i64>),
    /// Changes tags.
    Retag(String, Retag),
    /// Deletes it.
    Delete(String),
}

/// What a version is made with.
#[derive(Clone, Debug, PartialEq)]
pub struct NewVersion {
    /// Its description.
    pub description: String,
    /// The ID of the image that was picked.
    pub image: String,
    /// That image's root device, where there is a root volume to set.
    pub root_device: Option<String>,
    /// The rest.
    pub launch: Launch,
}

impl NewVersion {
    /// Images are looked up only here, so a template at rest asks for none.
    fn of(Field { path, value: launch }: &Field<Launch>, view: &View) -> Pending<Box<Self>> {
        let resolve = || {
            let image = launch.image.resolve(launch.instance_type.as_deref(), view)?;
            let device = launch.root_volume.as_ref().map(|_| image::root_device(&image, view));
            let root_device = device.transpose()?;
            let description = format!("{DESCRIBED}{}", launch.inputs());
            Pending::Ok(Box::new(Self { description, image, root_device, launch: launch.clone() }))
        };
        resolve().map_err(|cause| cause.at(path))
    }

    fn predicted(&self) -> Version {
        Version {
            description: Some(self.description.clone()),
            image: Some(self.image.clone()),
            instance_type: self.launch.instance_type.clone(),
            key_pair: self.launch.key_pair.clone(),
            contents: Contents::default(),
        }
    }

    fn changes(&self, path: &str, before: Option<&Version>) -> Vec<Change> {
        let (from, to) = (before.map(Version::outline), self.predicted().outline());
        Vec::from_iter((from.as_ref() != Some(&to)).then(|| Change::new(path, from, to)))
    }
}

impl Version {
    fn outline(&self) -> String {
        let parts = [&self.instance_type, &self.image, &self.key_pair];
        Vec::from_iter(parts.into_iter().flatten().map(String::as_str)).join(", ")
    }
}

impl LaunchTemplate {
    /// The template of this name.
    pub fn id(scope: &Scope, name: &str) -> ResourceId {
        ResourceId::new::<Self>(scope.clone(), name)
    }

    /// The version that launches what is wanted, once there is one. That in use comes first.
    pub fn version_for(&self, wanted: &WantedLaunchTemplate) -> Option<i64> {
        let (inputs, in_use) = (wanted.launch.value.inputs(), wanted.usage.map(|it| it.version));
        let mut numbers = in_use.into_iter().chain(self.versions.keys().rev().copied());
        numbers.find(|number| self.inputs_of(*number) == Some(&inputs))
    }

    fn inputs_of(&self, number: i64) -> Option<&str> {
        let description = self.versions.get(&number)?.description.as_deref();
        let inherited = || self.tags.get(INHERITED)?.strip_prefix(&format!("{number}:"));
        description.and_then(|it| it.strip_prefix(DESCRIBED)).or_else(inherited)
    }

    /// Whether this version is another tool's, and was kept at adoption.
    pub fn is_inherited(&self, number: i64) -> bool {
        self.tags.get(INHERITED).is_some_and(|it| it.starts_with(&format!("{number}:")))
    }

    fn is_foreign(&self) -> bool {
        self.versions.keys().all(|number| self.inputs_of(*number).is_none())
    }

    /// The version in use of a template that another tool made, if it passes for what is wanted.
    fn inheritance(&self, wanted: &WantedLaunchTemplate) -> Option<i64> {
        let in_use = wanted.usage.filter(|it| self.is_foreign() && !it.is_behind)?.version;
        let (version, Field { path, value: launch }) =
            (self.versions.get(&in_use)?, &wanted.launch);
        (version.has_outline_of(launch) && version.contents.differences(launch, path).is_empty())
            .then_some(in_use)
    }

    fn prune(&self, in_use: i64, cx: &mut Planner<Self>) {
        let others = self.versions.keys().rev().copied();
        let others = others.filter(|number| ![in_use, self.default_version].contains(number));
        let old = Vec::from_iter(others.skip(SPARES).take(MOST_PRUNED));
        if !old.is_empty() {
            let action = LaunchTemplateAction::Prune(self.template_id.clone(), old);
            cx.step(Step::new(format!("delete old versions of {}", cx.id), action, Vec::new()));
        }
    }
}

impl Observable for LaunchTemplate {
    const KIND: &'static str = "ec2-launch-template";
}

impl Resource for LaunchTemplate {
    const NOUN: &'static str = "launch template";
    const READ_TOGETHER: bool = true;
    const READ_IN_TURN: bool = true;
    type Wanted = WantedLaunchTemplate;
    type Action = LaunchTemplateAction;

    fn owner(&self) -> Option<&str> {
        self.tags.get(owner::TAG).map(String::as_str)
    }

    fn incarnation(&self) -> String {
        self.template_id.clone()
    }

    fn arn(&self) -> Option<&Arn> {
        None
    }

    fn create(wanted: &Self::Wanted, cx: &mut Planner<Self>) -> Pending<Step<Self::Action>> {
        let first = NewVersion::of(&wanted.launch, cx.view)?;
        let mut changes = first.changes(wanted.launch.path, None);
        let tags = cx.initial_tags(&wanted.tags, &mut changes);
        let action = LaunchTemplateAction::Create(first, tags);
        Ok(Step::new(format!("create {}", cx.id), action, changes))
    }

    fn adopt(&self, owner: &str) -> Self::Action {
        LaunchTemplateAction::Retag(self.template_id.clone(), Retag::owner(owner))
    }

    fn unmark(&self, cx: &mut Planner<Self>) -> Pending<()> {
        cx.untag(&self.tags, |retag| LaunchTemplateAction::Retag(self.template_id.clone(), retag));
        Ok(())
    }

    fn update(&self, wanted: &Self::Wanted, cx: &mut Planner<Self>) -> Pending<()> {
        let retag = |retag| LaunchTemplateAction::Retag(self.template_id.clone(), retag);
        let mut tags = self.tags.clone();
        tags.remove(INHERITED);
        cx.retag(&wanted.tags, &tags, retag);

        if let Some(current) = self.version_for(wanted) {
            let is_at_rest = wanted.usage.is_some_and(|it| it.version == current && !it.is_moving);
            if is_at_rest && !self.is_inherited(current) {
                self.prune(current, cx);
            }
        } else if let Some(number) = self.inheritance(wanted) {
            let mark = (INHERITED.into(), format!("{number}:{}", wanted.launch.value.inputs()));
            let what = format!(
                "keep version {number} of {} as it is, with anything that it has beyond the spec",
                cx.id
            );
            let step = Step::new(what, retag(Retag::Set([mark].into())), Vec::new());
            cx.step(Step { verb: Verb::Adopt, ..step });
        } else {
            let next = NewVersion::of(&wanted.launch, cx.view)?;
            let in_use = wanted.usage.and_then(|it| self.versions.get(&it.version));
            let before = in_use.or(self.versions.values().next_back()).map(Box::as_ref);
            let mut changes = next.changes(wanted.launch.path, before);
            if let Some(theirs) = before.filter(|_| self.is_foreign()) {
                changes.extend(theirs.contents.differences(&next.launch, wanted.launch.path));
            }
            let action = LaunchTemplateAction::Extend(self.template_id.clone(), next);
            cx.step(Step::new(format!("add a version to {}", cx.id), action, changes));
        }
        Ok(())
    }

    fn delete(
        &self,
        _: Option<&Self::Wanted>,
        cx: &mut Planner<Self>,
    ) -> Pending<Step<Self::Action>> {
        let action = LaunchTemplateAction::Delete(self.template_id.clone());
        Ok(Step::new(format!("delete {}", cx.id), action, Vec::new()))
    }

    fn predict(id: &ResourceId, before: Option<Self>, action: &Self::Action) -> Option<Self> {
        if let LaunchTemplateAction::Create(first, tags) = action {
            return Some(Self {
                template_id: format!("(the ID of {})", id.name),
                default_version: 1,
                versions: [(1, first.predicted().into())].into(),
                tags: tags.clone(),
            });
        }
        let mut template = before?;
        match action {
            LaunchTemplateAction::Create(..) | LaunchTemplateAction::Delete(_) => return None,
            LaunchTemplateAction::Extend(_, next) => {
                let number = template.versions.keys().next_back().map_or(1, |last| last + 1);
                template.versions.insert(number, next.predicted().into());
            }
            LaunchTemplateAction::Prune(_, old) => {
                template.versions.retain(|number, _| !old.contains(number));
            }
            LaunchTemplateAction::Retag(_, retag) => retag.apply(&mut template.tags),
        }
        Some(template)
    }
}
