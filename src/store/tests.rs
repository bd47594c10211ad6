use futures_util::future::join_all;
use itertools::Itertools;
use tempfile::TempDir;

use super::codec::{decode, encode};
use super::log::Head;
use super::*;
use crate::home::Home;
use crate::locale::Phrase;
use crate::model::event::Body;
use crate::model::id::{AgentId, ItemId, MemoryId};
use crate::model::item::{Custody, Filed, Item, Matter};
use crate::model::memory::Memory;
use crate::model::secretary::Watch;
use crate::model::session::{Filing, Owner, Session, WorkStatus};
use crate::model::{Latest, Word};

struct Device {
    store: Store,
    identity: Arc<Identity>,
    _folder: TempDir,
}

fn device() -> Device {
    let folder = tempfile::tempdir().unwrap();
    let identity = Arc::new(Identity::load(&Home::locate(Some(folder.path().into())).unwrap()).unwrap());
    Device { store: Store::open(folder.path(), identity.clone()).unwrap(), identity, _folder: folder }
}

fn session() -> SessionId {
    SessionId::derive(&[])
}

fn item(name: &str) -> Item {
    let (id, title) = (ItemId::derive(&[name.as_bytes()]), Phrase::verbatim(name));
    Item::new(id, 1, title, Matter::Reply(0))
}

impl Device {
    fn length(&self) -> u64 {
        self.store.read(|view| view.log_length(session())).unwrap()
    }

    async fn append(&self, count: usize, text: &str, successor: Option<&Self>) -> Result<()> {
        let event = Arc::new(Event { at: 0, body: Body::Assistant { text: text.into() } });
        let events = vec![event; count];
        let tail =
            Tail { session: session(), first: self.length(), events, successor: successor.map(|it| it.identity.id()) };
        self.store.write(Batch { tail: Some(tail), records: Vec::new() }).await
    }

    fn page(&self, log: impl Into<LogId>, from: u64) -> Option<Page> {
        self.store.read(|view| view.page(log.into(), from)).unwrap()
    }

    /// Returns how many pages that took.
    async fn pull(&self, source: &Self, log: impl Into<LogId> + Copy) -> Result<usize> {
        let mut pages = 0;
        while let Some(page) = source.page(log, self.store.read(|view| view.log_length(log))?) {
            self.store.ingest(page).await?;
            pages += 1;
        }
        Ok(pages)
    }

    fn inbox(&self) -> Vec<Filed> {
        self.store.read(|view| view.inbox(usize::MAX)).unwrap()
    }
}

fn run(test: impl Future<Output = ()>) {
    actix::System::new().block_on(test);
}

#[test]
fn a_log_is_passed_on_in_bounded_pages_across_a_change_of_writer() {
    run(async {
        let [first, second, relay, last] = [(); 4].map(|()| device());
        let text = "x".repeat(10_000);
        first.append(10, &text, None).await.unwrap();
        relay.pull(&first, session()).await.unwrap();
        first.append(60, &text, Some(&second)).await.unwrap();
        assert!(first.append(1, "late", None).await.is_err());
        second.pull(&first, session()).await.unwrap();
        second.append(5, &text, None).await.unwrap();
        relay.pull(&second, session()).await.unwrap();

        assert_eq!(last.pull(&relay, session()).await, Ok(4));
        let head = |device: &Device| device.store.read(|view| view.head(session())).unwrap();
        assert_eq!((last.length(), head(&last)), (75, head(&second)));
    });
}

