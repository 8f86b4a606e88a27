//! The texts of a bootstrap config that user data holds whichever tool made it. At adoption they
//! tell whether upstream's was made from this config.

use kedge_api::capi::{File, User};

use super::Bootstrap;

/// Texts, each with the name of its field.
type Traces = Vec<(&'static str, String)>;

/// Those of a config whose Secrets are written out. `rendered` is Kedge's own user data for it.
pub(super) fn of(config: &Bootstrap, rendered: &[u8]) -> Traces {
    match config {
        Bootstrap::Script(it) => {
            let flags = it.kubelet_extra_args.iter().flatten();
            let flags = Vec::from_iter(flags.map(|(name, value)| format!("--{name}={value}")));
            let max_pods = it.use_max_pods.map(|it| format!("--use-max-pods {it}"));
            [
                each("boostrapCommandOverride", &it.boostrap_command_override),
                each("preBootstrapCommands", it.pre_bootstrap_commands.iter().flatten()),
                each("postBootstrapCommands", it.post_bootstrap_commands.iter().flatten()),
                each("kubeletExtraArgs", &flags),
                each("containerRuntime", &it.container_runtime),
                each("dnsClusterIP", &it.dns_cluster_ip),
                each("useMaxPods", &max_pods),
                shared(&it.files, &it.users),
            ]
            .concat()
        }
        Bootstrap::Nodeadm(it) => [
            each("preNodeadmCommands", it.pre_nodeadm_commands.iter().flatten()),
            each("kubelet.flags", it.kubelet.iter().flat_map(|it| it.flags.iter().flatten())),
            each("containerd.config", it.containerd.iter().flat_map(|it| &it.config)),
            shared(&it.files, &it.users),
        ]
        .concat(),
        Bootstrap::Secret(_) => vec![("dataSecretName", String::from_utf8_lossy(rendered).into())],
    }
}

fn shared(files: &Option<Vec<File>>, users: &Option<Vec<User>>) -> Traces {
    let files = files.iter().flatten().flat_map(|it| it.content.iter().chain([&it.path]));
    let users = users.iter().flatten();
    let users = users.flat_map(|it| it.ssh_authorized_keys.iter().flatten().chain([&it.name]));
    [each("files", files), each("users", users)].concat()
}

fn each<'a>(field: &'static str, texts: impl IntoIterator<Item = &'a String>) -> Traces {
    texts.into_iter().map(|text| (field, text.clone())).collect()
}
