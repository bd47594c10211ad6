//! From what is stored to what a caller is shown, in the caller's language.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::actors::Host;
use crate::locale::{Language, Phrase, Result};
use crate::model::access::Mandate;
use crate::model::agent::Agent;
use crate::model::device::Device;
use crate::model::event::{Answer, Body};
use crate::model::id::{ContactId, DeviceId, PartyId, short};
use crate::model::item::{Action, Filed, Item, Kind, Matter, Other, Phase};
use crate::model::line::{Author, Line};
use crate::model::outbox::Edit;
use crate::model::reply::{AgentView, DeviceView, GoalView, ItemView, SessionView};
use crate::model::session::{Goal, Owner, Session, State};
use crate::model::text::headline;
use crate::phrase;
use crate::store::View;

pub struct Reader<'a> {
    pub host: &'a Host,
    pub view: &'a View<'a>,
    pub language: Language,
    pub(super) hearsay: Option<&'a Hearsay>,
}

/// Notes whether anything that was read holds another person's words.
#[derive(Clone, Default)]
pub struct Hearsay(Arc<AtomicBool>);

impl Hearsay {
    pub fn note(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn was_read(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl<'a> Reader<'a> {
    pub fn new(host: &'a Host, view: &'a View<'a>, language: Language) -> Self {
        Self { host, view, language, hearsay: None }
    }

    pub(super) fn note_hearsay(&self) {
        self.hearsay.inspect(|hearsay| hearsay.note());
    }

    /// For one whose words are about to be shown.
    fn speaker(&self, contact: Option<ContactId>) -> Result<Option<String>> {
        contact.inspect(|_| self.note_hearsay()).map(|id| Ok(self.view.contact(id)?.name().into())).transpose()
    }

    /// Of those among them that are current.
    pub(super) fn party_names(&self, ids: &BTreeSet<PartyId>) -> Result<Vec<String>> {
        let parties = if ids.is_empty() { Vec::new() } else { self.view.parties()? };
        Ok(parties.into_iter().filter(|(id, _)| ids.contains(id)).map(|(_, name)| name).collect())
    }

    pub fn device_name(&self, id: DeviceId) -> String {
        self.view.device(id).ok().flatten().map_or_else(|| short(id), |device| device.name)
    }

    pub fn device(&self, device: Device) -> DeviceView {
        let first_stop = self.host.presence.borrow().route(device.id).map(|route| route.peer.who.device);
        DeviceView {
            role: device.role,
            via: first_stop
                .filter(|&stop| stop != device.id && device.id != self.host.me)
                .map(|stop| self.device_name(stop)),
            name: device.name,
            id: device.id,
            online: self.host.is_online(device.id),
            this: device.id == self.host.me,
        }
    }

    pub fn account_name(&self) -> Result<Option<String>> {
        Ok(self.view.name_of(self.view.this_device()?.account)?.map(|name| name.value))
    }

    pub fn agent(&self, agent: Agent) -> Result<AgentView> {
        Ok(AgentView {
            id: agent.id,
            name: agent.name,
            device: self.device_name(agent.device),
            owner: self.account_name()?.unwrap_or_else(|| self.language.say(&phrase!("owner-unnamed"))),
            description: agent.description,
            folder: agent.folder,
            program: agent.engine.program,
            profile: agent.engine.profile,
            model: agent.engine.model,
            effort: agent.engine.effort,
            mode: agent.mode,
            trust: agent.trust,
            instructions: agent.instructions,
            skills: agent.skills,
            scope: self.party_names(&agent.scope)?,
            borrowed: false,
            revision: agent.revision,
            pending: self.pending(|edit| edit.agent() == Some(agent.id))?,
        })
    }

    pub fn agent_of(&self, session: &Session) -> Result<Option<Agent>> {
        match session.owner {
            Owner::Agent(agent) => self.view.agent(agent),
            Owner::Secretary => Ok(None),
        }
    }

    fn agent_name(&self, agent: Option<&Agent>) -> Result<String> {
        agent.map_or_else(|| Ok(self.view.secretary()?.name(self.language)), |agent| Ok(agent.name.clone()))
    }

    /// The names of its agent and its device.
    fn whereabouts(&self, session: &Session) -> Result<(String, String)> {
        Ok((self.agent_name(self.agent_of(session)?.as_ref())?, self.device_name(session.device)))
    }

    pub fn session(&self, session: &Session) -> Result<SessionView> {
        let agent = self.agent_of(session)?;
        let name = self.agent_name(agent.as_ref())?;
        let (mode, engine) = match agent {
            Some(agent) => (session.running.unwrap_or(session.next_mode(&agent)), agent.engine),
            None => self.view.secretary().map(|it| (it.mode_in(session), it.engine_on(session.device)))?,
        };
        let mut engine = session.engine(&engine)?;
        // A choice that is on its way shows at once.
        for (pending, problem) in self.view.outbox()? {
            if let (Edit::Choice(target, choice), None) = (&pending.edit, problem)
                && *target == session.id
            {
                engine = engine.edited(choice.clone().into())?;
            }
        }
        let is_orphan = self.view.is_orphan(session)?;
        let removal = is_orphan.then(|| phrase!("device-removed", device = self.device_name(session.device)));
        let mut asks = if is_orphan { Vec::new() } else { session.asks.clone() };
        if session.owner == Owner::Secretary {
            let requests = self.view.desk()?.into_iter().filter(|filed| filed.item.kind() == Kind::Confirm);
            asks.extend(requests.map(|filed| filed.item.id));
        }
        Ok(SessionView {
            id: session.id,
            title: session.title.clone(),
            agent: name,
            secretary: session.owner == Owner::Secretary,
            device: self.device_name(session.device),
            guest: self.speaker(session.guest)?,
            owner: None,
            online: self.host.is_online(session.device),
            state: if is_orphan { State::Stopped } else { session.state },
            model: engine.model,
            effort: engine.effort,
            mode,
            status: session.filing.status,
            labels: session.filing.labels.iter().cloned().collect(),
            archived: session.filing.archived
                || session.owner == Owner::Secretary && self.check_current(session).is_err(),
            queued: session.queue.len(),
            queue: session.queue.iter().map(|message| message.seq).collect(),
            asks,
            goal: session.goal.as_ref().map(|goal| self.goal(session, goal)).transpose()?,
            limit: session.limit,
            worktree: session.worktree.as_ref().map(|worktree| worktree.branch.clone()),
            usage: session.usage,
            pending: self.pending(|edit| edit.session() == Some(session.id))?,
            error: removal.as_ref().or(session.problem.as_ref()).map(|fault| self.language.explain(fault)),
            updated: session.updated,
        })
    }

    fn goal(&self, session: &Session, goal: &Goal) -> Result<GoalView> {
        let objective = match self.view.event(session.id, goal.seq)?.map(|event| event.body) {
            Some(Body::Goal { objective }) => objective,
            // The session's log has yet to reach this device.
            _ => String::new(),
        };
        Ok(GoalView { objective, status: goal.status, rounds: goal.rounds, spent: goal.spent, budget: goal.budget })
    }

    pub fn item(&self, filed: &Filed) -> Result<ItemView> {
        let Filed { item, closed, custody } = filed;
        if item.proposal().is_some_and(|proposal| proposal.swayed) {
            self.note_hearsay();
        }
        let (mut is_guarded, mut is_the_secretarys) = (false, false);
        let (mut agent, mut device, mut online) = (String::new(), String::new(), true);
        if let Some(session) = self.view.session_behind(item)? {
            (is_guarded, is_the_secretarys) = (session.is_guarded(), session.owner == Owner::Secretary);
            ((agent, device), online) = (self.whereabouts(&session)?, self.host.is_online(session.device));
        } else if let (Some(Other::Owner(owner)), Some(session)) = (item.other, item.session)
            && let Some(stay) = self.view.stay(owner, session)?
        {
            SessionView { agent, device, online, .. } = self.stay(&self.view.contact(owner)?, &stay)?;
        }
        let on = self.view.secretary()?.active_claim().is_some();
        Ok(ItemView {
            id: item.id,
            kind: item.kind(),
            session: item.session,
            agent,
            device,
            contact: self.speaker(item.other.map(Other::contact))?,
            online,
            title: self.language.say(&item.title),
            blocks: item.kind().takes_answer(),
            can_hand: on && !is_the_secretarys && closed.is_none() && !custody.with_secretary(),
            holder: if on && custody.with_secretary() { Author::Secretary } else { Author::Me },
            suggested: on && custody.phase == Phase::Suggested,
            note: if let Phase::Returned(note) = &custody.phase { Some(self.language.say(note)) } else { None },
            raised: item.raised,
            closed: closed.as_ref().map(|closed| self.language.say(&closed.why)),
            text: None,
            questions: Vec::new(),
            for_session: matches!(item.matter, Matter::Approval(_)) && !is_guarded,
        })
    }

    /// It has no text until the session's log has reached this device.
    pub fn item_in_full(&self, filed: &Filed) -> Result<ItemView> {
        let (mut shown, item) = (self.item(filed)?, &filed.item);
        shown.text = match (&item.matter, item.place()) {
            (Matter::Confirm(proposal), _) => {
                self.describe(&proposal.action, str::to_owned)?.map(|it| self.language.say(&it))
            }
            (Matter::Chat { message, .. }, _) => self.view.message(*message)?.message.map(|message| message.text),
            (_, Some((session, seq))) => self.view.event(session, seq)?.map(|event| {
                let mut line = Line::new(seq, &event, self.language);
                shown.questions = std::mem::take(&mut line.questions);
                line.in_full()
            }),
            (_, None) => Some(self.language.explain(&item.title)),
        };
        Ok(shown)
    }

    /// The item that a turn of the secretary's is about.
    pub(super) fn errand(&self, mandate: Mandate) -> Result<Option<Filed>> {
        mandate.turn.handing().map_or(Ok(None), |handing| self.view.item(handing.item))
    }

    pub fn is_the_secretarys_reply(&self, item: &Item) -> bool {
        item.kind() == Kind::Reply
            && matches!(self.view.session_behind(item), Ok(Some(it)) if it.owner == Owner::Secretary)
    }

    pub fn action_title(&self, action: &Action) -> Result<Phrase> {
        self.describe(action, headline)?.ok_or_else(|| phrase!("history-not-here"))
    }

    /// The exact action, with each of its texts passed through `shape`.
    fn describe(&self, action: &Action, shape: impl Fn(&str) -> String) -> Result<Option<Phrase>> {
        let place = |session| -> Result<String> {
            let (agent, device) = self.whereabouts(&self.view.existing_session(session)?)?;
            Ok(format!("{agent}@{device} {}", short(session)))
        };
        Ok(Some(match action {
            Action::Open { agent, text } => {
                let agent = self.find_agent(&agent.to_string())?;
                phrase!(
                    "action-open",
                    agent = format!("{}@{}", agent.name, self.device_name(agent.device)),
                    text = shape(text)
                )
            }
            Action::Send { session, text } => phrase!("action-send", session = place(*session)?, text = shape(text)),
            Action::Chat { to, text } => {
                phrase!("action-chat", name = self.view.contact(*to)?.name(), text = shape(text))
            }
            Action::Archive { session } => phrase!("action-archive", session = place(*session)?),
            Action::Stop { session } => phrase!("action-stop", session = place(*session)?),
            Action::Follow { session } => phrase!("action-follow", session = place(*session)?),
            Action::Note { title, text, .. } => phrase!("action-note", title = shape(title), text = shape(text)),
            Action::Workflow { name, text } => phrase!("action-workflow", name = name, text = shape(text)),
            Action::Draft { name, rules } => phrase!("action-draft", name = name, rules = shape(rules)),
            Action::Answer { item, answer } => {
                let Some(filed) = self.view.item(*item)? else { return Ok(None) };
                let Some(asked) = self.item_in_full(&filed)?.text.map(|text| shape(&text)) else { return Ok(None) };
                let session = filed.item.session.map(place).transpose()?.unwrap_or_default();
                match answer {
                    Answer::Allow | Answer::AllowForSession => {
                        phrase!("action-allow", session = session, asked = asked)
                    }
                    Answer::Deny { reason: None } => phrase!("action-deny", session = session, asked = asked),
                    Answer::Deny { reason: Some(text) } => {
                        phrase!("action-deny-because", session = session, asked = asked, text = shape(text))
                    }
                    Answer::Text(text) | Answer::Literal(text) => {
                        phrase!("action-answer", session = session, asked = asked, text = shape(text))
                    }
                }
            }
        }))
    }
}
