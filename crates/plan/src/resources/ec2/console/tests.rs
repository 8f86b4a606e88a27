use super::{Console, Secrets};

fn clue(output: &str) -> String {
    let secrets = Secrets(vec!["DB_LOGIN=\"plain words\"\nswordfish".into()]);
    Console(output.into()).explain(Some(&secrets)).unwrap()
}

#[test]
fn nothing_is_quoted_while_the_secrets_are_unknown() {
    let clue = |output: &str| Console(output.into()).explain(None);
    assert_eq!(clue("swordfish: command failed").unwrap(), "a bootstrap command failed");
    assert_eq!(clue("error in swordfish"), None);
}

#[test]
fn the_most_particular_cause_comes_first_and_its_line_is_quoted() {
    let consequence = "cloud-init[9]: Failed to run module scripts-user";
    for (line, cause) in [
        ("kubelet: Unable to register node with API server: Unauthorized", "does not admit"),
        ("Waiter ClusterActive failed: Max attempts exceeded", "waited in vain"),
        ("kubelet: dial tcp 10.0.3.7:443: i/o timeout", "cannot reach"),
        ("part-001: line 4: /etc/eks/bootstrap.sh: No such file or directory", "lacks a command"),
        ("[ 2.1] Kernel panic - not syncing", "does not boot"),
        ("Exited with error on line 12", "bootstrap command failed"),
    ] {
        let clue = clue(&format!("Linux version 6.1\r\n{line}\r\n{consequence}\r\nlogin:"));
        let (first, quoted) = clue.split_once("; its console says ").unwrap();
        assert!(first.contains(cause) && quoted.starts_with(&format!("\"{line}\"")), "{clue}");
        assert!(!clue.contains("Linux version"), "{clue}");
    }
}

#[test]
fn secrets_are_removed_from_what_is_quoted() {
    for (text, secret) in [
        ("curl -H Authorization: Basic dXNlcg", "dXNlcg"),
        ("join --token abcdef.0123456789abcdef", "abcdef"),
        ("PASSWORD='two words'", "words"),
        ("{\"apiKey\":\"s3cr3t\"}", "s3cr3t"),
        ("clone https://ops:hunter2@git.example.com/a", "hunter2"),
        ("for AKIAIOSFODNN7EXAMPLE.", "AKIA"),
        ("with wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEQEY", "K7MDENG"),
        ("ca LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCg==", "LS0t"),
        ("login as plain words", "plain words"),
        ("echo sword\x1b[0mfish", "fish"),
    ] {
        let clue = clue(&format!("error: {text}"));
        assert!(clue.contains("[removed]") && !clue.contains(secret), "{clue}");
    }
    let pem = "-----BEGIN PRIVATE KEY-----\nfail0\n-----END PRIVATE KEY-----\nerror: no disk";
    assert_eq!(clue(pem), "its console says \"error: no disk\"");
}

#[test]
fn a_clue_is_short_and_printable_and_stays_the_same_through_retries() {
    let line =
        |second| format!("[{second}.0] app[7]: \x1b[31mError\x1b[0m:\x07\tno\u{202e} disk\n");
    assert_eq!(clue(&line(1)), "its console says \"[1.0] app[7]: Error: no disk\"");
    assert_eq!(clue(&String::from_iter((1..50).map(line))), clue(&line(1)));

    let long = ('a'..='z').map(|it| format!("error {}\n", format!("{it} ").repeat(500)));
    assert!(clue(&String::from_iter(long)).len() < 700);
}

#[test]
fn a_quiet_console_gives_its_last_line_and_an_empty_one_nothing() {
    let healthy = "[ 0.41] acpi: fail to add MMCONFIG\nlogin:\ncloud-init[9]: + curl --fail -u a:b";
    assert_eq!(clue(healthy), "its console shows no error, and ends \"login:\"");
    assert_eq!(Console(" \r\n".into()).explain(Some(&Secrets::default())), None);
}
