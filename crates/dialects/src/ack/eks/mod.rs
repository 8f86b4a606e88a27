//! `eks.services.k8s.aws`, and what the manifests of a cluster and of its parts share.

mod access_entry;
mod addon;
mod capability;
mod cluster;
mod fargate_profile;
mod identity_provider;
mod nodegroup;
mod pod_identity;

use std::collections::BTreeMap;

use kedge_api::GroupKind;
use kedge_api::ack::eks::{ClusterSpec, Health, Issue};
use kedge_api::ack::{KEY, Reference, SECURITY_GROUP, SUBNET};
use kedge_plan::resources::eks::{Cluster, Life, Names};
use kedge_plan::{Cause, Code, Field, Link, Minor, Observable, Pending, ResourceId, Tags};

use super::lowering::{Either, Lowering, text, unless_empty, users_tags, wanted_tags};

/// A kind that another controller manages, and where its status has the value.
struct Foreign(GroupKind, &'static str);

impl Foreign {
    const SUBNET: Self = Self(SUBNET, "/subnetID");
    const SECURITY_GROUP: Self = Self(SECURITY_GROUP, "/id");
    const KEY: Self = Self(KEY, "/ackResourceMetadata/arn");
}

/// A list of IDs, or of references that stand in for them. Each comes with its path.
struct EitherList<'a> {
    values: (&'static str, &'a Option<Vec<String>>),
    references: (&'static str, &'a Option<Vec<Reference>>),
}

impl Lowering<'_> {
    /// The part of this name in the cluster that `clusterName` or `clusterRef` names.
    fn part<T: Observable>(
        &self,
        cluster_name: &Option<String>,
        cluster_ref: &Option<Reference>,
        name: &str,
    ) -> Pending<ResourceId> {
        let cluster = match cluster_ref {
            Some(it) => self.referred::<ClusterSpec>(it).map_err(|it| it.at("spec.clusterRef"))?,
            None => {
                let given = cluster_name.as_deref().unwrap_or_default();
                Cluster::id(self.scope, &self.name(given, "clusterName")?)
            }
        };
        self.name(&cluster.name, "clusterName")?;
        Ok(cluster.part::<T>(name))
    }

    /// A role that must be given, in whichever of two fields.
    fn required_role(&self, fields: Either) -> Field<Pending<Link>> {
        let Field { path, value } = self.role(fields);
        let missing = || Err(Code::InvalidSpec.because("it names no role").at(path));
        Field::new(path, value.unwrap_or_else(missing))
    }

    /// What the object that a reference names has in its status.
    fn foreign(&self, Foreign(kind, pointer): &Foreign, reference: &Reference) -> Pending<String> {
        let object = self.target(*kind, reference)?;
        let value = object.status().pointer(pointer).and_then(|it| it.as_str());
        value.filter(|it| !it.is_empty()).map(str::to_owned).ok_or_else(|| {
            let (key, field) = (object.key(), pointer.replace('/', "."));
            Code::ReferenceMissing
                .because(format!("{key} has no status{field} yet"))
                .fix(format!("see the controller that manages {key}"))
        })
    }

    /// The IDs in whichever of two fields is set. While one is not known, the field is not
    /// managed, and `unresolved` says why.
    fn ids(
        &self,
        kind: &Foreign,
        EitherList { values, references }: EitherList,
        unresolved: &mut Vec<Cause>,
    ) -> Field<Option<Names>> {
        let Some(given) = references.1.as_ref().filter(|given| !given.is_empty()) else {
            return Field::new(values.0, names(values.1));
        };
        let ids: Pending<_> = given.iter().map(|it| self.foreign(kind, it)).collect();
        Field::new(references.0, ids.map_err(|it| unresolved.push(it.at(references.0))).ok())
    }

    /// Whether an annotation that is off by default is on.
    fn is_on(&self, annotation: &str) -> bool {
        self.object.annotation(annotation) == Some("true")
    }
}

fn names(list: &Option<Vec<String>>) -> Option<Names> {
    list.clone().map(Names::from_iter)
}

/// A list for a spec, which leaves out an empty one.
fn described_names(names: &Option<Names>) -> Option<Vec<String>> {
    unless_empty(names.iter().flatten().cloned().collect())
}

fn version(given: &Option<String>) -> Field<Option<Minor>> {
    Field::new("spec.version", given.as_deref().and_then(Minor::parse))
}

fn text_at(path: &'static str, given: &Option<String>) -> Field<Option<String>> {
    Field::new(path, text(given))
}

fn tags(given: &Option<BTreeMap<String, String>>) -> Field<Tags> {
    wanted_tags(given.clone().unwrap_or_default().into())
}

fn described_tags(life: &Life) -> Option<BTreeMap<String, String>> {
    unless_empty(users_tags(&life.tags).into())
}

fn health(life: &Life) -> Option<Health> {
    let issues = life.issues.iter().cloned().map(|issue| Issue {
        code: Some(issue.code),
        message: Some(issue.message),
        resource_ids: unless_empty(issue.resources),
    });
    Some(Health { issues: unless_empty(issues.collect()) })
}
