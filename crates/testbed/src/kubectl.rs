//! The real `kubectl`, as the administrator of a control plane.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::ControlPlane;
use crate::daemon::tool;

/// `kubectl` with nothing of the developer's: `folder` is its home, and holds its kubeconfig.
pub(crate) fn command(folder: &Path) -> Command {
    let mut command = Command::new(tool("kubectl"));
    command.env_clear().current_dir(folder).env("HOME", folder);
    command.arg("--kubeconfig").arg(folder.join("kubeconfig"));
    command
}

impl ControlPlane {
    /// Runs `kubectl`, which must succeed, and returns its standard output.
    #[track_caller]
    pub fn kubectl(&self, args: &[&str]) -> String {
        self.kubectl_with(args, "")
    }

    /// Runs `kubectl` with this standard input. It must succeed.
    #[track_caller]
    pub fn kubectl_with(&self, args: &[&str], stdin: &str) -> String {
        match self.try_kubectl(args, stdin) {
            Ok(stdout) => stdout,
            Err(stderr) => panic!("kubectl {} failed\n{stderr}", args.join(" ")),
        }
    }

    /// Runs `kubectl`, and returns its standard output, or its standard error if it fails.
    pub fn try_kubectl(&self, args: &[&str], stdin: &str) -> Result<String, String> {
        let mut input = tempfile::tempfile().unwrap();
        input.write_all(stdin.as_bytes()).and_then(|()| input.rewind()).unwrap();
        let output = command(self.folder()).args(args).stdin(input).output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
    }

    /// A kubeconfig with only the rights of a ServiceAccount, which must exist. As in a pod, its
    /// namespace is the account's.
    #[track_caller]
    pub fn service_account_kubeconfig(&self, namespace: &str, name: &str) -> PathBuf {
        let token = self.kubectl(&["create", "token", name, "-n", namespace, "--duration=24h"]);
        let path = self.folder().join(format!("kubeconfig-{}", uuid::Uuid::new_v4()));
        crate::control_plane::write_kubeconfig(&path, &self.url(), token.trim(), namespace);
        path
    }
}
