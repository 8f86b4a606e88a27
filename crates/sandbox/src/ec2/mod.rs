//! EC2: networks, instances, launch templates and images.

mod actions;
mod address;
mod describe;
mod filter;
mod gateway;
pub mod given;
pub mod image;
pub mod instance;
mod instance_type;
mod interface;
mod item;
mod key_pair;
mod kinds;
pub mod launch_template;
mod nat_gateway;
mod route_table;
mod security_group;
mod subnet;
mod tags;
mod volume;
mod vpc;
mod zone;

use std::str::FromStr;

use ipnet::{IpNet, Ipv4Net};
use serde_json::json;

pub use actions::ACTIONS;
pub use address::Address;
pub use gateway::{EgressGateway, InternetGateway};
pub use image::Image;
pub use interface::Interface;
pub use item::{Item, Origin, Spent};
pub use key_pair::KeyPair;
pub use launch_template::{Launch, LaunchTemplate};
pub use nat_gateway::{NatGateway, Step};
pub use route_table::{RouteTable, reaches_internet};
pub use security_group::SecurityGroup;
pub use subnet::Subnet;
pub use volume::Volume;
pub use vpc::{Vpc, without_ipv6_prefix};

use crate::context::Context;
use crate::wire::{Answer, ApiError, Handler, Input, Result};
use crate::{entropy, token};

/// Runs an operation. Few of EC2's take a client token; the others ignore one.
pub fn serve(cx: &mut Context, input: &Input, handler: Handler) -> Answer {
    given::furnish(cx.world, &cx.place(), cx.config.assume_existing);
    let token = input.text("ClientToken");
    let longest = if cx.call.operation.contains("LaunchTemplate") { 128 } else { 64 };
    let output = match token.filter(|_| actions::WITH_TOKEN.contains(&&*cx.call.operation)) {
        Some(token) if token.len() > longest || !token.is_ascii() => {
            Err(input
                .invalid(format!("The client token must be at most {longest} ASCII characters.")))
        }
        Some(token) => token::remembering(cx, input, handler, token, "IdempotentParameterMismatch"),
        None => handler(cx, input),
    }?;
    if input.flag("DryRun") {
        let message = "Request would have succeeded, but DryRun flag is set.";
        return Err(ApiError::new(412, "DryRunOperation", message));
    }
    Ok(output)
}

fn error(code: &'static str, message: impl Into<String>) -> ApiError {
    ApiError::new(400, code, message)
}

/// Refuses a call with `code` unless `holds`.
fn ensure(holds: bool, code: &'static str, message: impl Into<String>) -> Result<()> {
    if holds { Ok(()) } else { Err(error(code, message)) }
}

/// Refuses to delete something that is `held`.
fn ensure_free(held: bool, noun: &str, id: &str) -> Result<()> {
    let message = format!("The {noun} '{id}' has dependencies and cannot be deleted.");
    ensure(!held, "DependencyViolation", message)
}

fn missing(name: &str) -> ApiError {
    error("MissingParameter", format!("The request must contain the parameter {name}"))
}

fn required<'a>(input: &Input<'a>, name: &str) -> Result<&'a str> {
    input.text(name).filter(|text| !text.is_empty()).ok_or_else(|| missing(name))
}

/// A parameter that is a CIDR block, if it is there.
fn block<T: FromStr>(input: &Input, name: &str) -> Result<Option<T>> {
    let parse = |text: &str| {
        let message = format!("Value ({text}) for parameter {name} is not a valid CIDR block.");
        text.parse().map_err(|_| input.invalid(message))
    };
    input.text(name).map(parse).transpose()
}

/// The IPv4 block of a VPC or subnet, which is from /16 to /28. EC2 clears its host bits.
fn ipv4_block(input: &Input, code: &'static str) -> Result<Ipv4Net> {
    let block: Ipv4Net = block(input, "CidrBlock")?.ok_or_else(|| missing("CidrBlock"))?;
    let fits = (16..=28).contains(&block.prefix_len());
    ensure(fits, code, format!("The CIDR '{block}' is invalid.")).map(|()| block.trunc())
}

fn overlap(one: impl Into<IpNet>, other: impl Into<IpNet>) -> bool {
    let (one, other): (IpNet, IpNet) = (one.into(), other.into());
    one.contains(&other) || other.contains(&one)
}

/// The ID of something that there is one of for each `source`.
pub fn derived_id(prefix: &str, source: &str) -> String {
    format!("{prefix}-0{}", entropy::hex(&format!("{prefix}/{source}"), 16))
}

/// The domain of the private DNS names of a region's instances.
pub fn private_domain(region: &str) -> String {
    match region {
        "us-east-1" => "ec2.internal".to_owned(),
        region => format!("{region}.compute.internal"),
    }
}

fn done() -> Answer {
    Ok(json!({"return": true}))
}
