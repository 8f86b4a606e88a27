//! Takes sources through to objects, and keeps the tallies that span files.

use std::collections::btree_map::Entry;
use std::io;
use std::sync::Arc;

use super::document::{self, Document};
use super::finding::{Flaw, Location, Note};
use super::identify::Written;
use super::input::Input;
use super::limits::{MAX_FINDINGS, MAX_INPUT_BYTES};
use super::parse::Documents;
use super::source::{self, Files, Origin};
use super::tree::Node;
use super::{Loaded, Options, Source, decode, object};
use crate::text::printable;
use crate::{FindingCode, ObjectKey, Severity};

pub(super) struct Loader<'o> {
    options: &'o Options,
    loaded: Loaded,
    files: Files,
    bytes_left: u64,
    aliased: u64,
    /// Set by passing a limit, after which nothing more is read.
    stopped: bool,
}

impl<'o> Loader<'o> {
    pub fn new(options: &'o Options) -> Self {
        let (loaded, files) = Default::default();
        Self { options, loaded, files, bytes_left: MAX_INPUT_BYTES, aliased: 0, stopped: false }
    }

    pub fn finish(self) -> Loaded {
        self.loaded
    }

    pub fn source(&mut self, source: &Source) {
        match source {
            Source::Bytes { name, bytes } => {
                let fits = bytes.len() as u64 <= self.bytes_left;
                self.file(printable(name).into(), fits.then_some(bytes), Origin::Named);
            }
            Source::Path(root) => {
                for (path, origin) in self.files.under(root) {
                    if self.stopped {
                        return;
                    }
                    let name = printable(&path.to_string_lossy()).into();
                    match origin.and_then(|it| Ok((source::read(&path, self.bytes_left)?, it))) {
                        Ok((bytes, origin)) => self.file(name, bytes.as_deref(), origin),
                        Err(error) => self.report(unreadable(&error), Location::whole(name), None),
                    }
                }
            }
        }
    }

    /// `bytes` is `None` for a file that is past the size limit.
    fn file(&mut self, name: Arc<str>, bytes: Option<&[u8]>, origin: Origin) {
        let Some(bytes) = bytes else {
            return self.report(too_large(), Location::whole(name), None);
        };
        self.bytes_left -= bytes.len() as u64;
        let (text, undecodable) = decode::decode(bytes);
        let input = Input::new(name, text, origin);
        if let Some(flaw) = undecodable {
            return self.report_in(&input, flaw, None);
        }
        let mut documents = Documents::new(&input.text);
        let mut is_empty = true;
        while !self.stopped
            && let Some(document) = documents.next(&mut self.aliased)
        {
            is_empty &= document.as_ref().is_ok_and(Node::is_null);
            match document {
                Ok(root) => self.document(&root, None, &input),
                Err(flaw) => self.report_in(&input, flaw, None),
            }
        }
        if is_empty && origin == Origin::Named {
            self.report_in(&input, empty(), None);
        }
    }

    fn document(&mut self, root: &Node, implied: Option<Written>, input: &Input) {
        if self.stopped {
            return;
        }
        match document::sort(root, implied, input) {
            Ok(Document::Object(kind)) => self.object(root, kind, input),
            Ok(Document::List(items, kind)) => {
                for item in items {
                    self.document(item, kind, input);
                }
            }
            Ok(Document::Skipped(message)) => {
                // A file of data for another tool may be a long list; one note is enough.
                let location = input.locate(root.at);
                let last = self.loaded.notes.last();
                if !last.is_some_and(|it| it.message == message && it.location.file == input.name) {
                    self.loaded.notes.push(Note { message, location });
                }
            }
            Err(flaw) => self.report_in(input, flaw, None),
        }
    }

    fn object(&mut self, root: &Node, kind: Written, input: &Input) {
        let (object, mut flaws) = object::read(root, kind, input, self.options);
        let key = object.key();
        let is_named =
            root.entry("metadata").and_then(|it| it.value.text_of("name")) == Some(&key.name);
        let shown = is_named.then(|| {
            ObjectKey::new(&key.group, &key.kind, &printable(&key.namespace), &printable(&key.name))
        });
        if is_named {
            match self.loaded.locations.entry(key) {
                Entry::Occupied(first) => flaws.push(duplicate(root.at, first.get())),
                Entry::Vacant(vacant) => {
                    vacant.insert(input.locate(root.at));
                }
            }
        }
        if flaws.iter().all(|flaw| flaw.severity != Severity::Error) {
            self.loaded.objects.push(object);
        }
        flaws.sort_by_key(|flaw| flaw.at);
        for flaw in flaws {
            self.report_in(input, flaw, shown.clone());
        }
    }

    fn report_in(&mut self, input: &Input, flaw: Flaw, object: Option<ObjectKey>) {
        let location = input.locate(flaw.at);
        self.report(flaw, location, object);
    }

    fn report(&mut self, flaw: Flaw, location: Location, object: Option<ObjectKey>) {
        if !self.stopped {
            let is_full = self.loaded.findings.len() >= MAX_FINDINGS;
            let flaw = if is_full { Flaw::too_many() } else { flaw };
            self.stopped = flaw.code == FindingCode::InputLimit;
            self.loaded.findings.push(flaw.into_finding(location, object));
        }
    }
}

fn unreadable(error: &io::Error) -> Flaw {
    let message = format!("cannot be read: {error}");
    Flaw::new(0, FindingCode::UnreadableInput, message, "check the path and its permissions")
}

fn empty() -> Flaw {
    let fix = "check the command that wrote it";
    Flaw::new(0, FindingCode::EmptyInput, "this input holds no objects", fix).into_warning()
}

fn too_large() -> Flaw {
    let message = format!("the input is larger than {} MiB", MAX_INPUT_BYTES >> 20);
    Flaw::new(0, FindingCode::InputLimit, message, "check the path, or split the input")
}

fn duplicate(at: usize, first: &Location) -> Flaw {
    let message = format!("this object is declared twice, first at {first}");
    Flaw::new(at, FindingCode::DuplicateObject, message, "remove or rename one of the two")
}
