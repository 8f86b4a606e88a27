//! Commands that need neither a store nor a cloud.

use serde_json::json;

use crate::support::manifests::role;
use crate::support::{User, each};

#[test]
fn validate_reads_files_folders_and_standard_input_and_writes_nothing() {
    let user = User::offline();
    let files = user.files();
    let mut validate = user.start("validate -f examples -f -");
    validate.send(&role("tern").to_string());
    validate.finish().ok().prints("Checked 8 objects: 0 errors, 0 warnings.");
    assert_eq!(user.run("validate -f examples -o json").ok().json(), json!({"findings": []}));
    assert!(user.files() == files);
}

#[test]
fn validate_reports_every_problem_with_its_place() {
    let user = User::offline();
    let text = "apiVersion: iam.services.k8s.aws/v1alpha1\nkind: Policy\nmetadata: {name: a}\n\
                spec:\n  name: a\n  policyDocument: '{'\n  descripton: b\n";
    user.write("a.yaml", text);
    let findings = user.run("validate -f a.yaml -f absent.yaml -o json").exits(1).json();
    let findings = findings["findings"].as_array().unwrap();
    let with = |code: &str| findings.iter().find(|it| it["code"] == code).expect(code);
    assert_eq!(with("unreadable-input")["location"], "absent.yaml");
    assert!(with("invalid-document")["location"].as_str().unwrap().starts_with("a.yaml:6:"));
    let expected = json!({
        "code": "unknown-field",
        "severity": "error",
        "object": {"kind": "Policy", "namespace": "default", "name": "a"},
        "message": "spec.descripton is not a field of Policy",
        "fix": "did you mean description?",
        "location": "a.yaml:7:3",
    });
    assert_eq!(*with("unknown-field"), expected);
    assert_eq!(each(&json!(findings), "/severity"), ["error"; 3]);
}

#[test]
fn every_code_that_is_listed_is_explained() {
    let user = User::offline();
    let list = user.run("explain").ok().prints("role-not-ready").prints("unknown-field").stdout;
    for line in list.lines().filter(|line| line.starts_with("  ")) {
        let code = line.split_whitespace().next().unwrap();
        assert!(user.run(&format!("explain {code}")).ok().prints(code).stdout.lines().count() > 2);
    }
    user.run("explain not-our").fails_with("did you mean not-ours?");
}

#[test]
fn bash_completes_commands_and_other_shells_get_a_script() {
    let user = User::offline();
    user.write("kedge.bash", &user.run("completions bash").ok().stdout);
    let script = ". kedge.bash; COMP_WORDS=(kedge ku); COMP_CWORD=1; _kedge kedge ku kedge; \
                  echo \"${COMPREPLY[@]}\"";
    let completed = user.program("bash").args(["-c", script]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&completed.stdout), "kubeconfig\n");
    for shell in ["zsh", "fish", "powershell"] {
        user.run(&format!("completions {shell}")).ok().prints("detailed-exitcode");
    }
}

#[test]
fn a_mistake_of_usage_exits_with_2() {
    let user = User::offline();
    let mistakes = ["", "aply", "apply", "apply -f a --timeout 5", "status --instance A_B"];
    for line in mistakes {
        assert_eq!(user.run(line).exits(2).stdout, "");
    }
}
