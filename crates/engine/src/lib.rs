//! The loop that observes, plans, acts and reports.
