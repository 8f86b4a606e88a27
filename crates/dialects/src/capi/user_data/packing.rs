//! Fitting user data into what EC2 takes.

use std::io::Read;

use flate2::Compression;
use flate2::read::GzEncoder;
use kedge_plan::{Code, Pending};

/// The most bytes that EC2 takes.
pub(super) const LONGEST: usize = 16 * 1024;

/// How cloud-init's formats begin. It and nodeadm unpack gzip, which not every other boot does.
const UNPACKED: &[&str] = &["#cloud-", "#!", "MIME-Version:", "Content-Type:"];

/// Whether user data is compressed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::capi) enum Packing {
    /// Never, since EKS reads that of a managed node group.
    Impossible,
    /// Never, since the user says so.
    Forbidden,
    /// Only if it does not fit otherwise, so that people can read it where it does.
    IfTooLong,
}

impl Packing {
    /// The bytes for EC2. `largest` names what takes the most room, if that is known.
    pub(super) fn fit(self, bytes: Vec<u8>, largest: Option<&str>) -> Pending<Vec<u8>> {
        if bytes.len() <= LONGEST {
            return Ok(bytes);
        }
        let is_unpacked = UNPACKED.iter().any(|it| bytes.starts_with(it.as_bytes()));
        let (size, fix) = match self {
            Self::IfTooLong if is_unpacked => match gzip(&bytes)? {
                packed if packed.len() <= LONGEST => return Ok(packed),
                packed => (
                    format!("{} bytes even when compressed", packed.len()),
                    "fetch large files in a command, or put them in the image",
                ),
            },
            Self::Forbidden if is_unpacked => (
                format!("{} bytes", bytes.len()),
                "remove uncompressedUserData, or fetch large files in a command",
            ),
            _ => (
                format!("{} bytes", bytes.len()),
                "compress large files with gzip+base64, or fetch them in a command",
            ),
        };
        let fix = largest.map_or(fix.into(), |it| format!("{fix}; the largest is {it}"));
        let message = format!("the user data has {size}, and EC2 takes {LONGEST}");
        Err(Code::InvalidSpec.because(message).fix(fix))
    }
}

/// The header has neither a time nor a name, so the same bytes always give the same.
fn gzip(bytes: &[u8]) -> Pending<Vec<u8>> {
    let mut packed = Vec::new();
    let read = GzEncoder::new(bytes, Compression::best()).read_to_end(&mut packed);
    read.map(|_| packed).map_err(|error| Code::Internal.because(format!("gzip failed: {error}")))
}
