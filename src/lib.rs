//! banz runs a person's coding agents on all of their computers.
//!
//! `docs/architecture.md` has the map. Each module may use only those above it in that map.

pub mod actors;
pub mod api;
pub mod cli;
pub mod home;
pub mod locale;
pub mod model;
pub mod net;
pub mod platform;
pub mod programs;
pub mod store;
