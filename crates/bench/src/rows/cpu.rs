//! The controller's CPU at rest.

use crate::figure::{Section, Target};
use crate::recording::Rest;

/// In percent of a core.
pub const TARGET: f64 = 2.0;

pub fn report(rest: &Rest, section: &mut Section) {
    section.judge("over one interval, % of a core", rest.cpu, Target::Under(TARGET));
    section.note("from the restart until then, s", rest.start_up_cpu);
    section.note("the sandbox's over the interval, % of a core", rest.sandbox_cpu);
}
