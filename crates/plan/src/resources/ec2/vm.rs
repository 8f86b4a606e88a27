//! One instance, as EC2 describes it.

use jiff::Timestamp;

use super::launch_template::MetadataService;
use crate::resources::eks::Names;
use crate::resources::machine::{Address, Computer};
use crate::{Observable, ResourceId, Scope, Tags, owner};

/// An instance in any state. As a lookup, it is named by its ID, and EC2 shows it for about an hour
/// after it was terminated.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vm {
    /// Such as `i-0123`.
    pub id: String,
    /// `pending`, `running`, `stopping`, `stopped`, `shutting-down` or `terminated`.
    pub state: String,
    /// Why it was last stopped or terminated, such as `Server.SpotInstanceTermination: ...`.
    pub state_reason: Option<String>,
    /// When it was last started.
    pub started_at: Timestamp,
    /// Its type.
    pub instance_type: String,
    /// The ID of its image.
    pub image: String,
    /// Its zone.
    pub zone: String,
    /// The ID of its subnet.
    pub subnet: Option<String>,
    /// The name of its instance profile.
    pub profile: Option<String>,
    /// The ID of its first network interface.
    pub interface: Option<String>,
    /// The security groups of that interface.
    pub security_groups: Names,
    /// The IDs of the volumes that are deleted with it.
    pub volumes: Names,
    /// Its metadata service.
    pub metadata: Option<MetadataService>,
    /// Its addresses and host names.
    pub addresses: Vec<Address>,
    /// Whether it is a spot instance.
    pub is_spot: bool,
    /// Its tags.
    pub tags: Tags,
}

impl Observable for Vm {
    const KIND: &'static str = "ec2-vm";
}

impl Vm {
    /// The lookup of the instance with this ID.
    pub fn id(scope: &Scope, instance_id: &str) -> ResourceId {
        ResourceId::new::<Self>(scope.clone(), instance_id)
    }

    /// The instance's ID in a provider ID such as `aws:///eu-west-1a/i-0123`.
    pub fn named_by(provider_id: &str) -> Option<&str> {
        provider_id.rsplit('/').next().filter(|id| id.starts_with("i-"))
    }

    /// Its proof of ownership.
    pub fn owner(&self) -> Option<&str> {
        self.tags.get(owner::TAG).map(String::as_str)
    }

    /// Whether it is terminated, or on its way there.
    pub fn is_ending(&self) -> bool {
        matches!(self.state.as_str(), "shutting-down" | "terminated")
    }

    /// Whether it is stopped, or on its way there.
    pub fn is_halted(&self) -> bool {
        matches!(self.state.as_str(), "stopping" | "stopped")
    }

    /// Why it is [ending](Self::is_ending), in plain words.
    pub fn end(&self) -> String {
        let (id, reason) = (&self.id, self.state_reason.as_deref().unwrap_or_default());
        match reason.split(':').next().unwrap_or_default() {
            "" => format!("instance {id} was terminated"),
            "Client.UserInitiatedShutdown" => format!("someone terminated instance {id}"),
            "Client.InstanceInitiatedShutdown" => format!("instance {id} shut itself down"),
            "Server.SpotInstanceTermination" => format!("EC2 took back the spot instance {id}"),
            // EC2 reports no more than this when it cannot use the key of a volume.
            "Client.InternalError" => format!(
                "EC2 terminated instance {id} ({reason}), as it does when Kedge's role may not \
                 use the KMS key of a volume"
            ),
            _ => format!("EC2 terminated instance {id} ({reason})"),
        }
    }

    /// What the machine layer knows of it.
    pub fn computer(&self) -> Computer {
        Computer {
            provider_id: format!("aws:///{}/{}", self.zone, self.id),
            started_at: self.started_at,
            born_at: None,
            zone: Some(self.zone.clone()),
            addresses: self.addresses.clone(),
            uuid: None,
            is_interruptible: self.is_spot,
        }
    }
}
