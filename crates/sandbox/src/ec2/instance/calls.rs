//! The operations on instances.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::SignedDuration;
use serde_json::{Value, json};

use super::view::over;
use super::{Instance, Order, State, end, launch, order};
use crate::context::Context;
use crate::ec2::describe::describe_where;
use crate::ec2::filter::Filters;
use crate::ec2::item::{Item, Kind};
use crate::ec2::launch_template::{self, data};
use crate::ec2::{Interface, Subnet, derived_id, done, ensure, error, missing, required};
use crate::iam::date;
use crate::token;
use crate::wire::{Answer, Input, Result};

/// How long other calls know nothing of a new instance.
const UNSEEN: SignedDuration = SignedDuration::from_secs(3);

/// How long the console's output takes to be posted, unless the latest is asked for.
const POSTING: SignedDuration = SignedDuration::from_mins(4);

fn is_seen(cx: &Context, instance: &Instance) -> bool {
    cx.now().duration_since(instance.launched) >= UNSEEN
}

fn find<'a>(cx: &'a Context, id: &str) -> Result<&'a Item<Instance>> {
    ensure(id.starts_with("i-"), "InvalidInstanceID.Malformed", format!("Invalid id: \"{id}\""))?;
    let absent =
        || error("InvalidInstanceID.NotFound", format!("The instance ID '{id}' does not exist"));
    cx.get::<Instance>(id).filter(|it| is_seen(cx, it)).ok_or_else(absent)
}

/// The instance that a call is to change.
fn alive(cx: &Context, input: &Input) -> Result<Item<Instance>> {
    let instance = find(cx, required(input, "InstanceId")?)?;
    let message = format!("The instance '{}' is not in a valid state.", instance.id);
    ensure(!instance.state.is_ending(), "IncorrectInstanceState", message)?;
    Ok(instance.clone())
}

fn reservation(cx: &Context, instances: Vec<Value>) -> Value {
    let first = instances.first().and_then(|it| it["instanceId"].as_str());
    let id = derived_id("r", first.unwrap_or_default());
    json!({"reservationId": id, "ownerId": cx.call.account, "instancesSet": instances})
}

/// A token holds within one zone if the call names a zone or a subnet. A repeat gets the instances
/// as they are now.
pub fn run(cx: &mut Context, input: &Input) -> Answer {
    let launched = match input.text("ClientToken") {
        Some(token) if token.len() > 64 || !token.is_ascii() => {
            Err(input.invalid("The client token must be at most 64 ASCII characters."))
        }
        Some(token) => {
            let first = input.value("NetworkInterface")[0]["SubnetId"].as_str();
            let subnet =
                input.text("SubnetId").or(first).and_then(|it| cx.seek::<Subnet>(it, None));
            let zone =
                subnet.map(|it| it.zone.as_str()).or(input.text("Placement.AvailabilityZone"));
            let scoped = format!("{}/{token}", zone.unwrap_or_default());
            token::remembering(cx, input, launch_all, &scoped, "IdempotentParameterMismatch")
        }
        None => launch_all(cx, input),
    }?;
    let ids = super::each(&launched).filter_map(Value::as_str);
    let views: Option<_> = ids.map(|id| Some(cx.get::<Instance>(id)?.view(cx))).collect();
    let message = "The client token was used for an instance that has been terminated.";
    Ok(reservation(cx, views.ok_or_else(|| error("IdempotentInstanceTerminated", message))?))
}

/// Gives the IDs of the new instances.
fn launch_all(cx: &mut Context, input: &Input) -> Answer {
    let count = |name| input.number(name, 1..=1000)?.ok_or_else(|| missing(name));
    let (least, most) = (count("MinCount")?, count("MaxCount")?);
    ensure(least <= most, "InvalidParameterValue", "MinCount must not be more than MaxCount.")?;
    let mut base = json!({});
    if let Some(asked) = input.part("LaunchTemplate") {
        base = launch_template::chosen(cx, &asked)?.data;
    }
    let order = Order::check(cx, over(base, &data::of_launch(&cx.call.parameters)?))?;
    (0..most).map(|_| launch(cx, &order, input.text("ClientToken"))).collect()
}

pub fn describe(cx: &mut Context, input: &Input) -> Answer {
    for id in input.list::<String>("InstanceId")? {
        find(cx, &id)?;
    }
    let (now, filters) = (cx.now(), Filters::parse(input, Instance::FILTERS)?);
    let mut page = describe_where::<Instance>(cx, input, |it| {
        now.duration_since(it.launched) >= UNSEEN
            && filters.admit("instance-state-name", it.state.name())
    })?;
    let views = page["reservationSet"].as_array_mut().map(std::mem::take).unwrap_or_default();
    page["reservationSet"] = views.into_iter().map(|it| reservation(cx, vec![it])).collect();
    Ok(page)
}

