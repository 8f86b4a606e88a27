//! Container images, made from local programs since no registry can be reached.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use serde_json::json;
use sha2::{Digest, Sha256};
use tar::{Builder, EntryType, Header};

/// Where the images seem to come from. The domain `test` is never served.
pub(super) const REGISTRY: &str = "registry.lab.test";

/// An image with one program, which is its entry point and is on its PATH.
pub(super) struct Image {
    /// Its name after [`REGISTRY`], with a tag.
    pub name: String,
    pub program: &'static str,
    pub content: Content,
    pub arguments: &'static [&'static str],
}

/// What an image's program is.
pub(super) enum Content {
    /// This path on the machine's disk, which saves each machine unpacking a copy.
    Link(String),
    /// A script or a binary.
    Bytes(Vec<u8>),
}

impl Image {
    pub fn new(name: &str, program: &'static str, content: Content) -> Self {
        Self { name: name.into(), program, content, arguments: &[] }
    }

    /// Its only layer. The shell, the tools and the libraries are the disk's.
    fn layer(&self) -> Vec<u8> {
        let mut layer = Builder::new(Vec::new());
        for folder in ["etc", "lib", "tmp", "usr", "usr/local", "usr/local/bin"] {
            layer.append_data(&mut header(EntryType::Directory, 0), folder, &[][..]).unwrap();
        }
        let shared = ["bin", "sbin", "lib64", "usr/bin", "usr/sbin", "usr/lib"];
        for path in shared.into_iter().chain(["lib/x86_64-linux-gnu", "etc/protocols"]) {
            link(&mut layer, path, &format!("/{path}"));
        }
        let program = format!("usr/local/bin/{}", self.program);
        match &self.content {
            Content::Link(target) => link(&mut layer, &program, target),
            Content::Bytes(bytes) => file(&mut layer, &program, bytes),
        }
        layer.into_inner().unwrap()
    }
}

/// Writes an archive such as `docker save` makes, which a machine imports when it boots.
pub(super) fn write_archive(path: &Path, images: &[Image]) {
    let unfinished = path.with_extension("new");
    let mut archive = Builder::new(File::create(&unfinished).unwrap());
    let mut manifest = Vec::new();
    for (number, image) in images.iter().enumerate() {
        let layer = image.layer();
        let digest = String::from_iter(Sha256::digest(&layer).iter().map(|it| format!("{it:02x}")));
        let config = json!({
            "architecture": "amd64",
            "os": "linux",
            "config": {
                "Env": ["PATH=/usr/local/bin:/usr/sbin:/usr/bin"],
                "Entrypoint": ([&[image.program], image.arguments].concat()),
            },
            "rootfs": {"type": "layers", "diff_ids": [format!("sha256:{digest}")]},
        });
        let [layer_path, config_path] = ["tar", "json"].map(|ending| format!("{number}.{ending}"));
        file(&mut archive, &layer_path, &layer);
        file(&mut archive, &config_path, config.to_string().as_bytes());
        let tag = format!("{REGISTRY}/{}", image.name);
        manifest.push(json!({"Config": config_path, "Layers": [layer_path], "RepoTags": [tag]}));
    }
    file(&mut archive, "manifest.json", json!(manifest).to_string().as_bytes());
    archive.finish().unwrap();
    fs::rename(unfinished, path).unwrap();
}

fn file(archive: &mut Builder<impl Write>, path: &str, bytes: &[u8]) {
    archive.append_data(&mut header(EntryType::Regular, bytes.len()), path, bytes).unwrap();
}

fn link(archive: &mut Builder<impl Write>, path: &str, on_disk: &str) {
    let target = format!("/opt/disk{on_disk}");
    archive.append_link(&mut header(EntryType::Symlink, 0), path, target).unwrap();
}

fn header(kind: EntryType, size: usize) -> Header {
    let mut header = Header::new_gnu();
    header.set_entry_type(kind);
    header.set_size(size as u64);
    header.set_mode(0o755);
    header.set_uid(0);
    header.set_gid(0);
    header
}
