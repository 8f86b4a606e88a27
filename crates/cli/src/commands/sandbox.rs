//! `kedge sandbox`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;
use jiff::Timestamp;
use kedge_engine::Clock;
use kedge_sandbox::{Config, Sandbox};
use tokio::net::TcpListener;

use crate::Exit;
use crate::render::Tone;
use crate::signals::Stop;
use crate::terminal::{self, Stream};

#[derive(Args)]
pub struct Serve {
    /// The address to listen on; port 0 takes a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:0")]
    listen: String,
    /// How many times faster than the wall clock its time passes
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=10_000))]
    speed: u32,
    /// Keep its world in this file, and go on from the world that is there
    #[arg(long, value_name = "FILE", conflicts_with = "speed")]
    world: Option<PathBuf>,
}

impl Serve {
    pub async fn run(self) -> Result<Exit> {
        let mut stop = Stop::listen()?;
        let listener = TcpListener::bind(&self.listen)
            .await
            .map_err(|error| anyhow!("cannot listen on {}: {error}", self.listen))?;
        let address = listener.local_addr()?;
        if !address.ip().is_loopback() {
            let text = format!("{address} is not loopback, and the sandbox lets anyone in");
            terminal::remark(Tone::Busy, "warning: ", text);
        }
        let clock = Clock::starting_at(Timestamp::now(), self.speed);
        // Its clients go by the wall, however fast it runs.
        let signers_clock: kedge_sandbox::Clock = std::sync::Arc::new(Timestamp::now);
        let config = Config::new(move || clock.now());
        let config = Config { signers_clock: Some(signers_clock), ..config };
        let (sandbox, fate) = match &self.world {
            Some(path) => (Sandbox::open(path, config)?, format!("is kept in {}", path.display())),
            None => (Sandbox::new(config), "lasts until it is stopped".into()),
        };
        Stream::Out.write(&format!("http://{address}\n"))?;
        terminal::note(format!("point AWS_ENDPOINT_URL at this; its world {fate}"));
        tokio::select! {
            () = stop.requested() => {}
            result = kedge_sandbox::serve(sandbox, listener) => result?,
        }
        Ok(Exit::Done)
    }
}
