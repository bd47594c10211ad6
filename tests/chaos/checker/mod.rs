//! Holds a history to banz's promises. It knows the API and the documents, and none of banz's code.

mod agreement;
mod approvals;
mod forgeries;
mod messages;
mod secretary;
mod streams;

pub use self::agreement::disagreement;
pub use self::forgeries::try_forgeries;
use crate::history::{History, View};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Breach {
    // What banz acknowledged survives, and reaches the agent at most once.
    NotKeptOnce,
    GivenTwice,
    GivenUnrecorded,
    GivenOutOfOrder,
    DroppedInSilence,
    Stuck,
    // A stream has no gap and no repeat.
    GapOrRepeat,
    StoredLineTakenBack,
    StreamDiffers,
    // Nothing runs that isn't allowed, and an approval is applied once.
    RanUnallowed,
    RanUnrecorded,
    RanTwice,
    AnsweredTwice,
    // There is one secretary, except across a forced take-over, and no handed item is lost.
    TwoAtOnce,
    UnforcedTakeOver,
    ItemLost,
    // Devices that reach each other come to agree.
    Disagreement,
    // No program outlives its session, or the next start of its node.
    Survivor,
    // A node stops by itself only if it can't write.
    Crash,
}

#[derive(Default)]
struct Findings(Vec<(Breach, String)>);

impl Findings {
    fn require(&mut self, holds: bool, breach: Breach, detail: impl std::fmt::Debug) {
        self.0.extend((!holds).then(|| (breach, format!("{detail:?}"))));
    }
}

pub fn breaches(history: &History) -> Vec<(Breach, String)> {
    let (mut findings, end) = (Findings::default(), &history.views["desk"]);
    let checks: [fn(&History, &View, &mut Findings); 4] =
        [messages::check, streams::check, approvals::check, secretary::check];
    checks.iter().for_each(|check| check(history, end, &mut findings));
    let disagreement = disagreement(&history.views);
    findings.require(disagreement.is_none(), Breach::Disagreement, disagreement);
    findings.require(history.survivors.is_empty(), Breach::Survivor, &history.survivors);
    for life in &history.lives {
        findings.require(!life.panicked && (life.met_full_disk || !life.ended_by_itself), Breach::Crash, life.device);
    }
    findings.0
}
