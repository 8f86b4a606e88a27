//! What every store must do, and what each does besides.

mod cluster;
mod contract;
mod damage;
mod files;
mod kubernetes;
mod kubernetes_watch;
mod moving;
mod sqlite;
mod support;
