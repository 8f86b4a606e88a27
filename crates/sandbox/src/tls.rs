//! What stands in for a TLS handshake when a request is handed over in process.

use bytes::Bytes;
use http::Request;
use jiff::Timestamp;
use kedge_net::{Tls, Trust};
use sha2::{Digest, Sha256};
use x509_parser::pem::{Pem, parse_x509_pem};

/// The subject of a certificate that was accepted.
pub struct Holder {
    pub name: String,
    pub groups: Vec<String>,
}

/// Which servers the sender of a request believes.
pub fn trust(request: &Request<Bytes>) -> &Trust {
    request.extensions().get::<Tls>().map_or(&Trust::System, |it| &it.trust)
}

/// Whether the sender goes on with a server whose certificate is from this private authority.
pub fn trusts(request: &Request<Bytes>, authority: &str) -> bool {
    match trust(request) {
        Trust::Authority(trusted) => !authority.is_empty() && trusted.contains(authority.trim()),
        Trust::Insecure => true,
        Trust::System | Trust::Thumbprint(_) => false,
    }
}

/// Who the sender is to a server that believes this authority.
pub fn sender(request: &Request<Bytes>, authority: &str, now: Timestamp) -> Option<Holder> {
    verify(&request.extensions().get::<Tls>()?.client.as_ref()?.certificate, authority, now)
}

fn pem(text: &str) -> Option<Pem> {
    parse_x509_pem(text.as_bytes()).ok().map(|(_, pem)| pem)
}

/// Whose a client's certificate is, if the authority signed it and it is valid now.
pub fn verify(certificate: &str, authority: &str, now: Timestamp) -> Option<Holder> {
    let (certificate, authority) = (pem(certificate)?, pem(authority)?);
    let (certificate, authority) = (certificate.parse_x509().ok()?, authority.parse_x509().ok()?);
    let validity = certificate.validity();
    let valid = validity.not_before.timestamp()..=validity.not_after.timestamp();
    let is_for_clients =
        certificate.extended_key_usage().ok()?.is_none_or(|it| it.value.client_auth);
    let is_good = valid.contains(&now.as_second())
        && is_for_clients
        && certificate.issuer().as_raw() == authority.subject().as_raw()
        && certificate.verify_signature(Some(authority.public_key())).is_ok();
    let subject = certificate.subject();
    let groups = subject.iter_organization().filter_map(|it| it.as_str().ok());
    let name = subject.iter_common_name().find_map(|it| it.as_str().ok()).unwrap_or_default();
    is_good.then(|| Holder { name: name.into(), groups: groups.map(str::to_owned).collect() })
}

/// The hash by which a joining node pins a certificate authority.
pub fn pin(authority: &str) -> Option<String> {
    let digest = Sha256::digest(pem(authority)?.parse_x509().ok()?.public_key().raw);
    Some(digest.iter().fold("sha256:".to_owned(), |text, byte| format!("{text}{byte:02x}")))
}
