//! `banz memory`.

use super::args::Memory;
use super::output::{ATTENTION, BOLD, Output, PLAIN, wrapped};
use super::{Cli, Result, text};
use crate::locale::Phrase;
use crate::model::id::short;
use crate::model::reply::MemoryView;
use crate::model::request::{MemoryAccept, MemoryDelete, MemoryEdit, MemoryList, MemoryNote};
use crate::model::text::headline;
use crate::phrase;

pub fn run(cli: &Cli, command: Memory) -> Result {
    let out = cli.out;
    let describe = |memory: MemoryView| out.show(&memory, |memory| print(out, memory));
    let list = |memories: Vec<MemoryView>, empty: Phrase| {
        out.show(
            &memories,
            |all| if all.is_empty() { out.say(&empty) } else { all.iter().try_for_each(|it| print(out, it)) },
        )
    };
    match command {
        Memory::Note { title, of_session, text: words } => {
            let note = MemoryNote { title: title.unwrap_or_default(), text: text(words)?, session: of_session };
            out.report(&cli.call(note)?, |noted| Phrase::verbatim(&noted.reason))
        }
        Memory::List { for_one } => list(cli.call(MemoryList { session: for_one })?, phrase!("no-memories")),
        Memory::Review => {
            let mut memories = cli.call(MemoryList { session: None })?;
            memories.retain(|memory| memory.review.is_some());
            list(memories, phrase!("no-reviews"))
        }
        Memory::Accept { memory, keep_both } => describe(cli.call(MemoryAccept { memory, keep_both })?),
        Memory::Edit { memory, title, text: words } => {
            describe(cli.call(MemoryEdit { memory, title, text: words.map(text).transpose()? })?)
        }
        Memory::Delete { memory } => {
            let done = cli.call_confirming(|confirmed| MemoryDelete { memory: memory.clone(), confirmed })?;
            out.report(&done, |_| phrase!("agent-gone", name = memory))
        }
    }
}

fn print(out: Output, memory: &MemoryView) -> Result {
    let topic = memory.topic.clone().unwrap_or_else(|| out.label("every-project"));
    let title = if memory.title == headline(&memory.text) { "" } else { &memory.title };
    out.line(BOLD, format!("{}  ({topic})  {title}", short(memory.id)).trim_end())?;
    memory.text.lines().try_for_each(|line| out.line(PLAIN, &wrapped(&format!("  {line}"), "  ")))?;
    memory.replaced.iter().try_for_each(|text| out.say(&phrase!("memory-replaced", text = text)))?;
    let Some(why) = &memory.review else { return Ok(()) };
    let advice = out.language.say(&phrase!("review-advice", why = why, id = short(memory.id)));
    out.line(ATTENTION, &wrapped(&format!("  {advice}"), "  "))
}
