//! Requests whose target turns out to be a contact's agent, or a session with one.

use super::names::{by_id, one};
use super::{Reader, Visit, json};
use crate::locale::{Fault, Result};
use crate::model::access::{self, Stake};
use crate::model::agent::{Agent, Engine, Mode};
use crate::model::event::Answer;
use crate::model::id::{ItemId, SessionId};
use crate::model::item::{Kind, Other};
use crate::model::people::Contact;
use crate::model::people::sharing::{About, Excerpt, Favour, SharedAgent, Stay, item_at};
use crate::model::record::Record;
use crate::model::reply::{AgentView, Done, ItemView, Palette, Sent, SessionView};
use crate::model::request::*;
use crate::model::session::{Limit, State, Usage, WorkStatus};
use crate::model::slash;
use crate::model::text::clip;
use crate::phrase;
use crate::store::View;

impl Reader<'_> {
    pub(super) fn borrowed_agents(&self) -> Result<Vec<(Contact, SharedAgent)>> {
        let theirs = |contact: Contact| Vec::from_iter(contact.agents().iter().map(|it| (contact.clone(), it.clone())));
        Ok(self.view.contacts()?.into_iter().flat_map(theirs).collect())
    }

    /// Takes `NAME@CONTACT` too. A bare name that one of the person's own agents has or had never
    /// leads to another person.
    pub(super) fn find_borrowed(&self, name: &str) -> Result<(Contact, SharedAgent)> {
        let (bare, owner) = name.split_once('@').map_or((name, None), |(bare, owner)| (bare, Some(owner)));
        let is_free = !self.view.was_agent_name(name)?;
        let mut found = self.borrowed_agents()?;
        found.retain(|(contact, agent)| match owner {
            Some(owner) if self.find_device(owner).is_ok() => false,
            Some(owner) => agent.name == bare && self.find_contact(owner).is_ok_and(|it| it.id == contact.id),
            None => agent.name == bare && is_free || agent.id.to_string() == name,
        });
        one(
            found,
            name,
            |(contact, it)| format!("{}@{}", it.name, contact.name()),
            phrase!("no-such-agent", name = name),
        )
    }

    pub(in crate::actors) fn find_stay(&self, prefix: &str) -> Result<(Contact, Stay)> {
        let id = |(_, stay): &(Contact, Stay)| stay.session.to_string();
        let found = by_id(prefix, |from| self.view.stays_from(from)?.take(2).collect(), id)?;
        one(found, prefix, id, phrase!("no-such-session", name = prefix))
    }

    pub(super) fn borrowed(&self, owner: &Contact, agent: SharedAgent) -> Result<AgentView> {
        self.note_hearsay();
        let SharedAgent { id, name, description, program } = agent;
        let engine = Engine { program, ..Engine::default() };
        let view = self.agent(Agent { name, description, engine, trust: false, ..Agent::blank(id, self.view.me) })?;
        Ok(AgentView {
            device: owner.name().into(),
            owner: owner.name().into(),
            borrowed: true,
            pending: Vec::new(),
            ..view
        })
    }

    pub(in crate::actors) fn stay(&self, owner: &Contact, stay: &Stay) -> Result<SessionView> {
        self.note_hearsay();
        let has_failed = stay.state == State::Failed;
        Ok(SessionView {
            id: stay.session,
            title: stay.title.clone(),
            agent: owner.agent(stay.agent).map(|agent| agent.name.clone()).unwrap_or_default(),
            device: owner.name().into(),
            guest: None,
            owner: Some(owner.name().into()),
            online: !self.host.links_to(owner.id).is_empty(),
            state: stay.state,
            model: None,
            effort: None,
            mode: Mode::Ask,
            status: WorkStatus::default(),
            labels: Vec::new(),
            archived: false,
            queued: stay.queued,
            queue: Vec::new(),
            secretary: false,
            asks: stay.items(owner.id).filter(|item| item.kind() == Kind::Question).map(|item| item.id).collect(),
            goal: None,
            limit: Limit::default(),
            worktree: None,
            usage: Usage::default(),
            pending: Vec::new(),
            error: has_failed.then(|| self.language.explain(&phrase!("guest-turn-failed"))),
            updated: stay.updated,
        })
    }
}

