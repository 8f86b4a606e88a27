//! What other tests take for granted.

use kedge_testbed::ControlPlane;

#[test]
fn it_enforces_rights_logs_writes_and_outlives_a_restart() {
    let plane = ControlPlane::start();
    let nobody = plane.service_account_kubeconfig("default", "default");
    let create = ["create", "configmap", "tern"];
    let as_nobody = [&create[..], &["--kubeconfig", nobody.to_str().unwrap()]].concat();
    plane.kubectl(&create);
    plane.restart_api_server();

    assert!(plane.try_kubectl(&as_nobody, "").unwrap_err().contains("forbidden"));
    assert_eq!(plane.kubectl(&["get", "configmap", "tern", "-o", "name"]), "configmap/tern\n");
    let mut writes = plane.audit_log();
    writes.retain(|it| it.resource == "configmaps" && it.namespace == "default");
    assert_eq!(
        Vec::from_iter(writes.iter().map(|it| (it.user.as_str(), it.code))),
        [("admin", 201), ("system:serviceaccount:default:default", 403)]
    );

    drop(plane);
    assert!(!nobody.exists());
}
