//! What the person types, through the editor where the terminal can show one.

use std::io::{self, IsTerminal};
use std::sync::mpsc::SyncSender;
use std::time::Instant;

use super::Happening;
use super::editor::{Editor, Key};
use crate::cli::client::Client;
use crate::model::request::{SessionLog, SessionWait};
use crate::platform::TERMINAL_LINE_BYTES;

pub fn read(mut editor: Option<Editor>, happenings: &SyncSender<Happening>, mut client: Client, session: String) {
    while let Some(key) = editor.as_mut().map(Editor::read) {
        _ = happenings.send(match key {
            Ok(Key::Line { line, begun }) => Happening::Typed { line, begun },
            Ok(Key::Interrupt) => Happening::Interrupt,
            Ok(Key::Leave) => return drop(happenings.send(Happening::LeaveAt(Ok(0)))),
            // A terminal that can't say where its cursor is.
            Err(_) => {
                editor = None;
                Happening::NoEditor
            }
        });
    }
    let typed = io::stdin().is_terminal();
    // The channel has no buffer, so once the empty line is taken, all before it have been sent.
    for line in io::stdin().lines().map_while(io::Result::ok).chain([String::new()]) {
        _ = happenings.send(if typed && line.len() >= TERMINAL_LINE_BYTES {
            Happening::Cut
        } else {
            Happening::Typed { line, begun: Instant::now() }
        });
    }
    // When piped input ends, the reply to it is still wanted.
    let settled_length = || {
        client.call(&SessionWait { session: session.clone(), timeout_seconds: None })?;
        let last = client.call(&SessionLog { session, from: None, before: None, limit: Some(1), clip: Some(0) })?;
        Ok(last.last().map_or(0, |line| line.seq + 1))
    };
    _ = happenings.send(Happening::LeaveAt(if typed { Ok(0) } else { settled_length() }));
}
