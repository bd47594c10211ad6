//! Talks to the secretary, and moves it about.

use serde_json::{Value, json};

use super::Client;
use super::writer::elsewhere;
use crate::dice::Dice;
use crate::support::{text, until};
use crate::witnesses;
use crate::world::World;

pub fn talk(client: &mut Client) -> Option<Value> {
    let word = client.world.word("message");
    let conversation = client.request("secretary_say", &word, json!({"text": word}))?;
    client.world.history().conversations.insert(text(&conversation["id"]));
    Some(conversation)
}

pub fn migrate(client: &mut Client) -> Option<Value> {
    let secretary = client.ask("secretary_status", json!({}))?;
    let to = elsewhere(client, &secretary);
    client.request("node_migrate", "", json!({"to": to}))
}

/// On a device that can't reach its holder.
pub fn take_over(client: &mut Client) -> Option<Value> {
    let device = client.dice.pick(client.world.members());
    let secretary = device.ask("secretary_status", json!({})).ok()?;
    client.world.history().conversations.extend(secretary["session"].as_str().map(String::from));
    if secretary["state"] != "offline" || client.world.history().loosened_after.is_none() {
        return None;
    }
    let force = json!({"force": true, "confirmed": true});
    client.request_through(std::slice::from_ref(device), "node_migrate", "", force)
}

/// Until now, nothing excuses a second secretary, or one that acts without asking.
pub fn loosen(world: &World, dice: &mut Dice) {
    until("it to have asked", || world.history().acknowledged("inbox_answer").next().map(drop));
    world.history().loosened_after = Some(witnesses::marks(world).len());
    let mut client = Client { world, dice: dice.fork() };
    until("the new level", || client.request("secretary_set", "", json!({"level": "act-for-me"})));
}
