//! The controller's memory at rest.

use crate::figure::{Section, Target};
use crate::recording::{Recording, Rest};

/// In MiB.
pub const TARGET: f64 = 250.0;

type Rested<'r> = (&'r Recording, &'r Rest);

pub fn report((recording, rest): Rested, (smallest, its_rest): Rested, section: &mut Section) {
    section.judge("resident at rest, the most, MiB", rest.memory, Target::AtMost(TARGET));
    section.note("resident since the start, the most, MiB", rest.peak_memory);
    if smallest.clusters < recording.clusters {
        let linear = Target::AtMost(recording.clusters as f64 / smallest.clusters as f64);
        let measure = format!("times that at {} clusters", smallest.clusters);
        section.judge(measure, rest.memory / its_rest.memory, linear);
    }
}
