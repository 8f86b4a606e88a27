//! Flags that several commands share.

use std::time::Duration;

use clap::{Args, ValueEnum};
use jiff::SignedDuration;

/// The longest time that can be waited, which keeps deadlines from overflowing.
pub const LONGEST_WAIT: Duration = Duration::from_hours(24 * 366);

/// `-o`.
#[derive(Args, Clone, Copy)]
pub struct OutputArgs {
    /// Output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl OutputArgs {
    /// Whether standard output is kept for one JSON document.
    pub fn is_json(self) -> bool {
        self.output == Format::Json
    }
}

/// The flags of the commands that change things.
#[derive(Args, Clone, Copy)]
pub struct ChangeArgs {
    /// Change a real cloud without asking
    #[arg(short, long)]
    pub yes: bool,
    /// Stop waiting after this long on the wall clock
    #[arg(long, value_name = "DURATION", default_value = "90m", value_parser = duration)]
    pub timeout: Duration,
    #[command(flatten)]
    pub output: OutputArgs,
}

/// Reads `90m` or `1h30m`.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let parsed: SignedDuration =
        text.parse().map_err(|_| "expected a duration such as 45s, 90m or 1h30m")?;
    if !parsed.is_positive() || parsed.unsigned_abs() > LONGEST_WAIT {
        return Err("a duration must be more than zero and at most a year");
    }
    Ok(parsed.unsigned_abs())
}

/// Reads the name of a namespace.
pub fn namespace(text: &str) -> Result<String, &'static str> {
    // Both are DNS labels.
    let parsed = text.parse::<kedge_store::Instance>().map(|_| text.into());
    parsed.map_err(|_| "a namespace is 1 to 63 lower-case letters, digits and inner hyphens")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_duration_needs_a_unit_and_a_sensible_size() {
        assert_eq!(duration("1h30m"), Ok(Duration::from_secs(5400)));
        assert_eq!(duration("250ms"), Ok(Duration::from_millis(250)));
        for text in ["", "90", "soon", "0s", "-5m", "99999999h"] {
            assert!(duration(text).is_err(), "{text}");
        }
    }
}
