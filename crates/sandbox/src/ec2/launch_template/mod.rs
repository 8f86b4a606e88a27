//! Launch templates and their versions.

pub mod data;

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use data::Launch;

use super::describe::{PageSizes, page};
use super::filter::{Filters, Paths};
use super::item::{ByName, Item, Kind, Origin};
use super::{ensure, error, required};
use crate::context::Context;
use crate::entropy;
use crate::iam::date;
use crate::state::Tags;
use crate::wire::{Answer, Input, Result};
use data::Data;

const NO_SUCH_NAME: &str = "InvalidLaunchTemplateName.NotFoundException";
const NO_SUCH_VERSION: &str = "InvalidLaunchTemplateId.VersionNotFound";
const MOST_VERSIONS: usize = 10_000;

#[derive(Clone, Serialize, Deserialize)]
pub struct LaunchTemplate {
    pub name: String,
    created: Timestamp,
    versions: BTreeMap<u32, Version>,
    default: u32,
    /// The highest number given out. That of a deleted version is not used again.
    last: u32,
}

#[derive(Clone, Serialize, Deserialize)]
struct Version {
    description: Option<String>,
    created: Timestamp,
    data: Data,
}

impl LaunchTemplate {
    /// A template whose versions, up to `last`, are all alike.
    pub fn alike(name: &str, last: u32, data: Data, created: Timestamp) -> Self {
        let version = Version { description: None, created, data };
        let versions = (1..=last).map(|number| (number, version.clone())).collect();
        Self { name: name.to_owned(), created, versions, default: 1, last }
    }

    fn latest(&self) -> u32 {
        self.versions.last_key_value().map_or(self.default, |(number, _)| *number)
    }

    /// The number that `$Default`, `$Latest` or digits stand for, whether or not it is in use.
    pub fn number(&self, version: &str) -> Option<u32> {
        match version {
            "$Default" => Some(self.default),
            "$Latest" => Some(self.latest()),
            digits => digits.parse().ok().filter(|number| *number > 0),
        }
    }

    /// What EKS reads in a version, and that version's entry in the inventory.
    pub fn launch(&self, number: u32) -> Option<(Launch, Value)> {
        let data = &self.versions.get(&number)?.data;
        Some((Launch::of(data), data::for_inventory(data)))
    }

    fn existing(&self, version: &str) -> Result<u32> {
        let number = self.number(version).filter(|number| self.versions.contains_key(number));
        let message = format!("Could not find launch template version {version} of {}", self.name);
        number.ok_or_else(|| error(NO_SUCH_VERSION, message))
    }
}

fn render_version(template: &Item<LaunchTemplate>, number: u32, version: &Version) -> Value {
    json!({
        "createTime": date(version.created),
        "defaultVersion": number == template.default,
        "launchTemplateData": version.data,
        "launchTemplateId": template.id,
        "launchTemplateName": template.name,
        "versionDescription": version.description,
        "versionNumber": number,
    })
}

impl Kind for LaunchTemplate {
    const FILTERS: Paths = &[("launch-template-name", "launchTemplateName")];
    const BY_NAME: Option<ByName> =
        Some(ByName("LaunchTemplateName", "launch-template-name", NO_SUCH_NAME));
    const PAGE_SIZES: Option<PageSizes> = Some(PageSizes(1..=200, 200));

    fn render(template: &Item<Self>, _: &Context) -> Value {
        json!({
            "createTime": date(template.created),
            "defaultVersionNumber": template.default,
            "latestVersionNumber": template.latest(),
            "launchTemplateName": template.name,
        })
    }

    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    /// How many versions it took to get to the latest depends on the route.
    fn settings(&self) -> Option<Value> {
        let latest = self.versions.last_key_value().map(|(_, it)| data::for_inventory(&it.data));
        Some(json!({"name": self.name, "latest": latest}))
    }
}

