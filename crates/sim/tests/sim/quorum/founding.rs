//! What can happen to the first machine, before the cluster has lived.

use kedge_sim::StoreFaults;

use super::plain::*;
use crate::support::*;

/// Applies it, and lets time pass until this holds.
async fn begin(wren: &Wren, is_reached: impl Fn(&Stage) -> bool) -> Stage {
    let mut stage = Stage::new(0);
    stage.apply(wren.all()).await;
    let deadline = stage.now() + minutes(20);
    until(&mut stage, 200, async |it| is_reached(it)).await;
    assert!(stage.now() < deadline, "the founding is late");
    stage
}

#[tokio::test(start_paused = true)]
async fn a_first_machine_that_never_came_up_makes_way_for_the_cure() {
    let (wren, mut stage) = (Wren::stacked(1), Stage::new(0));
    stage.apply(wren.all()).await;
    vcenter(&stage).break_template("/dc/vm/ubuntu");
    stage.pass(minutes(43)).await;
    wait(&stage, &wren.control_plane, "backing-off").await;
    stage.pass(minutes(5)).await;

    wren.cloned_from("mended").come_up(&mut stage).await;
    assert_eq!(comings_and_goings(&stage, Mark::default()), "+ - + - + - +");
    assert_whole(&stage, 1);
}

#[tokio::test(start_paused = true)]
async fn an_edit_just_as_the_first_machine_comes_up_is_an_ordinary_roll() {
    let wren = Wren::stacked(1);
    let mut stage = begin(&wren, |it| !it.sandbox.etcds().is_empty()).await;
    wren.cloned_from("newer").come_up(&mut stage).await;
    assert_eq!(comings_and_goings(&stage, Mark::default()), "+ + -");
    assert_whole(&stage, 1);
}

#[tokio::test(start_paused = true)]
async fn a_first_machine_that_answers_before_it_is_powered_off_stays_until_another_works() {
    let wren = Wren::stacked(1);
    let mut stage = begin(&wren, |it| vcenter(it).vms().iter().any(|vm| vm.is_on)).await;
    stage.sandbox.inject(Fault::new(Effect::ErrorBefore).operation("PowerOffVM_Task"));
    stage.delete(&machines(&stage).await).await;
    stage.pass(minutes(3)).await;
    assert_eq!(stage.sandbox.etcds().len(), 1);
    stage.sandbox.clear_faults();

    wren.come_up(&mut stage).await;
    assert_eq!(comings_and_goings(&stage, Mark::default()), "+ + -");
    assert_whole(&stage, 1);
}

#[tokio::test(start_paused = true)]
async fn a_first_machine_that_was_being_cloned_when_the_store_was_lost_still_founds() {
    for (wren, clones) in [(Wren::stacked(1), 1), (Wren::external(1), 1), (Wren::external(1), 2)] {
        let has_begun = |it: &Stage| calls(it, Mark::default(), "CloneVM_Task").len() == clones;
        let mut stage = begin(&wren, has_begun).await;
        keep_only_keys(&mut stage).await;

        wren.come_up(&mut stage).await;
        assert_eq!(vcenter(&stage).clones(), vms(&stage).len());
        assert_whole(&stage, 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_control_plane_is_not_founded_without_an_etcd_that_the_watch_has_yet_to_show() {
    let (wren, mut stage) = (Wren::external(1), Stage::new(0));
    stage.pass(minutes(1)).await;
    stage
        .set_store_faults(StoreFaults { unwatched: Some("EtcdCluster"), ..StoreFaults::default() });
    stage.apply(wren.all()).await;
    stage.pass(minutes(2)).await;
    let waits = summary(&stage, &wren.control_plane).await.waits;
    assert!(waits.iter().any(|it| it.message == "waiting for EtcdCluster fleet/wren-etcd"));
    stage.set_store_faults(StoreFaults::default());

    wren.come_up(&mut stage).await;
    assert_eq!(comings_and_goings(&stage, Mark::default()), "+e +");
}

#[tokio::test(start_paused = true)]
async fn a_first_machine_that_never_came_up_makes_way_also_after_the_store_was_lost() {
    let (wren, mut stage) = (Wren::stacked(1), Stage::new(0));
    stage.apply(wren.all()).await;
    vcenter(&stage).break_template("/dc/vm/ubuntu");
    stage.pass(minutes(5)).await;
    keep_only_keys(&mut stage).await;

    wren.cloned_from("mended").come_up(&mut stage).await;
    assert_eq!(comings_and_goings(&stage, Mark::default()), "+ - +");
    assert_whole(&stage, 1);
}

#[tokio::test(start_paused = true)]
async fn an_only_machine_that_has_served_stays_though_it_hangs_and_the_keys_are_from_before() {
    let wren = Wren::stacked(1);
    let mut stage = begin(&wren, |it| !vcenter(it).vms().is_empty()).await;
    let mut keys = stage.objects().await;
    keys.retain(|it| it.kind == "Secret");
    wren.come_up(&mut stage).await;
    assert!(vcenter(&stage).kill(&vms(&stage)[0]));
    stage.restore(&keys).await;

    attempt(&mut stage, wren.cloned_from("newer").all()).await;
    assert_eq!(comings_and_goings(&stage, Mark::default()), "+");
}
