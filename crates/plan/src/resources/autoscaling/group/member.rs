//! The instances of a group.

use super::TemplateVersion;
use crate::resources::machine::link;
use crate::resources::workload::Node;

/// An instance of a group.
#[derive(Clone, Debug, PartialEq)]
pub struct PoolMember {
    /// Its ID.
    pub id: String,
    /// Its zone.
    pub zone: String,
    /// Where it is in its life.
    pub stage: Stage,
    /// What it was launched from.
    pub template: Option<TemplateVersion>,
}

/// Where an instance is in its life.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    /// It is being launched.
    Starting,
    /// It runs, and a lifecycle hook keeps it out of service.
    Arriving,
    /// It is in service.
    InService,
    /// Somebody has put it on standby, or is detaching it.
    Aside,
    /// It is to be terminated, and a lifecycle hook keeps it running.
    Leaving,
    /// It is being terminated.
    Ending,
}

impl PoolMember {
    /// What its Node has in `spec.providerID`.
    pub fn provider_id(&self) -> String {
        format!("aws:///{}/{}", self.zone, self.id)
    }

    /// Its Node.
    pub fn node<'a>(&self, nodes: &'a [Node]) -> Option<&'a Node> {
        let provider_id = self.provider_id();
        nodes.iter().find(|node| link::bears(node, &provider_id))
    }

    /// Whether it counts towards its group's size.
    pub fn is_live(&self) -> bool {
        matches!(self.stage, Stage::Starting | Stage::Arriving | Stage::InService)
    }

    /// Whether it is on its way out.
    pub fn is_going(&self) -> bool {
        matches!(self.stage, Stage::Leaving | Stage::Ending)
    }

    /// Whether it was launched from this version.
    pub fn runs(&self, version: &TemplateVersion) -> bool {
        self.template.as_ref().is_some_and(|it| it.id == version.id && it.number == version.number)
    }
}
