//! Launch templates, as far as EKS looks into them.

use serde::{Deserialize, Serialize};

use super::Place;
use crate::context::Context;
use crate::entropy;
use crate::state::Row;

/// A launch template whose versions are all alike. Version 1 is its default.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LaunchTemplate {
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// Its ID.
    pub id: String,
    /// Its name.
    pub name: String,
    /// Its latest version; 1 if left out.
    #[serde(default = "first")]
    pub versions: u32,
    /// The custom AMI that it names, which makes a node group's `amiType` `CUSTOM`.
    pub image_id: Option<String>,
    /// The subnet that it names. EKS refuses a template with one.
    pub subnet_id: Option<String>,
    /// The instance profile that it names. EKS refuses a template with one.
    pub instance_profile: Option<String>,
    /// Its user data, not encoded.
    pub user_data: Option<String>,
}

fn first() -> u32 {
    1
}

impl Row for LaunchTemplate {}

impl LaunchTemplate {
    /// A template with one version that sets nothing.
    pub fn new(place: Place, id: impl Into<String>, name: impl Into<String>) -> Self {
        Self {
            place,
            id: id.into(),
            name: name.into(),
            versions: first(),
            image_id: None,
            subnet_id: None,
            instance_profile: None,
            user_data: None,
        }
    }
}

impl Context<'_> {
    /// Finds a declared template by ID or name.
    pub fn launch_template(&self, id_or_name: &str) -> Option<&LaunchTemplate> {
        let mut templates = self.world.launch_templates.under(&self.key(""));
        templates.find(|template| template.id == id_or_name || template.name == id_or_name)
    }

    /// Takes a template to exist, making up whichever of its ID and name is not given.
    pub fn assume_launch_template(&mut self, id_or_name: &str) -> Option<LaunchTemplate> {
        let place = Place { account: self.call.account.clone(), region: self.call.region.clone() };
        let (id, name) = match id_or_name.strip_prefix("lt-") {
            Some(digits) => (id_or_name.to_owned(), format!("template-{digits}")),
            None => (format!("lt-{}", entropy::hex(id_or_name, 17)), id_or_name.to_owned()),
        };
        self.assume("launch template", id_or_name).then(|| LaunchTemplate::new(place, id, name))
    }
}
