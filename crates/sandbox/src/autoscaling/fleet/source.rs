//! What a group launches from: a launch template, alone or in a mixed instances policy.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::context::Context;
use crate::ec2::instance::Order;
use crate::ec2::launch_template::{Chosen, chosen, version_of};
use crate::wire::{Input, Result};

const TEMPLATE: &str = "LaunchTemplate";
const POLICY: &str = "MixedInstancesPolicy";
const STRATEGIES: [(&str, &str); 2] = [
    ("OnDemandAllocationStrategy", "prioritized lowest-price"),
    (
        "SpotAllocationStrategy",
        "lowest-price capacity-optimized capacity-optimized-prioritized price-capacity-optimized",
    ),
];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Source {
    id: String,
    name: String,
    /// As it was given: digits, `$Latest` or `$Default`.
    version: String,
    policy: Option<Policy>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Policy {
    overrides: Vec<Value>,
    distribution: Value,
}

impl Source {
    /// The one that a call gives, if it does. What a policy leaves out stays as it is here.
    pub fn changed(&self, cx: &Context, input: &Input) -> Result<Option<Self>> {
        let (asked, policy) = match (input.part(TEMPLATE), input.part(POLICY)) {
            (None, None) => return Ok(None),
            (Some(template), None) => (Some(template), None),
            (None, Some(policy)) => (
                policy.part("LaunchTemplate.LaunchTemplateSpecification"),
                Some(Policy::parse(&policy, self.policy.clone())?),
            ),
            _ => return Err(input.invalid(format!("Give either {TEMPLATE} or {POLICY}."))),
        };
        let Some(asked) = asked else { return Ok(Some(Self { policy, ..self.clone() })) };
        let Chosen { id, name, .. } = chosen(cx, &asked).map_err(|it| input.invalid(it.message))?;
        let version = asked.text("Version").unwrap_or("$Default").to_owned();
        Ok(Some(Self { id, name, version, policy }))
    }

    /// Tries a launch in a subnet without making it, as Auto Scaling does.
    pub fn check(&self, cx: &mut Context, input: &Input, subnet: &str) -> Result<()> {
        let refusal = |message: String| {
            input.invalid(format!("You must use a valid fully-formed launch template. {message}"))
        };
        let data = self.current(cx).map_err(|it| refusal(it.message))?.data;
        if self.policy.is_some() && !data["instanceMarketOptions"].is_null() {
            return Err(input.invalid(
                "Incompatible launch template: You cannot use a launch template that is set to \
                 request Spot Instances (InstanceMarketOptions) with a mixed instances policy.",
            ));
        }
        if self.kinds().next().is_none() && data["instanceType"].is_null() {
            return Err(refusal("The request must contain the parameter InstanceType".to_owned()));
        }
        self.order(cx, subnet, (0, 0)).map(drop).map_err(|it| refusal(it.message))
    }

    /// The version of the template that it stands for now.
    pub fn current(&self, cx: &Context) -> Result<Chosen> {
        version_of(cx, &self.id, &self.version)
    }

    fn kinds(&self) -> impl Iterator<Item = &str> {
        let overrides = self.policy.iter().flat_map(|it| &it.overrides);
        overrides.filter_map(|it| it["InstanceType"].as_str())
    }

    /// Whether it would launch instances of this type, as far as its overrides go.
    pub fn allows(&self, kind: &str) -> bool {
        self.kinds().next().is_none() || self.kinds().any(|it| it == kind)
    }

    /// The next launch of a group that has so many instances on demand, and so many in all.
    pub fn order(
        &self,
        cx: &mut Context,
        subnet: &str,
        (on_demand, all): (usize, usize),
    ) -> Result<Order> {
        let mut data = self.current(cx)?.data;
        match data.pointer_mut("/networkInterfaceSet/0") {
            Some(interface) => interface["subnetId"] = json!(subnet),
            None => data["subnetId"] = json!(subnet),
        }
        if let Some(kind) = self.kinds().next() {
            data["instanceType"] = json!(kind);
        }
        if self.policy.as_ref().is_some_and(|it| on_demand >= it.on_demand_of(all + 1)) {
            data["instanceMarketOptions"] = json!({"marketType": "spot"});
        }
        Order::check(cx, data)
    }

    pub fn render(&self) -> Value {
        let Self { id, name, version, .. } = self;
        self.render_with(
            json!({"LaunchTemplateId": id, "LaunchTemplateName": name, "Version": version}),
        )
    }

    /// How many versions it took to get to this one depends on the route.
    pub fn for_inventory(&self) -> Value {
        self.render_with(json!(self.name))
    }

    fn render_with(&self, template: Value) -> Value {
        let Some(policy) = &self.policy else { return json!({TEMPLATE: template}) };
        json!({POLICY: {
            "InstancesDistribution": policy.distribution,
            TEMPLATE: {"LaunchTemplateSpecification": template, "Overrides": policy.overrides},
        }})
    }
}

impl Policy {
    fn parse(input: &Input, old: Option<Self>) -> Result<Self> {
        let mut policy = old.unwrap_or_else(|| Self {
            overrides: Vec::new(),
            distribution: json!({
                "OnDemandAllocationStrategy": "prioritized",
                "OnDemandBaseCapacity": "0",
                "OnDemandPercentageAboveBaseCapacity": "100",
                "SpotAllocationStrategy": "lowest-price",
            }),
        });
        if input.has("LaunchTemplate.Overrides") {
            policy.overrides = input.list("LaunchTemplate.Overrides")?;
        }
        if policy.overrides.len() > 40 {
            return Err(input.invalid("A group can have at most 40 instance types."));
        }
        input.number("InstancesDistribution.OnDemandBaseCapacity", 0..=100_000)?;
        input.number("InstancesDistribution.OnDemandPercentageAboveBaseCapacity", 0..=100)?;
        for (name, value) in input.value("InstancesDistribution").as_object().into_iter().flatten()
        {
            policy.distribution[name] = value.clone();
        }
        for (name, allowed) in STRATEGIES {
            if !allowed.split(' ').any(|it| policy.distribution[name] == it) {
                return Err(input.invalid(format!("{name} must be one of: {allowed}.")));
            }
        }
        Ok(policy)
    }

    /// How many of so many instances are on demand. A fraction goes to them.
    fn on_demand_of(&self, all: usize) -> usize {
        let number = |name: &str| self.distribution[name].as_str()?.parse::<usize>().ok();
        let base = number("OnDemandBaseCapacity").unwrap_or_default().min(all);
        let share = number("OnDemandPercentageAboveBaseCapacity").unwrap_or(100);
        base + ((all - base) * share).div_ceil(100)
    }
}
