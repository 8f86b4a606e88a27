//! What follows the spec inside the cluster: kubeadm's configuration before a machine joins, and
//! kube-proxy and CoreDNS once the machines have been replaced.

use kedge_api::capi::{KubeadmConfigSpec, annotations};
use kedge_plan::resources::kubeadm::Cluster;
use kedge_plan::resources::kubeadm::upkeep::{Configuration, Settings, SystemImage, WantedImage};
use kedge_plan::resources::machine::{Council, Group};
use kedge_plan::{Claim, Code, Field, Inquiry, Pending, Recipe, ResourceId, View, Want};
use serde_json::{Value, json};

use crate::capi::{Lowering, kubeadm};
use crate::spec::text;

/// A section of the ClusterConfiguration, and the note of how the cluster first had it.
const NETWORKING: &str = "networking";

/// Works out what the ConfigMap `kubeadm-config` is to hold.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::capi) struct Configuring {
    cluster: ResourceId,
    version: String,
    /// The ClusterConfiguration, less the endpoints of an EtcdCluster.
    document: Pending<Value>,
}

/// Works out the image of kube-proxy or of CoreDNS.
#[derive(Debug, PartialEq)]
struct Imaging {
    id: ResourceId,
    settings: Configuring,
    image: Field<WantedImage>,
}

pub(super) fn claims(
    settings: Configuring,
    config: &KubeadmConfigSpec,
    cx: &Lowering,
) -> Vec<Claim> {
    let cluster = config.cluster_configuration.clone().unwrap_or_default();
    let (repository, dns) = (text(&cluster.image_repository), cluster.dns.unwrap_or_default());
    let proxy = WantedImage {
        repository: repository.clone(),
        tag: Some(format!("v{}", settings.version.trim_start_matches('v'))),
    };
    // kubeadm's own registry keeps CoreDNS in a folder of its own, and no other does.
    let inherited = repository.map(|it| if it == "registry.k8s.io" { it + "/coredns" } else { it });
    let dns = WantedImage {
        repository: text(&dns.image_repository).or(inherited),
        tag: text(&dns.image_tag),
    };
    let images = [
        (SystemImage::PROXY, annotations::SKIP_KUBE_PROXY, Field::new("spec.version", proxy)),
        (
            SystemImage::DNS,
            annotations::SKIP_COREDNS,
            Field::new("spec.kubeadmConfigSpec.clusterConfiguration.dns", dns),
        ),
    ];
    let is_managed = |(_, skip, image): &(_, &str, Field<WantedImage>)| {
        cx.object.annotation(skip).is_none() && image.value != WantedImage::default()
    };
    let mut claims =
        Vec::from_iter(images.into_iter().filter(is_managed).map(|(name, _, image)| {
            let id = settings.cluster.part::<SystemImage>(name);
            Claim::new(
                name,
                id.clone(),
                Want::derived(Imaging { id, settings: settings.clone(), image }),
            )
        }));
    claims.push(Claim::new(
        "kubeadm-config",
        Settings::id(&settings.cluster),
        Want::derived(settings),
    ));
    claims
}

impl Configuring {
    pub(super) fn of(config: &KubeadmConfigSpec, version: &str, cx: &Lowering) -> Pending<Self> {
        let document = kubeadm::cluster_configuration(cx, config, version);
        Ok(Self { cluster: cx.workload_cluster()?, version: version.into(), document })
    }

    /// Waits until a machine that joins would get what the spec says.
    pub fn hold(&self, council: &Council, view: &View) -> Pending<()> {
        Cluster::up(&self.cluster, view)?;
        Settings::hold(&self.cluster, &self.configuration(council)?, view)
    }

    fn configuration(&self, council: &Council) -> Pending<Configuration> {
        let mut document = self.document.clone()?;
        if let Some(etcd) = &council.etcd {
            document["etcd"]["external"]["endpoints"] = json!(etcd.best());
        }
        // JSON is YAML in which no text can be mistaken for anything else.
        Ok(Configuration { version: self.version.clone(), text: format!("{document:#}\n") })
    }

    /// The control plane, if it is up and its planner has accepted this version. Otherwise nothing
    /// inside is touched, and the planner says why.
    fn council(&self, view: &View) -> Pending<Option<Council>> {
        let Some(main) = view.claim_in(view.object(), Claim::MAIN) else { return Ok(None) };
        let goal = main.wanted::<Group>().and_then(|it| it.as_ref()?.blueprint.as_ref());
        let is_accepted = goal.is_some_and(|it| it.spec.version.as_ref() == Some(&self.version));
        let ready = if is_accepted {
            Cluster::up(&self.cluster, view).map(drop)
        } else {
            main.knows::<()>().copied()
        };
        match ready {
            Ok(()) => Council::of(view.object(), view).map(Some),
            Err(reading) if reading.code() == Code::Observing && !main.is_deleting() => {
                Err(reading)
            }
            Err(_) => Ok(None),
        }
    }
}

impl Recipe for Configuring {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let founded: Option<Value> = cx.recall(NETWORKING);
        founded.iter().for_each(|it| cx.note(NETWORKING, it));
        let Some(council) = self.council(cx)? else { return Ok(Want::Nothing) };
        let networking = json!({NETWORKING: self.document.clone()?[NETWORKING]});
        match founded {
            Some(then) => check_networking(&then[NETWORKING], &networking[NETWORKING])?,
            None => cx.note(NETWORKING, networking),
        }
        // While etcd changes, it is written only for a machine that cannot wait for that to end.
        // None joins while the group is finding its machines, or one has yet to serve.
        let is_finding =
            !Group::has_searched(cx.object(), cx) || council.seats.iter().any(|it| !it.has_served);
        let is_early = council.etcd.as_ref().is_some_and(|it| {
            it.best().is_empty() || (it.settled.is_none() && (is_finding || council.is_staffed()))
        });
        if is_early || is_unborn::<Settings>(&Settings::id(&self.cluster), cx)? {
            return Ok(Want::Nothing);
        }
        Ok(Want::spec::<Settings>(Some(self.configuration(&council)?)))
    }
}

impl Recipe for Imaging {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let is_at_goal = |council: &Council| {
            let is_done =
                |it: &kedge_plan::resources::machine::Seat| it.is_serving && it.is_current;
            !council.seats.is_empty() && council.seats.iter().all(is_done)
        };
        if !self.settings.council(cx)?.is_some_and(|it| is_at_goal(&it))
            || is_unborn::<SystemImage>(&self.id, cx)?
        {
            return Ok(Want::Nothing);
        }
        Ok(Want::spec::<SystemImage>(self.image.clone()))
    }
}

/// Running pods and Services have their addresses, so a new API server must not get other ranges.
fn check_networking(then: &Value, now: &Value) -> Pending<()> {
    let fields = [
        ("podSubnet", "pods.cidrBlocks"),
        ("serviceSubnet", "services.cidrBlocks"),
        ("dnsDomain", "serviceDomain"),
    ];
    let Some((key, field)) = fields.into_iter().find(|(key, _)| then[key] != now[key]) else {
        return Ok(());
    };
    let [then, now] = [then, now].map(|it| it[key].as_str().unwrap_or("unset"));
    let message =
        format!("spec.clusterNetwork.{field} of the Cluster cannot change from {then} to {now}");
    Err(Code::ImmutableField.because(message).fix("put the old value back, or make a new cluster"))
}

/// Whether it is in a cluster that is only predicted, and will be made as the spec says.
fn is_unborn<T: kedge_plan::Observable>(id: &ResourceId, view: &View) -> Pending<bool> {
    Ok(view.is_prediction() && view.observe::<T>(id).known()?.is_none())
}
