//! The command line: a file per command.

mod anywhere;
mod apply;
mod backup;
mod completions;
mod controller;
mod crds;
mod delete;
mod doctor;
mod explain;
mod get;
mod iam_policy;
mod import;
mod install;
mod kubeconfig;
mod move_store;
mod on_cluster;
mod plan;
mod release;
mod sandbox;
mod status;
mod validate;

pub use anywhere::files::replace;
pub use move_store::carry;

use std::path::PathBuf;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::Exit;
use crate::logging::{self, LogFormat};
use crate::site::SiteArgs;

const AFTER_HELP: &str = "\
Try it with no account:  kedge apply --sandbox -f examples/eks.yaml
Exit codes:  0 done or healthy, 1 error, 2 usage, 3 not settled";

/// Creates, upgrades and deletes Kubernetes clusters from the manifests you already have
#[derive(Parser)]
#[command(name = "kedge", version, after_help = AFTER_HELP, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    site: SiteArgs,
}

/// Creates, upgrades and deletes EKS Anywhere clusters on vSphere, with Kedge
#[derive(Parser)]
#[command(name = anywhere::PLUGIN, version, max_term_width = 100)]
struct Plugin {
    #[command(flatten)]
    command: anywhere::Anywhere,
    #[command(flatten)]
    site: SiteArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Check manifests offline, and report every problem at once
    Validate(validate::Validate),
    /// Show what apply would do, field by field, and write nothing
    Plan(plan::Plan),
    /// Store manifests, and make the cloud match them
    Apply(apply::Apply),
    /// Delete objects and their cloud resources
    Delete(delete::Delete),
    /// Show a tree per cluster, root cause first
    Status(status::Status),
    /// Print stored objects
    Get(get::Get),
    /// Print the kubeconfig of a cluster
    Kubeconfig(kubeconfig::Kubeconfig),
    /// Run the verbs of `eksctl anywhere`
    Anywhere(anywhere::Anywhere),
    /// Find what is wrong in a management cluster or in files, and change nothing
    Doctor(doctor::Doctor),
    /// Say what a wait or a finding means, and how to fix it
    Explain(explain::Explain),
    /// Run the engine until stopped
    Controller(controller::Controller),
    /// Move all objects to another store, and change no cloud
    Move(move_store::MoveStore),
    /// Print manifests for a cluster that exists, and change nothing
    Import(import::Import),
    /// Let go of a cluster, and delete nothing
    Release(release::Release),
    /// Copy the store, with its Secrets, into a new folder
    Backup(backup::Backup),
    /// Install or upgrade Kedge in a Kubernetes cluster
    Install(install::Install),
    /// Print the CustomResourceDefinitions
    Crds(crds::Crds),
    /// Print the IAM policy that Kedge needs
    IamPolicy(iam_policy::IamPolicy),
    /// Serve the stand-in for AWS, for any AWS client
    Sandbox(sandbox::Serve),
    /// Print a completion script for a shell
    Completions(completions::Completions),
}

impl Cli {
    /// Reads the arguments, which are those of `kedge anywhere` if the program has its other name.
    pub fn read() -> Self {
        let program = PathBuf::from(std::env::args_os().next().unwrap_or_default());
        if program.file_stem().is_some_and(|name| name == "kubectl-kedge") {
            let matches = Self::command().bin_name("kubectl kedge").get_matches();
            return Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        }
        if program.file_stem().is_none_or(|name| name != anywhere::PLUGIN) {
            return Self::parse();
        }
        let Plugin { mut command, site } = Plugin::parse();
        command.ask_nothing();
        Self { command: Command::Anywhere(command), site }
    }

    /// Runs the command.
    pub async fn run(self) -> Result<Exit> {
        match &self.command {
            Command::Controller(command) => logging::start("kedge=info", command.log_format),
            Command::Anywhere(command) => logging::start(command.log_filter(), LogFormat::Text),
            _ => logging::start("off", LogFormat::Text),
        }
        let site = &self.site;
        match self.command {
            Command::Validate(command) => command.run(),
            Command::Plan(command) => command.run(site).await,
            Command::Apply(command) => command.run(site).await,
            Command::Delete(command) => command.run(site).await,
            Command::Status(command) => command.run(site).await,
            Command::Get(command) => command.run(site).await,
            Command::Kubeconfig(command) => command.run(site).await,
            Command::Anywhere(command) => command.run(site).await,
            Command::Doctor(command) => command.run(site).await,
            Command::Explain(command) => command.run(),
            Command::Controller(command) => command.run(site).await,
            Command::Move(command) => command.run(site).await,
            Command::Import(command) => command.run(site).await,
            Command::Release(command) => command.run(site).await,
            Command::Backup(command) => command.run(site).await,
            Command::Install(command) => command.run(site).await,
            Command::Crds(command) => command.run(site),
            Command::IamPolicy(command) => command.run(),
            Command::Sandbox(command) => command.run().await,
            Command::Completions(command) => command.run(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parses(line: &str) -> bool {
        Cli::try_parse_from(line.split(' ')).is_ok()
    }

    #[test]
    fn store_flags_go_before_or_after_the_command() {
        assert!(parses("kedge --state s --sandbox status"));
        assert!(parses("kedge status --state s --sandbox"));
    }

    #[test]
    fn delete_takes_files_or_names_but_not_both_or_neither() {
        assert!(parses("kedge delete -f a.yaml") && parses("kedge delete role a b"));
        assert!(!parses("kedge delete") && !parses("kedge delete role"));
        assert!(!parses("kedge delete -f a.yaml role a"));
    }
}