impl Visit {
    /// `refusal` is for what only the agent's owner can do.
    pub(super) async fn serve_abroad(&self, request: Request, refusal: Fault) -> Result<String> {
        let reads = matches!(
            request,
            Request::AgentShow(_)
                | Request::SessionShow(_)
                | Request::SessionWait(_)
                | Request::SessionLog(_)
                | Request::InboxShow(_)
        );
        let stake = if reads { Stake::Read } else { Stake::Personal };
        access::decide(self.caller, &stake, &self.read(|reader| reader.view.secretary())?, None)?;
        Ok(match request {
            Request::AgentShow(AgentShow { agent }) => {
                json(&self.read(|it| it.find_borrowed(&agent).and_then(|(owner, agent)| it.borrowed(&owner, agent)))?)
            }
            Request::SessionNew(SessionNew { agent, text, worktree: false }) => {
                let (owner, agent) = self.read(|reader| reader.find_borrowed(&agent))?;
                let session = self.host.ask_favour(&owner, self.id, Favour::Open { agent: agent.id, text }).await?;
                json(&self.show_stay(&session.to_string())?)
            }
            Request::SessionSend(send) => {
                let SessionSend { session, text, steer, .. } = match slash::parse(&send)? {
                    None if send.attachments.is_empty() => send,
                    Some(Request::SessionSend(steer)) => steer,
                    _ => return Err(refusal),
                };
                let session = self.favour(&session, |session| Favour::Send { session, text, steer }).await?;
                json(&Sent { session, applies: None, note: None })
            }
            Request::SessionInterrupt(it) => json(&self.favour(&it.session, Favour::Interrupt).await?),
            Request::SessionStop(it) => json(&self.favour(&it.session, Favour::Stop).await?),
            Request::SessionAnswer(it) => json(&self.answer_abroad(&it.session, it.item, it.answer).await?),
            Request::InboxAnswer(InboxAnswer { item, answer }) => {
                let item = self.read(|reader| reader.find_item(&item))?.item;
                json(&self.answer_abroad(&item.session.ok_or(refusal)?.to_string(), item.id, answer).await?)
            }
            Request::InboxShow(it) => json(&self.show_item_abroad(&it.item).await?),
            Request::SessionShow(it) => json(&self.show_stay(&it.session)?),
            Request::SessionWait(it) => json(&self.wait_abroad(it).await?),
            Request::SessionLog(SessionLog { session, from, before, limit, clip: bytes_max }) => {
                let (owner, Stay { session, .. }) = self.read(|reader| reader.find_stay(&session))?;
                let excerpt = Excerpt { session, from, before, limit };
                let mut lines = self.host.read_abroad(&owner, excerpt, self.language).await?;
                lines.iter_mut().for_each(|line| clip(&mut line.text, bytes_max.unwrap_or(usize::MAX)));
                json(&lines)
            }
            Request::SessionRead(it) => {
                let (owner, stay) = self.read(|reader| reader.find_stay(&it.session))?;
                let reports = stay.items(owner.id).filter(|item| !item.kind().takes_answer()).map(|item| item.id);
                json(&self.mark_read(reports.collect()).await?)
            }
            Request::SessionPalette(_) => json(&Palette::default()),
            _ => return Err(refusal),
        })
    }

    fn show_stay(&self, name: &str) -> Result<SessionView> {
        self.read(|reader| reader.find_stay(name).and_then(|(owner, stay)| reader.stay(&owner, &stay)))
    }

    async fn favour(&self, name: &str, favour: impl FnOnce(SessionId) -> Favour) -> Result<SessionView> {
        let (owner, stay) = self.read(|reader| reader.find_stay(name))?;
        self.host.ask_favour(&owner, self.id, favour(stay.session)).await?;
        self.show_stay(&stay.session.to_string())
    }

    async fn answer_abroad(&self, session: &str, ours: ItemId, answer: Answer) -> Result<Done> {
        let (owner, stay) = self.read(|reader| reader.find_stay(session))?;
        let mut questions = stay.waits.iter().filter(|wait| matches!(wait.about, About::Question(_)));
        let item =
            questions.find(|wait| item_at(owner.id, wait.item) == ours).ok_or_else(|| phrase!("not-waiting"))?.item;
        Kind::Question.check_answer(&answer)?;
        let why = answer.closing(self.caller.sender());
        self.favour(session, |session| Favour::Answer { session, item, answer }).await?;
        self.commit(vec![Record::close(ours, crate::actors::now(), why)]).await.map(|()| Done {})
    }

    /// Its whole text is at the owner's, so while they are off there is only its title.
    async fn show_item_abroad(&self, name: &str) -> Result<ItemView> {
        let filed = self.read(|reader| reader.find_item(name))?;
        let mut shown = self.read(|reader| reader.item(&filed))?;
        if let (Some(Other::Owner(owner)), Some(session)) = (filed.item.other, filed.item.session) {
            let owner = self.read(|reader| reader.view.contact(owner))?;
            let excerpt = Excerpt { session, from: filed.item.seq(), before: None, limit: Some(1) };
            if let Some(line) = self.host.read_abroad(&owner, excerpt, self.language).await.unwrap_or_default().pop() {
                (shown.questions, shown.text) = (line.questions, Some(line.text));
            }
        }
        Ok(shown)
    }

    async fn wait_abroad(&self, wait: SessionWait) -> Result<SessionView> {
        let settled = async {
            // This device's copy may not yet show a message that was sent elsewhere.
            _ = self.favour(&wait.session, Favour::Show).await;
            let is_settled = |view: &View| Reader::new(&self.host, view, self.language).find_stay(&wait.session);
            self.host.store.until(|view| Ok((is_settled(view)?.1.state != State::Working).then_some(()))).await
        };
        tokio::time::timeout(wait.limit()?, settled).await.unwrap_or(Ok(()))?;
        self.show_stay(&wait.session)
    }
}
