//! Flags that scripts for `eksctl anywhere` pass, and for which Kedge has little or no use.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;

use crate::args::duration;
use crate::terminal;

/// Those of every verb that changes a cluster.
#[derive(Args)]
pub struct CommonFlags {
    /// Has no effect
    #[arg(short, long, hide = true, value_name = "FILE")]
    w_config: Option<PathBuf>,
    /// Has no effect
    #[arg(long, hide = true)]
    force_cleanup: bool,
}

/// Those of creating and upgrading.
#[derive(Args)]
pub struct RunFlags {
    #[command(flatten)]
    common: CommonFlags,
    /// Has no effect
    #[arg(long, hide = true, value_name = "NAMES")]
    skip_validations: Vec<String>,
    /// Is not supported
    #[arg(long, hide = true, value_name = "FILE")]
    install_packages: Option<PathBuf>,
    /// Raises --timeout to this
    #[arg(long, hide = true, value_name = "DURATION", value_parser = duration)]
    control_plane_wait_timeout: Option<Duration>,
    /// Raises --timeout to this
    #[arg(long, hide = true, value_name = "DURATION", value_parser = duration)]
    external_etcd_wait_timeout: Option<Duration>,
    /// Raises --timeout to this
    #[arg(long, hide = true, value_name = "DURATION", value_parser = duration)]
    per_machine_wait_timeout: Option<Duration>,
}

/// Says that a flag does nothing, if it was given.
pub fn idle(is_given: bool, flag: &str, why: &str) {
    if is_given {
        terminal::note(format!("--{flag} has no effect, since {why}"));
    }
}

impl CommonFlags {
    pub fn remark(&self) {
        idle(self.w_config.is_some(), "w-config", "the store has the cluster's keys");
        idle(self.force_cleanup, "force-cleanup", "there is no bootstrap cluster");
    }
}

impl RunFlags {
    /// Says what comes of each, and fails if one asks for what Kedge cannot do.
    pub fn remark(&self) -> Result<()> {
        ensure!(
            self.install_packages.is_none(),
            "--install-packages is not supported; leave it out, and install them with helm"
        );
        self.common.remark();
        let why = "Kedge skips no check by name";
        idle(!self.skip_validations.is_empty(), "skip-validations", why);
        if self.longest_wait().is_some() {
            terminal::note("Kedge times the whole run, so a wait timeout only raises --timeout");
        }
        Ok(())
    }

    /// The longest time that any stage is given.
    pub fn longest_wait(&self) -> Option<Duration> {
        let planes = self.control_plane_wait_timeout.max(self.external_etcd_wait_timeout);
        planes.max(self.per_machine_wait_timeout)
    }
}
