//! Each reader, doing as it was told, ends up with the session's log.

use super::{Breach, Findings};
use crate::history::{History, Reading, Stream, View};

pub fn check(history: &History, end: &View, findings: &mut Findings) {
    for Stream { session, steps } in &history.streams {
        let (mut lines, mut stored) = (Vec::new(), 0);
        for step in steps {
            match *step {
                Reading::Line(ref line) => {
                    findings.require(line["seq"] == lines.len(), Breach::GapOrRepeat, (session, lines.len(), line));
                    lines.push(line);
                }
                Reading::From(seq) | Reading::Rewind(seq) => {
                    findings.require(seq >= stored, Breach::StoredLineTakenBack, (session, seq));
                    lines.truncate(seq);
                }
                Reading::Stored(count) => {
                    findings.require(count >= stored, Breach::StoredLineTakenBack, (session, count));
                    findings.require(count <= lines.len(), Breach::GapOrRepeat, (session, count));
                    stored = count;
                }
            }
        }
        let log = end.logs.get(session).into_iter().flatten();
        let differing = log.enumerate().find(|(seq, line)| lines.get(*seq) != Some(line));
        findings.require(differing.is_none(), Breach::StreamDiffers, (session, differing));
    }
}
