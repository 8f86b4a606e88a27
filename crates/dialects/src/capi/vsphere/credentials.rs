//! How Kedge signs in to a vCenter, and whom it believes to be that vCenter.

use kedge_api::anywhere::DatacenterConfigSpec;
use kedge_api::capi::VsphereClusterSpec;
use kedge_api::{GroupKind, Object, ObjectKey, annotations, anywhere};
use kedge_plan::{Access, Code, Keys, Pending, Trust};

use crate::Context;
use crate::anywhere::parting_datacenter;
use crate::spec::{checked, faulty, spec_of, text};

/// The way into the vCenter of a VSphereCluster.
pub(in crate::capi) fn access(cluster: &Object, context: &Context) -> Pending<Access> {
    let key = cluster.key();
    let spec: VsphereClusterSpec = spec_of(cluster).map_err(|cause| faulty(cluster, &cause))?;
    let server = text(&spec.server).ok_or_else(|| {
        Code::InvalidSpec.because(format!("{key} names no vCenter")).fix("set its spec.server")
    })?;
    // An error in any other field must not stand in the way of a deletion.
    if !is_host(&server) || spec.identity_ref.as_ref().is_some_and(|it| it.kind != "Secret") {
        let cause = checked(cluster).err();
        let unusable = || Code::InvalidSpec.because("spec.server or spec.identityRef is unusable");
        return Err(faulty(cluster, &cause.unwrap_or_else(unusable)));
    }
    let keys = match identity(&spec, cluster) {
        Some(secret) => keys_in(&secret, context)?.ok_or_else(|| {
            let message = format!("{secret}, which {key} signs in with, does not exist");
            Code::NoCredentials.because(message).fix("create it, with a username and a password")
        })?,
        None => usual_keys(&server, context)?,
    };
    let trust = match parting_datacenter(cluster, context).filter(|it| it.server == server) {
        Some(datacenter) => trust_of(&datacenter),
        None => {
            let is_insecure = cluster.annotation(annotations::INSECURE) == Some("true");
            trust(spec.thumbprint.as_deref(), is_insecure)
        }
    };
    Ok(Access::vsphere(&server, keys, trust))
}

/// The way into a vCenter, with the credentials of a cluster that names none.
pub(crate) fn access_to(datacenter: &DatacenterConfigSpec, context: &Context) -> Pending<Access> {
    let server = &datacenter.server;
    if !is_host(server) {
        // It may hold a password, so it is not repeated.
        let cause = Code::InvalidSpec.because("the vCenter's address is not a host name");
        return Err(cause.fix("write only the host, and a port if it is not 443"));
    }
    Ok(Access::vsphere(server, usual_keys(server, context)?, trust_of(datacenter)))
}

/// The Secret that a VSphereCluster names.
pub(super) fn identity(spec: &VsphereClusterSpec, cluster: &Object) -> Option<ObjectKey> {
    let named = spec.identity_ref.as_ref().filter(|it| it.kind == "Secret")?;
    Some(GroupKind::SECRET.key(&cluster.metadata.namespace, &named.name))
}

fn is_host(server: &str) -> bool {
    let is_fit = |it: char| it.is_ascii_alphanumeric() || "-._:[]".contains(it);
    !server.is_empty() && server.chars().all(is_fit)
}

fn trust_of(datacenter: &DatacenterConfigSpec) -> Trust {
    trust(datacenter.pinned().as_deref(), datacenter.insecure == Some(true))
}

fn trust(thumbprint: Option<&str>, is_insecure: bool) -> Trust {
    match thumbprint.filter(|it| !it.is_empty()) {
        Some(thumbprint) => Trust::Thumbprint(thumbprint.into()),
        None if is_insecure => Trust::Insecure,
        None => Trust::System,
    }
}

fn usual_keys(server: &str, context: &Context) -> Pending<Keys> {
    if let Some(keys) = &context.defaults.vsphere {
        return Ok(keys.clone());
    }
    let secret = GroupKind::SECRET.key(anywhere::SYSTEM_NAMESPACE, anywhere::VSPHERE_SECRET);
    let none =
        || Code::NoCredentials.because(format!("there are no credentials for vCenter {server}"));
    keys_in(&secret, context).and_then(|keys| keys.ok_or_else(none)).map_err(|cause| {
        cause.fix(format!(
            "set EKSA_VSPHERE_USERNAME and EKSA_VSPHERE_PASSWORD, or create {secret} with a \
             username and a password"
        ))
    })
}

/// The user or the password under a key of a Secret.
pub(crate) fn login_part(secret: &Object, key: &str) -> Option<String> {
    // A file, or `echo`, leaves a line break at the end.
    let text = secret.secret_text(key)?.trim_end_matches(['\r', '\n']).to_owned();
    Some(text).filter(|it| !it.is_empty())
}

fn keys_in(key: &ObjectKey, context: &Context) -> Pending<Option<Keys>> {
    let Some(secret) = context.objects.get(key) else { return Ok(None) };
    let value = |name: &str| {
        login_part(secret, name).ok_or_else(|| {
            let cause = Code::NoCredentials.because(format!("{key} has no {name}"));
            cause.fix("give the Secret the keys username and password")
        })
    };
    Ok(Some(Keys { id: value("username")?, secret: value("password")?, token: None }))
}
