//! Copies of one cluster, over several accounts and regions.

use serde_json::{Value, json};

/// A Cluster API cluster on EKS with four pools, in 13 documents.
pub const ORIGINAL: &str = include_str!("../../sim/fixtures/shared-bootstrap.yaml");

/// How many clusters are created while edits are timed.
pub const NEWCOMERS: usize = 100;

/// Each cluster has an OIDC provider, and IAM allows this many in an account.
const PER_ACCOUNT: usize = 100;

const REGIONS: [&str; 3] = ["eu-west-1", "us-west-2", "ap-south-1"];
const POOLS: [&str; 4] = ["a", "b", "c", "metrics"];

/// In every name of the original. A copy has its number after it, in [`DIGITS`] digits.
const STEM: &str = "shop";
const DIGITS: usize = 6;

#[derive(Clone, Copy)]
pub struct Fleet {
    pub clusters: usize,
    pub accounts: usize,
}

/// One cluster.
#[derive(Clone, PartialEq)]
pub struct Member {
    pub number: usize,
    pub account: String,
    pub region: &'static str,
}

/// One document.
pub struct Manifest {
    pub text: String,
    /// Where it is posted.
    pub collection: String,
    /// Where it is then, in the stored version.
    pub path: String,
    /// What kubectl calls it.
    pub name: String,
}

impl Fleet {
    pub fn of(clusters: usize) -> Self {
        Self { clusters, accounts: ((clusters + NEWCOMERS) / PER_ACCOUNT + 1).max(4) }
    }

    /// The numbers past the fleet's are those of newcomers.
    pub fn member(self, number: usize) -> Member {
        let account = (100_000_000_000 + number % self.accounts).to_string();
        Member { number, account, region: REGIONS[number / self.accounts % REGIONS.len()] }
    }

    pub fn members(self) -> impl Iterator<Item = Member> {
        (0..self.clusters).map(move |number| self.member(number))
    }

    /// All that the manifests name and do not declare, for the sandbox.
    pub fn surroundings(self) -> Value {
        let places = (0..self.accounts * REGIONS.len()).map(|number| self.member(number));
        places.flat_map(|it| it.surroundings()).collect()
    }
}

/// What stands for [`STEM`] in the names of a copy.
pub fn stem(number: usize) -> String {
    format!("{STEM}{number:0DIGITS$}")
}

/// The number of the first cluster that a text names.
pub fn named_in(text: &str) -> Option<usize> {
    text.split(STEM).skip(1).find_map(|rest| rest.get(..DIGITS)?.parse().ok())
}

impl Member {
    /// Each account's clusters have a namespace of their own.
    pub fn namespace(&self) -> String {
        format!("live-{}", self.account)
    }

    /// Its name in EKS.
    pub fn eks_name(&self) -> String {
        format!("{}_{}", stem(self.number), self.region)
    }

    pub fn text(&self) -> String {
        let (stem, namespace) = (stem(self.number), self.namespace());
        ORIGINAL
            .replace(STEM, &stem)
            .replace(REGIONS[0], self.region)
            .replace("123456789012", &self.account)
            .replace("name: live\n", &format!("name: {stem}\n"))
            .replace("namespace: live\n", &format!("namespace: {namespace}\n"))
            .replace("[live]", &format!("[{namespace}]"))
    }

    pub fn manifests(&self) -> Vec<Manifest> {
        self.text().split("---\n").map(Manifest::read).collect()
    }

    /// The path of its AWSManagedControlPlane.
    pub fn control_plane(&self) -> String {
        let name = format!("{}.{}.example", stem(self.number), self.region);
        self.path("controlplane", "awsmanagedcontrolplanes", &name)
    }

    /// The path of an AWSManagedMachinePool. Each turn has the next one.
    pub fn pool(&self, turn: usize) -> String {
        let name = format!("{}-{}", stem(self.number), POOLS[turn % POOLS.len()]);
        self.path("infrastructure", "awsmanagedmachinepools", &name)
    }

    fn path(&self, group: &str, plural: &str, name: &str) -> String {
        let namespace = self.namespace();
        format!("/apis/{group}.cluster.x-k8s.io/v1beta2/namespaces/{namespace}/{plural}/{name}")
    }

    fn surroundings(&self) -> Vec<Value> {
        let Self { account, region, .. } = self;
        let (vpc, image) = ("vpc-00000000000000001", "amazon-eks-node-1.32-v20260101");
        let mut things = vec![
            json!({"kind": "vpc", "id": vpc, "cidr": "10.0.0.0/16"}),
            json!({"kind": "securityGroup", "id": "sg-0000000000000000d", "vpc": vpc}),
            json!({"kind": "image", "id": "ami-0000000000000000e", "name": image}),
        ];
        for (zone, block) in [("a", 0), ("b", 64), ("c", 128)] {
            let (id, zone) = (format!("subnet-0000000000000000{zone}"), format!("{region}{zone}"));
            let cidr = format!("10.0.{block}.0/18");
            things
                .push(json!({"kind": "subnet", "id": id, "zone": zone, "vpc": vpc, "cidr": cidr}));
        }
        for thing in &mut things {
            (thing["account"], thing["region"]) = (json!(account), json!(region));
        }
        let role = |it| json!({"kind": "role", "arn": format!("arn:aws:iam::{account}:role/{it}")});
        things.extend(["live-provisioner", "admins", "ebs-driver"].map(role));
        things
    }
}

impl Manifest {
    fn read(text: &str) -> Self {
        let field = |start| text.lines().find_map(|line| line.strip_prefix(start));
        let [version, kind, name] =
            ["apiVersion: ", "kind: ", "  name: "].map(|it| field(it).unwrap_or_default());
        let group = version.split('/').next().unwrap_or_default();
        let plural = format!("{}s", kind.to_lowercase()).replace("identitys", "identities");
        let within = field("  namespace: ").map(|it| format!("/namespaces/{it}"));
        let within = within.unwrap_or_default();
        Self {
            text: text.into(),
            collection: format!("/apis/{version}{within}/{plural}"),
            path: format!("/apis/{group}/v1beta2{within}/{plural}/{name}"),
            name: format!("{plural}.{group}/{name}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn copies_share_no_object_and_each_is_known_by_its_names() {
        let mut paths = BTreeSet::new();
        for member in Fleet::of(30).members() {
            for Manifest { path, .. } in member.manifests() {
                assert_eq!(named_in(&path), Some(member.number), "{path}");
                paths.insert(path);
            }
            assert!(paths.contains(&member.control_plane()) && paths.contains(&member.pool(7)));
        }
        assert_eq!(paths.len(), 30 * 13);
    }
}
