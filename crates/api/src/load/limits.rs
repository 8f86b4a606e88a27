//! Bounds on one load. A fleet of 10,000 clusters with five objects each takes 30 MB.

/// The most bytes read from all sources together.
pub const MAX_INPUT_BYTES: u64 = 512 << 20;

/// The deepest nesting of maps and lists, counting what aliases bring in. It is below the 128
/// levels that `serde_json` reads back from a store.
pub const MAX_DEPTH: usize = 100;

/// The most that all aliases together may stand for: their text, and [`NODE_BYTES`] for each key,
/// value, map and list.
pub const MAX_ALIAS_BYTES: u64 = 256 << 20;

/// What a node counts for besides its text: the size of a JSON value in memory.
pub const NODE_BYTES: u64 = 32;

/// The most findings reported. Loading stops there.
pub const MAX_FINDINGS: usize = 100_000;
