//! Who a request is from and where it is going, read from its signature.

use bytes::Bytes;
use http::Request;

use super::{ApiError, Result};

/// The credential scope of a SigV4 signature. The signature itself is not verified.
pub struct Scope {
    pub access_key: String,
    pub region: String,
    pub service: String,
}

impl Scope {
    pub fn of(request: &Request<Bytes>) -> Result<Self> {
        let credential = signed(request).or_else(|| presigned(request)).ok_or_else(|| {
            ApiError::new(403, "MissingAuthenticationToken", "The request is not signed.")
        })?;
        match credential.split('/').collect::<Vec<_>>()[..] {
            [key, _date, region, service, "aws4_request"] if !region.is_empty() => Ok(Self {
                access_key: key.to_owned(),
                region: region.to_owned(),
                service: service.to_owned(),
            }),
            _ => Err(ApiError::new(
                400,
                "IncompleteSignature",
                "The credential must be key/date/region/service/aws4_request.",
            )),
        }
    }
}

fn signed(request: &Request<Bytes>) -> Option<String> {
    let header = str::from_utf8(request.headers().get("authorization")?.as_bytes()).ok()?;
    let (_, rest) = header.split_once("Credential=")?;
    rest.split([',', ' ']).next().map(str::to_owned)
}

fn presigned(request: &Request<Bytes>) -> Option<String> {
    let mut pairs = form_urlencoded::parse(request.uri().query()?.as_bytes());
    pairs.find(|(name, _)| name == "X-Amz-Credential").map(|(_, value)| value.into_owned())
}
