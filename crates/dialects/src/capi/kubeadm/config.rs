//! `KubeadmConfig`: the user data of its Machine, and the token in that.
//!
//! The Secret first gets a random seed, from which the token follows. The token is then put into
//! the cluster, and only after that into the user data. So a crash anywhere loses nothing.

use base64::prelude::{BASE64_STANDARD, Engine};
use kedge_api::capi::{
    BootstrapInitialization, ConfigTemplateStatus, KubeadmConfigSpec, KubeadmConfigStatus,
    KubeadmConfigTemplateSpec, MachineSpec, VsphereMachineSpec, labels,
};
use kedge_api::{Object, ObjectKey, Spec};
use kedge_plan::resources::child::{Child, WantedChild};
use kedge_plan::resources::kubeadm::{BootData, Cluster, JoinToken, TokenText};
use kedge_plan::resources::machine::{ETCD_ENDPOINTS, FOUNDER, Host, link};
use kedge_plan::resources::workload::Nodes;
use kedge_plan::{Claim, Code, Field, Inquiry, Pending, Recipe, ResourceId, Terms, View, Want};
use serde_json::json;

use super::boot::{Boot, Role};
use super::{setting, was_made};
use crate::capi::user_data::secrets;
use crate::capi::{CapiKind, Lowering, Reporting, kin};
use crate::fields;
use crate::spec::{faulty, spec_of, text};

const PROGRESS: &str = "progress";
const TOKEN: &str = "token";

/// The key of the Secret that the token follows from.
const SEED: &str = "seed";

/// The note that the user data has done its work.
const SPENT: &str = "spent";

/// How far a machine has come with its user data.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Progress {
    /// It has not been started.
    Unborn,
    /// It has, and may still need its token.
    Booting,
    /// It has joined, or never will.
    Spent,
}

impl Progress {
    fn of(view: &View) -> Pending<Self> {
        let unseen = || Code::Observing.because(format!("reading {}", view.object()));
        let claim = view.claim_in(view.object(), PROGRESS).ok_or_else(unseen)?;
        claim.knows().copied().map_err(|_| view.waiting_for(claim))
    }
}

/// Works out the [`Progress`]. The Machine's vitals cannot tell: they wait for the user data.
#[derive(Debug, PartialEq)]
struct Watch {
    cluster: ResourceId,
    infrastructure: ObjectKey,
    was_made: bool,
    gets_node: bool,
}

impl Watch {
    fn progress(&self, cx: &mut Inquiry) -> Pending<Progress> {
        let host = cx.claim_in(&self.infrastructure, Host::SLOT).map(|it| it.knows::<Host>());
        let computer = match host {
            Some(Ok(Host::Live(computer))) => computer,
            Some(Ok(Host::Gone(_))) => return Ok(Progress::Spent),
            Some(Err(cause)) if self.was_made || cause.code() == Code::Observing => {
                return Err(cause);
            }
            _ if self.was_made => return Ok(Progress::Booting),
            // After a lost store, it may turn out to have a computer that has long since joined.
            None if !cx.is_prediction() => {
                let message = format!("waiting for {}", self.infrastructure);
                return Err(Code::DependencyNotReady.because(message));
            }
            _ => return Ok(Progress::Unborn),
        };
        let is_spent = !self.gets_node
            || link::find(computer, &self.cluster.name, Nodes::of(&self.cluster, cx)?)?.is_some();
        Ok(if is_spent { Progress::Spent } else { Progress::Booting })
    }
}

impl Recipe for Watch {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        if cx.recall(SPENT) != Some(true) {
            let progress = self.progress(cx)?;
            if progress != Progress::Spent {
                return Ok(Want::known(progress));
            }
        }
        cx.note(SPENT, true);
        Ok(Want::known(Progress::Spent))
    }
}

fn secret<'a>(view: &View<'a>) -> Pending<Option<&'a Child>> {
    view.observe(&BootData::id(view.object())).known()
}

