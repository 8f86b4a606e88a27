//! Unpacks `.tar`, `.tar.gz` and `.gz` in memory.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;
use kedge_api::load::limits::MAX_INPUT_BYTES;

use super::support;

/// How much of a tar file it takes to know it for one.
const HEADER: u64 = 512;

type Members = Vec<(String, Vec<u8>)>;

pub(super) fn is_archive(bytes: &[u8]) -> bool {
    is_gzip(bytes) || is_tar(bytes)
}

fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

fn is_tar(bytes: &[u8]) -> bool {
    matches!(bytes.get(257..263), Some(b"ustar\0" | b"ustar "))
}

/// The files that could be read, named as if the archive were a folder, and what ended it early.
pub(super) fn unpack(name: &str, bytes: &[u8]) -> (Members, Option<io::Error>) {
    let mut members = Vec::new();
    let outcome = match is_gzip(bytes) {
        true => read(name, &mut MultiGzDecoder::new(bytes), &mut members),
        false => read(name, &mut &*bytes, &mut members),
    };
    (members, outcome.err())
}

fn read(name: &str, stream: &mut dyn Read, members: &mut Members) -> io::Result<()> {
    let mut header = Vec::new();
    stream.take(HEADER).read_to_end(&mut header)?;
    let mut left = MAX_INPUT_BYTES;
    let mut keep = |name: String, content: &mut dyn Read| {
        let mut bytes = Vec::new();
        let length = content.take(left + 1).read_to_end(&mut bytes)? as u64;
        let too_large = || io::Error::other(format!("it holds over {} MiB", MAX_INPUT_BYTES >> 20));
        left = left.checked_sub(length).ok_or_else(too_large)?;
        members.push((name, bytes));
        Ok(())
    };
    let mut whole = header.as_slice().chain(stream);
    if !is_tar(&header) {
        return keep(name.strip_suffix(".gz").unwrap_or(name).into(), &mut whole);
    }
    for entry in tar::Archive::new(whole).entries()? {
        let mut entry = entry?;
        let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        if entry.header().entry_type().is_file() && support::may_matter(&path) {
            keep(format!("{name}/{}", path.trim_start_matches("./")), &mut entry)?;
        }
    }
    Ok(())
}
