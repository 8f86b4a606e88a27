//! An etcd of several members with TLS, as kubeadm sets one up, each at a loopback address.

use std::fs;
use std::net::TcpListener;

use rcgen::{BasicConstraints, CertificateParams, DnType, IsCa, Issuer, KeyPair};
use tempfile::TempDir;

use crate::daemon::Daemon;

/// Its certificates, and the members that were started. Dropping it ends them.
pub struct Etcd {
    members: Vec<Daemon>,
    folder: TempDir,
    /// Where members may run. etcd's ports are fixed, so each takes an address of its own.
    pub addresses: [String; 3],
    /// The PEM certificate of its authority.
    pub authority: String,
    /// One certificate for servers, peers and clients.
    pub certificate: String,
    /// The key of that.
    pub key: String,
}

impl Etcd {
    /// Makes the certificates, and starts nothing.
    pub fn prepare() -> Self {
        let [_, _, high, low] = std::process::id().to_be_bytes();
        let addresses = [11, 12, 13].map(|host| format!("127.{high}.{low}.{host}"));
        for address in &addresses {
            TcpListener::bind((address.as_str(), 2379)).expect("etcd's port is free");
        }
        let (root_key, key) = (KeyPair::generate().unwrap(), KeyPair::generate().unwrap());
        let mut root = CertificateParams::default();
        root.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        root.distinguished_name.push(DnType::CommonName, "etcd-ca");
        let authority = root.self_signed(&root_key).unwrap().pem();
        // A peer is checked against the address that it calls from.
        let names = CertificateParams::new([&addresses[..], &["127.0.0.1".into()]].concat());
        let certificate =
            names.unwrap().signed_by(&key, &Issuer::new(root, root_key)).unwrap().pem();

        let (folder, key) = (TempDir::with_prefix("kedge-etcd-").unwrap(), key.serialize_pem());
        for (name, text) in [("ca.crt", &authority), ("tls.crt", &certificate), ("tls.key", &key)] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        Self { members: Vec::new(), folder, addresses, authority, certificate, key }
    }

    /// Starts the member at the next address, as `m0`, `m1` or `m2`. The first founds the cluster,
    /// and a later one must have been added to it.
    pub fn start_next(&mut self) {
        let place = self.members.len();
        let peers = self.addresses[..=place].iter().enumerate();
        let peers =
            Vec::from_iter(peers.map(|(it, at)| format!("m{it}=https://{at}:2380"))).join(",");
        let (at, state) = (&self.addresses[place], if place == 0 { "new" } else { "existing" });
        let flags = format!(
            "--name=m{place} --initial-cluster={peers} --initial-cluster-state={state} \
             --listen-client-urls=https://{at}:2379 --advertise-client-urls=https://{at}:2379 \
             --listen-peer-urls=https://{at}:2380 --initial-advertise-peer-urls=https://{at}:2380 \
             --client-cert-auth --trusted-ca-file=../ca.crt --cert-file=../tls.crt --key-file=../tls.key \
             --peer-client-cert-auth --peer-trusted-ca-file=../ca.crt \
             --peer-cert-file=../tls.crt --peer-key-file=../tls.key"
        );
        let home = self.folder.path().join(place.to_string());
        fs::create_dir(&home).unwrap();
        self.members.push(Daemon::start("etcd", &home, &flags));
    }

    /// Kills a member.
    pub fn kill(&mut self, place: usize) {
        self.members[place].stop();
    }
}