/// The name counts too, since a predicted seed is empty.
fn token_text(view: &View) -> Pending<Option<TokenText>> {
    let seed = secret(view)?.and_then(|it| BootData::entry(it, SEED));
    Ok(seed.map(|it| TokenText::from_seed(&[&it, view.object().name.as_bytes()].concat())))
}

/// The Secret.
#[derive(Debug, PartialEq)]
struct UserData {
    cluster: ResourceId,
    boot: Pending<Boot>,
}

impl Recipe for UserData {
    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let found = secret(cx)?;
        let is_written = found.is_some_and(|it| BootData::entry(it, BootData::VALUE).is_some());
        // A computer boots only once, so the Secrets that it booted from may go.
        if Progress::of(cx)? != Progress::Unborn {
            return Ok(if found.is_some() { Want::AsFound } else { Want::Nothing });
        }
        let boot = self.boot.as_ref().map_err(Clone::clone)?;
        let joins = boot.role.joins();
        let keys =
            if joins { Cluster::up(&self.cluster, cx) } else { Cluster::keyed(&self.cluster, cx) }?;
        let token = token_text(cx)?;
        let text =
            boot.render(keys, &token.clone().unwrap_or(TokenText::from_seed(&[])), &secrets(cx))?;

        let mut wanted = WantedChild { api_version: "v1".into(), ..WantedChild::default() };
        let cluster = Some(boot.setting.name.clone()).filter(|it| it.len() <= kin::LONGEST);
        wanted.labels.value.extend(cluster.map(|it| (labels::CLUSTER_NAME.into(), it)));
        wanted.tokens.value.extend(joins.then(|| SEED.into()));
        let mut body = json!({"type": "cluster.x-k8s.io/secret"});
        if token.is_some() && !is_written {
            let claim = cx.claim_in(cx.object(), TOKEN).filter(|it| !it.is_held());
            claim.map_or(Ok(()), |it| Err(cx.waiting_for(it)))?;
        }
        if token.is_some() || !joins {
            let [value, format] = [&text, "cloud-config"].map(|it| BASE64_STANDARD.encode(it));
            body["data"] = json!({BootData::VALUE: value, "format": format});
        }
        wanted.fields = Field::new("", fields(body));
        Ok(Want::spec::<Child>(wanted))
    }
}

/// The token, in this cluster.
#[derive(Debug, PartialEq)]
struct Invitation(ResourceId);

impl Invitation {
    fn token(view: &View) -> Pending<Option<TokenText>> {
        if Progress::of(view)? == Progress::Spent { Ok(None) } else { token_text(view) }
    }
}

impl Recipe for Invitation {
    fn id(&self, view: &View) -> Option<Pending<ResourceId>> {
        let id = Self::token(view).ok().flatten().map(|it| JoinToken::id(&self.0, &it));
        Some(id.ok_or_else(|| Code::ResourceMissing.because("the machine needs no token")))
    }

    fn want(&self, cx: &mut Inquiry) -> Pending<Want> {
        let Some(token) = Self::token(cx)? else { return Ok(Want::Nothing) };
        Cluster::up(&self.0, cx)?;
        Ok(Want::spec::<JoinToken>(token))
    }
}

fn role(machine: &Object) -> Role {
    let is_labelled = |label: &str| machine.metadata.labels.contains_key(label);
    match is_labelled(labels::CONTROL_PLANE) {
        _ if is_labelled(labels::ETCD_CLUSTER) => Role::Etcd,
        true if machine.annotation(FOUNDER).is_some() => Role::Founder,
        true => Role::ControlPlane,
        false => Role::Worker,
    }
}

