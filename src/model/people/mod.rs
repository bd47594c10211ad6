//! Other people: contacts, the person's lists of them, chats, and agents that are shared.
//!
//! Invariant: what goes to a contact has a type of its own here, which holds nothing else.

mod allowance;
pub mod chat;
mod contact;
mod org;
pub mod sharing;

pub use self::allowance::Allowance;
pub use self::contact::{Card, Contact, Ending, Introduction, Roster, Whereabouts};
pub use self::org::{Org, admits};
