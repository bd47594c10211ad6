use std::collections::BTreeSet;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::model::event::{Answer, Ask, Body, Live};
use crate::model::record::Record;
use crate::phrase;

const PATIENCE: Patience = Patience { start: Duration::from_secs(1), idle: Duration::from_secs(9) };

/// A machine, with a record of what it has done to the world around it.
struct World {
    machine: Machine,
    now: Millis,
    log_length: Seq,
    program_exists: bool,
    accepted: Vec<RequestId>,
    delivered: Vec<RequestId>,
    /// Given to the running program, which hasn't said whether it took them.
    steers: Vec<RequestId>,
    open: BTreeSet<ItemId>,
    answered: BTreeSet<String>,
}

impl World {
    fn new() -> Self {
        let session = Session::new(SessionId::derive(&[]), DeviceId([1; 32]), Owner::Agent(AgentId::derive(&[])), 0);
        Self {
            machine: Machine::new(session, 0, PATIENCE),
            now: 0,
            log_length: 0,
            program_exists: false,
            accepted: Vec::new(),
            delivered: Vec::new(),
            steers: Vec::new(),
            open: BTreeSet::new(),
            answered: BTreeSet::new(),
        }
    }

    fn step(&mut self, input: Input) {
        self.now += 1;
        let before = self.machine.session().clone();
        let Ok(effects) = self.machine.step(self.now, input.clone()) else {
            return assert_eq!(*self.machine.session(), before, "a refused input changed something");
        };
        if let Input::Send(Letter { id, .. }) = input {
            self.accepted.push(id);
        }
        for live in effects.live {
            if let Live::Event(seq, _) = live {
                assert_eq!(seq, self.log_length, "the log has a gap");
                self.log_length += 1;
            }
        }
        self.open.extend(effects.raised.iter().map(|item| item.id));
        for record in effects.records {
            if let Record::Item { id, .. } = record {
                assert!(self.open.remove(&id), "an item was closed twice");
            }
        }
        for command in effects.commands {
            match command {
                Command::Launch => assert!(!std::mem::replace(&mut self.program_exists, true), "two programs at once"),
                Command::Order(Order::Answer { ticket, .. }) => assert!(self.answered.insert(ticket), "answered twice"),
                Command::Terminate => self.steers.clear(),
                _ => {}
            }
        }
        match effects.deliver {
            Some(Message { purpose: Purpose::Pursue, .. }) => {
                let goal = self.machine.session().goal.as_ref().unwrap();
                assert!(goal.is_active() && !goal.is_spent(), "a round began for a goal that is {}", goal.status);
                assert!(self.machine.session().queue.is_empty(), "a round went ahead of a message");
            }
            Some(Message { purpose: Purpose::Steer, id, .. }) => {
                self.accepted.pop();
                self.steers.push(id);
            }
            message => self.delivered.extend(message.map(|message| message.id)),
        }
    }

    fn send(&mut self) {
        self.step(Input::Send(self.letter()));
    }

    fn letter(&self) -> Letter {
        Letter::new(RequestId::derive(&[&self.now.to_be_bytes()]), "go".into(), Sender::Person)
    }

    /// One that wasn't taken has to be delivered like any other.
    fn answer_steer(&mut self, taken: bool) {
        let Some(id) = self.steers.pop() else { return };
        let before = self.delivered.len();
        self.hear(Report::Steered { id, taken });
        let queued = self.machine.session().queue.iter().map(|message| message.id);
        let now: Vec<_> = self.delivered[before..].iter().copied().chain(queued).collect();
        assert_eq!(now.contains(&id), !taken);
        if let Some(place) = now.iter().position(|it| *it == id) {
            self.accepted.insert(before + place, id);
        }
    }

    fn hear(&mut self, report: Report) {
        if self.program_exists {
            self.program_exists = !matches!(report, Report::Exited(_));
            self.steers.retain(|_| self.program_exists);
            self.step(Input::Reports(vec![report]));
        }
    }