#[test]
fn entries_read_the_same_wherever_appends_and_cuts_fall_among_the_blocks() {
    let (device, mut expected) = (device(), Vec::<Vec<u8>>::new());
    let Shared { env, tables, .. } = &*device.store.shared;
    let [before, log, after] = [1, 2, 3].map(|id| LogId(uuid::Uuid::from_u128(id)));
    let (mut txn, mut dice) = (env.write_txn().unwrap(), blake3::Hasher::new().finalize_xof());
    let mut roll = |sides: usize| {
        let mut bytes = [0; 8];
        dice.fill(&mut bytes);
        usize::from_be_bytes(bytes) % sides
    };
    for neighbour in [before, after] {
        tables.append_events(&mut txn, neighbour, 0, &[[7; 20_000]; 3]).unwrap();
    }
    for _ in 0..300 {
        if roll(5) == 0 {
            expected.truncate(roll(expected.len() + 1));
            tables.truncate(&mut txn, log, expected.len() as u64).unwrap();
        }
        let new: Vec<_> = (0..roll(12)).map(|_| vec![roll(256) as u8; 1 << roll(17)]).collect();
        tables.append_events(&mut txn, log, expected.len() as u64, &new).unwrap();
        expected.extend(new);
        let mut entries = tables.entries_of(&txn, log);
        for index in (0..=expected.len()).rev() {
            assert!(entries.get(index as u64).unwrap() == expected.get(index).map(|entry| &entry[..]));
        }
    }
    assert!(tables.blocks.len(&txn).unwrap() > 2);
    tables.truncate(&mut txn, log, 0).unwrap();
    assert_eq!([tables.blocks, tables.entries].map(|table| table.len(&txn).unwrap()), [2, 2]);
}

#[test]
fn a_list_has_the_sessions_that_match_with_the_latest_first_and_the_board_those_with_news() {
    run(async {
        let device = device();
        let id = |number: u64| SessionId::derive(&[&number.to_be_bytes()]);
        let state = |number: u64, revision: u64| {
            let mixed = number * 7 + revision;
            let labels = ["a", "b"].into_iter().take(mixed as usize % 3).map(String::from).collect();
            let filing =
                Filing { status: WorkStatus::ALL[mixed as usize % 4], labels, archived: mixed.is_multiple_of(5) };
            let fresh = Session::new(id(number), device.identity.id(), Owner::Agent(AgentId::derive(&[])), 0);
            Session { revision, filing, updated: revision * 100 + number, report: Some(item("end").id), ..fresh }
        };
        let follow = |number| Record::Watch(Watch::opened(id(number)));
        device.store.write((0..20).map(follow)).await.unwrap();
        for revision in [1, 3, 2] {
            device.store.write((0..40).map(|number| Record::Session(state(number, revision).into()))).await.unwrap();
        }
        device.store.write((20..40).map(follow).chain([Record::Deleted(id(0))])).await.unwrap();

        let all = || (1..40).rev().map(|number| state(number, 3));
        let filters = [None, Some(WorkStatus::Done)].into_iter().cartesian_product([None, Some("b")]);
        for ((status, label), archived) in filters.cartesian_product([false, true]) {
            let matches = |Session { filing, .. }: &Session| {
                filing.archived == archived
                    && status.is_none_or(|it| it == filing.status)
                    && label.is_none_or(|it| filing.labels.contains(it))
            };
            let listed = device.store.read(|view| view.shelved_sessions(archived, status, label)?.collect());
            assert_eq!(listed, Ok(all().filter(matches).collect_vec()));
        }
        let watched = device.store.read(|view| view.watches()?.map_ok(|watch| watch.session).collect());
        assert_eq!(watched, Ok(all().filter(|it| !it.filing.archived).map(|it| it.id).collect_vec()));

        let end = Item { session: Some(id(2)), ..item("end") };
        for (record, news) in
            [(Record::raise(end.clone(), Custody::default()), 1), (Record::close(end.id, 1, end.title), 0)]
        {
            device.store.write([record]).await.unwrap();
            assert_eq!(device.store.read(|view| view.watches_with_news()).unwrap().len(), news);
        }
    });
}

