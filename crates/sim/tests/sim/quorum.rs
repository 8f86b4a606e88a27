//! Control planes and external etcds: no step costs a quorum, whatever happens to their machines.

mod founding;
mod plain;
mod rolls;
mod troubles;