    fn happen(&mut self, choice: u8) {
        match choice {
            0 | 1 => self.send(),
            2 | 3 => self.hear(Report::Ready),
            4 => self.hear(Report::Asked { ticket: self.now.to_string(), ask: Ask::Plan { text: "plan".into() } }),
            5 => self.hear(Report::TurnEnded(TurnEnd::Completed)),
            6 => self.hear(Report::TurnEnded(TurnEnd::Failed(phrase!("turn-cut")))),
            7 => self.hear(Report::Exited(phrase!("turn-cut"))),
            8 => {
                let item = self.open.first().copied().unwrap_or(ItemId::derive(&[]));
                self.step(Input::Answer { item, answer: Answer::Allow, from: Sender::Person });
            }
            9 => self.step(Input::Stop),
            10 => self.step(Input::Interrupt),
            11 => {
                self.step(Input::Deadline);
                self.steers.retain(|_| !self.machine.session().steering.is_empty());
            }
            12 => self.step(Input::Outdate),
            17 => self.step(Input::Send(Letter { steers: true, ..self.letter() })),
            18 | 19 => self.answer_steer(choice == 18),
            20 => self.step(Input::Goal(GoalChange::Set { objective: "win".into(), budget: Some(100) })),
            21 => self.step(Input::Goal(GoalChange::Pause)),
            22 => self.step(Input::Goal(GoalChange::Resume)),
            23 => self.hear(Report::Spent(Tokens { output_tokens: 60, ..Tokens::default() })),
            24 => self.step(Input::Switch(Change {
                program: Program::default(),
                choice: Choice::default(),
                mode: Some(Mode::Plan),
            })),
            25 => self.hear(Report::Switched(Switched::FromNextTurn)),
            27 if self.program_exists
                && let Some(turn) = self.machine.session().turn =>
            {
                self.delivered.retain(|id| *id != turn.id);
                self.hear(Report::Returned);
            }
            28 => self.hear(Report::Background(self.now.is_multiple_of(2))),
            26 => self.hear(Report::OwnTurnEnded(TurnEnd::Completed)),
            13 => self.step(Input::Drain(self.now.is_multiple_of(2))),
            15 => self.step(Input::Clear),
            16 => self.step(Input::File(FilingEdit { archived: Some(true), ..FilingEdit::default() })),
            14 => self.step(Input::Cut(phrase!("turn-cut"))),
            _ => {
                self.machine = Machine::new(self.machine.session().clone(), self.log_length, PATIENCE);
                self.program_exists = false;
                self.steers.clear();
                self.step(Input::Recover);
            }
        }
    }

    fn check(&self) {
        let session = self.machine.session();
        let queued = session.queue.iter().map(|message| message.id);
        let accounted: Vec<_> = self.delivered.iter().copied().chain(queued).collect();
        assert_eq!(accounted, self.accepted, "each message is delivered once, in order, or kept");
        assert_eq!(self.open, session.asks.iter().copied().chain(session.report).collect(), "an item was left open");
        assert_eq!(session.state == State::Waiting, !session.asks.is_empty());
        assert_eq!(session.running.is_some(), self.program_exists);
        assert!(session.switch != Switch::Asked || self.machine.deadline().is_some(), "a change could wait for ever");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_history_loses_or_repeats_a_message_or_strands_an_item(choices in prop::collection::vec(0..30u8, 0..80)) {
        let mut world = World::new();
        for choice in choices {
            world.happen(choice);
            world.check();
        }

        // Whatever went before, a good program works off everything that was kept.
        world.hear(Report::Exited(phrase!("turn-cut")));
        world.step(Input::Drain(false));
        world.step(Input::Resume);
        world.hear(Report::Ready);
        for _ in 0..world.accepted.len() {
            world.hear(Report::TurnEnded(TurnEnd::Completed));
        }
        prop_assert_eq!(&world.delivered, &world.accepted);
    }
}

#[test]
fn a_session_is_handed_over_only_once_drained() {
    let mut world = World::new();
    let hand_over = |world: &mut World| {
        world
            .machine
            .step(
                0,
                Input::HandOver(HandOver {
                    device: DeviceId([2; 32]),
                    name: String::new(),
                    owner: Owner::Secretary,
                    starts: 1,
                }),
            )
            .map(|effects| effects.successor)
    };
    assert!(hand_over(&mut world).is_err());
    world.send();
    world.hear(Report::Ready);
    world.step(Input::Drain(true));
    world.send();
    world.hear(Report::TurnEnded(TurnEnd::Completed));
    assert!(hand_over(&mut world).is_err());

    world.hear(Report::Exited(phrase!("turn-cut")));
    assert_eq!(hand_over(&mut world), Ok(Some(DeviceId([2; 32]))));
    assert_eq!((world.delivered.len(), world.machine.session().queue.len()), (1, 1));
}

impl World {
    fn pursuing() -> Self {
        let mut world = Self::new();
        world.step(Input::Goal(GoalChange::Set { objective: "win".into(), budget: None }));
        world.hear(Report::Ready);
        world
    }

    fn end_turn_with(&mut self, reply: &str, end: fn(TurnEnd) -> Report) {
        self.hear(Report::Said(Body::Assistant { text: reply.into() }));
        self.hear(end(TurnEnd::Completed));
    }

    fn goal(&self) -> (GoalStatus, u32) {
        self.machine.session().goal.as_ref().map(|goal| (goal.status, goal.rounds)).unwrap()
    }

