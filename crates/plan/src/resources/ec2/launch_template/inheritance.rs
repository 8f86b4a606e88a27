//! Whether a version that another tool made launches what is wanted.
//!
//! It has no digest of its inputs, and its user data is in that tool's layout. So it is compared by
//! value, and its user data is searched for what the bootstrap config says.

use std::fmt;

use super::{Launch, Version};
use crate::Change;
use crate::resources::ec2::image::ImageChoice;
use crate::resources::eks::Names;

/// What is compared only at adoption. User data may hold secrets, so none of it is ever shown.
#[derive(Clone, Default, PartialEq)]
pub struct Contents {
    /// Its user data.
    pub user_data: Vec<u8>,
    /// The sizes of its volumes, in any order.
    pub volume_sizes: Vec<i32>,
    /// Its security groups.
    pub security_groups: Names,
    /// Whether its metadata service wants a token, if it says.
    pub needs_token: Option<bool>,
}

impl fmt::Debug for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Contents")
    }
}

impl Version {
    /// Whether its image, instance type and key pair are those that are wanted.
    pub(super) fn has_outline_of(&self, launch: &Launch) -> bool {
        let is_same_image = match &launch.image {
            ImageChoice::Id(id) => self.image.as_ref() == Some(id),
            _ => true,
        };
        is_same_image
            && (&self.instance_type, &self.key_pair) == (&launch.instance_type, &launch.key_pair)
    }
}

impl Contents {
    /// How it differs from the launch at `path`.
    pub(super) fn differences(&self, launch: &Launch, path: &str) -> Vec<Change> {
        let mut changes = Vec::new();
        let volumes = launch.root_volume.iter().chain(launch.volumes.values());
        let mut sizes = [self.volume_sizes.clone(), volumes.map(|it| it.size).collect()];
        sizes.iter_mut().for_each(|it| it.sort_unstable());
        if sizes[0] != sizes[1] {
            changes.push(Change::new(format!("{path} (volume sizes)"), &sizes[0], &sizes[1]));
        }
        // With none in the template, EKS gives nodes the cluster's.
        let (has, wanted) = (&self.security_groups, &launch.security_groups);
        if !has.is_empty() && !wanted.is_subset(has) {
            changes.push(Change::new(format!("{path} (security groups)"), has, wanted));
        }
        let tokens = self.needs_token.zip(launch.metadata.as_ref().map(|it| it.needs_token));
        if let Some((has, wanted)) = tokens.filter(|(has, wanted)| has != wanted) {
            let word = |is_needed| if is_needed { "required" } else { "optional" };
            let path = format!("{path}.instanceMetadataOptions.httpTokens");
            changes.push(Change::new(path, word(has), word(wanted)));
        }
        let traces = launch.user_data.iter().flat_map(|it| it.traces());
        // What is compressed cannot be searched.
        let text = str::from_utf8(&self.user_data).ok().map(letters);
        for (field, said) in traces {
            // Each tool escapes line ends and foreign letters in its own way.
            let mut pieces = said.split(|it: char| it.is_control() || !it.is_ascii());
            if text.as_ref().is_some_and(|text| !pieces.all(|it| text.contains(&letters(it)))) {
                let path = format!("{path} (user data: {field})");
                let change = Change::new(path, "(other content)", "(as the bootstrap data has it)");
                changes.extend(Some(change).filter(|it| !changes.contains(it)));
            }
        }
        changes
    }
}

/// A text without the quoting and indenting, which differ from tool to tool.
fn letters(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).collect()
}
