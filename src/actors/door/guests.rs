//! A guest at the door. Their request is never aimed as the person's is, since even the error for
//! a name that isn't found tells something.

use super::{Aim, Place, Reader};
use crate::locale::Result;
use crate::model::access::Stake;
use crate::model::id::{AgentId, ContactId, SessionId};
use crate::model::people::sharing::{RUNNING_MAX, SESSIONS_MAX};
use crate::model::request::{
    Request, SessionAnswer, SessionInterrupt, SessionLog, SessionNew, SessionSend, SessionStop,
};
use crate::phrase;

impl Reader<'_> {
    pub(super) fn aim_for_guest(&self, guest: ContactId, request: &Request, is_repeat: bool) -> Result<Aim> {
        let whole_id = |name: &str| name.parse().map_err(|_| phrase!("not-shared"));
        let theirs = |name| self.view.session_of(guest, SessionId(whole_id(name)?)).map(|(session, _)| session);
        let running = || self.view.active_sessions().map(|all| all.iter().filter(|it| it.guest == Some(guest)).count());
        let mut is_full = false;
        let device = match request {
            Request::SessionNew(SessionNew { agent, .. }) => {
                let agent = self.view.agent_for(guest, AgentId(whole_id(agent)?))?;
                let kept = self.view.sessions_of(guest)?.iter().filter(|(_, revision)| revision.is_some()).count();
                is_full = kept >= SESSIONS_MAX || running()? >= RUNNING_MAX;
                Some(agent.device)
            }
            Request::SessionSend(SessionSend { session, attachments, .. }) if attachments.is_empty() => {
                let session = theirs(session)?;
                is_full = !session.is_active() && running()? >= RUNNING_MAX;
                Some(session.device)
            }
            Request::SessionAnswer(SessionAnswer { session, .. })
            | Request::SessionInterrupt(SessionInterrupt { session })
            | Request::SessionStop(SessionStop { session }) => Some(theirs(session)?.device),
            Request::SessionLog(SessionLog { session, .. }) => theirs(session).map(|_| None)?,
            _ => return Ok(Aim { place: Place::Anywhere, stake: Stake::Personal }),
        };
        if is_full && !is_repeat {
            Err(phrase!("guest-limit"))
        } else {
            Ok(Aim { place: device.map_or(Place::Anywhere, Place::On), stake: Stake::Shared(guest) })
        }
    }
}
