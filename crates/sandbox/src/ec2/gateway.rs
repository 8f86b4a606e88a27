//! Internet gateways, and the egress-only ones of IPv6.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::describe::PageSizes;
use super::filter::Paths;
use super::item::{Item, Kind};
use super::{NatGateway, Vpc, done, ensure, ensure_free, required};
use crate::context::Context;
use crate::wire::{Answer, Input};

#[derive(Clone, Serialize, Deserialize)]
pub struct InternetGateway {
    pub vpc: Option<String>,
}

impl Kind for InternetGateway {
    const FILTERS: Paths = &[
        ("attachment.state", "attachmentSet.state"),
        ("attachment.vpc-id", "attachmentSet.vpcId"),
        ("internet-gateway-id", "internetGatewayId"),
        ("owner-id", "ownerId"),
    ];

    fn render(gateway: &Item<Self>, cx: &Context) -> Value {
        // For this kind alone, EC2 calls an attachment `available`.
        let attachment =
            gateway.vpc.as_ref().map(|vpc| json!({"vpcId": vpc, "state": "available"}));
        json!({"attachmentSet": attachment.as_slice(), "ownerId": cx.call.account})
    }

    fn vpc(&self) -> Option<&str> {
        self.vpc.as_deref()
    }
}

pub fn create(cx: &mut Context, input: &Input) -> Answer {
    Ok(json!({"internetGateway": cx.make(input, InternetGateway { vpc: None })?.view(cx)}))
}

pub fn attach(cx: &mut Context, input: &Input) -> Answer {
    let (gateway, vpc) = (cx.subject::<InternetGateway>(input)?, cx.subject::<Vpc>(input)?.id);
    let message = format!("resource {} is already attached to a network", gateway.id);
    ensure(gateway.vpc.is_none(), "Resource.AlreadyAssociated", message)?;
    if cx.all_in::<InternetGateway>(&vpc).next().is_some() {
        return Err(
            input.invalid(format!("Network {vpc} already has an internet gateway attached"))
        );
    }
    cx.edit::<InternetGateway>(&gateway.id)?.vpc = Some(vpc);
    done()
}

pub fn detach(cx: &mut Context, input: &Input) -> Answer {
    let (gateway, vpc) = (cx.subject::<InternetGateway>(input)?, required(input, "VpcId")?);
    let message = format!("resource {} is not attached to network {vpc}", gateway.id);
    ensure(gateway.vpc() == Some(vpc), "Gateway.NotAttached", message)?;
    ensure(
        !cx.all_in::<NatGateway>(vpc).any(|it| it.held_address().is_some()),
        "DependencyViolation",
        format!("Network {vpc} has some mapped public address(es). Unmap them before detaching."),
    )?;
    cx.edit::<InternetGateway>(&gateway.id)?.vpc = None;
    done()
}

pub fn delete(cx: &mut Context, input: &Input) -> Answer {
    let gateway = cx.subject::<InternetGateway>(input)?;
    ensure_free(gateway.vpc.is_some(), "internetGateway", &gateway.id)?;
    cx.discard::<InternetGateway>(&gateway.id);
    done()
}

#[derive(Clone, Serialize, Deserialize)]
pub struct EgressGateway {
    vpc: String,
}

impl Kind for EgressGateway {
    /// EC2 filters these by tag only.
    const FILTERS: Paths = &[];
    const PAGE_SIZES: Option<PageSizes> = PageSizes::up_to(255);

    fn render(gateway: &Item<Self>, _: &Context) -> Value {
        json!({"attachmentSet": [{"vpcId": gateway.vpc, "state": "attached"}]})
    }

    fn vpc(&self) -> Option<&str> {
        Some(&self.vpc)
    }
}

pub fn create_egress_only(cx: &mut Context, input: &Input) -> Answer {
    let vpc = cx.subject::<Vpc>(input)?.id;
    let message = format!("Network {vpc} already has an egress-only internet gateway.");
    ensure(cx.all_in::<EgressGateway>(&vpc).next().is_none(), "ResourceLimitExceeded", message)?;
    let gateway = cx.make(input, EgressGateway { vpc })?.view(cx);
    Ok(json!({"egressOnlyInternetGateway": gateway, "clientToken": input.text("ClientToken")}))
}

pub fn delete_egress_only(cx: &mut Context, input: &Input) -> Answer {
    let id = cx.subject::<EgressGateway>(input)?.id;
    cx.discard::<EgressGateway>(&id);
    Ok(json!({"returnCode": true}))
}
