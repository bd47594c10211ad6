use futures_util::future::join;
use tempfile::TempDir;

use super::pairing::{Application, Challenge};
use super::wire::{Approach, Causal, Errand, Parcel, Purpose, Tiding};
use super::*;
use crate::locale::Language;
use crate::model::access::Caller;
use crate::model::device::Device;
use crate::model::event::{Live, Piece};
use crate::model::id::{AgentId, ContactId, ItemId, LogId, MessageId, RequestId, SessionId};
use crate::model::people::chat::Post;
use crate::model::people::sharing::{About, Excerpt, Favour, Refusal, SharedAgent, Stay, Wait};
use crate::model::people::{Card, Roster, Whereabouts};
use crate::model::request::{Call, SessionSend};
use crate::model::session::State;
use crate::store::codec::encode;

struct Side {
    network: Network,
    _folder: TempDir,
}

/// With `shown`, it shows that device's key, which it doesn't hold.
fn side(shown: Option<DeviceId>) -> Side {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::locate(Some(folder.path().into())).unwrap();
    let identity = Identity::load(&home).unwrap();
    let me = shown.unwrap_or(identity.id());
    let network = Network::bind_as(&home, "127.0.0.1:0".parse().unwrap(), Tls::new(&identity, me), me).unwrap();
    Side { network, _folder: folder }
}

fn run(test: impl Future<Output = ()>) {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(test);
}

/// Whether each side took the connection.
async fn meet(dialler: &Side, expected: DeviceId, listener: &Side, member: DeviceId) -> (bool, bool) {
    let greet = async {
        listener
            .network
            .greet(listener.network.accept().await.unwrap(), async |who, _| {
                (who == member.into()).then_some(()).ok_or(Rebuff::Stranger)
            })
            .await
    };
    let (dialled, greeted) = join(dialler.network.dial(expected, None, &[listener.network.address]), greet).await;
    (dialled.is_ok(), greeted.is_ok())
}

#[test]
fn only_members_that_hold_their_keys_get_a_link() {
    run(async {
        let [desk, laptop, stranger] = [(); 3].map(|()| side(None));
        let (desk_id, laptop_id) = (desk.network.me, laptop.network.me);
        assert_eq!(meet(&laptop, desk_id, &desk, laptop_id).await, (true, true));
        assert_eq!(meet(&stranger, desk_id, &desk, laptop_id).await, (false, false));
        assert_eq!(meet(&laptop, desk_id, &stranger, laptop_id).await, (false, false));
        assert_eq!(meet(&side(Some(laptop_id)), desk_id, &desk, laptop_id).await, (false, false));
        assert_eq!(meet(&laptop, desk_id, &side(Some(desk_id)), laptop_id).await, (false, false));
    });
}

#[test]
fn a_joiner_that_goes_on_without_the_code_is_not_admitted() {
    use crate::model::invite::Code;

    run(async {
        let (desk, guesser) = (side(None).network, side(None).network);
        let guess = async {
            let connection = guesser.connect(JOIN_PROTOCOL, None, &[desk.address]).await.unwrap();
            let mut channel = Channel::open(&connection, STRANGER_FRAME_BYTES).await.unwrap();
            let nobody = spake2::Identity::new(b"");
            let (_, message) =
                spake2::Spake2::<spake2::Ed25519Group>::start_a(&spake2::Password::new("guess"), &nobody, &nobody);
            channel.send(&serde_bytes::ByteBuf::from(message)).await.unwrap();
            channel.receive::<serde::de::IgnoredAny>().await.unwrap();
            channel
                .send(&Application { proof: [0; 32], said: Device::founder(guesser.me, "guesser".into()) })
                .await
                .unwrap();
            channel.receive::<Result<Vec<Device>>>().await.unwrap()
        };
        let answer = async {
            let Ok(Arrival::Newcomer(knock)) =
                desk.greet(desk.accept().await.unwrap(), async |_, _| Err(Rebuff::Stranger)).await
            else {
                panic!()
            };
            knock.answer::<Device, ()>(async || Ok(Code::new(desk.me, [7; 9])), async |_, _| panic!("admitted")).await
        };
        assert_eq!(join(guess, answer).await, (Err(phrase!("code-wrong")), Err(phrase!("code-wrong"))));
    });
}

