//! The image of a node, and the version of Kubernetes that it is for.

use kedge_api::capi::{ControlPlaneSpec, EksConfigSpec, LaunchTemplate};
use kedge_plan::resources::ec2::image::{Family, ImageChoice, MachineImage};
use kedge_plan::resources::eks::Cluster;
use kedge_plan::resources::eks::nodegroup::CUSTOM;
use kedge_plan::{Cause, Code, Minor, Pending, ResourceId, View};

use crate::capi::user_data::Bootstrap;
use crate::spec::text;

/// Upstream's defaults for a search by name.
const OWNER: &str = "819546954734";
const BASE_OS: &str = "ubuntu-24.04";
const FORMAT: &str = "capa-ami-{{.BaseOS}}-?{{.K8sVersion}}-*";

/// How an image is picked, for whatever version.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::capi) enum Picking {
    Named(String),
    Recommended(Family),
    Newest { owner: String, format: String, base_os: String },
}

/// What an image is picked for.
pub(in crate::capi) struct Picture<'a> {
    /// The version that the node should run. A named image does without.
    pub version: Pending<Minor>,
    /// The version that its Machine or MachinePool names, as it is written there.
    pub written: Option<&'a str>,
    /// How it joins.
    pub bootstrap: &'a Pending<Option<Bootstrap>>,
    /// The field that picks the image.
    pub path: &'static str,
}

impl Picking {
    /// `ami_type` is a managed pool's, and `path` the field that picks the image.
    pub fn of(
        template: &LaunchTemplate,
        ami_type: Option<String>,
        control_plane: &ControlPlaneSpec,
        bootstrap: &Pending<Option<Bootstrap>>,
        path: &str,
    ) -> Pending<Self> {
        let ami = template.ami.clone().unwrap_or_default();
        let owner = text(&template.image_lookup_org).or(text(&control_plane.image_lookup_org));
        let format =
            text(&template.image_lookup_format).or(text(&control_plane.image_lookup_format));
        let base_os =
            text(&template.image_lookup_base_os).or(text(&control_plane.image_lookup_base_os));
        if let Some(id) = text(&ami.id) {
            return Ok(Self::Named(id));
        }
        if owner.is_some() || format.is_some() || base_os.is_some() {
            return Ok(Self::Newest {
                owner: owner.unwrap_or(OWNER.into()),
                format: format.unwrap_or(FORMAT.into()),
                base_os: base_os.unwrap_or(BASE_OS.into()),
            });
        }
        let asked = text(&ami.eks_lookup_type).or(ami_type);
        let family = family(asked.as_deref(), bootstrap.clone()?.as_ref());
        family.map(Self::Recommended).map_err(|cause| cause.at(path))
    }

    /// What to look up, unless no node could join from it.
    pub fn choose(&self, picture: Picture, view: &View) -> Pending<ImageChoice> {
        let Picture { version, written, bootstrap, path } = picture;
        match self {
            Self::Named(id) => {
                // Image and config are in two objects, and one commit may change both.
                if let Some(family) = named_image(id, view)?.and_then(family_of) {
                    check_fit(family, bootstrap.clone()?.as_ref()).map_err(|it| it.at(path))?;
                }
                Ok(ImageChoice::Id(id.clone()))
            }
            Self::Recommended(family) => {
                let version = version?;
                let Some(last) = family.last().filter(|last| version > *last) else {
                    return Ok(ImageChoice::Recommended { family: *family, version });
                };
                Err(Code::InvalidSpec
                    .because(format!(
                        "EKS has no image of Amazon Linux 2 for {version}: they end at {last}, \
                         and later nodes join through a NodeadmConfig"
                    ))
                    .fix("give the nodes a NodeadmConfig, and look up AmazonLinux2023")
                    .at(path))
            }
            Self::Newest { owner, format, base_os } => {
                let version = version?;
                let exact = written.filter(|it| Minor::parse(it) == Some(version));
                let exact = exact.map(|it| it.trim_start_matches('v').to_owned());
                let name = pattern(format, base_os, &exact.unwrap_or(format!("{version}*")))?;
                Ok(ImageChoice::Newest { owner: owner.clone(), name })
            }
        }
    }

    /// How a node without a bootstrap config joins: as EKS's own image expects.
    pub fn usual_bootstrap(&self) -> Option<Bootstrap> {
        match self {
            Self::Recommended(family) if family.last().is_some() => {
                Some(Bootstrap::Script(Box::default()))
            }
            Self::Recommended(_) => Some(Bootstrap::Nodeadm(Box::default())),
            Self::Named(_) | Self::Newest { .. } => None,
        }
    }
}

/// The image with this ID, if it exists and may be read.
pub(in crate::capi) fn named_image<'a>(
    id: &str,
    view: &View<'a>,
) -> Pending<Option<&'a MachineImage>> {
    view.observe(&MachineImage::id(&view.access().scope, id)).if_permitted()
}

