//! `AWSManagedControlPlane`: an EKS cluster, with its role, its network and its parts.

mod cluster;
mod oidc;
mod outlook;
mod parts;
mod settings;
mod status;
mod way_in;

use kedge_api::Object;
use kedge_api::capi::{ControlPlaneSpec, ControlPlaneStatus};
use kedge_plan::{Claim, Pending, Report, Tags, Terms};

use super::facts::Outlook;
use super::joining::{access, skew};
use super::{CapiKind, Eks, Lowering, Reporting, names, network, workload};

impl CapiKind for ControlPlaneSpec {
    const IN_CLOUD: bool = true;
    const VITAL: &[&str] = &["kubeconfig", Outlook::SLOT];

    fn claims(&self, cx: &Lowering) -> Pending<Vec<Claim>> {
        let eks = cx.eks()?;
        let mut claims = Vec::from(cluster::claims(cx, &eks));
        claims.push(outlook::claim(&eks));
        claims.extend(parts::claims(cx, &eks));
        claims.extend(access::claims(cx, &eks));
        claims.push(skew::claim(cx));
        claims.extend(oidc::claim(cx, &eks));
        claims.extend(network::claims(cx, &eks)?);
        claims.extend(workload::claims(cx, &eks)?);
        Ok(claims)
    }

    fn status(cx: &Reporting, earlier: ControlPlaneStatus) -> ControlPlaneStatus {
        status::of(cx, earlier)
    }

    fn amend(object: &mut Object, report: &Report) {
        report.known::<Outlook>(Outlook::SLOT).into_iter().for_each(|outlook| outlook.fill(object));
    }
}

/// The terms of the cluster and of its OIDC provider, which upstream tags alike.
fn marked(cx: &Lowering, eks: &Eks) -> Terms {
    let name = &eks.id.name;
    let mut birth_tags = names::marks(name, name, "common");
    birth_tags.extend(owned_by(name));
    Terms { birth_tags, ..cx.terms.clone() }
}

fn owned_by(cluster: &str) -> Tags {
    [(names::kubernetes_tag(cluster), "owned".into())].into()
}
