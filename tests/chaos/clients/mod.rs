//! The people: each works on a thread of their own, through whichever device the dice choose.

mod answerer;
mod connection;
mod reader;
mod secretary;
mod writer;

use std::thread::{Scope, ScopedJoinHandle};

use serde_json::{Value, json};

use self::answerer::Answerer;
pub use self::connection::Client;
use self::reader::Reader;
pub use self::secretary::{loosen, talk};
use self::writer::Writer;
use crate::dice::Dice;
use crate::world::{Phase, World};

/// It gives the acknowledgement, if it got one.
type Chore = fn(&mut Client) -> Option<Value>;

/// Each with the longest pause between two of it, in milliseconds.
const CHORES: [(Chore, usize); 5] = [
    (chat, 1500),
    (secretary::talk, 4000),
    (secretary::migrate, 7000),
    (secretary::take_over, 400),
    (writer::move_a_session, 7000),
];

/// Gives those who stop when the run begins to settle. The others stay to its end.
pub fn start<'a>(world: &'a World, threads: &'a Scope<'a, '_>, dice: &mut Dice) -> Vec<ScopedJoinHandle<'a, ()>> {
    let mut client = Client { world, dice: dice.fork() };
    let mut answerer = Answerer::new(client.fork());
    threads.spawn(move || world.repeat_before(Phase::Over, || answerer.look(threads)));
    for habit in reader::HABITS {
        let reader = Reader::new(client.fork(), habit);
        threads.spawn(move || reader.read());
    }

    let writers = ["dev", "dev", "planner"].map(|agent| {
        let mut writer = Writer::new(client.fork(), agent);
        threads.spawn(move || world.repeat_before(Phase::Settling, || writer.write()))
    });
    let others = CHORES.map(|(chore, pause_millis_max)| {
        let mut client = client.fork();
        threads.spawn(move || {
            world.repeat_before(Phase::Settling, || {
                world.wait_before(Phase::Settling, client.dice.millis_below(pause_millis_max));
                chore(&mut client);
            });
        })
    });
    writers.into_iter().chain(others).collect()
}

fn chat(client: &mut Client) -> Option<Value> {
    let (world, word) = (client.world, client.world.word("chat"));
    let (devices, to) = *client.dice.pick(&[(world.members(), "far"), (std::slice::from_ref(world.contact()), "desk")]);
    client.request_through(devices, "chat_send", &word, json!({"to": to, "text": word}))
}
