//! Private keys.

use aws_lc_rs::agreement::{self, ECDH_P256, ECDH_P384, PrivateKey};
use aws_lc_rs::encoding::{AsDer, Pkcs8V1Der};
use rcgen::{KeyPair, PKCS_RSA_SHA256, RsaKeySize};

use crate::Error;

/// Draws random bytes.
pub type Entropy<'a> = &'a dyn Fn() -> [u8; 32];

/// A kind of key, of those that kubeadm knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    /// ECDSA on the curve P-256.
    P256,
    /// ECDSA on the curve P-384.
    P384,
    /// RSA of 2048 bits.
    Rsa2048,
    /// RSA of 3072 bits.
    Rsa3072,
    /// RSA of 4096 bits.
    Rsa4096,
}

impl Algorithm {
    /// The one that kubeadm's `encryptionAlgorithm` calls so.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "ECDSA-P256" => Self::P256,
            "ECDSA-P384" => Self::P384,
            "RSA-2048" => Self::Rsa2048,
            "RSA-3072" => Self::Rsa3072,
            "RSA-4096" => Self::Rsa4096,
            _ => return None,
        })
    }
}

/// A private key. It has no `Debug`.
pub struct Key(pub(crate) KeyPair);

impl Key {
    /// A new one.
    pub fn new(algorithm: Algorithm, entropy: Entropy) -> Result<Self, Error> {
        let rsa = |size| Ok(Self(KeyPair::generate_rsa_for(&PKCS_RSA_SHA256, size)?));
        match algorithm {
            Algorithm::P256 => Self::on_curve(&ECDH_P256, &entropy()),
            Algorithm::P384 => Self::on_curve(&ECDH_P384, &[entropy(), entropy()].concat()[..48]),
            Algorithm::Rsa2048 => rsa(RsaKeySize::_2048),
            Algorithm::Rsa3072 => rsa(RsaKeySize::_3072),
            Algorithm::Rsa4096 => rsa(RsaKeySize::_4096),
        }
    }

    /// Only the library's keys for agreement can be made from a number. They are the same keys.
    /// One draw in four billion is too large for P-256, and fails.
    fn on_curve(curve: &'static agreement::Algorithm, number: &[u8]) -> Result<Self, Error> {
        let key = PrivateKey::from_private_key(curve, number).map_err(|_| Error::Key)?;
        let encoded: Pkcs8V1Der = key.as_der().map_err(|_| Error::Key)?;
        Ok(Self(KeyPair::try_from(encoded.as_ref())?))
    }

    /// Reads one in PKCS #8, PKCS #1 or SEC 1.
    pub fn parse(text: &str) -> Result<Self, Error> {
        // `openssl ecparam` writes the curve in a block of its own.
        let blocks = pem::parse_many(text).map_err(|_| Error::Key)?;
        let block = blocks.iter().find(|it| it.tag().ends_with("PRIVATE KEY")).ok_or(Error::Key)?;
        KeyPair::try_from(block.contents()).map(Self).map_err(|_| Error::Key)
    }

    /// The key, in PKCS #8.
    pub fn private(&self) -> String {
        self.0.serialize_pem()
    }

    /// Its public half.
    pub fn public(&self) -> String {
        self.0.public_key_pem()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_elliptic_key_follows_from_its_entropy_and_can_be_read_back() {
        for curve in [Algorithm::P256, Algorithm::P384] {
            let key = |byte| Key::new(curve, &|| [byte; 32]).unwrap();
            assert_eq!(key(1).private(), key(1).private());
            assert_ne!(key(1).public(), key(2).public());
            assert_eq!(Key::parse(&key(1).private()).unwrap().public(), key(1).public());
        }
    }
}
