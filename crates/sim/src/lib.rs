//! Seeded simulation of the whole loop under faults.
