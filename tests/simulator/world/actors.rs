//! What the node's actors and the program do.

use super::*;

impl World {
    pub(super) fn work(&mut self, here: usize) {
        if self.devices[here].node.is_none() {
            return;
        }
        let (is_waiting, moving) = (self.node(here).awaited.is_some(), self.node(here).moving);
        let has_say = !is_waiting && !self.node(here).program.is_empty();
        match moving {
            _ if has_say && self.dice.below(3) > 0 => {
                let report = self.node(here).program.pop_front();
                self.tell(here, Input::Reports(report.into_iter().collect()), Vec::new());
            }
            // No answer came.
            _ if is_waiting && self.dice.below(8) == 0 => self.node(here).awaited = None,
            Some(_) => self.go_on_moving(here),
            None => self.do_chore(here),
        }
    }

    pub(super) fn stop_program(&mut self, here: usize) {
        self.tell(here, Input::Stop, Vec::new());
        let reports = self.node(here).program.drain(..).collect();
        self.tell(here, Input::Reports(reports), Vec::new());
    }

    /// Leaves the device with the conversation that its claim calls for, and no other.
    pub(super) fn open_conversation(&mut self, here: usize) {
        let (wanted, id) = (self.devices[here].held().map(|claim| claim.session), self.devices[here].id);
        if self.node(here).conversation.as_ref().map(|machine| machine.session().id) == wanted {
            return;
        }
        self.stop_program(here);
        self.node(here).conversation = None;
        let Some(wanted) = wanted else { return };
        if !self.devices[here].sessions.contains_key(&wanted) {
            self.commit(here, vec![Record::Session(Session::new(wanted, id, Owner::Secretary, self.now).into())]);
        }
        let (session, patience) =
            (self.devices[here].sessions[&wanted].clone(), Patience { start: Duration::MAX, idle: Duration::MAX });
        assert_eq!(session.device, id, "the claim and the conversation move together");
        self.node(here).conversation = Some(Machine::new(session.clone(), session.events, patience));
        self.tell(here, Input::Recover, Vec::new());
    }

    pub(super) fn do_chore(&mut self, here: usize) {
        self.open_conversation(here);
        let device = &self.devices[here];
        let Some(claim) = device.held() else { return };
        match chores::next(&device.secretary, &device.snapshot(), Failures::default(), self.now) {
            Some(Chore::Return(..)) if self.plant == Some(Plant::BegunItemsAreForgotten) => {}
            Some(Chore::Return(filed, note)) => {
                self.mark(here, filed.item.id, |custody| custody.then(Phase::Returned(note.clone())))
            }
            Some(Chore::Interrupt(_, handing)) => _ = self.tell(here, Input::Withdraw(handing), Vec::new()),
            Some(Chore::Resume) => _ = self.tell(here, Input::Resume, Vec::new()),
            Some(Chore::Brief(filed)) => {
                let (id, cue) =
                    (filed.custody.attempt_id(filed.item.id), Cue::Item(filed.handing().expect("it is handed")));
                let begun = Record::custody(filed.item.id, filed.custody.begun(claim.rank.reign, claim.session));
                if !device.applied.contains(&id) {
                    self.tell(
                        here,
                        Input::Send(Letter::new(id, "item".into(), Sender::Cue(cue))),
                        vec![begun, Record::Applied(id)],
                    );
                }
            }
            _ => {}
        }
    }

    pub(super) fn go_on_moving(&mut self, here: usize) {
        let Some((step, claim, to)) = self.node(here).moving else { return };
        let Some((running, starts)) =
            self.node(here).conversation.as_ref().map(|it| (it.session().running, it.session().starts))
        else {
            return;
        };
        let (target, went) = (self.devices[to].id, |well| if well { Went::Well } else { Went::Wrong });
        let went = match step {
            Step::Drain if running.is_some() && self.dice.below(6) > 0 => return,
            Step::Drain if running.is_some() => Went::TooSlowly,
            Step::Drain => Went::Well,
            Step::Cut if running.is_some() && self.reaches(here, to) => {
                self.tell(here, Input::Cut(Phrase::verbatim("moved")), Vec::new());
                return;
            }
            Step::Send if self.plant == Some(Plant::TargetTakesTheClaimEarly) && self.reaches(here, to) => {
                self.commit(
                    to,
                    vec![change(Secretary { claim: Some(claim.moved_to(target)), ..Secretary::default() })],
                );
                Went::Well
            }
            Step::Cut | Step::Send => went(self.reaches(here, to)),
            Step::Commit => {
                went(self.devices[here].secretary.passed_on(claim, target, &self.devices[here].open_items()).is_ok_and(
                    |(moved, taken)| {
                        let hand_over =
                            HandOver { device: target, name: String::new(), owner: Owner::Secretary, starts };
                        self.tell(here, Input::HandOver(hand_over), [taken, vec![change(moved)]].concat())
                    },
                ))
            }
            Step::Undo | Step::Moved | Step::Stayed => went(self.tell(here, Input::Drain(false), Vec::new())),
        };
        self.node(here).moving = match step.after(went) {
            Step::Stayed => None,
            Step::Moved => {
                self.referee.note(Seen::Moves);
                self.node(here).conversation.take().and(None)
            }
            next => Some((next, claim, to)),
        };
    }

