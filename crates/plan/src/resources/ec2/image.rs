//! Machine images, and the three ways to pick one.

use serde::Serialize;

use crate::{Code, Minor, Observable, Pending, ResourceId, Scope, View};

/// Words that show a number in an image's name to be a version of Kubernetes.
const HINTS: [&str; 4] = ["eks", "k8s", "kube", "capa"];

/// A kubelet works up to three versions from its control plane. A number that is further off is
/// something else's version.
const SKEW: u16 = 3;

/// The architecture that an image is looked up for, unless an instance type says otherwise.
pub const X86_64: &str = "x86_64";

/// A machine image, by its ID.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MachineImage {
    /// Its ID.
    pub id: String,
    /// Its name.
    pub name: String,
    /// Its description.
    pub description: String,
    /// The device that it boots from.
    pub root_device: Option<String>,
}

impl Observable for MachineImage {
    const KIND: &'static str = "ec2-image";
}

/// The newest image that matches. The lookup's name is `<owner>/<architecture>/<name pattern>`.
#[derive(Clone, Debug, PartialEq)]
pub struct NewestImage(pub MachineImage);

impl Observable for NewestImage {
    const KIND: &'static str = "ec2-newest-image";
}

/// The value of one of SSM's public parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter(pub String);

impl Observable for Parameter {
    const KIND: &'static str = "ssm-parameter";
}

/// The architecture of an instance type: `x86_64` or `arm64`.
#[derive(Clone, Debug, PartialEq)]
pub struct Architecture(pub String);

impl Observable for Architecture {
    const KIND: &'static str = "ec2-instance-type";
}

/// A line of the images that EKS publishes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Family {
    /// Amazon Linux 2.
    AmazonLinux2,
    /// The same, with drivers for GPUs.
    AmazonLinux2Gpu,
    /// Amazon Linux 2023.
    AmazonLinux2023,
    /// The same, with drivers for NVIDIA's GPUs.
    AmazonLinux2023Nvidia,
    /// The same, with drivers for AWS's own accelerators.
    AmazonLinux2023Neuron,
}

/// How an image is picked.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ImageChoice {
    /// This one.
    Id(String),
    /// The one that EKS recommends.
    Recommended {
        /// Its line.
        family: Family,
        /// Its version of Kubernetes.
        version: Minor,
    },
    /// The newest that matches.
    Newest {
        /// The account that owns it.
        owner: String,
        /// Its name, with the wildcards `*` and `?`.
        name: String,
    },
}

impl MachineImage {
    /// The lookup of the image with this ID.
    pub fn id(scope: &Scope, image: &str) -> ResourceId {
        ResourceId::new::<Self>(scope.clone(), image)
    }

    /// The version of Kubernetes that its name or its description shows, if that is plausible for
    /// a cluster at `near`.
    pub fn version(&self, near: Minor) -> Option<Minor> {
        [&self.name, &self.description].into_iter().find_map(|text| {
            let text = text.to_lowercase();
            let hint = HINTS.iter().filter_map(|hint| text.find(hint)).min()?;
            let numbers = text[hint..].split(|it: char| !it.is_ascii_digit() && it != '.');
            numbers.filter_map(Minor::parse).find(|version| version.distance(near) <= SKEW)
        })
    }
}

impl Family {
    /// The last version of Kubernetes that it has images for, if it has ended.
    pub fn last(self) -> Option<Minor> {
        matches!(self, Self::AmazonLinux2 | Self::AmazonLinux2Gpu).then_some(Minor::LAST_WITH_AL2)
    }

    fn parameter(self, version: Minor, architecture: &str) -> String {
        let line = match self {
            Self::AmazonLinux2 if architecture == X86_64 => "amazon-linux-2".into(),
            Self::AmazonLinux2 => format!("amazon-linux-2-{architecture}"),
            Self::AmazonLinux2Gpu => "amazon-linux-2-gpu".into(),
            Self::AmazonLinux2023 => format!("amazon-linux-2023/{architecture}/standard"),
            Self::AmazonLinux2023Nvidia => format!("amazon-linux-2023/{architecture}/nvidia"),
            Self::AmazonLinux2023Neuron => format!("amazon-linux-2023/{architecture}/neuron"),
        };
        format!("/aws/service/eks/optimized-ami/{version}/{line}/recommended/image_id")
    }
}

impl ImageChoice {
    /// The ID of the image that is meant now, for instances of this type.
    pub fn resolve(&self, instance_type: Option<&str>, view: &View) -> Pending<String> {
        let architecture = || match instance_type {
            Some(name) => find::<Architecture>(name, view, "instance type").map(|it| it.0.as_str()),
            None => Ok(X86_64),
        };
        Ok(match self {
            Self::Id(id) => id.clone(),
            Self::Recommended { family, version } => {
                let name = family.parameter(*version, architecture()?);
                find::<Parameter>(&name, view, "image in the SSM parameter")?.0.clone()
            }
            Self::Newest { owner, name } => {
                let name = format!("{owner}/{}/{name}", architecture()?);
                find::<NewestImage>(&name, view, "image that matches")?.0.id.clone()
            }
        })
    }
}

/// The device that an image boots from.
pub(super) fn root_device(image: &str, view: &View) -> Pending<String> {
    let device = find::<MachineImage>(image, view, "image")?.root_device.clone();
    device.ok_or_else(|| Code::InvalidSpec.because(format!("the image {image} has no root volume")))
}

fn find<'a, T: Observable>(name: &str, view: &View<'a>, noun: &str) -> Pending<&'a T> {
    let scope = &view.access().scope;
    view.observe(&ResourceId::new::<T>(scope.clone(), name)).known()?.ok_or_else(|| {
        let message = format!("{} has no {noun} {name}", scope.region);
        Code::ResourceMissing.because(message).fix("correct the image or the instance type")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plausible_number_after_a_hint_is_an_images_version() {
        for (name, description, shown) in [
            ("amazon-eks-node-al2023-x86_64-standard-1.33-v20260615", "", Some("1.33")),
            ("bottlerocket-aws-k8s-1.32-x86_64-v1.50.0-5a4db0c5", "", Some("1.32")),
            ("capa-ami-ubuntu-24.04-v1.34.2-1760000000", "", Some("1.34")),
            ("golden-7", "EKS worker (k8s: 1.31.4, containerd: 1.7.27)", Some("1.31")),
            ("eks-golden-v1.4.0", "", None),
            ("shop-1.33.0", "", None),
        ] {
            let (name, description) = (name.to_owned(), description.to_owned());
            let image = MachineImage { name, description, ..MachineImage::default() };
            let version = image.version(Minor::LAST_WITH_AL2).map(|it| it.to_string());
            assert_eq!(version.as_deref(), shown, "{}", image.name);
        }
    }
}
