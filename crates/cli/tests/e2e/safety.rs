//! What must never be changed: another instance's resources, and what is protected or paused.

use serde_json::json;

use crate::support::manifests::{Manifest, role};
use crate::support::{Server, User, eventually};

const PROTECTION: &str = "kedge/deletion-protection";

#[track_caller]
fn await_cause(user: &User, name: &str, code: &str) {
    eventually(code, || (user.causes().get(name)? == code).then_some(()));
}

#[test]
fn a_second_instance_changes_and_deletes_nothing_of_the_firsts() {
    let server = Server::start();
    let (first, second) = (server.user(), server.user());
    first.run("apply --yes -f examples --instance first").ok();
    let before = (server.world(), server.mutations());

    second.edit("examples/eks.yaml", "\"1.33\"", "\"1.34\"");
    second.edit("examples/eks.yaml", "maxSize: 4", "maxSize: 9");
    second.edit("examples/eks.yaml", "PutMetricData", "*");
    let mut apply = second.start("apply --yes --adopt -f examples --instance second");
    apply.await_text("Created the store");
    eventually("every object to be refused", || {
        let causes = second.causes();
        (causes.values().filter(|code| *code == "other-instance").count() == 7).then_some(())
    });
    apply.signal("INT").exits(3).prints("--instance first");
    second.run("delete --yes -f examples").ok().says("Deleted: 7 objects");

    assert_eq!((server.world(), server.mutations()), before);
    first.run("plan -f examples --detailed-exitcode").ok();
}

#[test]
fn a_protected_cluster_keeps_all_its_parts_until_the_protection_is_lifted() {
    let user = User::offline();
    let (name, on) = ("metadata:\n  name: demo\n", format!("{{{PROTECTION}: \"true\"}}"));
    user.edit("examples/eks.yaml", name, &format!("{name}  annotations: {on}\n"));
    user.run("apply --sandbox -f examples").ok();
    let world = user.rehearsal().world();

    for target in ["-f examples", "cluster demo", "nodegroup demo-general", "addon demo-coredns"] {
        let delete = user.run(&format!("delete --yes {target}")).exits(3);
        delete.prints("deletion-protected").says("nothing was deleted");
    }
    user.run("delete role demo-nodes").exits(3).prints("is still used by").says("apply it again");
    assert_eq!(user.rehearsal().world(), world);

    user.edit("examples/eks.yaml", &on, "{}");
    user.run("apply -f examples").ok();
    user.run("delete -f examples").ok();
    assert_eq!(user.rehearsal().resources(), []);
}

#[test]
fn a_namespace_protects_what_is_in_it() {
    let server = Server::start();
    let user = server.user();
    let namespace =
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "default"}});
    user.apply(&[namespace.annotated(PROTECTION, "true"), role("tern")]);
    let mutations = server.mutations();
    for target in ["role tern", "namespace default"] {
        let objects = user.run(&format!("delete --yes {target} -o json")).exits(3).json();
        assert_eq!(objects["objects"][0]["cause"]["code"], "deletion-protected");
    }
    assert_eq!(server.mutations(), mutations);
}

#[test]
fn a_paused_object_is_neither_changed_nor_deleted_until_it_is_resumed() {
    let server = Server::start();
    let user = server.user();
    user.apply(&[role("tern")]);
    let mutations = server.mutations();
    let _controller = user.controller("--resync 1s");

    let edited = role("tern").with("description", "edited");
    user.declare(&[edited.clone().annotated("kedge/paused", "true")]);
    let apply = user.run("apply --yes -f app.json -o json").exits(3).json();
    assert_eq!(apply["objects"][0]["state"], "Paused");
    user.run("delete --yes role tern").exits(3).says("paused");
    assert_eq!(server.mutations(), mutations);

    user.apply(&[edited]);
    assert_eq!(server.mutations()[mutations.len()..], ["UpdateRole tern"]);
}

#[test]
fn an_observing_controller_reports_creates_updates_and_deletes_and_makes_none() {
    let server = Server::start();
    let user = server.user();
    user.apply(&[role("edited"), role("doomed")]);
    let mutations = server.mutations();
    let controller = user.controller("--observe-only --resync 1s");

    user.declare(&[role("edited").with("description", "edited"), role("new")]);
    user.run("apply --yes -f app.json --timeout 1s").exits(3);
    user.run("delete --yes role doomed --timeout 1s").exits(3);
    for name in ["new", "edited", "doomed"] {
        await_cause(&user, name, "observe-only");
    }
    user.run("status").exits(3).prints("would create IAM role new");
    controller.signal("TERM").ok();
    assert_eq!(server.mutations(), mutations);

    let _controller = user.controller("");
    user.await_ready();
    assert!(server.mutations().contains(&"DeleteRole doomed".into()));
}
