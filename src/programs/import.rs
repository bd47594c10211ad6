//! Conversations that were begun in a program's own terminal. Their files are only ever read.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde_json::Value;

use super::driver::Driver;
use super::json::text_of;
use super::{Launch, Programs};
use crate::home::{file_fault, unblock};
use crate::locale::{Fault, Result};
use crate::model::Millis;
use crate::model::agent::Agent;
use crate::model::event::{Body, Event, Sender};
use crate::model::id::SessionId;
use crate::model::session::Conversation;
use crate::model::text::headline;
use crate::phrase;

/// What one line of a transcript says.
#[derive(Default)]
pub struct Remark {
    pub folder: Option<String>,
    pub user: Option<String>,
    pub assistant: Option<String>,
}

pub struct Past {
    pub id: String,
    pub updated: Millis,
    pub title: Result<String, Fault>,
    path: PathBuf,
}

/// The folder that it was begun in, and its first `limit` messages.
fn read(driver: &dyn Driver, path: &Path, limit: usize) -> Result<(Option<String>, Vec<Event>)> {
    let mut lines = BufReader::new(File::open(path).map_err(file_fault(path))?).split(b'\n').zip(1..).peekable();
    let (mut begun_in, mut events) = (None, Vec::new());
    while let Some((line, number)) = lines.next().filter(|_| events.len() < limit) {
        let line: Value = match serde_json::from_slice(&line.map_err(file_fault(path))?) {
            Ok(line) => line,
            // The program may be writing it just now.
            Err(error) if error.is_eof() && lines.peek().is_none() => break,
            Err(_) => return Err(phrase!("import-damaged", path = path.display(), line = number)),
        };
        let Remark { folder, user, assistant } = driver.remark(&line);
        let at =
            text_of(&line["timestamp"]).parse().map_or(0, |at: jiff::Timestamp| at.as_millisecond().max(0) as Millis);
        let user = user.map(|text| Body::User { text, from: Sender::Person, attachments: Vec::new() });
        events.extend(
            user.or(assistant.map(|text| Body::Assistant { text })).map(|body| Event { at, body: body.clipped() }),
        );
        begun_in = begun_in.or(folder);
    }
    Ok((begun_in, events))
}

fn past(driver: &dyn Driver, path: PathBuf, folder: &Path) -> Option<Past> {
    let name = path.file_name()?.to_str()?.strip_suffix(".jsonl")?;
    let id = name
        .get(name.len().checked_sub(uuid::fmt::Hyphenated::LENGTH)?..)
        .filter(|id| uuid::Uuid::try_parse(id).is_ok())?;
    let updated = path.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_millis() as Millis;
    let title = match read(driver, &path, 1) {
        Ok((begun_in, _)) if !Path::new(begun_in.as_ref()?).starts_with(folder) => return None,
        Ok((_, events)) => match &events.first()?.body {
            Body::User { text, .. } | Body::Assistant { text } => Ok(headline(text)),
            _ => return None,
        },
        Err(fault) => Err(fault),
    };
    Some(Past { id: id.into(), updated, title, path })
}

impl Programs {
    /// Those of the agent's program that were begun in its folder, the latest first.
    pub async fn pasts(&self, agent: &Agent) -> Result<Vec<Past>> {
        let (this, agent) = (self.clone(), agent.clone());
        unblock(move || {
            let (program, folder) = (&agent.engine.program, Path::new(&agent.folder));
            let (driver, folder) = (&*this.known(program)?.driver, folder.canonicalize().map_err(file_fault(folder))?);
            let root = driver.own_transcripts()?.ok_or_else(|| phrase!("cannot-import", program = program))?;
            let files = walkdir::WalkDir::new(root).into_iter().flatten();
            let mut pasts: Vec<_> = files.filter_map(|file| past(driver, file.into_path(), &folder)).collect();
            pasts.sort_by_key(|past| std::cmp::Reverse(past.updated));
            Ok(pasts)
        })
        .await
    }

    /// Its messages, and the conversation for the program to make a copy of.
    pub async fn recall(&self, agent: Agent, past: Past, session: SessionId) -> Result<(Vec<Event>, Conversation)> {
        let this = self.clone();
        unblock(move || {
            let (_, events) = read(&*this.known(&agent.engine.program)?.driver, &past.path, usize::MAX)?;
            let conversation = Launch::plain(session, agent.engine, agent.folder.into()).conversation_named(&past.id);
            Ok((events, Conversation { borrowed: true, ..conversation }))
        })
        .await
    }
}
