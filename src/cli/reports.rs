//! `banz usage`, `banz search`, `banz doctor` and `banz session diff`.

use anstyle::AnsiColor;

use super::args::Breakdown;
use super::output::{ATTENTION, BOLD, DIM, PLAIN, TROUBLE, styled};
use super::{Cli, Result, session};
use crate::home::config::Config;
use crate::model::id::short;
use crate::model::reply::{Hit, UsageRow};
use crate::model::request::{Doctor, Search, SessionDiff, UsageShow};
use crate::phrase;

const BAR_COLUMNS: u64 = 24;

pub fn usage(cli: &Cli, days: Option<u16>, by: Breakdown) -> Result {
    let out = cli.out;
    out.show(&cli.call(UsageShow { days })?, |usage| {
        let (name, rows) = match by {
            Breakdown::Day => ("day", &usage.days),
            Breakdown::Agent => ("agent", &usage.agents),
            Breakdown::Session => ("session", &usage.sessions),
            Breakdown::Model => ("model", &usage.models),
            Breakdown::Device => ("device", &usage.devices),
        };
        let per_column = rows.iter().map(|row| row.usage.tokens.fresh().div_ceil(BAR_COLUMNS)).fold(1, u64::max);
        let row = |UsageRow { name, usage }: &UsageRow| {
            let [turns, input, cached, output] =
                [usage.turns, usage.tokens.input_tokens, usage.tokens.cached_tokens, usage.tokens.output_tokens]
                    .map(|it| it.to_string());
            [name.clone(), turns, input, cached, output, "█".repeat(usage.tokens.fresh().div_ceil(per_column) as usize)]
        };
        out.table([name, "turns", "input", "cached", "output", ""], rows.iter().map(row), &phrase!("no-usage"))?;
        if rows.is_empty() { Ok(()) } else { out.line(BOLD, &session::spending(out, usage.total)) }
    })
}

pub fn search(cli: &Cli, words: Vec<String>, limit: Option<usize>) -> Result {
    let out = cli.out;
    out.show(&cli.call(Search { text: words.join(" "), limit })?, |hits| {
        let print = |hit: &Hit| {
            let place = match (hit.session.zip(hit.seq), hit.memory) {
                (Some((session, seq)), _) => format!("banz session log {} --from {seq}", short(session)),
                (_, Some(memory)) => format!("{} {}", out.label("memory"), short(memory)),
                _ => format!("banz chat log {}", hit.title),
            };
            let heading = styled(BOLD, &hit.title) + &styled(DIM, &format!("  {} · {place}", out.ago(hit.at)));
            out.write(&format!("{heading}\n  {}\n", styled(PLAIN, &hit.text)))
        };
        if hits.is_empty() { out.say(&phrase!("no-hits")) } else { hits.iter().try_for_each(print) }
    })
}

pub fn diff(cli: &Cli, session: String) -> Result {
    let out = cli.out;
    out.show(&cli.call(SessionDiff { session, ignore_space: false })?, |changes| {
        let coloured = |line: &str| {
            let style = match line.bytes().next() {
                Some(b'+') => AnsiColor::Green.on_default(),
                Some(b'-') => AnsiColor::Red.on_default(),
                Some(b' ') => PLAIN,
                _ => BOLD,
            };
            styled(style, line) + "\n"
        };
        out.write(&changes.diff.lines().map(coloured).collect::<String>())?;
        changes.untracked.iter().try_for_each(|path| out.say(&phrase!("untracked", path = path)))?;
        match changes.cut {
            true => out.line(ATTENTION, &out.language.say(&phrase!("diff-cut"))),
            false if changes.diff.is_empty() && changes.untracked.is_empty() => out.say(&phrase!("no-changes")),
            false => Ok(()),
        }
    })
}

pub fn doctor(cli: &Cli) -> Result {
    // The node has read it only at its start, and won't start again with a mistake in it.
    Config::load(&cli.home)?;
    let (out, checks) = (cli.out, cli.call(Doctor {})?);
    out.show(&checks, |checks| {
        checks.iter().try_for_each(|check| {
            let (style, mark) = if check.fine { (PLAIN, '✓') } else { (TROUBLE, '✗') };
            out.line(style, &format!("{mark} {}: {}", check.name, check.detail.replace('\n', "\n  ")))
        })
    })?;
    if checks.iter().all(|check| check.fine) { Ok(()) } else { Err(phrase!("doctor-found").into()) }
}
