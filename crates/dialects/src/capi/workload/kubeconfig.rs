//! The two Secrets that Cluster API's contract and its users expect.

use kedge_api::capi::labels;
use kedge_api::{GroupKind, OwnerReference};
use kedge_plan::driver::ApiServer;
use kedge_plan::resources::kubeconfig::{Kubeconfig, SignIn, WantedKubeconfig};
use kedge_plan::{Claim, Code, Inquiry, Pending, Recipe, ResourceId, Tags, Terms, Want};

use crate::capi::tenancy::own_cluster;
use crate::capi::{Eks, Lowering, kin};

#[derive(Debug, PartialEq)]
struct Exported {
    cluster: ResourceId,
    labels: Tags,
    owner: OwnerReference,
    sign_in: SignIn,
}

impl Recipe for Exported {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let cluster = own_cluster(&self.cluster, cx.object(), cx)?;
        let server = ApiServer::of(cluster).ok_or_else(|| {
            Code::Creating.because(format!("{} has no endpoint yet", self.cluster))
        })?;
        Ok(Want::spec::<Kubeconfig>(WantedKubeconfig {
            r#type: "cluster.x-k8s.io/secret",
            labels: self.labels.clone(),
            owner: self.owner.clone(),
            sign_in: self.sign_in.clone(),
            server,
        }))
    }
}

pub(super) fn claims(cx: &Lowering, eks: &Eks) -> [Claim; 2] {
    let name = eks.id.name.as_str();
    let (command, arguments) = match eks.spec.token_method.as_deref() {
        Some("aws-cli") => ("aws", vec!["eks", "get-token", "--cluster-name", name]),
        _ => ("aws-iam-authenticator", vec!["token", "-i", name]),
    };
    let user = SignIn::Command(command.into(), arguments.into_iter().map(Into::into).collect());
    let label = (labels::CLUSTER_NAME.to_owned(), eks.cluster_name.clone());
    let labels = Tags::from_iter(Some(label).filter(|(_, name)| name.len() <= kin::LONGEST));
    // They serve for as long as the cluster is there, and are worth nothing without Kedge.
    let terms = Terms {
        goes_with_parent: true,
        retain: Some(false),
        outlasts: Vec::new(),
        ..cx.terms.clone()
    };
    let secrets =
        [("kubeconfig", "kubeconfig", SignIn::Token), ("kubeconfig-user", "user-kubeconfig", user)];
    // A namespace that is being deleted takes its Secrets along, and admits no new one.
    let is_doomed = cx.is_namespace_going();
    secrets.map(|(slot, suffix, sign_in)| {
        if is_doomed {
            return Claim::nameless(slot, Want::Nothing)
                .on(Terms { read_only: true, ..terms.clone() });
        }
        let name = format!("{}-{suffix}", eks.cluster_name);
        let secret = GroupKind::SECRET.key(&eks.object.metadata.namespace, &name);
        let (cluster, owner) = (eks.id.clone(), kin::reference(eks.object, true));
        let want = Want::derived(Exported { cluster, labels: labels.clone(), owner, sign_in });
        Claim::new(slot, Kubeconfig::id(&eks.id, &secret), want).on(terms.clone())
    })
}
