//! `generate clusterconfig` and `generate support-bundle`.

use anyhow::{Result, bail};
use clap::Subcommand;
use kedge_api::load::{self, Source};

use crate::commands::doctor::SupportBundle;
use crate::site::SiteArgs;
use crate::terminal::Stream;
use crate::{Exit, args};

const TEMPLATE: &str = include_str!("clusterconfig.yaml");

#[derive(Subcommand)]
pub enum Generate {
    /// Print a cluster's config, with examples in place of your own values
    Clusterconfig {
        /// The cluster's name
        name: String,
        /// Where the cluster runs: vsphere
        #[arg(short, long)]
        provider: String,
    },
    /// Save what `kedge doctor` reads, without secrets, and print its findings
    SupportBundle(SupportBundle),
}

impl Generate {
    pub async fn run(self, site: &SiteArgs) -> Result<Exit> {
        let (name, provider) = match self {
            Self::Clusterconfig { name, provider } => (name, provider),
            Self::SupportBundle(command) => return command.run(site).await,
        };
        if !provider.eq_ignore_ascii_case("vsphere") {
            bail!("the provider {provider:?} is not supported; use -p vsphere");
        }
        // Both are DNS labels, so nothing in the name can break out of its quotes.
        if args::namespace(&name).is_err() {
            bail!("a cluster's name has only lower-case letters, digits and inner hyphens");
        }
        let config = TEMPLATE.replace("NAME", &name);
        let loaded = load::load(&[Source::bytes(name, config.clone())], &load::Options::default());
        if let Some(finding) = loaded.findings.first().filter(|_| loaded.has_errors()) {
            bail!("{}; {}", finding.message, finding.fix);
        }
        Stream::Out.write(&config)?;
        Ok(Exit::Done)
    }
}
