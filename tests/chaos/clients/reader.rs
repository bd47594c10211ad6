//! Follows sessions as `docs/api.md` says to, over one connection after another.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, ErrorKind};
use std::time::Duration;

use serde_json::{Value, json};
use uuid::Uuid;

use super::Client;
use super::connection::Connection;
use super::writer::known_sessions;
use crate::history::{Reading, Stream};
use crate::support::until;
use crate::world::Phase;

const FOLLOWED_AT_ONCE: usize = 4;
const GLANCE: Duration = Duration::from_millis(200);

/// After about how many frames it does each.
#[derive(Clone, Copy)]
pub struct Habit {
    hangs_up: usize,
    dozes: usize,
}

pub const HABITS: [Habit; 3] = [
    Habit { hangs_up: usize::MAX, dozes: usize::MAX },
    Habit { hangs_up: 30, dozes: usize::MAX },
    Habit { hangs_up: usize::MAX, dozes: 40 },
];

pub struct Reader<'a> {
    client: Client<'a>,
    habit: Habit,
    /// For each session, how many lines it was told are stored, and all that it got.
    sessions: BTreeMap<String, (usize, Vec<Reading>)>,
}

impl<'a> Reader<'a> {
    pub fn new(client: Client<'a>, habit: Habit) -> Self {
        Self { client, habit, sessions: BTreeMap::new() }
    }

    /// In the end it reads each session as far as the devices have agreed that it goes.
    pub fn read(mut self) {
        let world = self.client.world;
        world.repeat_before(Phase::Over, || _ = self.follow(Self::latest));
        until("the streams to end", || self.follow(Self::unfinished).ok());
        let streams = self.sessions.into_iter().map(|(session, (_, steps))| Stream { session, steps });
        world.history().streams.extend(streams);
    }

    fn latest(&self) -> Option<Vec<String>> {
        let mut sessions = known_sessions(&self.client);
        sessions.truncate(FOLLOWED_AT_ONCE);
        sessions.extend(self.client.world.history().conversations.iter().cloned());
        self.client.world.is_before(Phase::Over).then_some(sessions)
    }

    fn unfinished(&self) -> Option<Vec<String>> {
        let history = self.client.world.history();
        let logs = &history.views.values().next()?.logs;
        let behind =
            self.sessions.iter().filter(|(id, (stored, _))| logs.get(*id).is_some_and(|log| *stored < log.len()));
        Some(Vec::from_iter(behind.map(|(id, _)| id.clone()).take(FOLLOWED_AT_ONCE))).filter(|left| !left.is_empty())
    }

    /// Over one connection, until nothing more is `wanted`.
    fn follow(&mut self, wanted: fn(&Self) -> Option<Vec<String>>) -> io::Result<()> {
        let world = self.client.world;
        let (mut connection, mut followed) =
            (Connection::open(self.client.dice.pick(world.members()), GLANCE)?, HashMap::new());
        while let Some(sessions) = wanted(self) {
            for session in sessions {
                if !followed.values().any(|known| *known == session) {
                    let (key, (stored, steps)) = (Uuid::new_v4(), self.sessions.entry(session.clone()).or_default());
                    steps.push(Reading::From(*stored));
                    connection.send(key, "session_follow", &json!({"session": session, "from": stored}))?;
                    followed.insert(json!(key), session);
                }
            }
            match connection.receive() {
                Err(error) if error.kind() == ErrorKind::WouldBlock => continue,
                frame => self.take(&followed, frame?)?,
            }
            if self.client.dice.one_in(self.habit.hangs_up) {
                return Err(ErrorKind::ConnectionAborted.into());
            }
            if self.client.dice.one_in(self.habit.dozes) {
                world.wait_before(Phase::Settling, self.client.dice.millis_below(8000));
            }
        }
        Ok(())
    }

    fn take(&mut self, followed: &HashMap<Value, String>, mut frame: Value) -> io::Result<()> {
        let (stored, steps) = self.sessions.get_mut(&followed[&frame["id"]]).unwrap();
        // This device may not have heard of the session yet.
        let Value::Array(updates) = frame["updates"].take() else { return Err(ErrorKind::NotFound.into()) };
        let number = |value: &Value| value.as_u64().unwrap() as usize;
        for mut update in updates {
            match update.as_object_mut().unwrap().remove("type").unwrap().as_str().unwrap() {
                "line" => steps.push(Reading::Line(update)),
                "rewind" => steps.push(Reading::Rewind(number(&update["seq"]))),
                _ => {}
            }
        }
        if std::mem::replace(stored, number(&frame["stored"])) != *stored {
            steps.push(Reading::Stored(*stored));
        }
        Ok(())
    }
}
