//! The inventory as paths, and what a user's name for something leads to.

use std::collections::BTreeMap;

use kedge_plan::Fault;

use crate::properties::Object;
use crate::session::Client;
use crate::xml::Reference;

pub(crate) const NETWORKS: &[&str] = &["Network", "DistributedVirtualPortgroup", "OpaqueNetwork"];

/// Beside networks, all that a placement can name or that lies on the way there, but for VMs.
const OTHERS: &[&str] = &[
    "Folder",
    "StoragePod",
    "Datacenter",
    "ComputeResource",
    "ClusterComputeResource",
    "ResourcePool",
    "Datastore",
];

/// Something in the inventory.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    /// Such as `/DC0/vm/quay`. A slash within a name is `%2f`, as vCenter has it.
    pub path: String,
    pub reference: Reference,
}

impl Entry {
    /// Its name, as people write it.
    pub fn name(&self) -> String {
        unescaped(self.path.rsplit('/').next().unwrap_or_default())
    }

    fn is_among(&self, kinds: &[&str]) -> bool {
        kinds.contains(&self.reference.kind.as_str())
    }
}

fn unescaped(text: &str) -> String {
    text.replace("%2f", "/").replace("%5c", "\\").replace("%25", "%")
}

/// In the order of their paths.
pub(crate) struct Tree(Vec<Entry>);

impl Client {
    /// The whole inventory, with these VMs, which must have their `name` and `parent`.
    pub async fn tree(&self, vms: &[Object]) -> Result<Tree, Fault> {
        let kinds = [OTHERS, NETWORKS].concat();
        let all = self.everything("ManagedEntity", &kinds, &["name", "parent"]).await?;
        let root = &self.session().await?.root;
        let by_reference = BTreeMap::from_iter(all.iter().map(|it| (&it.reference, it)));
        let entry = |object: &Object| {
            let (mut path, mut current) = (String::new(), object);
            for _ in 0..=all.len() {
                path.insert_str(0, &format!("/{}", current.text("name")));
                let parent = current.get("parent").reference()?;
                if parent == *root {
                    return Some(Entry { path, reference: object.reference.clone() });
                }
                current = by_reference.get(&parent)?;
            }
            None
        };
        let mut entries = Vec::from_iter(all.iter().chain(vms).filter_map(entry));
        entries.sort_by(|a, b| (&a.path, &a.reference).cmp(&(&b.path, &b.reference)));
        Ok(Tree(entries))
    }
}

impl Tree {
    pub fn get(&self, reference: &Reference) -> Option<&Entry> {
        self.0.iter().find(|entry| entry.reference == *reference)
    }

    /// What a pattern names as a [whole path](Self::find_whole), or else as the end of a longer
    /// one below `base`.
    pub fn find(&self, kinds: &[&str], base: &str, pattern: &str) -> Vec<&Entry> {
        let whole = self.find_whole(kinds, base, pattern);
        if !whole.is_empty() || pattern.starts_with('/') {
            return whole;
        }
        let pattern = trimmed(pattern);
        let candidates = self.0.iter().filter(|it| it.is_among(kinds));
        Vec::from_iter(candidates.filter(|entry| {
            let rest = entry.path.strip_prefix(base).filter(|it| it.starts_with('/'));
            let rest = rest.unwrap_or_default();
            let mut ends = rest.match_indices('/').map(|(index, _)| &rest[index + 1..]);
            ends.any(|end| fits(pattern, end) || unescaped(end) == pattern)
        }))
    }

    /// What a pattern names among these kinds. One that is not absolute is a path from `base`, or
    /// from the datacenter that that is in.
    pub fn find_whole(&self, kinds: &[&str], base: &str, pattern: &str) -> Vec<&Entry> {
        let pattern = trimmed(pattern);
        let at = |path: &str| {
            let candidates = self.0.iter().filter(|it| it.is_among(kinds));
            Vec::from_iter(
                candidates.filter(|it| fits(path, &it.path) || unescaped(&it.path) == path),
            )
        };
        if pattern.starts_with('/') {
            return at(pattern);
        }
        let above = base.rsplit_once('/').unwrap_or_default().0;
        let mut whole =
            [base, above, ""].into_iter().map(|start| at(&format!("{start}/{pattern}")));
        whole.find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The cluster, or the lone host, that a resource pool is in.
    pub fn compute_of(&self, pool: &Entry) -> Option<&Entry> {
        let kinds = ["ComputeResource", "ClusterComputeResource"];
        let mut all = self.0.iter().filter(|it| it.is_among(&kinds));
        all.find(|it| pool.path.starts_with(&format!("{}/", it.path)))
    }
}

fn trimmed(pattern: &str) -> &str {
    pattern.trim_start_matches("./").trim_end_matches('/')
}

/// Whether a path fits a pattern, in which `*` stands for any text but a slash.
fn fits(pattern: &str, path: &str) -> bool {
    let (patterns, names) = (pattern.split('/'), path.split('/'));
    patterns.clone().count() == names.clone().count()
        && patterns.zip(names).all(|(pattern, name)| {
            let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
            let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
            let inner = name.strip_prefix(start).and_then(|it| it.strip_suffix(end));
            let after = |text: &'_ str, part: &str| text.find(part).map(|at| at + part.len());
            inner.is_some_and(|inner| {
                let mut parts = middle.split('*');
                parts.try_fold(inner, |text, part| Some(&text[after(text, part)?..])).is_some()
            })
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(paths: &[&str], base: &str, pattern: &str) -> Vec<String> {
        let entry =
            |path: &&str| Entry { path: (*path).into(), reference: Reference::new("K", "") };
        let tree = Tree(paths.iter().map(entry).collect());
        tree.find(&["K"], base, pattern).into_iter().map(|it| it.path.clone()).collect()
    }

    #[test]
    fn a_pool_is_found_by_a_glob_a_path_or_the_end_of_one() {
        let pools = ["/A/host/C/Resources", "/A/host/C/Resources/web", "/B/host/C/Resources"];
        for pattern in ["*/Resources", "Resources", "/A/host/*/Res*s", "host/C/Resources/"] {
            assert_eq!(found(&pools, "/A/host", pattern), [pools[0]], "{pattern}");
        }
        assert_eq!(found(&pools, "/A/host", "web"), [pools[1]]);
        assert!(found(&pools, "/A/host", "sources").is_empty());
    }

    #[test]
    fn a_whole_path_is_not_the_end_of_another() {
        let path = "/A/vm/other-team/eksa".into();
        let tree = Tree(vec![Entry { path, reference: Reference::new("K", "") }]);
        assert!(tree.find_whole(&["K"], "/A/vm", "eksa").is_empty());
        assert_eq!(tree.find_whole(&["K"], "/A/vm", "other-team/eksa").len(), 1);
    }

    #[test]
    fn a_name_with_a_slash_is_found_however_it_is_written() {
        let networks = ["/A/network/10.0.0.0%2f24"];
        for pattern in ["10.0.0.0/24", "10.0.0.0%2f24", "/A/network/10.0.0.0/24"] {
            assert_eq!(found(&networks, "/A/network", pattern), networks, "{pattern}");
        }
    }
}
