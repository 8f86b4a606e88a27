use serde_json::json;

use super::*;
use crate::workers::Workers;

const NONE: [&str; 0] = [];

fn minute(count: i64) -> Timestamp {
    Timestamp::UNIX_EPOCH + SignedDuration::from_mins(count)
}

fn deployment(replicas: u32) -> Object {
    Workers::new("web", "tern").with("replicas", replicas).deployment.object().clone()
}

fn serving(id: &str, machine: &str) -> Computer {
    Computer {
        id: id.into(),
        machine: machine.into(),
        is_live: true,
        serving_since: Some(minute(1)),
    }
}

fn cordoned(all: &[Computer], place: usize) -> Vec<Computer> {
    let mut all = all.to_vec();
    all[place].serving_since = None;
    all
}

/// Three machines of a deployment of two, which has one to spare.
fn surged() -> (Bounds, Vec<Computer>) {
    let (mut bounds, mut all) = (Bounds::default(), Vec::new());
    bounds.applied(&deployment(2), minute(0));
    for name in ["web-a", "web-b", "web-c"] {
        assert_eq!(bounds.created(name, &all, minute(1)), None);
        let before = all.clone();
        all.push(serving(name, name));
        assert_eq!(bounds.called(&before, &all, minute(1)), NONE);
    }
    (bounds, all)
}

#[track_caller]
fn assert_objects(objections: impl IntoIterator<Item = String>, text: &str) {
    let objections = Vec::from_iter(objections);
    assert!(matches!(&objections[..], [it] if it.contains(text)), "{objections:?}");
}

#[test]
fn a_surge_is_rounded_up_and_unavailability_down() {
    let roll = json!({"maxSurge": "30%", "maxUnavailable": "30%"});
    let workers = Workers::new("web", "tern").with("rollout.strategy.rollingUpdate", roll);
    let limits = Limits::of(workers.with("replicas", 5).deployment.object());
    assert_eq!(limits, Some(Limits { ceiling: 7, floor: 4 }));
}

#[test]
fn a_machine_beyond_the_surge_is_noticed_also_after_a_scale_down() {
    let (mut bounds, all) = surged();
    assert_objects(bounds.created("web-d", &all, minute(2)), "4 Machines of 3");

    let (mut bounds, all) = surged();
    bounds.applied(&deployment(1), minute(2));
    bounds.written("web-a", None, minute(3));
    assert_objects(bounds.created("web-d", &all, minute(3)), "3 Machines of 2");
}

#[test]
fn an_instance_that_outlives_its_machine_still_counts() {
    let (mut bounds, all) = surged();
    bounds.written("web-a", None, minute(2));
    assert_eq!(bounds.created("web-d", &all, minute(2)), None);
    let more = [all.clone(), vec![serving("new", "web-d")]].concat();
    assert_objects(bounds.called(&all, &more, minute(2)), "4 instances of 3");
}

#[test]
fn a_second_launch_is_noticed_also_after_the_store_was_lost() {
    for is_lost in [false, true] {
        let (mut bounds, all) = surged();
        if is_lost {
            bounds.store_lost();
            assert_eq!(bounds.created("web-a", &all, minute(2)), None);
        }
        let more = [all.clone(), vec![serving("twin", "web-a")]].concat();
        assert_objects(bounds.called(&all, &more, minute(2)), "web-a was launched again");
    }
}

#[test]
fn taking_a_node_that_is_needed_is_noticed() {
    let (mut bounds, three) = surged();
    let two = cordoned(&three, 0);
    assert_eq!(bounds.called(&three, &two, minute(2)), NONE);
    assert_objects(bounds.called(&two, &cordoned(&two, 1), minute(2)), "1 Nodes of 2");
}

#[test]
fn only_a_loss_that_came_too_late_to_be_seen_excuses_that() {
    for (lost_at, objections) in [(2, 1), (4, 0)] {
        let (mut bounds, three) = surged();
        let mut leaving = Object::default();
        leaving.metadata.deletion_timestamp = Some(minute(3));
        bounds.written("web-b", Some(&leaving), minute(3));
        bounds.lost(three[0].clone(), minute(lost_at));
        let two = cordoned(&three, 0);
        assert_eq!(bounds.called(&two, &cordoned(&two, 1), minute(5)).len(), objections);
    }
}

#[test]
fn a_node_that_came_too_late_to_be_seen_may_go_unless_another_has_gone_in_its_favour() {
    for (first_gone_at, objections) in [(2, 0), (3, 1)] {
        let (mut bounds, mut three) = surged();
        three[1].serving_since = Some(minute(3));
        let two = cordoned(&three, 0);
        assert_eq!(bounds.called(&three, &two, minute(first_gone_at)), NONE);
        assert_eq!(bounds.called(&two, &cordoned(&two, 1), minute(3)).len(), objections);
    }
}
