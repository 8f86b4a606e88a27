//! Resources and the pure planners that turn a difference into steps and waits.
