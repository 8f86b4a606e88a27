//! Which files are read.

use std::fs;
use std::path::Path;

use kedge_api::FindingCode;
use kedge_api::load::{self, Loaded, Options, Source};
use tempfile::TempDir;

fn namespace(name: &str) -> String {
    format!(r#"{{"apiVersion": "v1", "kind": "Namespace", "metadata": {{"name": "{name}"}}}}"#)
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn load(paths: &[&Path]) -> Loaded {
    load::load(&paths.iter().map(Source::path).collect::<Vec<_>>(), &Options::default())
}

#[track_caller]
fn names(loaded: &Loaded) -> Vec<&str> {
    assert_eq!(loaded.findings, []);
    loaded.objects.iter().map(|object| &*object.metadata.name).collect()
}

#[test]
fn a_folder_is_read_in_sorted_order_without_hidden_or_other_files() {
    let folder = folder(&[
        ("c.YAML", &namespace("c")),
        ("b/deep/b.json", &namespace("b")),
        ("a.yml", &namespace("a")),
        (".git/d.yaml", &namespace("d")),
        ("e.yaml.bak", &namespace("e")),
    ]);
    assert_eq!(names(&load(&[folder.path()])), ["a", "b", "c"]);
}

#[test]
fn a_file_that_is_reached_twice_is_read_once() {
    let folder = folder(&[("a.yaml", &namespace("a"))]);
    assert_eq!(names(&load(&[folder.path(), &folder.path().join("a.yaml")])), ["a"]);
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_ends() {
    let folder = folder(&[("inner/a.yaml", &namespace("a"))]);
    std::os::unix::fs::symlink(folder.path(), folder.path().join("inner/up")).unwrap();
    assert_eq!(names(&load(&[folder.path()])), ["a"]);
}

#[test]
fn other_tools_files_in_a_folder_get_a_note_each() {
    let folder = folder(&[
        ("kustomization.yaml", "resources: [a.yaml]"),
        ("Chart.yaml", "apiVersion: v2\nname: chart"),
        ("values.yaml", "replicas: 3"),
        ("data.json", "[1, 2, 3]"),
    ]);
    let loaded = load(&[folder.path()]);
    assert_eq!((names(&loaded).len(), loaded.notes.len()), (0, 4));
}

#[test]
fn a_missing_file_is_a_finding_and_the_rest_still_loads() {
    let folder = folder(&[("a.txt", &namespace("a"))]);
    let missing = folder.path().join("missing.yaml");
    let loaded = load(&[&missing, &folder.path().join("a.txt")]);
    assert_eq!(loaded.findings[0].code, FindingCode::UnreadableInput);
    assert_eq!(loaded.findings[0].location.to_string(), missing.display().to_string());
    assert_eq!(loaded.objects.len(), 1);
}
