//! Where manifests come from, and which files of a folder count.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Something to load manifests from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A file, or a folder whose `.yaml`, `.yml` and `.json` files are read at any depth.
    Path(PathBuf),
    /// Content that is already in memory, such as standard input.
    Bytes {
        /// What findings call it.
        name: String,
        /// The content, in any supported encoding.
        bytes: Vec<u8>,
    },
}

impl Source {
    /// A file or folder.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self::Path(path.into())
    }

    /// Content under a name.
    pub fn bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self::Bytes { name: name.into(), bytes: bytes.into() }
    }

    /// Reads a stream such as standard input. It stops just past the size limit, which
    /// [`load`](super::load) then reports, so an endless stream cannot fill the memory.
    pub fn read(name: impl Into<String>, stream: impl Read) -> io::Result<Self> {
        let mut bytes = Vec::new();
        stream.take(super::limits::MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)?;
        Ok(Self::bytes(name, bytes))
    }
}

/// How a file came to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    /// The user named it, so it must hold manifests.
    Named,
    /// It lay in a folder, perhaps beside files for other tools.
    Found,
}

/// Lists files, each once however many links or arguments lead to it. That also ends link loops.
#[derive(Default)]
pub(super) struct Files {
    seen: BTreeSet<PathBuf>,
}

impl Files {
    /// The files at or under `root`, in sorted order, or why a path could not be listed.
    pub fn under(&mut self, root: &Path) -> Vec<(PathBuf, io::Result<Origin>)> {
        let mut files = Vec::new();
        let mut pending = vec![(root.to_owned(), Origin::Named)];
        while let Some((path, origin)) = pending.pop() {
            let is_folder = path.is_dir();
            let counts = is_folder || origin == Origin::Named || is_manifest(&path);
            // A pipe has no canonical path.
            if !counts || path.canonicalize().is_ok_and(|real| !self.seen.insert(real)) {
                continue;
            }
            match is_folder.then(|| visible_entries(&path)) {
                None => files.push((path, Ok(origin))),
                Some(Err(error)) => files.push((path, Err(error))),
                Some(Ok(entries)) => {
                    pending.extend(entries.into_iter().rev().map(|entry| (entry, Origin::Found)));
                }
            }
        }
        files
    }
}

fn visible_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            entries.push(entry.path());
        }
    }
    entries.sort();
    Ok(entries)
}

/// A broken link counts, so that it is reported. A pipe does not, since opening it would block.
fn is_manifest(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        && (path.is_file() || !path.exists())
}

/// A file's content, or `None` if it has more than `most` bytes.
pub(super) fn read(path: &Path, most: u64) -> io::Result<Option<Vec<u8>>> {
    let file = File::open(path)?;
    if file.metadata()?.len() > most {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    let length = file.take(most + 1).read_to_end(&mut bytes)?;
    Ok((length as u64 <= most).then_some(bytes))
}
