//! A certificate authority, and the client certificates that it issues.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair,
    KeyUsagePurpose, PublicKeyData, date_time_ymd,
};

use crate::{Error, Key, read};

/// A certificate is valid this long before it is made, for a machine whose clock is behind.
const SKEW: SignedDuration = SignedDuration::from_hours(1);

/// Ten years, as kubeadm's own.
const LIFETIME: SignedDuration = SignedDuration::from_hours(3650 * 24);

/// An authority that can sign. It has a key, so it has no `Debug`.
pub struct Authority(Issuer<'static, KeyPair>);

/// Whom a certificate is for.
#[derive(Clone, Copy, Debug)]
pub struct Subject<'a> {
    /// The common name, which Kubernetes takes for the user's.
    pub name: &'a str,
    /// The organisation, which Kubernetes takes for a group.
    pub group: Option<&'a str>,
}

impl Authority {
    /// The certificate of a new authority with this key. By default it lasts ten years.
    pub fn found(
        name: &str,
        key: &Key,
        now: Timestamp,
        lifetime: Option<SignedDuration>,
    ) -> Result<String, Error> {
        let subject = Subject { name, group: None };
        let mut params = subject.valid(now, now + lifetime.unwrap_or(LIFETIME));
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.key_usages.push(KeyUsagePurpose::KeyCertSign);
        Ok(params.self_signed(&key.0)?.pem())
    }

    /// The authority of this certificate and key.
    pub fn parse(certificate: &str, key: &str) -> Result<Self, Error> {
        let Key(key) = Key::parse(key)?;
        if !read(certificate, |it| it.public_key().raw == key.subject_public_key_info())? {
            return Err(Error::Mismatch);
        }
        Issuer::from_ca_cert_pem(certificate, key).map(Self).map_err(|_| Error::Certificate)
    }

    /// A certificate with which the holder of a key signs in.
    pub fn admit(
        &self,
        subject: Subject,
        key: &Key,
        now: Timestamp,
        until: Timestamp,
    ) -> Result<String, Error> {
        let mut params = subject.valid(now, until);
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ClientAuth];
        params.use_authority_key_identifier_extension = true;
        Ok(params.signed_by(&key.0, &self.0)?.pem())
    }
}

impl Subject<'_> {
    fn valid(self, now: Timestamp, until: Timestamp) -> CertificateParams {
        let date = |time: Timestamp| {
            date_time_ymd(1970, 1, 1) + Duration::from_secs(time.as_second().max(0).unsigned_abs())
        };
        let mut params = CertificateParams::default();
        params.distinguished_name.push(DnType::CommonName, self.name);
        if let Some(group) = self.group {
            params.distinguished_name.push(DnType::OrganizationName, group);
        }
        params.key_usages = vec![KeyUsagePurpose::DigitalSignature];
        (params.not_before, params.not_after) = (date(now - SKEW), date(until));
        params
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Algorithm, expiry, is_signed_by};

    const NOW: Timestamp = Timestamp::constant(1_800_000_000, 0);

    fn authority(algorithm: Algorithm, byte: u8) -> (String, String) {
        let key = Key::new(algorithm, &|| [byte; 32]).unwrap();
        (Authority::found("kubernetes", &key, NOW, None).unwrap(), key.private())
    }

    #[test]
    fn a_certificate_is_its_authoritys_alone_and_ends_when_it_should() {
        for algorithm in [Algorithm::P256, Algorithm::P384, Algorithm::Rsa2048] {
            let ((ours, key), (theirs, _)) = (authority(algorithm, 1), authority(algorithm, 2));
            let holder = Key::new(Algorithm::P256, &|| [3; 32]).unwrap();
            let (subject, until) = (Subject { name: "a", group: Some("b") }, NOW + SKEW);
            let issued = Authority::parse(&ours, &key).unwrap().admit(subject, &holder, NOW, until);
            let issued = issued.unwrap();
            assert!(is_signed_by(&issued, &ours) && !is_signed_by(&issued, &theirs));
            assert_eq!((expiry(&issued), expiry(&ours)), (Ok(until), Ok(NOW + LIFETIME)));
        }
    }

    #[test]
    fn an_authority_needs_the_key_of_its_own_certificate() {
        let [(certificate, own), (_, other)] = [1, 2].map(|it| authority(Algorithm::P256, it));
        assert_eq!(Authority::parse(&certificate, &other).err(), Some(Error::Mismatch));
        assert_eq!(Authority::parse(&certificate, "").err(), Some(Error::Key));
        assert_eq!(Authority::parse("", &own).err(), Some(Error::Certificate));
    }
}