#[test]
fn a_deleted_log_is_dropped_and_then_refused_from_a_device_that_has_not_heard() {
    run(async {
        let [host, relay, stale] = [(); 3].map(|()| device());
        host.append(60, &"x".repeat(10_000), None).await.unwrap();
        for other in [&relay, &stale] {
            other.pull(&host, session()).await.unwrap();
        }
        let events = vec![Arc::new(Event { at: 0, body: Body::Assistant { text: "last".into() } })];
        let tail = Some(Tail { session: session(), first: 60, events, successor: None });
        host.store.write(Batch { tail, records: vec![Record::Deleted(session())] }).await.unwrap();
        host.store
            .write(Batch {
                tail: Some(Tail { session: session(), first: 61, events: Vec::new(), successor: None }),
                records: Vec::new(),
            })
            .await
            .unwrap();
        relay.pull(&host, host.store.control()).await.unwrap();
        for device in [&host, &relay] {
            device.store.ingest(stale.page(session(), 0).unwrap()).await.unwrap();
            assert_eq!(
                device.store.read(|view| Ok((view.head(session())?, view.event(session(), 0)?))),
                Ok((None, None))
            );
        }
    });
}

#[test]
fn a_page_that_was_altered_forged_or_skips_ahead_is_refused_and_a_repeat_is_harmless() {
    run(async {
        let [writer, forger, reader] = [(); 3].map(|()| device());
        writer.append(2, "true", None).await.unwrap();
        reader.pull(&writer, session()).await.unwrap();
        writer.append(2, "true", None).await.unwrap();
        forger.append(4, "true", None).await.unwrap();

        let mut altered = writer.page(session(), 2).unwrap();
        *altered.entries[0].last_mut().unwrap() ^= 1;
        let mut usurped = writer.page(session(), 2).unwrap();
        usurped.seal.writer = forger.identity.id();
        for page in [altered, usurped, forger.page(session(), 2).unwrap(), writer.page(session(), 3).unwrap()] {
            assert!(reader.store.ingest(page).await.is_err());
            assert_eq!(reader.length(), 2);
        }
        for _ in 0..2 {
            reader.store.ingest(writer.page(session(), 0).unwrap()).await.unwrap();
        }
        assert_eq!(reader.length(), 4);
    });
}

#[test]
fn views_are_the_same_in_any_order_of_logs_and_after_folding_anew() {
    run(async {
        let [host, hander, taker] = [(); 3].map(|()| device());
        let (kept, gone, fresh) = (item("kept"), item("gone"), Custody::default());
        host.store.write([&kept, &gone].map(|item| Record::raise(item.clone(), fresh.clone()))).await.unwrap();
        hander
            .store
            .write([kept.id, gone.id].map(|id| Record::custody(id, fresh.handed(Default::default()))))
            .await
            .unwrap();
        taker
            .store
            .write([Record::custody(kept.id, fresh.taken()), Record::close(gone.id, 2, Phrase::verbatim(""))])
            .await
            .unwrap();

        let expected = [Filed { item: kept, closed: None, custody: fresh.taken() }];
        for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
            let reader = device();
            for source in order.map(|index| [&host, &hander, &taker][index]) {
                reader.pull(source, source.store.control()).await.unwrap();
            }
            assert_eq!(reader.inbox(), expected);
            assert_eq!(reader.store.read(|view| view.desk()), Ok(vec![]));

            let Shared { env, tables, me, .. } = &*reader.store.shared;
            let mut txn = env.write_txn().unwrap();
            tables.refold(&mut txn, *me).unwrap();
            txn.commit().unwrap();
            assert_eq!(reader.inbox(), expected);
        }
    });
}

fn note(at: u64, text: Option<&str>) -> Record {
    let id = MemoryId::derive(&[]);
    Record::Memory { id, memory: Latest { at, value: text.map(|text| Memory::new(id, None, "", text, at).unwrap()) } }
}

