//! The way of a request to what is not AWS: a vCenter, etcd, a kubeadm cluster or a manifest.

use bytes::Bytes;
use http::{Method, Request};
use kedge_net::Tls;

use crate::cloud::Cloud;
use crate::{Reply, etcd, vsphere};

enum Addressee {
    VCenter,
    Etcd,
    Kubeadm,
    Releases,
}

/// Whatever goes to AWS or to an EKS cluster has an `Authorization` header.
fn addressee(request: &Request<Bytes>) -> Option<Addressee> {
    let uri = request.uri();
    request.extensions().get::<Tls>()?;
    if ["/sdk", "/pbm", "/rest/"].iter().any(|it| uri.path().starts_with(it)) {
        Some(Addressee::VCenter)
    } else if uri.port_u16() == Some(etcd::PORT) {
        Some(Addressee::Etcd)
    } else if !uri.path().starts_with("/api") && request.extensions().get() == Some(&Tls::default())
    {
        Some(Addressee::Releases)
    } else {
        (!request.headers().contains_key("authorization")).then_some(Addressee::Kubeadm)
    }
}

/// Whether a request changes anything; `None` if it is for AWS or for an EKS cluster.
pub fn is_write_on_premises(request: &Request<Bytes>) -> Option<bool> {
    Some(match addressee(request)? {
        Addressee::VCenter => vsphere::is_write(request),
        Addressee::Etcd => etcd::is_write(request.uri().path()),
        Addressee::Kubeadm => request.method() != Method::GET,
        Addressee::Releases => false,
    })
}

impl Cloud {
    /// The reply to a request, unless it is for AWS or for an EKS cluster.
    pub fn on_premises(&mut self, request: &Request<Bytes>) -> Option<Reply> {
        let addressee = addressee(request)?;
        if self.catch_up().is_err() {
            return Some(Reply::Lost);
        }
        Some(match addressee {
            Addressee::VCenter => self.vcenter(request),
            Addressee::Etcd => self.etcd(request),
            Addressee::Kubeadm => self.kubeadm(request),
            Addressee::Releases => self.releases(request),
        })
    }
}
