//! How an instance is described.

use serde_json::{Value, json};

use super::{Instance, State};
use crate::context::Context;
use crate::ec2::filter::Paths;
use crate::ec2::item::{Item, Kind};
use crate::ec2::{Interface, SecurityGroup, derived_id, instance_type};
use crate::iam::{date, unique_id};

impl State {
    pub(super) fn render(self) -> Value {
        let code = match self {
            Self::Pending => 0,
            Self::Running => 16,
            Self::ShuttingDown => 32,
            Self::Terminated => 48,
            Self::Stopped => 80,
        };
        json!({"code": code, "name": self.name()})
    }
}

/// `defaults`, with the members of `given` over them.
pub(super) fn over(mut defaults: Value, given: &Value) -> Value {
    for (name, value) in given.as_object().into_iter().flatten() {
        defaults[name] = value.clone();
    }
    defaults
}

impl Instance {
    pub(super) fn metadata_options(&self) -> Value {
        let defaults = json!({
            "httpEndpoint": "enabled",
            "httpProtocolIpv6": "disabled",
            "httpPutResponseHopLimit": "1",
            "httpTokens": "optional",
            "instanceMetadataTags": "disabled",
            "state": "applied",
        });
        over(defaults, &self.data["metadataOptions"])
    }

    pub(super) fn render_groups(&self, cx: &Context) -> Value {
        let name = |id| cx.get::<SecurityGroup>(id).and_then(|group| group.name());
        self.groups.iter().map(|id| json!({"groupId": id, "groupName": name(id)})).collect()
    }
}

/// What an instance has until it has terminated.
fn belongings(it: &Item<Instance>, cx: &Context) -> Value {
    let interface = cx.get::<Interface>(&it.interface).map(|interface| {
        let mut view = interface.view(cx);
        view["attachment"]["deviceIndex"] = json!(0);
        view["privateDnsName"] = json!(it.hostname);
        view["association"] = json!(it.public_address.map(|it| json!({"publicIp": it})));
        view
    });
    let disks = it.disks.iter().map(
        |(device, id)| json!({"deviceName": device, "ebs": {"status": "attached", "volumeId": id}}),
    );
    let profile = it.profile.as_ref().map(|arn| json!({"arn": arn, "id": unique_id("AIPA", arn)}));
    let public = it.public_address.filter(|_| it.state != State::Stopped);
    let public_name = public.map(|address| {
        let digits = address.to_string().replace('.', "-");
        format!("ec2-{digits}.{}.compute.amazonaws.com", cx.call.region)
    });
    json!({
        "blockDeviceMapping": disks.collect::<Value>(),
        "dnsName": public_name.unwrap_or_default(),
        "groupSet": it.render_groups(cx),
        "iamInstanceProfile": profile,
        "ipAddress": public,
        "networkInterfaceSet": interface.as_slice(),
        "privateDnsName": it.hostname,
        "privateIpAddress": it.address,
        "subnetId": it.subnet,
        "vpcId": it.vpc,
    })
}

impl Kind for Instance {
    const FILTERS: Paths = &[
        ("availability-zone", "placement.availabilityZone"),
        ("client-token", "clientToken"),
        ("iam-instance-profile.arn", "iamInstanceProfile.arn"),
        ("image-id", "imageId"),
        ("instance-id", "instanceId"),
        ("instance-lifecycle", "instanceLifecycle"),
        ("instance-state-code", "instanceState.code"),
        ("instance-state-name", "instanceState.name"),
        ("instance-type", "instanceType"),
        ("instance.group-id", "groupSet.groupId"),
        ("private-dns-name", "privateDnsName"),
        ("private-ip-address", "privateIpAddress"),
        ("subnet-id", "subnetId"),
        ("vpc-id", "vpcId"),
    ];

    fn render(it: &Item<Self>, cx: &Context) -> Value {
        let data = &it.data;
        let reason = match it.state {
            State::Pending | State::Running => None,
            _ => Some(json!({
                "code": "Client.UserInitiatedShutdown",
                "message": "Client.UserInitiatedShutdown: User initiated shutdown",
            })),
        };
        let placement = json!({"availabilityZone": it.zone, "tenancy": "default"});
        let view = json!({
            "architecture": instance_type::architecture(&it.kind),
            "capacityReservationSpecification": data["capacityReservationSpecification"],
            "clientToken": it.token,
            "cpuOptions": data["cpuOptions"],
            "imageId": it.image,
            "instanceLifecycle": data["instanceMarketOptions"]["marketType"],
            "instanceState": it.state.render(),
            "instanceType": it.kind,
            "keyName": data["keyName"],
            "launchTime": date(it.launched),
            "metadataOptions": it.metadata_options(),
            "placement": over(placement, &data["placement"]),
            "privateDnsName": "",
            "privateDnsNameOptions": data["privateDnsNameOptions"],
            "rootDeviceName": it.root_device,
            "rootDeviceType": "ebs",
            "spotInstanceRequestId": it.is_spot().then(|| derived_id("sir", &it.id)),
            "stateReason": reason,
        });
        if it.state == State::Terminated { view } else { over(view, &belongings(it, cx)) }
    }

    fn vpc(&self) -> Option<&str> {
        Some(&self.vpc)
    }

    /// Which of its group's subnets an instance is in depends on the route.
    fn settings(&self) -> Option<Value> {
        (self.state != State::Terminated).then(|| {
            json!({
                "groups": self.groups,
                "image": self.image,
                "metadataOptions": self.metadata_options(),
                "profile": self.profile,
                "spot": self.is_spot(),
                "type": self.kind,
            })
        })
    }
}
