//! Add-ons.

use crate::support::*;

#[tokio::test(start_paused = true)]
async fn an_add_on_that_keeps_failing_blocks_no_other_and_recovers() {
    let (mut stage, _) = Tern::running().await;
    let (failing, other) = (addon("vpc-cni", "tern"), addon("coredns", "tern"));
    let fault = Fault::new(Effect::CreateFails { code: "ConfigurationConflict".into() });
    stage.sandbox.inject(fault.resource("vpc-cni"));
    attempt(&mut stage, [&failing, &other]).await;
    assert_ready(&stage, &other).await;
    assert!(
        stage
            .trace()
            .iter()
            .any(|it| it.contains("create-failed") && it.contains("ConfigurationConflict"))
    );

    stage.sandbox.clear_faults();
    stage.until_at_rest().await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn an_add_on_whose_update_failed_recovers() {
    let (mut stage, _) = Tern::running().await;
    converge(&mut stage, [&addon("vpc-cni", "tern")]).await;
    stage.sandbox.inject(Fault::new(Effect::UpdateFails { code: "AdmissionRequestDenied".into() }));
    let edited = addon("vpc-cni", "tern").with("configurationValues", r#"{"env": {"A": "b"}}"#);
    attempt(&mut stage, [&edited]).await;
    stage.sandbox.clear_faults();
    stage.until_at_rest().await.unwrap();
    assert!(
        in_cloud(&stage, "addons", "tern/vpc-cni")["configurationValues"]
            .to_string()
            .contains("env")
    );
}

#[tokio::test(start_paused = true)]
async fn a_control_plane_is_ready_before_the_nodes_that_its_add_on_needs() {
    let (tern, dns) = (Tern::new(), addon("coredns", "tern"));
    let mut stage = Stage::new(0);
    attempt(&mut stage, [&tern.cluster_role, &tern.cluster, &dns]).await;
    assert_ready(&stage, &tern.cluster).await;
    assert_eq!(converge(&mut stage, tern.all()).await.last().unwrap(), "CreateNodegroup general");
}

#[tokio::test(start_paused = true)]
async fn a_configuration_that_means_the_same_is_not_sent() {
    let (mut stage, _) = Tern::running().await;
    let with = |values| addon("vpc-cni", "tern").with("configurationValues", values);
    converge(&mut stage, [&with(r#"{"env": {"A": "1", "B": "2"}}"#)]).await;
    assert_eq!(converge(&mut stage, [&with("env:\n  B: '2'\n  A: '1'\n")]).await, NONE);
}
