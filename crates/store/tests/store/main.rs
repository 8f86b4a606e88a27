//! What every store must do, and what the embedded one does besides.

mod contract;
mod files;
mod sqlite;
mod support;