pub fn terminate(cx: &mut Context, input: &Input) -> Answer {
    let ids: Vec<String> = input.get("InstanceId")?.ok_or_else(|| missing("InstanceId"))?;
    let mut changes = Vec::new();
    for id in ids {
        let instance = find(cx, &id)?;
        let before = instance.state;
        let message = format!("The instance '{id}' may not be terminated.");
        ensure(instance.data["disableApiTermination"] != "true", "OperationNotPermitted", message)?;
        let after = end(cx, &id).map_or(before, |()| State::ShuttingDown).render();
        changes.push(
            json!({"instanceId": id, "previousState": before.render(), "currentState": after}),
        );
    }
    Ok(json!({"instancesSet": changes}))
}

pub fn describe_attribute(cx: &mut Context, input: &Input) -> Answer {
    let instance = find(cx, required(input, "InstanceId")?)?;
    let attribute = required(input, "Attribute")?;
    let value = match attribute {
        "groupSet" => instance.render_groups(cx),
        "userData" => json!({"value": instance.data["userData"]}),
        "disableApiTermination" => json!({"value": instance.data[attribute] == "true"}),
        _ => return Err(input.invalid(format!("The sandbox lacks the attribute {attribute}."))),
    };
    Ok(json!({"instanceId": instance.id, attribute: value}))
}

pub fn modify_attribute(cx: &mut Context, input: &Input) -> Answer {
    let instance = alive(cx, input)?;
    if let Some(value) = input.text("DisableApiTermination.Value") {
        cx.edit::<Instance>(&instance.id)?.data["disableApiTermination"] = json!(value);
        return done();
    }
    regroup(cx, &instance.interface, input.get("GroupId")?)
}

pub fn modify_interface(cx: &mut Context, input: &Input) -> Answer {
    regroup(cx, required(input, "NetworkInterfaceId")?, input.get("SecurityGroupId")?)
}

/// An instance's security groups are those of its first interface.
fn regroup(cx: &mut Context, id: &str, groups: Option<BTreeSet<String>>) -> Answer {
    let none = || error("InvalidParameterCombination", "No attributes specified.");
    let (interface, groups, place) =
        (cx.find::<Interface>(id)?, groups.ok_or_else(none)?, cx.place());
    let subnet = cx.find::<Subnet>(&interface.subnet)?;
    order::check_groups(cx, &groups, &subnet)?;
    let holder = interface.holder.as_ref().and_then(|it| cx.world.item_mut::<Instance>(&place, it));
    if let Some(instance) = holder.filter(|it| it.interface == id) {
        instance.groups.clone_from(&groups);
    }
    if let Some(interface) = cx.world.item_mut::<Interface>(&place, id) {
        interface.groups = groups;
    }
    done()
}

pub fn modify_metadata_options(cx: &mut Context, input: &Input) -> Answer {
    let (instance, asked) = (alive(cx, input)?, data::of_launch(&cx.call.parameters)?);
    let mut options = instance.metadata_options();
    for (name, value) in options.as_object_mut().into_iter().flatten() {
        if let Some(new) = asked.get(name) {
            value.clone_from(new);
        }
    }
    let instance = cx.edit::<Instance>(&instance.id)?;
    instance.data["metadataOptions"] = options.clone();
    order::check_options(&instance.data)?;
    Ok(json!({"instanceId": instance.id, "instanceMetadataOptions": options}))
}

pub fn console_output(cx: &mut Context, input: &Input) -> Answer {
    let instance = find(cx, required(input, "InstanceId")?)?;
    let is_latest = input.flag("Latest");
    // Only instances of the Nitro system have the latest.
    let family = instance.kind.split('.').next().unwrap_or_default();
    let is_xen =
        ["t2", "m3", "m4", "c3", "c4", "r3", "r4", "i3", "p2", "p3", "g3"].contains(&family);
    let message = "This instance type does not support retrieving \"latest\" console logs.";
    ensure(!(is_latest && is_xen), "UnsupportedOperation", message)?;
    let is_posted = is_latest || cx.now().duration_since(instance.launched) >= POSTING;
    let text = is_posted.then(|| instance.console()).filter(|it| !it.is_empty());
    let output = text.map(|it| BASE64_STANDARD.encode(it));
    Ok(json!({"instanceId": instance.id, "output": output, "timestamp": date(cx.now())}))
}
