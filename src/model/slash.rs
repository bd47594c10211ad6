//! banz's own slash commands. Any other text that starts with `/` is a message.

use super::request::{Request, SessionClear, SessionCompact, SessionFile, SessionFork, SessionSet};
use super::session::FilingEdit;
use crate::locale::Result;
use crate::phrase;

pub const COMPACT: &str = "/compact";
/// For a palette, and so without their other names.
pub const COMMANDS: [&str; 6] = ["/model", "/effort", "/rename", "/fork", COMPACT, "/clear"];

/// The request that `text` stands for, if it is a command.
pub fn parse(session: &str, text: &str, confirmed: bool) -> Result<Option<Request>> {
    let (command, rest) = text.trim_end().split_once(char::is_whitespace).unwrap_or((text.trim_end(), ""));
    let argument = || {
        Some(rest.trim().to_owned())
            .filter(|rest| !rest.is_empty())
            .ok_or_else(|| phrase!("slash-needs-value", command = command))
    };
    let session = session.to_owned();
    Ok(Some(match command {
        "/model" => SessionSet { session, model: Some(argument()?), effort: None }.into(),
        "/effort" => SessionSet { session, model: None, effort: Some(argument()?) }.into(),
        "/rename" | "/name" => {
            SessionFile { session, edit: FilingEdit { title: Some(argument()?), ..FilingEdit::default() } }.into()
        }
        "/fork" if rest.is_empty() => SessionFork { session }.into(),
        COMPACT => SessionCompact { session, focus: rest.trim().into(), confirmed }.into(),
        // With words after it, it is far likelier to be a path or a sentence than a wish to forget.
        "/clear" | "/new" | "/reset" if rest.is_empty() => SessionClear { session, confirmed }.into(),
        _ => return Ok(None),
    }))
}