    fn reach_deadline(&mut self) {
        self.now = self.machine.deadline().unwrap();
        self.step(Input::Deadline);
    }
}

fn conversation(fixed_mode: Option<Mode>) -> Conversation {
    let (program, id, folder, instructions) = Default::default();
    Conversation { program, id, folder, fixed_mode, instructions, model: None, has_choice: false, borrowed: false }
}

#[test]
fn a_goal_waits_for_a_background_command_and_can_be_met_in_the_turn_that_follows_it() {
    let mut world = World::pursuing();
    world.hear(Report::Background(true));
    for round in 1..6 {
        world.end_turn_with("Waiting for the tests.", Report::TurnEnded);
        assert_eq!((world.goal(), world.machine.session().state), ((GoalStatus::Active, round), State::Working));
        world.reach_deadline();
    }
    world.end_turn_with("Still waiting.", Report::TurnEnded);
    world.hear(Report::TurnBegan(conversation(None)));
    world.end_turn_with("GOAL COMPLETE", Report::OwnTurnEnded);
    assert_eq!(world.goal(), (GoalStatus::Complete, 6));
}

#[test]
fn a_clock_that_is_set_back_does_not_hold_a_goal_up() {
    let mut world = World::pursuing();
    world.now = 86_400_000;
    world.hear(Report::Background(true));
    world.end_turn_with("Waiting for the tests.", Report::TurnEnded);
    let wait = world.machine.deadline().unwrap() - world.now;
    world.now = 0;
    world.step(Input::Deadline);
    assert_eq!(world.machine.deadline(), Some(world.now + wait));
}

#[test]
fn a_program_gets_its_whole_time_to_start_whatever_the_clock_says() {
    let mut world = World::new();
    world.now = 86_400_000;
    world.send();
    assert_eq!(world.machine.time_until(world.machine.deadline().unwrap()), PATIENCE.start);
}

#[test]
fn why_a_goal_stopped_stays_in_the_inbox_and_a_replaced_goals_verdict_counts_for_nothing() {
    let mut world = World::pursuing();
    world.step(Input::Goal(GoalChange::Set { objective: "lose".into(), budget: None }));
    world.end_turn_with("GOAL COMPLETE", Report::TurnEnded);
    assert_eq!(world.goal(), (GoalStatus::Active, 1));

    world.send();
    world.end_turn_with("GOAL BLOCKED: a key", Report::TurnEnded);
    let open = world.open.clone();
    world.end_turn_with("The answer to your message.", Report::TurnEnded);
    assert_eq!((world.goal().0, open.len(), &world.open), (GoalStatus::Blocked, 1, &open));
}

#[test]
fn a_goal_goes_on_after_a_move_that_failed() {
    let mut world = World::pursuing();
    world.step(Input::Drain(true));
    world.step(Input::Cut(phrase!("turn-cut")));
    world.hear(Report::Exited(phrase!("turn-cut")));
    world.step(Input::Drain(false));
    world.hear(Report::Ready);
    assert_eq!(world.goal(), (GoalStatus::Active, 2));
}

#[test]
fn a_program_that_ignores_a_steer_or_an_interrupt_holds_nothing_up_for_long() {
    let mut world = World::new();
    world.send();
    world.hear(Report::Ready);
    world.step(Input::Send(Letter { steers: true, ..world.letter() }));
    world.send();
    world.hear(Report::TurnEnded(TurnEnd::Completed));
    world.reach_deadline();
    assert_eq!(world.delivered, world.accepted);

    world.step(Input::Interrupt);
    world.reach_deadline();
    world.hear(Report::Exited(phrase!("turn-cut")));
    assert_eq!(world.machine.session().state, State::Stopped);
}

#[test]
fn a_conversation_that_is_fixed_in_bypass_counts_as_that_whatever_its_agent_is_now() {
    let agent = Agent::blank(AgentId::derive(&[]), DeviceId([1; 32]));
    let mut session = World::new().machine.session().clone();
    assert!(!session.is_bypass(&agent));
    session.conversation = Some(conversation(Some(Mode::Bypass)));
    assert!(session.is_bypass(&agent));
}

#[test]
fn it_carries_on_once_a_limit_has_reset_but_not_unasked_or_after_a_stop() {
    const RESETS: Millis = 3_600_000;
    let carries_on = |inputs: &[Input]| {
        let mut world = World::new();
        world.send();
        let failure = TurnEnd::Failed(phrase!("usage-limit", detail = ""));
        for report in [Report::Ready, Report::LimitResets(RESETS), Report::TurnEnded(failure)] {
            world.hear(report);
        }
        assert_eq!(world.machine.session().limit.resets, Some(RESETS));
        let mut machine = world.machine;
        inputs.iter().for_each(|input| drop(machine.step(world.now, input.clone()).unwrap()));
        while let Some(now) = machine.deadline() {
            machine.step(now, Input::Deadline).unwrap();
            if machine.session().state == State::Working {
                assert!(now >= RESETS && machine.session().limit.resets.is_none());
                return true;
            }
        }
        false
    };
    let (on, off) = (Input::CarryOn(true), Input::CarryOn(false));
    assert!(carries_on(std::slice::from_ref(&on)) && !carries_on(&[]));
    assert!([off, Input::Stop, Input::Interrupt, Input::Clear].into_iter().all(|it| !carries_on(&[on.clone(), it])));
}
