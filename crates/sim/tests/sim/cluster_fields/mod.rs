//! Every spec field of Cluster API's and EKS Anywhere's kinds, and of a FieldExport.
//!
//! The cases are in `cases/`, and [`book`] has their format. Each leaf of a kind's schema must have
//! exactly one.

mod actions;
mod book;
mod loader;
mod paths;
mod pattern;
mod run;
mod views;

use std::collections::BTreeMap;

use kedge_api::kinds;

use self::book::{Book, Outcome, title};
use self::run::Run;
use crate::fields::fields;

/// `all`, or the beginnings of the names of the scenarios to run, with commas between them.
const CHOICE: &str = "KEDGE_FIELDS";

/// A test for each file of scenarios, so that they run side by side.
macro_rules! files {
    ($($test:ident: $file:literal),*) => {
        const FILES: &[&str] = &["objects", "loader", "launch", "boot", $($file),*];

        $(#[tokio::test(start_paused = true)] async fn $test() { run($file).await })*
    };
}

files!(
    the_fields_of_an_eks_control_plane_are_honoured: "control-plane",
    the_fields_of_a_network_are_honoured: "network",
    the_fields_of_identities_and_exports_are_honoured: "identities",
    the_fields_of_pools_are_honoured: "pools",
    the_fields_of_machines_are_honoured: "machines",
    the_fields_of_deployments_are_honoured: "deployments",
    the_fields_of_kubeadm_are_honoured: "kubeadm",
    the_fields_of_vsphere_are_honoured: "vsphere",
    the_fields_of_eks_anywhere_are_honoured: "anywhere"
);

async fn run(file: &str) {
    let (book, choice) = (Book::get(), std::env::var(CHOICE).ok());
    let mut failures = Vec::new();
    for (name, scenario) in &book.files[file].scenarios {
        let is_chosen = choice.as_ref().map_or(!scenario.long, |choice| {
            choice.split(',').any(|it| it == "all" || name.starts_with(it))
        });
        if is_chosen {
            let found = Run::through(scenario).await;
            failures.extend(found.into_iter().map(|it| format!("{name}, {it}")));
        }
    }
    assert_none(&failures);
}

fn assert_none(failures: &[String]) {
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn the_loader_refuses_or_warns_of_fields_by_name() {
    assert_none(&Vec::from_iter(Book::get().of_loader().iter().flat_map(|it| loader::check(it))));
}

#[test]
fn every_leaf_of_a_schema_has_exactly_one_case() {
    let book = Book::get();
    let mut leaves = BTreeMap::new();
    for kind in kinds::managed().filter(|it| !crate::fields::covers(it)) {
        let all = fields(&kind.schema()["properties"]["spec"], "");
        leaves.extend(all.into_iter().map(|leaf| ((title(kind), leaf), Vec::new())));
    }
    let scenarios = book.files.values().flat_map(|it| it.scenarios.values());
    let steps = scenarios.flat_map(|it| &it.steps).map(|it| book.cases(&it.cases));
    let mut failures = Vec::new();
    for case in steps.chain(book.of_loader()).flatten() {
        let Some(verdict) = verdict(&case.outcome, case.fixed.is_some()) else { continue };
        let own = case.leaves().into_iter().map(|leaf| (title(case.kind()), leaf));
        let mut accounted = Vec::from_iter(own);
        if let Some((kind, prefix)) = &case.child {
            let within = |leaf: String| (title(kind), leaf[prefix.len() + 1..].to_owned());
            accounted.extend(case.leaves().into_iter().map(within));
        }
        if accounted.is_empty() {
            failures.push(format!("{case} sets no leaf"));
        }
        for key in accounted {
            match leaves.get_mut(&key) {
                Some(verdicts) => verdicts.push(verdict),
                None => failures.push(format!("{case}: {} has no leaf {}", key.0, key.1)),
            }
        }
    }
    let mut counts = BTreeMap::<_, usize>::new();
    for ((kind, leaf), verdicts) in &leaves {
        match verdicts[..] {
            [verdict] => *counts.entry(verdict).or_default() += 1,
            _ => failures.push(format!("{kind} {leaf} has {} cases", verdicts.len())),
        }
    }
    println!("{} leaves: {counts:?}", leaves.len());
    assert_none(&failures);
}

fn verdict(outcome: &Outcome, is_fixed: bool) -> Option<&'static str> {
    match outcome {
        Outcome::Given => None,
        _ if is_fixed => Some("immutable"),
        Outcome::Refused => Some("refused"),
        Outcome::Warns => Some("warned of"),
        Outcome::Restored => Some("written by Kedge"),
        Outcome::Shows(_) | Outcome::Fixed => Some("honoured"),
    }
}
