//! Real nodes, driven through the real command line and API. One binary, so that it links once.

mod agents;
mod api;
mod attach;
mod care;
mod commands;
mod conformance;
mod custody;
mod cut_moves;
mod deletion;
mod devices;
mod duties;
mod faults;
mod guests;
mod handoff;
#[cfg(target_os = "linux")]
mod lan;
mod levels;
mod limits;
mod memory;
mod mesh;
mod migration;
mod modes;
mod node;
mod notices;
mod people;
mod phone;
mod programs;
mod project;
mod restored;
mod secretary;
mod sessions;
mod store;
#[path = "../support/mod.rs"]
mod support;
mod unattended;
mod workday;
mod workflows;
mod worktrees;