/// One frame a line, in hexadecimal. Once released, they are only added to.
const GOLDEN: &str = include_str!("../../tests/fixtures/wire.hex");

fn samples() -> Vec<Vec<u8>> {
    let (device, session, log) = (DeviceId([1; 32]), SessionId::derive(&[]), LogId::derive(&[]));
    let request = SessionSend::plain(session.to_string(), "你好".into()).into();
    let call = Call { id: RequestId::derive(&[]), caller: Caller::Person, language: Language::Chinese, request };
    let purposes = [
        Purpose::Sync,
        Purpose::Watch,
        Purpose::Errand(Causal { after: (log, 7), body: Errand::Call(call.into()) }),
        Purpose::Errand(Causal { after: (log, 7), body: Errand::Adopt(session) }),
        Purpose::Files(Parcel::Attachments(session), Vec::new()),
        Purpose::Compare(log),
        Purpose::Neighbours,
        Purpose::Relay(device),
    ];
    let others = [
        encode(&Result::<_>::Ok(Challenge { message: vec![3; 33].into(), proof: [4; 32] })),
        encode(&Application { proof: [4; 32], said: Device::founder(device, "desk".into()) }),
        encode(&Hello { boot: 1, now: 2 }),
        encode(&[(log, 7, 9)]),
        encode(&(session, [Live::Delta(3, Piece::Reply("ok".into()))])),
        encode(&Causal { after: (log, 8), body: Result::<String>::Err(phrase!("no-such-session", name = "x")) }),
    ];
    purposes.iter().map(encode).chain(others).chain(contacts_samples()).collect()
}

fn contacts_samples() -> Vec<Vec<u8>> {
    let (device, session, agent) = (DeviceId([1; 32]), SessionId::derive(&[]), AgentId::derive(&[]));
    let (members, signature) = ([device].into(), vec![5; 64].into());
    let card = Card {
        rosters: vec![Roster { signer: device, revision: 1, members, removed: [].into(), signature }],
        whereabouts: [(device, Whereabouts { revision: 2, addresses: vec!["10.0.0.1:7".parse().unwrap()] })].into(),
    };
    let waits = vec![Wait { item: ItemId::derive(&[]), seq: 3, about: About::Reply("ok".into()) }];
    let stay = Stay {
        session,
        revision: 4,
        agent,
        title: "hi".into(),
        state: State::Idle,
        queued: 0,
        events: 4,
        updated: 9,
        waits,
    };
    let shared = SharedAgent { id: agent, name: "dev".into(), description: String::new(), program: Default::default() };
    let approaches = [
        Approach::Tidings,
        Approach::Chat(Post { id: MessageId::derive(&[]), order: 1, age: 2, text: "你好".into(), secretary: None }),
        Approach::Favour(RequestId::derive(&[]), Favour::Open { agent, text: Some("hi".into()) }),
        Approach::Follow(Excerpt { session, from: Some(0), before: None, limit: None }, Language::English),
    ];
    let tidings = [Tiding::Agents(vec![shared]), Tiding::Stay(stay), Tiding::Deleted(session)];
    let others =
        [encode(&Calling { contact: ContactId::derive(&[]), card }), encode(&Err::<(), _>(Refusal::NotShared))];
    approaches.iter().map(encode).chain(tidings.iter().map(encode)).chain(others).collect()
}

#[test]
fn frames_are_the_bytes_that_other_versions_expect() {
    let written: Vec<_> = samples().iter().map(|frame| data_encoding::HEXLOWER.encode(frame)).collect();
    assert_eq!(written, GOLDEN.lines().collect::<Vec<_>>());
}
