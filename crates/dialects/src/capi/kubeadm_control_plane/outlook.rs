//! What the control plane tells its Cluster and its workers.

use kedge_api::capi::Endpoint;
use kedge_plan::resources::machine::Council;
use kedge_plan::{Claim, Inquiry, Minor, Pending, Recipe, Want};

use crate::capi::facts::Outlook;
use crate::capi::{Lowering, kubeadm};

#[derive(Debug, PartialEq)]
struct Watching {
    endpoint: Option<Endpoint>,
    goal: Option<Minor>,
}

pub(super) fn claim(version: &str, cx: &Lowering) -> Claim {
    let watching = Watching { endpoint: kubeadm::endpoint(cx).ok(), goal: Minor::parse(version) };
    Claim::nameless(Outlook::SLOT, Want::derived(watching))
}

impl Recipe for Watching {
    /// It is up once its API has answered: no Node is ready before there is a CNI.
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let council = Council::of(cx.object(), cx)?;
        let version = council.oldest().and_then(Minor::parse).filter(|_| council.has_lived);
        Ok(Want::known(Outlook {
            endpoint: self.endpoint.clone().filter(|_| council.has_lived),
            hops: self
                .goal
                .filter(|goal| version.is_some_and(|it| it < *goal))
                .into_iter()
                .collect(),
            zones: Vec::new(),
            version,
        }))
    }
}
