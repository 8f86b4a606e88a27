//! `AWSMachineTemplate`: it holds no resource, and tells an autoscaler what its nodes would offer.

use std::collections::BTreeMap;

use kedge_api::capi::{AwsMachineTemplateSpec, AwsMachineTemplateStatus, NodePlatform};
use kedge_plan::resources::ec2::Capacity;
use kedge_plan::{Claim, Code, Inquiry, Pending, Recipe, Want};
use serde_json::Value;

use crate::capi::family::Family;
use crate::capi::{CapiKind, Lowering, Reporting};

/// Looks up the instance type of this name. What cannot be looked up holds nothing up.
#[derive(Debug, PartialEq)]
struct Sizing(String);

impl Recipe for Sizing {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let capacity =
            match cx.observe::<Capacity>(&Capacity::id(&cx.access().scope, &self.0)).known() {
                Err(cause) if cause.code() != Code::Observing => {
                    cx.warn(format!("status.capacity is not kept up: {}", cause.message()));
                    None
                }
                known => known?.cloned(),
            };
        Ok(Want::known(capacity))
    }
}

impl CapiKind for AwsMachineTemplateSpec {
    fn is_in_cloud(family: &Family) -> bool {
        family.control_plane().is_ok()
    }

    fn claims(&self, cx: &Lowering) -> Pending<Vec<Claim>> {
        let want = match Self::is_in_cloud(&cx.family) {
            true => Want::derived(Sizing(self.template.spec.instance_type.clone())),
            false => Want::known(None::<Capacity>),
        };
        Ok(vec![Claim::nameless(Claim::MAIN, want)])
    }

    fn status(cx: &Reporting, earlier: AwsMachineTemplateStatus) -> AwsMachineTemplateStatus {
        let conditions = Some(vec![cx.legacy_ready()]);
        let Some(Some(size)) = cx.report.known::<Option<Capacity>>(Claim::MAIN) else {
            return AwsMachineTemplateStatus { conditions, ..earlier };
        };
        let mut capacity = BTreeMap::<String, Value>::from([
            ("cpu".into(), size.cpus.to_string().into()),
            ("memory".into(), format!("{}Mi", size.memory).into()),
        ]);
        if size.nvidia_gpus > 0 {
            capacity.insert("nvidia.com/gpu".into(), size.nvidia_gpus.to_string().into());
        }
        let architecture = size.architecture.as_ref().map(|it| it.replace("x86_64", "amd64"));
        // Both kinds of bootstrap config are for Linux.
        let node_info = NodePlatform { architecture, operating_system: Some("linux".into()) };
        AwsMachineTemplateStatus {
            capacity: Some(capacity),
            conditions,
            node_info: Some(node_info),
        }
    }
}
