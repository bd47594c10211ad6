//! Routing an item beside storing it, and moving an idle secretary beside a commit and a round trip.

use std::net::UdpSocket;
use std::sync::Arc;

use banz::actors::Router;
use banz::home::{Home, Identity};
use banz::locale::Phrase;
use banz::model::id::ItemId;
use banz::model::item::{Cause, Item, Matter};
use banz::model::record::Record;
use banz::store::Store;

use super::*;

const RULES: usize = 1000;
const ITEMS: usize = 2000;
const MOVES: usize = 40;

pub fn measure(model: &Model) {
    let (routing, commit) = route_and_store(model);
    println!("\n| Median, in ms | | Floor | Ratio |\n|---|--:|--:|--:|");
    println!(
        "| Routing through {RULES} rules, and storing the item | {routing:.4} | {commit:.3} | {:.3} |",
        routing / commit
    );

    let worker = host(model);
    let pair = ["left", "right"].map(|name| Machine::started(name, model));
    pair.iter().for_each(|machine| machine.join(&worker));
    pair[0].until_online(&pair[1], true);
    pair[0].ok("secretary enable");
    pair[0].settles(&text(&pair[0].json("secretary say hello")["id"]), "idle");
    for sessions in [0, SESSIONS] {
        fill(&worker, sessions, EVENTS_PER_SESSION);
        pair.iter().for_each(|machine| drop(machine.ok("node sync")));
        let mut clients = pair.each_ref().map(Client::of);
        let to_here = |index: usize| {
            let (time, moved) = timed(|| clients[index % 2].call("node_migrate", json!({})));
            assert_eq!(moved["device"], pair[index % 2].name);
            time
        };
        let (moving, floor) = (median((1..=MOVES).map(to_here).collect()), commit + round_trip());
        let events = sessions * EVENTS_PER_SESSION;
        println!(
            "| A move with {events} events of history, and a commit plus a round trip | {moving:.2} | {floor:.3} | {:.1} |",
            moving / floor
        );
    }
}

/// In a store that a node has set up. Each rule has to be read to its last field, and only the last matches.
fn route_and_store(model: &Model) -> (f64, f64) {
    let desk = Machine::started("desk", model);
    desk.create_agent("");
    let id = desk.open("hello");
    desk.settles(&id, "idle");
    let rule = |index| match index % 2 {
        0 => format!("[[rule]]\nkind = ['approval', 'reply']\nagent = 'agent-{index}'\nthen = 'keep'\n"),
        _ => format!("[[rule]]\nsource = 'session'\nproject = '~/code/project-{index}'\nthen = 'keep'\n"),
    };
    desk.write("rules.toml", (1..RULES).map(rule).collect::<String>() + "[[rule]]\nthen = 'hand'");
    desk.ok("secretary enable");
    desk.ok(format!("secretary profiles edit many --use --file {}", desk.path("rules.toml").display()));
    desk.ok("node stop");

    let identity = Identity::load(&Home::locate(Some(desk.path(".banz"))).unwrap()).unwrap();
    let (store, mut router) = (Store::open(&desk.path(".banz/store"), Arc::new(identity)).unwrap(), Router::default());
    let session = store.read(|view| view.existing_session(banz::model::id::SessionId(id.parse().unwrap()))).unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let time_one = |_| {
        let item =
            Item::new(ItemId(uuid::Uuid::new_v4()), 1, Phrase::verbatim("Bash: cargo test"), Matter::Approval(0));
        let (routing, custody) = timed(|| store.read(|view| router.custody(view, &item, Some(&session))).unwrap());
        assert_eq!(custody.cause, Cause::Rule { profile: "many".into(), number: RULES });
        (routing, timed(|| runtime.block_on(store.write([Record::raise(item, custody)])).unwrap()).0)
    };
    let (routing, storing) = (0..ITEMS).map(time_one).unzip();
    (median(routing), median(storing))
}

/// Of one bare datagram, between two threads.
fn round_trip() -> f64 {
    let [near, far] = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    near.connect(far.local_addr().unwrap()).unwrap();
    std::thread::spawn(move || (0..ITEMS).try_for_each(|_| far.send_to(&[0], far.recv_from(&mut [0])?.1).map(drop)));
    median((0..ITEMS).map(|_| timed(|| near.send(&[0]).and_then(|_| near.recv(&mut [0])).unwrap()).0).collect())
}
