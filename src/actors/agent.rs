//! An agent's actor puts its edits in order, and opens its sessions.

use std::path::PathBuf;

use actix::{Actor, AtomicResponse, Context, Handler};
use futures_util::future::{join_all, try_join_all};

use super::mail::{alone, answers};
use super::session::SessionActor;
use super::supervisor::{Registry, Supervised};
use super::{Host, now};
use crate::home::unblock;
use crate::locale::Result;
use crate::model::agent::{Agent, AgentEdit, Mode};
use crate::model::checkout::Worktree;
use crate::model::id::{AgentId, ContactId, RequestId, SessionId};
use crate::model::memory::topic_of;
use crate::model::record::Record;
use crate::model::revisions::Base;
use crate::model::session::{Input, Owner, Session};
use crate::phrase;
use crate::programs::repository_of;

pub struct AgentActor {
    host: Host,
    id: AgentId,
}

/// Creates the agent, if it is the first edit.
pub struct Edit {
    pub id: RequestId,
    pub base: Base,
    pub edit: AgentEdit,
    /// The session that it was made in, which switches by itself.
    pub through: Option<SessionId>,
}

/// Readies a session's actor. The session is stored with its first input.
pub struct Open {
    pub session: SessionId,
    pub secretary_rounds: u32,
    pub guest: Option<ContactId>,
    pub worktree: Option<Worktree>,
}

/// Also stops its sessions.
pub struct Delete;

answers! {
    Delete => Result<()>,
    Edit => Result<Agent>,
    Open => Result<()>,
}

impl Actor for AgentActor {
    type Context = Context<Self>;
}

impl Supervised for AgentActor {
    type Key = AgentId;
    const NAME: &str = "agent";

    fn registry(host: &Host) -> &Registry<Self> {
        &host.actors.agents
    }

    async fn build(host: Host, id: AgentId) -> Result<Self> {
        Ok(Self { host, id })
    }
}

impl Handler<Edit> for AgentActor {
    type Result = AtomicResponse<Self, Result<Agent>>;

    fn handle(&mut self, edit: Edit, _: &mut Context<Self>) -> Self::Result {
        alone(self, save(self.host.clone(), self.id, edit))
    }
}

async fn save(host: Host, id: AgentId, Edit { id: request, base, edit, through }: Edit) -> Result<Agent> {
    host.check_not_server()?;
    let (known, repeat) = host.store.read(|view| Ok((view.agent(id)?, view.applied(request)?)))?;
    let current = known.unwrap_or_else(|| Agent::blank(id, host.me));
    if repeat && current.revision > 0 {
        return Ok(current);
    }
    if current.deleted {
        return Err(phrase!("no-such-agent", name = current.name));
    }
    let mut agent = current.clone().edited(edit)?;
    agent.folder = host.programs.check_agent(&agent).await?;
    let folder = PathBuf::from(&agent.folder);
    agent.project = unblock(move || repository_of(&folder).unwrap_or(&folder).to_string_lossy().into()).await;
    if agent.project != current.project {
        agent.topic = topic_of(&agent.project, host.programs.origin(&agent.project).await, std::env::home_dir());
    }
    let agent = current.succeeded_by(agent, base)?;
    host.programs.check_choices(&agent, &current).await?;
    let _names = host.agent_names.lock().await;
    let namesakes = host.store.read(|view| view.agents_named(&agent.name))?;
    if namesakes.iter().any(|other| other.id != id && other.device == host.me) {
        return Err(phrase!("agent-exists", name = agent.name));
    }
    host.store.write([Record::Agent(agent.clone()), Record::Applied(request)]).await?;
    // A session on a goal has no next start to wait for, and would keep what has just been taken away.
    let has_lost_leave = |session: &&Session| {
        let leaves_bypass = session.running == Some(Mode::Bypass) && session.next_mode(&agent) != Mode::Bypass;
        let is_another = session.owner == Owner::Agent(id) && Some(session.id) != through;
        is_another && (leaves_bypass || current.trust && !agent.trust)
    };
    let sessions = host.store.read(|view| view.active_sessions())?;
    // One that can't be told has no program here.
    join_all(sessions.iter().filter(has_lost_leave).map(|session| host.tell(session.id, Input::Outdate))).await;
    Ok(agent)
}

impl Handler<Delete> for AgentActor {
    type Result = AtomicResponse<Self, Result<()>>;

    fn handle(&mut self, _: Delete, _: &mut Context<Self>) -> Self::Result {
        let (host, id) = (self.host.clone(), self.id);
        alone(self, async move {
            let agent = host.store.read(|view| view.agent(id))?;
            host.store
                .write(agent.map(|it| Record::Agent(Agent { deleted: true, revision: it.revision + 1, ..it })))
                .await?;
            let sessions = host.store.read(|view| view.active_sessions())?;
            let own = sessions.iter().filter(|session| session.owner == Owner::Agent(id));
            try_join_all(own.map(|session| host.end_program(session.id, Input::Stop))).await.map(drop)
        })
    }
}

impl Handler<Open> for AgentActor {
    type Result = AtomicResponse<Self, Result<()>>;

    fn handle(&mut self, open: Open, _: &mut Context<Self>) -> Self::Result {
        let Open { session: id, secretary_rounds, guest, worktree } = open;
        let (host, agent) = (self.host.clone(), self.id);
        alone(self, async move {
            if host.store.read(|view| view.check_not_deleted(id).and(view.session(id)))?.is_none() {
                let agent =
                    host.store.read(|view| view.agent(agent))?.ok_or_else(|| phrase!("no-such-agent", name = agent))?;
                host.programs.check_agent(&agent).await?;
                let session = Session {
                    secretary_rounds,
                    guest,
                    worktree,
                    ..Session::new(id, host.me, Owner::Agent(agent.id), now())
                };
                host.clone().start_new(id, move || SessionActor::new(host, session, 0));
            }
            Ok(())
        })
    }
}
