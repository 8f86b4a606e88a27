//! The settings of the VPC CNI: the environment of `aws-node`, and the subnets of pods.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::{CNI_ADDON, installer, overlay, place, presuming};
use crate::resources::eks::{Addon, Names};
use crate::{Code, Field, Observable, Pending, Planner, Resource, ResourceId, Step};

const ENV: &str = "spec.vpcCni.env";
const SECONDARY: &str = "spec.secondaryCidrBlock";

/// What an environment variable holds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Variable {
    /// Its `value`.
    Text(String),
    /// Its `valueFrom`.
    From(Value),
}

impl Variable {
    /// The variable with these fields, as an API server would store it.
    pub fn new(value: Option<&str>, from: Option<&Value>) -> Self {
        let Some(mut from) = from.filter(|from| from.is_object()).cloned() else {
            return Self::Text(value.unwrap_or_default().into());
        };
        for (source, field, default) in
            [("fieldRef", "apiVersion", "v1"), ("resourceFieldRef", "divisor", "0")]
        {
            if let Some(source) = from.get_mut(source).and_then(Value::as_object_mut) {
                let value = source.entry(field).or_insert(default.into());
                if value.is_number() {
                    *value = value.to_string().into();
                }
            }
        }
        Self::From(from)
    }

    /// As an item of a container's `env`.
    pub fn named(&self, name: &str) -> Value {
        match self {
            Self::Text(text) => json!({"name": name, "value": text}),
            Self::From(source) => json!({"name": name, "valueFrom": source}),
        }
    }
}

/// The variables of the container `aws-node`; `None` if the cluster has no such DaemonSet.
#[derive(Clone, Debug, PartialEq)]
pub struct CniEnvironment(pub Option<BTreeMap<String, Variable>>);

impl Observable for CniEnvironment {
    const KIND: &'static str = "workload-cni-environment";
}

impl Resource for CniEnvironment {
    const NOUN: &'static str = "DaemonSet";
    type Wanted = BTreeMap<String, Variable>;
    type Action = BTreeMap<String, Option<Variable>>;

    place!();

    fn vacated() -> Option<Self::Wanted> {
        Some(BTreeMap::new())
    }

    fn create(wanted: &Self::Wanted, cx: &mut Planner<Self>) -> Pending<Step<Self::Action>> {
        presuming(&Self(Some(BTreeMap::new())), wanted, cx)
    }

    fn update(&self, wanted: &Self::Wanted, cx: &mut Planner<Self>) -> Pending<()> {
        let none = BTreeMap::new();
        let field = Field::new(ENV, wanted.clone());
        let differences = cx.changed_keys(&field, self.0.as_ref().unwrap_or(&none)).each();
        let addon = addon(cx);
        if differences.is_empty() {
            return Ok(());
        }
        // An add-on that is being installed either undoes the change or fails over it.
        let addon = addon?;
        if let Some((id, addon)) = &addon {
            addon.life.activity(id).map_or(Ok(()), Err)?;
        }
        if self.0.is_none() && !(addon.is_some() && cx.view.is_prediction()) {
            let cause = Code::ResourceMissing.because(format!("{} does not exist", cx.id));
            return Err(cause
                .fix(format!("install the {CNI_ADDON} add-on, or remove {ENV}"))
                .at(ENV));
        }

        let settings = addon.map(|(_, addon)| json!(addon.configuration)).unwrap_or_default();
        let (mut edit, mut changes) = (BTreeMap::new(), Vec::new());
        for (name, after, change) in differences {
            match (settings["env"][&name].as_str(), &after) {
                (Some(_), None) => cx.disown(&change.path),
                (Some(theirs), Some(ours)) if *ours != Variable::Text(theirs.into()) => {
                    let message = format!("the {CNI_ADDON} add-on's configuration sets {name} too");
                    let cause = Code::InvalidSpec.because(message).fix("set it in one place");
                    cx.wait(cause.at(ENV));
                }
                _ => {
                    edit.insert(name, after);
                    changes.push(change);
                }
            }
        }
        if !changes.is_empty() {
            cx.step(Step::new(format!("set the environment of {}", cx.id), edit, changes));
        }
        Ok(())
    }

    fn predict(_: &ResourceId, before: Option<Self>, edit: &Self::Action) -> Option<Self> {
        let mut variables = before.and_then(|it| it.0).unwrap_or_default();
        overlay(&mut variables, edit);
        Some(Self(Some(variables)))
    }
}

/// The CNI's add-on, once it is up, if one is declared.
fn addon<'a, R: Resource>(cx: &Planner<'a, R>) -> Pending<Option<(ResourceId, &'a Addon)>> {
    let Some(id) = installer(CNI_ADDON, cx)? else { return Ok(None) };
    let addon = cx.view.made::<Addon>(&id)?;
    Ok(Some((id, addon)))
}

/// Where the pods of one zone get their addresses.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct EniConfig {
    /// The subnet.
    pub subnet: String,
    /// The security groups of their network interfaces.
    pub security_groups: Names,
}

/// A cluster's ENIConfigs, each named after its zone; `None` if it does not serve that kind.
#[derive(Clone, Debug, PartialEq)]
pub struct EniConfigs(pub Option<BTreeMap<String, EniConfig>>);

impl Observable for EniConfigs {
    const KIND: &'static str = "workload-eni-configs";
}

impl Resource for EniConfigs {
    const NOUN: &'static str = "ENIConfigs";
    type Wanted = BTreeMap<String, EniConfig>;
    type Action = BTreeMap<String, Option<EniConfig>>;

    place!();

    fn vacated() -> Option<Self::Wanted> {
        Some(BTreeMap::new())
    }

    fn create(wanted: &Self::Wanted, cx: &mut Planner<Self>) -> Pending<Step<Self::Action>> {
        presuming(&Self(Some(BTreeMap::new())), wanted, cx)
    }

    fn update(&self, wanted: &Self::Wanted, cx: &mut Planner<Self>) -> Pending<()> {
        let none = BTreeMap::new();
        let field = Field::new(SECONDARY, wanted.clone());
        let differences = cx.changed_keys(&field, self.0.as_ref().unwrap_or(&none)).each();
        if differences.is_empty() {
            return Ok(());
        }
        if self.0.is_none() && !(addon(cx)?.is_some() && cx.view.is_prediction()) {
            let cause = Code::ResourceMissing.because("the cluster has no ENIConfig kind");
            return Err(cause.fix(format!("install the {CNI_ADDON} add-on")).at(SECONDARY));
        }
        let (edit, changes) =
            differences.into_iter().map(|(zone, after, change)| ((zone, after), change)).unzip();
        cx.step(Step::new(format!("set {}", cx.id), edit, changes));
        Ok(())
    }

    fn predict(_: &ResourceId, before: Option<Self>, edit: &Self::Action) -> Option<Self> {
        let mut configs = before.and_then(|it| it.0).unwrap_or_default();
        overlay(&mut configs, edit);
        Some(Self(Some(configs)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_an_api_server_fills_in_is_no_difference() {
        let from = |source: Value| Variable::new(None, Some(&source));
        assert_eq!(
            from(json!({"fieldRef": {"fieldPath": "spec.nodeName"}})),
            from(json!({"fieldRef": {"fieldPath": "spec.nodeName", "apiVersion": "v1"}})),
        );
        assert_eq!(Variable::new(Some(""), None), Variable::new(None, None));
    }
}
