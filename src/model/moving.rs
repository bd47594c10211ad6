//! The steps of a move, a session's and the secretary's alike, as the source takes them.
//!
//! Invariant: only [`Step::Commit`] changes who owns it, and no step after that gives it back.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// Let the running turn end, and stop the program.
    Drain,
    /// End the turn, if the target can still be reached.
    Cut,
    /// Carry the program's own transcript over.
    Send,
    /// Write the new owner, in one commit with the end of the session's log.
    Commit,
    /// Let it go on here.
    Undo,
    Moved,
    Stayed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Went {
    Well,
    TooSlowly,
    Wrong,
}

impl Step {
    pub fn after(self, went: Went) -> Self {
        match (self, went) {
            (Self::Moved, _) | (Self::Commit, Went::Well) => Self::Moved,
            (Self::Undo | Self::Stayed, _) => Self::Stayed,
            (Self::Drain, Went::TooSlowly) => Self::Cut,
            (Self::Drain | Self::Cut, Went::Well) => Self::Send,
            (Self::Send, Went::Well) => Self::Commit,
            (_, Went::TooSlowly | Went::Wrong) => Self::Undo,
        }
    }
}
