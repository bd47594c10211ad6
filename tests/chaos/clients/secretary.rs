//! Talks to the secretary, and moves it about.

use serde_json::{Value, json};

use super::Client;
use super::writer::elsewhere;
use crate::dice::Dice;
use crate::support::{text, until};
use crate::witnesses;
use crate::world::World;

pub fn talk(client: &mut Client) {
    let word = client.world.word("message");
    if let Some(conversation) = client.request("secretary_say", &word, json!({"text": word})) {
        client.world.history().conversations.insert(text(&conversation["id"]));
    }
}

pub fn migrate(client: &mut Client) {
    let Some(secretary) = status(client) else { return };
    let (to, force) = (elsewhere(client, &secretary), client.world.history().loosened_after.is_some());
    client.request("node_migrate", "", json!({"to": to, "force": force, "confirmed": force}));
}

fn status(client: &mut Client) -> Option<Value> {
    let secretary = client.ask("secretary_status", json!({}))?;
    client.world.history().conversations.extend(secretary["session"].as_str().map(String::from));
    Some(secretary)
}

/// Until now, nothing excuses a second secretary, or one that acts without asking.
pub fn loosen(world: &World, dice: &mut Dice) {
    world.history().loosened_after = Some(witnesses::marks(world).len());
    let mut client = Client { world, dice: dice.fork() };
    until("the new level", || client.request("secretary_set", "", json!({"level": "act-for-me"})));
}
