//! Certificate authorities, certificates and keys, all as PEM.
//!
//! Nothing here reads a clock. An elliptic key follows from the entropy that the caller gives;
//! RSA keys and the nonces of signatures come from the library's own generator.

mod authority;
mod key;

use aws_lc_rs::digest::{SHA256, digest};
use jiff::Timestamp;
use x509_parser::prelude::{FromDer, X509Certificate};

pub use self::authority::{Authority, Subject};
pub use self::key::{Algorithm, Entropy, Key};

/// Why a key or a certificate cannot be made or used. It never quotes one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The text is no certificate.
    #[error("its certificate is not X.509 in PEM")]
    Certificate,
    /// The text is no private key.
    #[error("its key is neither RSA nor ECDSA in PEM")]
    Key,
    /// The key and the certificate do not belong together.
    #[error("its key is not that of its certificate")]
    Mismatch,
    /// The library would not make or sign something.
    #[error("cannot sign: {0}")]
    Signing(String),
}

impl From<rcgen::Error> for Error {
    fn from(error: rcgen::Error) -> Self {
        Self::Signing(error.to_string())
    }
}

/// When a certificate expires.
pub fn expiry(certificate: &str) -> Result<Timestamp, Error> {
    let second = read(certificate, |it| it.validity().not_after.timestamp())?;
    Timestamp::from_second(second).map_err(|_| Error::Certificate)
}

/// What `kubeadm join` knows an authority by: `sha256:` and the digest of its public key.
pub fn pin(certificate: &str) -> Result<String, Error> {
    let hash = read(certificate, |it| digest(&SHA256, it.public_key().raw))?;
    let digits = hash.as_ref().iter().map(|byte| format!("{byte:02x}"));
    Ok(format!("sha256:{}", String::from_iter(digits)))
}

/// Whether an authority has signed a certificate.
pub fn is_signed_by(certificate: &str, authority: &str) -> bool {
    let verified = read(authority, |authority| {
        read(certificate, |it| it.verify_signature(Some(authority.public_key())).is_ok())
    });
    verified == Ok(Ok(true))
}

/// Looks at the first certificate of a PEM file.
fn read<T>(certificate: &str, look: impl FnOnce(&X509Certificate) -> T) -> Result<T, Error> {
    let block = pem::parse(certificate).map_err(|_| Error::Certificate)?;
    let parsed = X509Certificate::from_der(block.contents()).map_err(|_| Error::Certificate)?;
    Ok(look(&parsed.1))
}