impl Context<'_> {
    /// Finds the template that a node group names. Only EKS assumes one, since a client of EC2
    /// asks for a name to learn whether it is free.
    pub fn launch_template(&mut self, id_or_name: &str) -> Option<&Item<LaunchTemplate>> {
        let named = |it: &&Item<LaunchTemplate>| it.id == id_or_name || it.name == id_or_name;
        let place = self.place();
        if !self.all().any(|it| named(&it))
            && !self.world.is_spent::<LaunchTemplate>(&place, id_or_name)
            && self.assume("launch template", id_or_name)
        {
            let (id, name) = match id_or_name.strip_prefix("lt-") {
                Some(digits) => (id_or_name.to_owned(), format!("template-{digits}")),
                None => (format!("lt-{}", entropy::hex(id_or_name, 17)), id_or_name.to_owned()),
            };
            let template = LaunchTemplate::alike(&name, 1, Data::new(), self.now());
            self.world.put(&place, &id, Origin::Assumed, Tags::new(), template);
        }
        self.all().find(named)
    }
}

/// The template that a call names, by ID or by name.
fn find<'a>(cx: &'a Context, input: &Input) -> Result<&'a Item<LaunchTemplate>> {
    match (input.text("LaunchTemplateId"), input.text("LaunchTemplateName")) {
        (Some(id), None) => cx.get(id).ok_or_else(|| super::item::not_found::<LaunchTemplate>(id)),
        (None, Some(name)) => {
            cx.all::<LaunchTemplate>().find(|it| it.name == name).ok_or_else(|| {
                error(
                    NO_SUCH_NAME,
                    format!("The launch template, with name {name}, does not exist."),
                )
            })
        }
        _ => {
            Err(error("InvalidParameterCombination", "Give the launch template's ID or its name."))
        }
    }
}

/// A version of a template, to launch an instance from.
pub struct Chosen {
    pub id: String,
    pub name: String,
    pub number: u32,
    pub data: Value,
}

/// The version that a structure of a call names.
pub fn chosen(cx: &Context, input: &Input) -> Result<Chosen> {
    version_of(cx, &find(cx, input)?.id, input.text("Version").unwrap_or("$Default"))
}

pub fn version_of(cx: &Context, id: &str, version: &str) -> Result<Chosen> {
    let absent = || super::item::not_found::<LaunchTemplate>(id);
    let template = cx.get::<LaunchTemplate>(id).ok_or_else(absent)?;
    let number = template.existing(version)?;
    let data = template.versions[&number].data.clone().into();
    Ok(Chosen { id: id.to_owned(), name: template.name.clone(), number, data })
}

fn edit<'a>(cx: &'a mut Context, input: &Input) -> Result<&'a mut Item<LaunchTemplate>> {
    let id = find(cx, input)?.id.clone();
    cx.edit(&id)
}

/// The version that a call makes: what it gives, on top of `data`.
fn version(input: &Input, mut data: Data, created: Timestamp) -> Result<Version> {
    let description = input.text("VersionDescription").map(str::to_owned);
    if description.as_ref().is_some_and(|text| text.chars().count() > 255) {
        return Err(input.invalid("VersionDescription must have at most 255 characters."));
    }
    data.extend(data::parse(input)?);
    Ok(Version { description, created, data })
}

pub fn create(cx: &mut Context, input: &Input) -> Answer {
    let name = required(input, "LaunchTemplateName")?;
    let allowed = |c: char| c.is_ascii_alphanumeric() || "().-/_".contains(c);
    ensure(
        (3..=128).contains(&name.len()) && name.chars().all(allowed),
        "InvalidLaunchTemplateName.MalformedException",
        "A launch template name must be 3 to 128 letters, digits or characters from ().-/_",
    )?;
    ensure(
        !cx.all::<LaunchTemplate>().any(|other| other.name == name),
        "InvalidLaunchTemplateName.AlreadyExistsException",
        "Launch template name already in use.",
    )?;
    let mut template = LaunchTemplate::alike(name, 1, Data::new(), cx.now());
    template.versions.insert(1, version(input, Data::new(), cx.now())?);
    Ok(json!({"launchTemplate": cx.make(input, template)?.view(cx)}))
}