    /// Returns whether the conversation took it.
    pub(super) fn tell(&mut self, here: usize, input: Input, also: Vec<Record>) -> bool {
        let now = self.now;
        let Some(Ok(effects)) = self.node(here).conversation.as_mut().map(|it| it.step(now, input)) else {
            return false;
        };
        self.commit(here, [effects.records, also].concat());
        for command in effects.commands {
            match command {
                Command::Launch => self.node(here).program = [Report::Ready].into(),
                Command::Terminate => {
                    (self.node(here).program, self.node(here).awaited) =
                        ([Report::Exited(Phrase::verbatim(""))].into(), None)
                }
                Command::Call { id, turn, call } => {
                    self.call(here, id, turn, if call.tool == SEND { SEND } else { ANSWER })
                }
                Command::Order(_) => {}
            }
        }
        if effects.deliver.is_some() {
            let tools = [SEND, ANSWER].into_iter().take(self.dice.below(3));
            let calls = tools.map(|tool| {
                Report::Called(ToolCall {
                    ticket: String::new(),
                    tool: tool.into(),
                    arguments: Default::default(),
                    has_seen_files: false,
                })
            });
            self.node(here).program.extend(calls.chain([Report::TurnEnded(TurnEnd::Completed)]));
        }
        true
    }

    pub(super) fn call(&mut self, here: usize, request: RequestId, turn: Message, tool: &'static str) {
        let conversation = self.node(here).conversation.as_ref().map(|machine| machine.session().id);
        let Some(claim) = self.devices[here].held().filter(|claim| Some(claim.session) == conversation) else { return };
        let handing = turn.from.handing().expect("only items are put to it");
        // An answer goes to the item's device, and a message to a session on any.
        let elsewhere = self.devices[handing.item.0.as_u64_pair().0 as usize % self.devices.len()].id;
        let deed = Deed {
            outcome: None,
            id: ItemId(self.fresh()),
            request,
            at: self.now,
            action: Phrase::verbatim(tool),
            handing: Some(handing),
            conversation: claim.session,
            cause: Cause::Person,
            level: Level::ActForMe,
            reign: claim.rank.reign,
            holder: claim.holder,
            target: if tool == SEND { elsewhere } else { self.home(handing.item) },
        };
        self.commit(here, vec![Record::Deed(deed.clone().into())]);
        let call = Call { tool, mandate: Mandate::new(claim, turn.from, deed.id), deed };
        self.node(here).awaited = Some(call.deed.id);
        if self.allows(here, &call) {
            self.in_flight.push(call)
        } else {
            self.answer(&call, Outcome::Refused(Phrase::verbatim("")))
        }
    }

    pub(super) fn allows(&self, here: usize, Call { tool, mandate, deed }: &Call) -> bool {
        let (device, item) = (&self.devices[here], deed.handing.expect("it has one").item);
        let errand = device.filed(item);
        let act = match *tool {
            SEND => Act::plain(Action::Send { session: deed.conversation, text: String::new() }, deed.target),
            _ => Act {
                answers: errand.clone(),
                ..Act::plain(Action::Answer { item, answer: Answer::Allow }, deed.target)
            },
        };
        access::decide(Caller::Secretary(*mandate), &Stake::Act(act.into()), &device.secretary, errand.as_ref())
            == Ok(Decision::Allow)
    }

    /// In any order. It can be lost, or arrive again, and so can its answer be lost.
    pub(super) fn carry_a_call(&mut self) {
        if self.in_flight.is_empty() {
            return;
        }
        let place = self.dice.below(self.in_flight.len());
        let call =
            if self.dice.below(4) == 0 { self.in_flight[place].clone() } else { self.in_flight.swap_remove(place) };
        let (Deed { request, handing, reign, holder, target, .. }, there) =
            (call.deed.clone(), index(call.deed.target));
        let handing = handing.expect("it has one");
        if !self.reaches(index(holder), there) {
            return;
        }
        let outcome = if self.devices[there].applied.contains(&request) && self.plant != Some(Plant::IdsAreNotKept) {
            self.referee.note(Seen::Repeats);
            Outcome::Done
        } else if self.allows(there, &call) {
            self.referee.applied(handing, call.tool, reign, target);
            let closing = (call.tool == ANSWER).then(|| Record::close(handing.item, self.now, Phrase::verbatim("")));
            self.commit(there, closing.into_iter().chain([Record::Applied(request)]).collect());
            Outcome::Done
        } else {
            self.referee.note(Seen::Refusals);
            Outcome::Refused(Phrase::verbatim(""))
        };
        if self.dice.below(6) > 0 {
            self.answer(&call, outcome);
        }
    }

    pub(super) fn answer(&mut self, call: &Call, outcome: Outcome) {
        let here = index(call.deed.holder);
        if self.node(here).awaited.take_if(|awaited| *awaited == call.deed.id).is_some() {
            self.commit(here, vec![Record::Deed(Deed { outcome: Some(outcome), ..call.deed.clone() }.into())]);
        }
    }
}
