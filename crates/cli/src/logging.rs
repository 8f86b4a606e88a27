//! The engine's log, on standard error.

use std::io::{self, Write};

use clap::ValueEnum;
use tracing_subscriber::EnvFilter;

use crate::render::text::printable;
use crate::terminal::Stream;

/// Holds a filter such as `kedge=debug`.
const FILTER: &str = "KEDGE_LOG";

/// How log lines are written.
#[derive(Clone, Copy, ValueEnum)]
pub enum LogFormat {
    /// For people
    Text,
    /// One object a line
    Json,
}

/// Starts the log. It takes what `KEDGE_LOG` selects, or else `default`.
pub fn start(default: &str, format: LogFormat) {
    let filter = EnvFilter::try_from_env(FILTER).unwrap_or_else(|_| EnvFilter::new(default));
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_ansi(false);
    let log = log.with_target(false).with_writer(|| Entry);
    match format {
        LogFormat::Text => log.init(),
        LogFormat::Json => log.json().flatten_event(true).init(),
    }
}

/// Keeps an entry, which arrives in one write and may quote the cloud, to one harmless line.
struct Entry;

impl Write for Entry {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Stream::Err.write(&(printable(String::from_utf8_lossy(bytes).trim_end()) + "\n")).ok();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