pub fn create_version(cx: &mut Context, input: &Input) -> Answer {
    let now = cx.now();
    let template = edit(cx, input)?;
    let message = "The launch template has reached its limit of versions.";
    ensure(template.versions.len() < MOST_VERSIONS, "VersionLimitExceeded", message)?;
    let source = input.text("SourceVersion").map(|it| template.existing(it)).transpose()?;
    let base = source.map(|number| template.versions[&number].data.clone());
    let (number, version) = (template.last + 1, version(input, base.unwrap_or_default(), now)?);
    let view = render_version(template, number, &version);
    template.last = number;
    template.versions.insert(number, version);
    Ok(json!({"launchTemplateVersion": view}))
}

pub fn describe_versions(cx: &mut Context, input: &Input) -> Answer {
    const FILTERS: Paths = &[
        ("image-id", "launchTemplateData.imageId"),
        ("instance-type", "launchTemplateData.instanceType"),
        ("is-default-version", "defaultVersion"),
    ];
    let (template, filters) = (find(cx, input)?, Filters::parse(input, FILTERS)?);
    let listed: Vec<String> = input.list("LaunchTemplateVersion")?;
    let listed = listed.iter().map(|it| template.existing(it)).collect::<Result<Vec<_>>>()?;
    let bound = |name| input.number(name, 0..=usize::MAX);
    let range = bound("MinVersion")?.unwrap_or(0)..=bound("MaxVersion")?.unwrap_or(usize::MAX);
    // Newest first.
    let versions = template.versions.iter().rev().filter(|(number, _)| {
        (listed.is_empty() || listed.contains(number)) && range.contains(&(**number as usize))
    });
    let views = versions.map(|(number, version)| {
        (format!("{:010}", u32::MAX - number), render_version(template, *number, version))
    });
    let views = views.filter(|(_, view)| filters.admit_view(view));
    page(input, "launchTemplateVersionSet", LaunchTemplate::PAGE_SIZES, views)
}

pub fn modify(cx: &mut Context, input: &Input) -> Answer {
    let template = edit(cx, input)?;
    template.default = template.existing(required(input, "SetDefaultVersion")?)?;
    Ok(json!({"launchTemplate": find(cx, input)?.view(cx)}))
}

/// EC2 does not ask whether anything uses the template.
pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let template = find(cx, input)?;
    let (id, view) = (template.id.clone(), template.view(cx));
    cx.discard::<LaunchTemplate>(&id);
    Ok(json!({"launchTemplate": view}))
}

/// The call succeeds even if some versions cannot be deleted, and lists those.
pub fn delete_versions(cx: &mut Context, input: &Input) -> Answer {
    let template = edit(cx, input)?;
    let (mut deleted, mut kept) = (Vec::new(), Vec::new());
    let versions = input.list::<String>("LaunchTemplateVersion")?;
    ensure(versions.len() <= 200, "InvalidParameterValue", "Give at most 200 versions.")?;
    for version in versions {
        let number: u32 =
            version.parse().map_err(|_| input.invalid("A version must be a number."))?;
        let mut view = json!({
            "launchTemplateId": template.id,
            "launchTemplateName": template.name,
            "versionNumber": number,
        });
        let (code, message) = if number == template.default {
            ("unexpectedError", "The default version cannot be deleted.")
        } else if template.versions.remove(&number).is_none() {
            ("launchTemplateVersionDoesNotExist", "The launch template version does not exist.")
        } else {
            deleted.push(view);
            continue;
        };
        view["responseError"] = json!({"code": code, "message": message});
        kept.push(view);
    }
    Ok(json!({
        "successfullyDeletedLaunchTemplateVersionSet": deleted,
        "unsuccessfullyDeletedLaunchTemplateVersionSet": kept,
    }))
}
