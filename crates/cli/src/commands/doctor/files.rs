//! From `-f` to a snapshot.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use kedge_doctor::Snapshot;
use kedge_doctor::read::Reader;

/// A dump of 10,000 clusters with their status takes half of this.
const MAX_INPUT_BYTES: u64 = 1 << 30;

/// The files of a folder that are read.
const EXTENSIONS: &[&str] = &["yaml", "yml", "json", "log", "txt", "gz", "tgz", "tar"];

struct Walk {
    reader: Reader,
    files: Vec<(String, Vec<u8>)>,
    /// Each is read once, however many links lead to it. That also ends loops.
    seen: BTreeSet<PathBuf>,
    bytes_left: u64,
}

/// A path that was named must be readable. What is wrong inside it is only noted.
pub fn read(paths: &[PathBuf], default_namespace: &str) -> Result<Snapshot> {
    let (reader, files, seen) = (Reader::new(default_namespace), Vec::new(), BTreeSet::new());
    let mut walk = Walk { reader, files, seen, bytes_left: MAX_INPUT_BYTES };
    for path in paths {
        let read =
            if path == "-" { walk.keep("<stdin>", io::stdin().lock()) } else { walk.path(path) };
        read.map_err(|error| anyhow!("cannot read {}: {error}", path.display()))?;
    }
    walk.reader.files(&walk.files);
    let snapshot = walk.reader.finish(None);
    let has_nodes = !snapshot.nodes.is_empty() || !snapshot.loose_nodes.is_empty();
    if snapshot.objects.is_empty() && snapshot.logs.is_empty() && !has_nodes {
        let why = snapshot.unseen.first().map(|it| format!("; {}: {}", it.what, it.why));
        bail!("the input holds no object and no log{}", why.unwrap_or_default());
    }
    Ok(snapshot)
}

impl Walk {
    fn path(&mut self, path: &Path) -> io::Result<()> {
        // A pipe has no canonical path.
        if path.canonicalize().is_ok_and(|real| !self.seen.insert(real)) {
            return Ok(());
        }
        if !path.is_dir() {
            return self.keep(&path.to_string_lossy(), File::open(path)?);
        }
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        for entry in entries.collect::<io::Result<BTreeSet<_>>>()?.iter().filter(|it| counts(it)) {
            if let Err(error) = self.path(entry) {
                self.reader.unseen(entry.to_string_lossy(), error.to_string());
            }
        }
        Ok(())
    }

    fn keep(&mut self, name: &str, stream: impl Read) -> io::Result<()> {
        let mut bytes = Vec::new();
        let length = stream.take(self.bytes_left + 1).read_to_end(&mut bytes)? as u64;
        let too_large =
            || io::Error::other(format!("the input is over {} MiB", MAX_INPUT_BYTES >> 20));
        self.bytes_left = self.bytes_left.checked_sub(length).ok_or_else(too_large)?;
        self.files.push((name.into(), bytes));
        Ok(())
    }
}

/// A pipe does not count, since opening it would block.
fn counts(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
    let extension = path.extension().unwrap_or_default();
    let is_known = EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    !is_hidden && (path.is_dir() || is_known && path.is_file())
}
