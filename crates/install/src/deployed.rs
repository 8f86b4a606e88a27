//! Where and how the installed controller runs, whether `install` or Helm deployed it.

use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::api::rbac::v1::ClusterRoleBinding;
use kube::api::ListParams;
use kube::{Api, Client};

use crate::Error;
use crate::manifests::NAME;
use crate::server::in_time;

/// Fails if Kedge is installed with another system namespace, as far as the caller may see. Each
/// has a Lease of its own, so two engines would work on the same objects.
pub async fn check_system_namespace(client: Client, namespace: &str) -> Result<(), Error> {
    let bindings = Api::<ClusterRoleBinding>::all(client);
    let binding = read(format!("ClusterRoleBinding {NAME}"), bindings.get(NAME)).await?;
    match binding.and_then(|it| it.subjects?.into_iter().next()?.namespace) {
        Some(home) if home != namespace => Err(Error::Elsewhere(home)),
        _ => Ok(()),
    }
}

/// The arguments of the controller's container. There are none without a Deployment, or for
/// someone who may not list Deployments, and so cannot run the engine either.
pub async fn deployed_arguments(client: Client, namespace: &str) -> Result<Vec<String>, Error> {
    let deployments = Api::<Deployment>::namespaced(client, namespace);
    let params = ListParams::default().fields(&format!("metadata.name={NAME}"));
    let found = read(format!("Deployment {namespace}/{NAME}"), deployments.list(&params)).await?;
    let pods = found.into_iter().flatten().filter_map(|it| it.spec?.template.spec);
    let ours = pods.flat_map(|pod| pod.containers).find(|container| container.name == NAME);
    let arguments = ours.and_then(|container| container.args).unwrap_or_default();
    // As the kubelet reads them.
    Ok(arguments.iter().map(|argument| argument.replace("$$", "$")).collect())
}

/// Whether a pod of the Deployment, as it now is, is ready.
pub async fn is_running(client: Client, namespace: &str) -> Result<bool, Error> {
    let deployments = Api::<Deployment>::namespaced(client, namespace);
    let found = read(format!("Deployment {namespace}/{NAME}"), deployments.get(NAME)).await?;
    Ok(found.and_then(|it| Some((it.metadata.generation, it.status?))).is_some_and(
        |(wanted, it)| {
            it.observed_generation >= wanted
                && it.updated_replicas == it.replicas
                && it.available_replicas > Some(0)
        },
    ))
}

/// `None` for what is missing, or not the caller's to read.
async fn read<T>(
    object: String,
    request: impl Future<Output = kube::Result<T>>,
) -> Result<Option<T>, Error> {
    let tolerant = async {
        match request.await {
            Err(kube::Error::Api(status)) if matches!(status.code, 403 | 404) => Ok(None),
            answer => answer.map(Some),
        }
    };
    in_time(tolerant).await.map_err(|reason| Error::Call { verb: "read", object, reason })
}