fn boot(
    config: &KubeadmConfigSpec,
    machine: &Object,
    spec: &MachineSpec,
    cx: &Lowering,
) -> Pending<Boot> {
    let invalid = |what: &str| Code::InvalidSpec.because(format!("{} {what}", machine.key()));
    let urls = machine.annotation(ETCD_ENDPOINTS).unwrap_or_default().split_terminator(',');
    let (role, mut members) = (role(machine), Vec::from_iter(urls.map(String::from)));
    if role == Role::Etcd && machine.annotation(FOUNDER).is_some() {
        members.clear();
    } else if role == Role::Etcd && members.is_empty() {
        return Err(invalid("was not made by its EtcdCluster, and has no members to join"));
    }
    Ok(Boot {
        spec: config.clone(),
        setting: setting(cx, config)?,
        version: text(&spec.version).ok_or_else(|| invalid("needs spec.version for kubeadm"))?,
        knows_provider_id: spec.infrastructure_ref.key("").is(VsphereMachineSpec::KIND),
        role,
        members,
    })
}

impl CapiKind for KubeadmConfigSpec {
    const VITAL: &'static [&'static str] = &[PROGRESS, TOKEN];

    fn claims(&self, cx: &Lowering) -> Pending<Vec<Claim>> {
        let id = BootData::id(&cx.object.key());
        // No guard of the cluster's is meant for a token.
        let loose = Terms { protected: Some(false), retain: Some(false), ..cx.terms.clone() };
        let Some(machine) = cx.family.machine.filter(|_| !cx.is_deleting) else {
            // A token expires by itself, so no deletion has to reach the cluster.
            let token =
                Claim::nameless(TOKEN, Want::Nothing).on(Terms { read_only: true, ..loose });
            return Ok(vec![Claim::new(Claim::MAIN, id, Want::Nothing), token]);
        };
        if !cx.family.is_kubeadm() {
            let message = "it needs a Cluster whose control plane is a KubeadmControlPlane";
            return Err(cx
                .family
                .control_plane()
                .err()
                .unwrap_or(Code::InvalidSpec.because(message)));
        }
        let spec: MachineSpec = spec_of(machine).map_err(|cause| faulty(machine, &cause))?;
        let (cluster, role) = (cx.workload_cluster()?, role(machine));
        let watch = Watch {
            cluster: cluster.clone(),
            infrastructure: spec.infrastructure_ref.key(&machine.metadata.namespace),
            was_made: was_made(machine),
            gets_node: role != Role::Etcd,
        };
        let data = UserData { cluster: cluster.clone(), boot: boot(self, machine, &spec, cx) };
        let token = Claim::nameless(TOKEN, Want::derived(Invitation(cluster))).on(loose);
        let claims = [
            Claim::new(Claim::MAIN, id, Want::derived(data)),
            Claim::nameless(PROGRESS, Want::derived(watch)),
        ];
        Ok(claims.into_iter().chain(role.joins().then_some(token)).collect())
    }

    fn status(cx: &Reporting, earlier: KubeadmConfigStatus) -> KubeadmConfigStatus {
        let secret = cx.report.observed::<Child>(Claim::MAIN);
        let is_written = secret.is_some_and(|it| BootData::entry(it, BootData::VALUE).is_some());
        let is_ready = is_written || cx.report.known(PROGRESS) == Some(&Progress::Spent);
        let reached = BootstrapInitialization { data_secret_created: Some(true) };
        let conditions = ["Ready", "DataSecretAvailable", "CertificatesAvailable"];
        let conditions = conditions.map(|it| cx.unless(it, is_ready)).into_iter();
        KubeadmConfigStatus {
            conditions: Some(conditions.chain(cx.common_conditions()).collect()),
            data_secret_name: is_ready
                .then(|| cx.object.metadata.name.clone())
                .or(earlier.data_secret_name),
            initialization: is_ready.then_some(reached).or(earlier.initialization),
            observed_generation: cx.object.metadata.generation,
            deprecated: None,
        }
    }
}

impl CapiKind for KubeadmConfigTemplateSpec {
    fn claims(&self, _: &Lowering) -> Pending<Vec<Claim>> {
        Ok(vec![Claim::nameless(Claim::MAIN, Want::known(()))])
    }

    fn status(_: &Reporting, earlier: ConfigTemplateStatus) -> ConfigTemplateStatus {
        earlier
    }
}
