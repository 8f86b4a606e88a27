//! What the control plane tells its Cluster.

use kedge_api::capi::Endpoint;
use kedge_plan::resources::eks::Cluster;
use kedge_plan::{Claim, Code, Inquiry, Minor, Pending, Phase, Recipe, Resource, ResourceId, Want};

use crate::capi::Eks;
use crate::capi::facts::{Echo, Outlook};
use crate::capi::network::Layout;

/// More versions than EKS offers at once. A goal beyond them is a typing error.
const MOST_HOPS: usize = 16;

#[derive(Debug, PartialEq)]
struct Watching {
    cluster: ResourceId,
    goal: Option<Minor>,
    echo: Echo,
}

pub(super) fn claim(eks: &Eks) -> Claim {
    let goal = eks.spec.version.as_deref().and_then(Minor::parse);
    let watching = Watching { cluster: eks.id.clone(), goal, echo: Echo::of(eks.object) };
    Claim::nameless(Outlook::SLOT, Want::derived(watching))
}

impl Recipe for Watching {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let zones = match Layout::of(cx, cx.object()) {
            Ok(layout) => layout.zones(),
            Err(cause) if cause.code() == Code::Observing => return Err(cause),
            // Trouble in the network does not take a running cluster out of its zones.
            Err(_) => {
                let last = cx.claim_in(cx.object(), Outlook::SLOT).and_then(|it| it.known());
                last.map(|it: &Outlook| it.zones.clone()).unwrap_or_default()
            }
        };
        let cluster = cx.observe::<Cluster>(&self.cluster).known()?;
        let up = cluster.filter(|it| it.owner() == Some(cx.owner()) && it.phase() == Phase::Live);
        let host = up.and_then(|it| it.outputs.endpoint.clone());
        let endpoint = host.map(|host| Endpoint { host: Some(host), port: Some(443) });
        self.echo.compare(endpoint.as_ref(), cx);
        let ahead = std::iter::successors(up.and_then(|it| it.version), |it| Some(it.next()));
        Ok(Want::known(Outlook {
            endpoint,
            hops: ahead.skip(1).take_while(|hop| Some(*hop) <= self.goal).take(MOST_HOPS).collect(),
            version: up.and_then(|it| it.version),
            zones,
        }))
    }
}
