//! Whom to believe, and whom to sign in as.

use std::fmt;
use std::sync::{Arc, LazyLock};

use aws_lc_rs::digest::{Algorithm, SHA1_FOR_LEGACY_USE_ONLY, SHA256, digest};
use tokio_rustls::rustls::client::WebPkiServerVerifier;
use tokio_rustls::rustls::client::danger::{
    HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier,
};
use tokio_rustls::rustls::crypto::{self, CryptoProvider};
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use tokio_rustls::rustls::{
    self, CertificateError, ClientConfig, DigitallySignedStruct, OtherError, RootCertStore,
    SignatureScheme,
};

use crate::Error;

static PROVIDER: LazyLock<Arc<CryptoProvider>> =
    LazyLock::new(|| Arc::new(crypto::aws_lc_rs::default_provider()));

/// The terms of a connection.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tls {
    /// Which servers to believe.
    pub trust: Trust,
    /// What to sign in with.
    pub client: Option<ClientCertificate>,
}

/// Which servers to believe.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// Those that the system's authorities vouch for.
    #[default]
    System,
    /// Those that one of these PEM certificates vouches for.
    Authority(String),
    /// The one whose certificate has this SHA-1 or SHA-256, in hexadecimal with or without colons.
    Thumbprint(String),
    /// Any.
    Insecure,
}

/// A certificate and its key. It shows as nothing.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClientCertificate {
    /// The certificate, as PEM.
    pub certificate: String,
    /// Its private key, as PEM.
    pub key: String,
}

impl fmt::Debug for ClientCertificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ClientCertificate")
    }
}

/// The digests of a certificate, as `AB:CD:…`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thumbprints {
    /// Its SHA-1.
    pub sha1: String,
    /// Its SHA-256.
    pub sha256: String,
}

impl Thumbprints {
    /// Those of a certificate in DER.
    pub fn of(certificate: &[u8]) -> Self {
        let text = |algorithm: &'static Algorithm| {
            let bytes = digest(algorithm, certificate);
            Vec::from_iter(bytes.as_ref().iter().map(|byte| format!("{byte:02X}"))).join(":")
        };
        Self { sha1: text(&SHA1_FOR_LEGACY_USE_ONLY), sha256: text(&SHA256) }
    }

    fn include(&self, thumbprint: &str) -> bool {
        let bare = |text: &str| text.trim().replace(':', "").to_ascii_uppercase();
        [&self.sha1, &self.sha256].into_iter().any(|own| bare(own) == bare(thumbprint))
    }
}

impl Tls {
    pub(crate) fn config(&self) -> Result<ClientConfig, Error> {
        let invalid = |error: rustls::Error| Error::Invalid(error.to_string());
        let builder = ClientConfig::builder_with_provider(PROVIDER.clone())
            .with_safe_default_protocol_versions()
            .map_err(invalid)?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(Verifier::of(&self.trust)?));
        let Some(client) = &self.client else { return Ok(builder.with_no_client_auth()) };
        let key = PrivateKeyDer::from_pem_slice(client.key.as_bytes())
            .map_err(|_| Error::Invalid("the client's key cannot be read".into()))?;
        builder.with_client_auth_cert(certificates(&client.certificate), key).map_err(invalid)
    }
}

fn certificates(pem: &str) -> Vec<CertificateDer<'static>> {
    CertificateDer::pem_slice_iter(pem.as_bytes()).flatten().collect()
}

/// Whichever way it judges a certificate, the server must prove that it holds the key.
#[derive(Debug)]
enum Verifier {
    Chain(Arc<WebPkiServerVerifier>),
    /// The system has no authorities. That is still a refusal that tells the thumbprint.
    Nobody,
    Pinned(String),
    Anybody,
}

impl Verifier {
    fn of(trust: &Trust) -> Result<Self, Error> {
        let chain = |authorities: Vec<CertificateDer>| {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(authorities);
            let builder =
                WebPkiServerVerifier::builder_with_provider(roots.into(), PROVIDER.clone());
            builder.build().ok().map(Self::Chain)
        };
        Ok(match trust {
            Trust::System => {
                chain(rustls_native_certs::load_native_certs().certs).unwrap_or(Self::Nobody)
            }
            Trust::Authority(pem) => chain(certificates(pem))
                .ok_or_else(|| Error::Invalid("the CA certificate cannot be read".into()))?,
            Trust::Thumbprint(thumbprint) => Self::Pinned(thumbprint.clone()),
            Trust::Insecure => Self::Anybody,
        })
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let shown = Thumbprints::of(leaf);
        let why = match self {
            Self::Chain(chain) => {
                match chain.verify_server_cert(leaf, intermediates, name, ocsp, now) {
                    Ok(verified) => return Ok(verified),
                    Err(rustls::Error::InvalidCertificate(why)) => objection(&why),
                    Err(other) => return Err(other),
                }
            }
            Self::Nobody => objection(&CertificateError::UnknownIssuer),
            Self::Pinned(thumbprint) if !shown.include(thumbprint) => "has another thumbprint",
            Self::Pinned(_) | Self::Anybody => return Ok(ServerCertVerified::assertion()),
        };
        let error = Error::Untrusted { why: format!("its certificate {why}"), shown };
        Err(rustls::Error::InvalidCertificate(CertificateError::Other(OtherError(Arc::new(error)))))
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let algorithms = &PROVIDER.signature_verification_algorithms;
        crypto::verify_tls12_signature(message, leaf, signed, algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let algorithms = &PROVIDER.signature_verification_algorithms;
        crypto::verify_tls13_signature(message, leaf, signed, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        PROVIDER.signature_verification_algorithms.supported_schemes()
    }
}

/// The library's own words hold the time, which would make a status differ at every check.
fn objection(error: &CertificateError) -> &'static str {
    use CertificateError::*;
    match error {
        Expired | ExpiredContext { .. } => "has expired",
        NotValidYet | NotValidYetContext { .. } => "is not valid yet",
        NotValidForName | NotValidForNameContext { .. } => "is for another name",
        _ => "is not signed by a trusted authority",
    }
}

/// The verifier's refusal, if that is what an error is.
pub(crate) fn refusal(error: &(dyn std::error::Error + 'static)) -> Option<Error> {
    match error.downcast_ref()? {
        rustls::Error::InvalidCertificate(CertificateError::Other(OtherError(inner))) => {
            inner.downcast_ref().cloned()
        }
        _ => None,
    }
}
