//! The properties that `scripts/fuzz` tries, on its own seeds and on one example, so that they
//! still build and hold. The loader's are among the tests of `kedge-api`.

#[path = "../../../../fuzz/properties/doctor.rs"]
mod doctor;
#[path = "../../../../fuzz/properties/policy.rs"]
mod policy;
#[path = "../../../../fuzz/properties/webhook.rs"]
mod webhook;

use std::fs;
use std::path::Path;

/// Properties choose what to try by an input's length, so each is given with eight.
fn replay(target: &str, example: &[u8], check: fn(&[u8])) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fuzz/seeds").join(target);
    let seeds = fs::read_dir(folder).unwrap().map(|it| fs::read(it.unwrap().path()).unwrap());
    for seed in seeds.chain([example.into()]) {
        (0..8).for_each(|more| check(&[&seed[..], &b"\n".repeat(more)].concat()));
    }
}

#[test]
fn doctor_reads_its_seeds_and_keeps_no_secret() {
    let dump = include_bytes!("../../../doctor/fixtures/cases/1-role-race.yaml");
    replay("doctor", dump, doctor::check);
}

#[test]
fn policies_are_equal_when_they_mean_the_same() {
    replay("policy", crate::support::manifests::trust("eks").to_string().as_bytes(), policy::check);
}

#[test]
fn the_webhook_loses_nothing() {
    replay("webhook", crate::support::SHOP.as_bytes(), webhook::check);
    (0..32).for_each(|first| webhook::check(&Vec::from_iter((first..=255).step_by(3))));
}