/// The version that a cluster runs. For one that is yet to be made, that which its spec states.
pub(in crate::capi) fn cluster_version(
    cluster: &ResourceId,
    stated: Option<&str>,
    view: &View,
) -> Pending<Minor> {
    let version = match view.observe::<Cluster>(cluster).known()? {
        Some(cluster) => cluster.version,
        None => stated.and_then(Minor::parse),
    };
    match version {
        Some(version) => Ok(version),
        None => {
            let unknown = || Code::Settling.because("waiting for the cluster's version");
            view.made::<Cluster>(cluster)?.version.ok_or_else(unknown)
        }
    }
}

/// The family that a lookup type or an AMI type names, or else the one that can run the config.
fn family(asked: Option<&str>, bootstrap: Option<&Bootstrap>) -> Pending<Family> {
    let is_nodeadm = matches!(bootstrap, Some(Bootstrap::Nodeadm(_)));
    let family = match asked.filter(|it| *it != CUSTOM) {
        None if is_nodeadm => Family::AmazonLinux2023,
        None | Some("AmazonLinux" | "AL2_x86_64" | "AL2_ARM_64") => Family::AmazonLinux2,
        Some("AmazonLinuxGPU" | "AL2_x86_64_GPU") => Family::AmazonLinux2Gpu,
        Some("AmazonLinux2023" | "AL2023_x86_64_STANDARD" | "AL2023_ARM_64_STANDARD") => {
            Family::AmazonLinux2023
        }
        Some("AmazonLinux2023GPU" | "AL2023_x86_64_NVIDIA" | "AL2023_ARM_64_NVIDIA") => {
            Family::AmazonLinux2023Nvidia
        }
        Some("AL2023_x86_64_NEURON") => Family::AmazonLinux2023Neuron,
        Some(other) => {
            let why = format!("no image of the type {other} is looked up for a launch template");
            let fix = "name the image in ami.id, or remove spec.awsLaunchTemplate";
            return Err(refusal(&why, fix));
        }
    };
    check_fit(family, bootstrap).map(|()| family)
}

/// The line of one of EKS's own images, by the name that EKS gives it.
fn family_of(image: &MachineImage) -> Option<Family> {
    let name = image.name.strip_prefix("amazon-eks-")?;
    let last = Minor::LAST_WITH_AL2;
    let is_al2 = ["node-1.", "arm64-node-1.", "gpu-node-1."].iter().any(|it| name.starts_with(it))
        && image.version(last).is_some_and(|version| version <= last);
    let al2023 = name.starts_with("node-al2023-").then_some(Family::AmazonLinux2023);
    al2023.or(is_al2.then_some(Family::AmazonLinux2))
}

/// Refuses a config with which no node of this family would join.
fn check_fit(family: Family, bootstrap: Option<&Bootstrap>) -> Pending<()> {
    match (bootstrap, family.last()) {
        (Some(Bootstrap::Nodeadm(_)), Some(_)) => Err(refusal(
            "a NodeadmConfig needs nodeadm, which Amazon Linux 2 does not have",
            "name an image of Amazon Linux 2023, or set ami.eksLookupType to AmazonLinux2023",
        )),
        (Some(Bootstrap::Script(config)), None) if needs_script(config) => Err(refusal(
            "an EKSConfig needs bootstrap.sh, which Amazon Linux 2023 does not have",
            "give the nodes a NodeadmConfig",
        )),
        _ => Ok(()),
    }
}

/// Some people run nodeadm from an EKSConfig's commands.
fn needs_script(config: &EksConfigSpec) -> bool {
    let lists = config.pre_bootstrap_commands.iter().chain(&config.post_bootstrap_commands);
    text(&config.boostrap_command_override).is_none()
        && !lists.flatten().any(|command| command.contains("nodeadm"))
}

fn refusal(why: &str, fix: &str) -> Cause {
    Code::InvalidSpec.because(why).fix(fix)
}

/// Fills in the two names that upstream's Go template knows.
fn pattern(format: &str, base_os: &str, version: &str) -> Pending<String> {
    let mut pieces = format.split("{{");
    let mut name = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        name += &match piece.split_once("}}").map(|(action, rest)| (action.trim(), rest)) {
            Some((".BaseOS", rest)) => format!("{base_os}{rest}"),
            Some((".K8sVersion", rest)) => format!("{version}{rest}"),
            _ => {
                return Err(Code::InvalidSpec
                    .because(format!("the imageLookupFormat {format} cannot be filled in"))
                    .fix("use only {{.BaseOS}} and {{.K8sVersion}} in it"));
            }
        };
    }
    Ok(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lookup_format_takes_two_names_and_refuses_any_other() {
        let filled = pattern("{{ .BaseOS }}-node-{{.K8sVersion}}-*", "flatcar", "1.33.2");
        assert_eq!(filled.as_deref(), Ok("flatcar-node-1.33.2-*"));
        for format in ["node-{{.Arch}}", "node-{{.BaseOS"] {
            assert_eq!(pattern(format, "", "").map_err(|it| it.code()), Err(Code::InvalidSpec));
        }
    }
}