#[test]
fn erased_text_is_gone_in_any_order_of_logs_and_the_log_is_still_proved_and_paged_alike() {
    run(async {
        let [writer, editor, early, late, newcomer] = [(); 5].map(|()| device());
        let (log, text) = (writer.store.control(), "SECRET ".repeat(280));
        // Each is erased by the next within the commit, and yet they fill pages.
        writer.store.write((0..300).map(|at| note(at, Some(&text)))).await.unwrap();
        editor.store.write([note(300, Some("harmless"))]).await.unwrap();
        for (reader, sources) in [(&early, [&writer, &editor]), (&late, [&editor, &writer])] {
            for source in sources {
                reader.pull(source, source.store.control()).await.unwrap();
            }
        }
        assert_eq!(newcomer.pull(&early, log).await, Ok(3));
        newcomer.pull(&late, editor.store.control()).await.unwrap();

        let holds_it = |device: &Device| device.page(log, 299).unwrap().entries[0].windows(6).any(|it| it == b"SECRET");
        assert!(holds_it(&writer));
        for reader in [&early, &late, &newcomer] {
            assert!(!holds_it(reader));
            assert_eq!(reader.store.verify(), Ok(301));
            assert_eq!(reader.store.read(|view| view.head(log)), writer.store.read(|view| view.head(log)));
            assert_eq!(reader.store.read(|view| view.memories()).unwrap()[0].text, "harmless");
        }
        let last_page = writer.store.read(|view| view.tables.seals.values_from_last(&view.txn)?.next().unwrap());
        let whole = writer.page(log, last_page.unwrap().len).unwrap();
        assert!(early.store.read(|view| view.divergence(&whole)).unwrap().is_none(), "erasing is no fork");
    });
}

#[test]
fn an_answer_is_erased_on_a_device_that_gets_its_item_only_as_a_husk() {
    run(async {
        let [host, other, late] = [(); 3].map(|()| device());
        let raised = Item { session: Some(session()), ..item("asked") };
        host.store.write([Record::raise(raised.clone(), Custody::default())]).await.unwrap();
        other.store.write([Record::close(raised.id, 1, Phrase::verbatim("SECRET"))]).await.unwrap();
        let items = host.store.read(|view| view.items_raised_in(session())).unwrap();
        host.store.write([Record::Deleted(session()), Record::Forgotten(items)]).await.unwrap();
        for source in [&host, &other] {
            late.pull(source, source.store.control()).await.unwrap();
        }
        let holds_it = |device: &Device| {
            device.page(other.store.control(), 0).unwrap().entries[0].windows(6).any(|it| it == b"SECRET")
        };
        assert_eq!([&other, &late].map(holds_it), [true, false]);
    });
}

#[test]
fn an_entry_from_a_newer_banz_is_kept_and_passed_on() {
    run(async {
        let [newer, relay, reader] = [(); 3].map(|()| device());
        let entries =
            [encode(&serde_json::json!({"Novel": {}})), encode(&Record::raise(item("known"), Custody::default()))];
        let mut head = Head::empty(newer.store.control(), LogKind::Control, newer.identity.id());
        entries.iter().for_each(|entry| head.push(entry));
        head.sign(&newer.identity);
        let page = Page { log: head.log, kind: head.kind, entries: entries.map(Into::into).into(), seal: head.seal };
        relay.store.ingest(page.clone()).await.unwrap();
        reader.pull(&relay, head.log).await.unwrap();
        assert_eq!((reader.page(head.log, 0), reader.inbox().len()), (Some(page), 1));
    });
}

#[test]
fn writes_that_wait_together_are_all_kept_in_order() {
    run(async {
        let device = device();
        let writes =
            (0..3000).map(|index| device.store.write([Record::raise(item(&index.to_string()), Custody::default())]));
        assert!(join_all(writes).await.iter().all(Result::is_ok));
        assert_eq!(device.inbox().len(), 3000);
        let first = device.page(device.store.control(), 0).unwrap().entries.remove(0);
        assert_eq!(decode::<Record>(&first).unwrap(), Record::raise(item("0"), Custody::default()));
    });
}

#[test]
fn a_store_of_another_device_is_refused() {
    let device = device();
    let Shared { env, tables, .. } = &*device.store.shared;
    assert_eq!(prepare(env, tables, DeviceId([0; 32])).unwrap_err().key(), "store-of-another-device");
}
