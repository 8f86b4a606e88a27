//! `kubeadm join`, for workers and for the control plane.

use serde_json::Value;

use super::boot::{Boot, Outcome, Phase, Setback, ensure};
use super::config::{check_arguments, text, texts};
use super::store::{self, SECRETS, secret_text};
use super::{cluster, init, minor, node};
use crate::kubernetes::api::CONFIG_MAPS;
use crate::{entropy, etcd, tls};

/// The group that kubeadm lets ask for a kubelet's certificate.
const BOOTSTRAPPERS: &str = "system:bootstrappers:kubeadm:default-node-token";

/// How many minors a kubelet may be behind its API server.
const SKEW: u32 = 3;

pub fn run(boot: &mut Boot) -> Outcome {
    let key = discover(boot)?;
    let settings = settings(boot, &key)?;
    let version = text(&settings["kubernetesVersion"]);
    let installed = minor(boot.installed(version)).unwrap_or_default();
    boot.config.check(installed)?;
    node::check(boot)?;
    ensure(!node::is_taken(boot, &key), "a Node of this name is in the cluster, and is Ready")?;
    let servers = cluster::servers(boot.world, boot.now).filter(|it| it.0 == key);
    let servers = Vec::from_iter(servers.filter_map(|it| minor(&it.2.version)));
    if boot.config.node().get("controlPlane").is_none_or(Value::is_null) {
        let fits = servers.iter().all(|it| (installed..=installed + SKEW).contains(it));
        ensure(fits, format!("a kubelet of 1.{installed} does not fit the API servers"))?;
        node::register(boot, &key, version, None);
        return Ok(None);
    }
    let fits = minor(version) == Some(installed);
    ensure(fits, format!("kubeadm is 1.{installed}, and kubeadm-config says {version}"))?;
    let fits = servers.iter().all(|it| it.abs_diff(installed) <= 1);
    ensure(fits, format!("an API server of 1.{installed} is two minors from another"))?;
    join_control_plane(boot, &key, &settings)
}

/// The key of the cluster at the endpoint, if the token and the pinned authority are its own.
fn discover(boot: &Boot) -> Result<String, Setback> {
    let discovery = &boot.config.node()["discovery"]["bootstrapToken"];
    let endpoint = text(&discovery["apiServerEndpoint"]);
    let found = cluster::at(boot.world, endpoint, boot.now);
    let (key, cluster, _) =
        found.ok_or_else(|| Setback::NotYet(format!("nothing answers at {endpoint:?}")))?;
    let (id, password) = text(&discovery["token"]).split_once('.').unwrap_or_default();
    let is_plain = |it: &str| it.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit());
    let is_well_formed =
        (id.len(), password.len()) == (6, 16) && is_plain(id) && is_plain(password);
    ensure(is_well_formed, "the bootstrap token is malformed")?;
    let is_good = |secret: &&Value| {
        let has = |name: &str, value: &str| {
            secret_text(secret, name).is_some_and(|it| it.split(',').any(|it| it == value))
        };
        secret["type"] == "bootstrap.kubernetes.io/token"
            && store::expiry(secret).is_none_or(|it| boot.now < it)
            && has("token-id", id)
            && has("token-secret", password)
            && has("usage-bootstrap-signing", "true")
            && has("usage-bootstrap-authentication", "true")
            && has("auth-extra-groups", BOOTSTRAPPERS)
    };
    if store::get(boot.world, key, &format!("{SECRETS}/bootstrap-token-{id}"))
        .filter(is_good)
        .is_none()
    {
        return Err(Setback::NotYet(format!("the token {id} is unknown, unfit or expired")));
    }
    let pins = texts(&discovery["caCertHashes"]);
    let is_pinned = match pins.is_empty() {
        true => discovery["unsafeSkipCAVerification"] == true,
        false => tls::pin(&cluster.authority).is_some_and(|it| pins.contains(&it)),
    };
    ensure(is_pinned, "the cluster's certificate authority is not the pinned one")?;
    Ok(key.to_owned())
}

/// The ClusterConfiguration that the cluster holds.
fn settings(boot: &Boot, cluster: &str) -> Result<Value, Setback> {
    let map = store::get(boot.world, cluster, &format!("{CONFIG_MAPS}/kubeadm-config"));
    let written = map.map_or("", |it| text(&it["data"]["ClusterConfiguration"]));
    let settings = serde_json::from_str(written).or_else(|_| serde_saphyr::from_str(written));
    let settings: Value = settings.unwrap_or_default();
    ensure(
        settings["kind"] == "ClusterConfiguration",
        "kubeadm-config has no ClusterConfiguration",
    )?;
    check_arguments(&settings)?;
    Ok(settings)
}

fn join_control_plane(boot: &mut Boot, key: &str, settings: &Value) -> Outcome {
    let Some(cluster) = boot.world.kubeadm_clusters.get(key) else { return Ok(None) };
    for (name, digest) in &cluster.keys {
        ensure(
            entropy::hex(boot.pki_of(settings, name), 16) == *digest,
            format!("{name} is not the cluster's"),
        )?;
    }
    let etcd = cluster.etcd.clone();
    if !texts(&settings["etcd"]["external"]["endpoints"]).is_empty() {
        ensure(
            init::external_etcd(boot, settings)? == etcd,
            "the external etcd is another cluster's",
        )?;
        return finish(boot, key, settings);
    }
    let authority = boot.world.etcds.get(&etcd).map_or("", |it| &it.authority);
    let [certificate, own] = ["etcd/ca.crt", "etcd/ca.key"].map(|it| boot.pki_of(settings, it));
    let has_keys = certificate == authority && !own.is_empty();
    ensure(has_keys, "etcd/ca.crt is not the cluster's")?;
    let url = etcd::peer_url(boot.address());
    etcd::add(boot.world, &etcd, &url, true, boot.now).map_err(not_yet)?;
    boot.start_member(&etcd).map(|()| Some(Phase::Promote))
}

pub fn promote(boot: &mut Boot) -> Outcome {
    let own = |it: &etcd::Cluster| {
        Some((it.key(), it.members.iter().find(|it| it.is_on(boot.key))?.clone()))
    };
    let (etcd, member) =
        boot.world.etcds.under("").find_map(own).ok_or("the learner was removed".to_owned())?;
    if member.is_learner {
        etcd::promote(boot.world, &etcd, member.id, boot.now).map_err(not_yet)?;
    }
    let key = cluster::key(&etcd);
    let settings = settings(boot, &key)?;
    finish(boot, &key, &settings)
}

fn finish(boot: &mut Boot, key: &str, settings: &Value) -> Outcome {
    let endpoint = boot.world.kubeadm_clusters.get(key).map_or("", |it| &it.endpoint);
    let local = &boot.config.node()["controlPlane"]["localAPIEndpoint"];
    let server = init::api_server(boot, settings, endpoint, local);
    node::register(boot, key, text(&settings["kubernetesVersion"]), Some(server));
    Ok(None)
}

fn not_yet(refusal: etcd::Refusal) -> Setback {
    Setback::NotYet(refusal.1.to_owned())
}
