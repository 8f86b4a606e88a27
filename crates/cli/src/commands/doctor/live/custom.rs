//! The clusters' own objects, in whatever version the API server can give them.

use std::collections::BTreeMap;

use kedge_api::kinds;
use kedge_doctor::is_cluster_group;
use serde_json::Value;

use super::api::{Api, Failure, Query, Resource};
use super::{Visit, each, items, text};

impl Visit {
    pub(super) async fn custom_resources(&mut self, groups: &Value) {
        let crds = "customresourcedefinitions";
        let crds = Resource::new("apiextensions.k8s.io/v1", "CustomResourceDefinition", crds);
        if self.gather(&crds, |_| true, "versions and contracts were not checked").await {
            self.reader.listed(crds.group(), &crds.kind);
        }
        let kinds = self.discover(groups).await;
        if kinds.is_empty() {
            let why = "it serves no kind of Cluster API, ACK or EKS Anywhere; check the context";
            self.reader.unseen("a management cluster", why);
        }
        let outcomes = each(kinds.values().map(|versions| list(&self.api, versions))).await;
        // A role that lacks a group lacks all of its kinds, which is said once.
        let mut forbidden = BTreeMap::<&str, Vec<&str>>::new();
        for (((group, kind), versions), (objects, failures)) in kinds.iter().zip(outcomes) {
            for (resource, why) in versions.iter().zip(failures) {
                let rest =
                    if objects.is_some() { "; they were read in another version" } else { "" };
                match why.code {
                    Some(403) => forbidden.entry(group).or_default().push(kind),
                    _ => self.reader.unseen(
                        format!("{kind} in {}", resource.api_version),
                        format!("{why}{rest}"),
                    ),
                }
            }
            if let Some(objects) = objects {
                objects.into_iter().for_each(|object| self.reader.object(object));
                self.reader.listed(group, kind);
            }
        }
        for (group, kinds) in forbidden {
            let what = format!("{} of {group}", kinds.join(", "));
            self.reader.unseen(what, "forbidden, so they were not checked");
        }
    }

    /// The versions of each relevant kind, by group and kind. The preferred version comes first.
    async fn discover(&mut self, groups: &Value) -> BTreeMap<(String, String), Vec<Resource>> {
        let is_known = |group: &str| kinds::all().iter().any(|it| it.group_kind.group == group);
        let groups = items(&groups["groups"]).filter(|group| {
            let name = text(group, "/name");
            is_cluster_group(name) || is_known(name)
        });
        let versions = groups.flat_map(|group| items(&group["versions"]));
        let versions = Vec::from_iter(versions.map(|version| text(version, "/groupVersion")));
        let api = &self.api;
        let answers =
            each(versions.iter().map(async |it| api.get(&format!("/apis/{it}")).await)).await;

        let mut found = BTreeMap::<_, Vec<_>>::new();
        for (version, answer) in versions.into_iter().zip(answers) {
            let Ok(answer) = answer.map_err(|why| self.reader.unseen(version, why.to_string()))
            else {
                continue;
            };
            for entry in items(&answer["resources"]).filter(|it| !text(it, "/name").contains('/')) {
                let resource = Resource::new(version, text(entry, "/kind"), text(entry, "/name"));
                let (group, kind) = (resource.group().to_owned(), resource.kind.clone());
                if is_cluster_group(&group) || kinds::get(&group, &kind).is_some() {
                    found.entry((group, kind)).or_default().push(resource);
                }
            }
        }
        found
    }
}

/// The objects in the first version that works, and why those before it did not. With a dead
/// conversion webhook, that is the version which they are stored in.
async fn list(api: &Api, versions: &[Resource]) -> (Option<Vec<Value>>, Vec<Failure>) {
    let mut failures = Vec::new();
    for resource in versions {
        match api.list(resource, Query::default(), |_| true).await {
            Ok(objects) => return (Some(objects), failures),
            Err(why) if why.code == Some(403) => return (None, vec![why]),
            Err(why) => failures.push(why),
        }
    }
    (None, failures)
}
