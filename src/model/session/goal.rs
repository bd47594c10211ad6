//! A goal: banz gives the agent one round after another, until the agent says that it is met.
//!
//! The programs' own goals differ in what they can do, and go on behind their client's back. So
//! banz keeps the state, and the agent reports in words, which needs no tool and no approval.

use serde::{Deserialize, Serialize};

use crate::locale::{Phrase, Result};
use crate::model::event::Seq;
use crate::model::text::{check_length, check_message, headline};
use crate::phrase;

const OBJECTIVE_CHARS_MAX: usize = 4000;
/// After this many rounds since the person last set or resumed it, the goal is blocked.
const ROUNDS_UNATTENDED_MAX: u32 = 100;
/// An agent that only talks for this many rounds in a row isn't getting anywhere.
const ROUNDS_WITHOUT_WORK_MAX: u32 = 3;
const COMPLETE: &str = "GOAL COMPLETE";
const BLOCKED: &str = "GOAL BLOCKED";

words! {
    GoalStatus {
        Active = "active",
        Paused = "paused",
        Blocked = "blocked",
        UsageLimited = "usage-limited",
        BudgetSpent = "budget-spent",
        Complete = "complete",
        Cleared = "cleared",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    /// The event that holds its text.
    pub seq: Seq,
    pub status: GoalStatus,
    pub budget: Option<u64>,
    pub spent: u64,
    pub rounds: u32,
    rounds_unattended: u32,
    rounds_without_work: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum GoalChange {
    Set {
        objective: String,
        budget: Option<u64>,
    },
    Pause,
    Resume,
    Clear,
    /// Allows this many more tokens, and resumes.
    TopUp(u64),
}

/// What the last line of a round's reply says.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Complete,
    Blocked { need: String },
}

impl GoalStatus {
    pub fn is_final(self) -> bool {
        matches!(self, Self::Complete | Self::Cleared)
    }
}

impl Goal {
    pub fn new(seq: Seq, objective: &str, budget: Option<u64>) -> Result<Self> {
        check_length("goal", objective, OBJECTIVE_CHARS_MAX)?;
        check_message(objective)?;
        budget.map(check_budget).transpose()?;
        let status = GoalStatus::Active;
        Ok(Self { seq, status, budget, spent: 0, rounds: 0, rounds_unattended: 0, rounds_without_work: 0 })
    }

    pub fn is_active(&self) -> bool {
        self.status == GoalStatus::Active
    }

    pub fn is_spent(&self) -> bool {
        self.budget.is_some_and(|budget| self.spent >= budget)
    }

    pub fn resumed(self) -> Result<Self> {
        if self.is_spent() {
            return Err(phrase!("goal-budget-spent", spent = self.spent));
        }
        Ok(Self { status: GoalStatus::Active, rounds_unattended: 0, rounds_without_work: 0, ..self })
    }

    /// The last call may have gone over the budget, and that isn't taken off the top-up.
    pub fn topped_up(self, more: u64) -> Result<Self> {
        let budget = self.budget.unwrap_or(0).max(self.spent).saturating_add(check_budget(more)?);
        Self { budget: Some(budget), ..self }.resumed()
    }

    /// Gives the line that shows the progress.
    pub fn begin_round(&mut self) -> Phrase {
        self.rounds += 1;
        self.rounds_unattended += 1;
        self.rounds_without_work += 1;
        match self.budget {
            Some(budget) => phrase!("goal-round-of-budget", round = self.rounds, spent = self.spent, budget = budget),
            None => phrase!("goal-round", round = self.rounds, spent = self.spent),
        }
    }

    pub fn take_back_round(&mut self) {
        for count in [&mut self.rounds, &mut self.rounds_unattended, &mut self.rounds_without_work] {
            *count = count.saturating_sub(1);
        }
    }

    pub fn note_work(&mut self) {
        self.rounds_without_work = 0;
    }

    /// Whether the latest round used no tool.
    pub fn is_idling(&self) -> bool {
        self.rounds_without_work > 0
    }

    /// Why another round would be no use, if it wouldn't.
    pub fn stalled(&self, has_background_work: bool) -> Option<Phrase> {
        if self.rounds_without_work >= ROUNDS_WITHOUT_WORK_MAX && !has_background_work {
            return Some(phrase!("goal-stalled", rounds = ROUNDS_WITHOUT_WORK_MAX));
        }
        (self.rounds_unattended >= ROUNDS_UNATTENDED_MAX).then(|| phrase!("goal-too-long", rounds = self.rounds))
    }

    /// Each round is told everything, since the context may have been compacted or cleared.
    pub fn prompt(objective: &str) -> String {
        format!(
            "[banz] The user has set this goal, and may be away:\n\n{objective}\n\n\
             Go on from where the work stands. banz keeps the goal, so use no goal tools of your own. \
             You will be prompted again after each reply until you end one with \
             either of these, on a line of its own:\n\
             `{COMPLETE}`, once you have checked that the whole goal is met;\n\
             `{BLOCKED}: what you need`, if nothing more can be done without the user."
        )
    }
}

fn check_budget(tokens: u64) -> Result<u64> {
    if tokens == 0 { Err(phrase!("bad-budget", value = tokens)) } else { Ok(tokens) }
}

impl Verdict {
    pub fn of(reply: &str) -> Option<Self> {
        let is_dressing = |letter: char| letter.is_whitespace() || "*_`#.。:：".contains(letter);
        let last = reply.trim_end_matches(is_dressing).lines().next_back()?.trim_start_matches(is_dressing);
        match last.strip_prefix(BLOCKED) {
            Some(need) => Some(Self::Blocked { need: headline(need.trim_start_matches(is_dressing)) }),
            None => (last == COMPLETE).then_some(Self::Complete),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_line_is_a_verdict_however_it_is_dressed() {
        for reply in ["Done.\nGOAL COMPLETE", "**GOAL COMPLETE**\n", "```\r\nGOAL COMPLETE\r\n```"] {
            assert_eq!(Verdict::of(reply), Some(Verdict::Complete), "{reply}");
        }
        assert_eq!(Verdict::of("`GOAL BLOCKED：密码`"), Some(Verdict::Blocked { need: "密码".into() }));
        for reply in ["", "I will say GOAL COMPLETE", "GOAL COMPLETE\nOr is it?", "GOAL COMPLETE is far off"] {
            assert_eq!(Verdict::of(reply), None, "{reply}");
        }
    }

    #[test]
    fn an_agent_that_works_on_for_ever_is_stopped_until_the_person_resumes() {
        let mut goal = Goal::new(0, "more", None).unwrap();
        while goal.stalled(false).is_none() {
            goal.begin_round();
            goal.note_work();
        }
        assert_eq!(goal.rounds, ROUNDS_UNATTENDED_MAX);
        assert_eq!(goal.resumed().unwrap().stalled(false), None);
    }
}
