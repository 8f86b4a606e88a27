//! Machine images: those that Amazon publishes for EKS, and any that are declared or assumed.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::derived_id;
use super::describe::describe_where;
use super::filter::{Filters, Paths, fits};
use super::item::{ByName, Item, Kind, Origin};
use crate::context::Context;
use crate::eks::Minor;
use crate::state::Tags;
use crate::wire::{Answer, Input};

/// The account that publishes the EKS-optimised images.
const PUBLISHER: &str = "602401143452";
const BUILD: &str = "20260615";
const CREATED: &str = "2026-06-15T00:00:00.000Z";

/// The size of every image's root volume, in GiB.
pub const ROOT_SIZE: usize = 20;

/// Each family's path in SSM, and what its images' names have between `amazon-eks-` and the version.
const FAMILIES: [(&str, &str); 8] = [
    ("amazon-linux-2", "node"),
    ("amazon-linux-2-arm64", "arm64-node"),
    ("amazon-linux-2-gpu", "gpu-node"),
    ("amazon-linux-2023/arm64/nvidia", "node-al2023-arm64-nvidia"),
    ("amazon-linux-2023/arm64/standard", "node-al2023-arm64-standard"),
    ("amazon-linux-2023/x86_64/neuron", "node-al2023-x86_64-neuron"),
    ("amazon-linux-2023/x86_64/nvidia", "node-al2023-x86_64-nvidia"),
    ("amazon-linux-2023/x86_64/standard", "node-al2023-x86_64-standard"),
];

#[derive(Clone, Serialize, Deserialize)]
pub struct Image {
    pub name: String,
    pub owner: String,
    pub architecture: String,
    pub root_device: String,
}

impl Image {
    /// An image whose name tells its architecture.
    pub fn new(name: &str, owner: &str) -> Self {
        Self {
            name: name.to_owned(),
            owner: owner.to_owned(),
            architecture: if name.contains("arm64") { "arm64" } else { "x86_64" }.to_owned(),
            root_device: "/dev/xvda".to_owned(),
        }
    }

    /// The version of its kubelet, if its name tells.
    pub fn minor(&self) -> Option<Minor> {
        self.name
            .split('-')
            .find_map(|word| Minor::parse(word.strip_suffix(".0").unwrap_or(word)).ok())
    }
}

/// The ID and name of the EKS-optimised image of a family, by its path in SSM.
pub fn optimised(region: &str, minor: Minor, family: &str) -> Option<(String, String)> {
    let (_, words) = FAMILIES.iter().find(|(path, _)| *path == family)?;
    let name = format!("amazon-eks-{words}-{minor}-v{BUILD}");
    (minor <= Minor::LAST_WITH_AL2 || words.contains("al2023"))
        .then(|| (derived_id("ami", &format!("{region}/{name}")), name))
}

/// Stores the EKS-optimised images in the caller's region, the first time that any is sought.
pub fn publish(cx: &mut Context) {
    let place = cx.place();
    if !cx.world.first_time(&place, "images") {
        return;
    }
    for minor in Minor::SUPPORTED.map(Minor) {
        for (id, name) in FAMILIES.iter().filter_map(|it| optimised(&place.region, minor, it.0)) {
            cx.world.put(&place, &id, Origin::Given, Tags::new(), Image::new(&name, PUBLISHER));
        }
    }
}

impl Kind for Image {
    const FILTERS: Paths = &[
        ("architecture", "architecture"),
        ("image-id", "imageId"),
        ("image-type", "imageType"),
        ("is-public", "isPublic"),
        ("name", "name"),
        ("owner-alias", "imageOwnerAlias"),
        ("owner-id", "imageOwnerId"),
        ("root-device-name", "rootDeviceName"),
        ("root-device-type", "rootDeviceType"),
        ("state", "imageState"),
        ("virtualization-type", "virtualizationType"),
    ];
    /// Only a filter finds an image by name.
    const BY_NAME: Option<ByName> = Some(ByName("", "name", ""));

    fn render(image: &Item<Self>, _: &Context) -> Value {
        let disk =
            json!({"deleteOnTermination": true, "volumeSize": ROOT_SIZE, "volumeType": "gp3"});
        json!({
            "architecture": image.architecture,
            "blockDeviceMapping": [{"deviceName": image.root_device, "ebs": disk}],
            "creationDate": CREATED,
            "imageOwnerAlias": (image.owner == PUBLISHER).then_some("amazon"),
            "imageOwnerId": image.owner,
            "imageState": "available",
            "imageType": "machine",
            "isPublic": image.owner == PUBLISHER,
            "name": image.name,
            "rootDeviceName": image.root_device,
            "rootDeviceType": "ebs",
            "virtualizationType": "hvm",
        })
    }

    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn assume(cx: &mut Context, id: &str, _: Option<&str>) {
        cx.assume("image", id);
        let image = Self::new(id, &cx.call.account);
        cx.world.put(&cx.place(), id, Origin::Assumed, Tags::new(), image);
    }
}

/// Takes an image to exist for each name that finds none. Amazon's are all known.
fn assume_by_name(cx: &mut Context, filters: &Filters, owners: &[String]) {
    let owner = owners.first().map(String::as_str).or(filters.values("owner-id").pop());
    let owner = owner.unwrap_or(&cx.call.account);
    for pattern in filters.values("name") {
        if !pattern.starts_with("amazon-eks-")
            && !cx.all::<Image>().any(|it| fits(pattern, &it.name))
        {
            cx.assume("image", pattern);
            let mut image = Image::new(&pattern.replace(['*', '?'], "0"), owner);
            if let Some(architecture) = filters.values("architecture").pop() {
                image.architecture = architecture.to_owned();
            }
            let id = derived_id("ami", pattern);
            cx.world.put(&cx.place(), &id, Origin::Assumed, Tags::new(), image);
        }
    }
}

pub fn describe(cx: &mut Context, input: &Input) -> Answer {
    publish(cx);
    let account = |owner: String| match owner.as_str() {
        "self" => cx.call.account.clone(),
        "amazon" => PUBLISHER.to_owned(),
        _ => owner,
    };
    let owners: Vec<_> = input.list("Owner")?.into_iter().map(account).collect();
    if cx.config.assume_existing {
        assume_by_name(cx, &Filters::parse(input, Image::FILTERS)?, &owners);
    }
    describe_where::<Image>(cx, input, |image| owners.is_empty() || owners.contains(&image.owner))
}
