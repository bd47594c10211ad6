//! One client's connection: many requests and follows at once, answered as each is ready.

use std::collections::HashMap;
use std::pin::pin;
use std::time::Duration;

use futures_util::stream::{self, AbortHandle, BoxStream, SelectAll};
use futures_util::{Sink, SinkExt, Stream, StreamExt, TryFutureExt, TryStreamExt};
use serde_json::value::RawValue;

use super::frames::{ClientFrame, NodeFrame, UNFOLLOW, WATCH};
use crate::actors::{Follower, Host};
use crate::locale::{Fault, Language, Result};
use crate::model::access::Caller;
use crate::model::id::RequestId;
use crate::model::reply::Failure;
use crate::model::request::{Call, Request, SessionFollow, parse_params};
use crate::phrase;

/// Open requests and follows on one connection. More are refused.
const OPEN_MAX: usize = 256;
/// Changes that come closer together are told as one.
const WATCH_PAUSE: Duration = Duration::from_millis(100);

enum Step {
    Frame(NodeFrame),
    End(RequestId),
}

/// A slow client holds up only itself: its follows fall behind, and catch up from the store.
pub async fn converse(host: Host, caller: Caller, input: impl Stream<Item = String>, output: impl Sink<String>) {
    let (mut input, mut output) = (pin!(input), pin!(output));
    // Unlike a map of streams, this polls only those that have something.
    let (mut open, mut handles) = (SelectAll::new(), HashMap::<RequestId, AbortHandle>::new());
    loop {
        let reply = tokio::select! {
            Some(next) = open.next() => match next {
                Step::Frame(frame) => frame,
                Step::End(id) => {
                    handles.remove(&id);
                    continue;
                }
            },
            text = input.next() => {
                let Some(text) = text else { return };
                match parse_params::<ClientFrame>(&text) {
                    Err(fault) => failure(None, &fault, Language::default()),
                    Ok(frame) if frame.method == UNFOLLOW => {
                        handles.remove(&frame.id).inspect(AbortHandle::abort);
                        result(frame.id, "{}".into())
                    }
                    Ok(frame) if handles.len() >= OPEN_MAX => {
                        failure(Some(frame.id), &phrase!("too-many-requests", max = OPEN_MAX), frame.language)
                    }
                    Ok(frame) => {
                        let steps = answer(host.clone(), caller, &frame).map(Step::Frame).chain(stream::iter([Step::End(frame.id)]));
                        let (steps, handle) = stream::abortable(steps);
                        handles.insert(frame.id, handle).inspect(AbortHandle::abort);
                        open.push(steps);
                        continue;
                    }
                }
            }
        };
        if output.send(serde_json::to_string(&reply).expect("frames are plain data")).await.is_err() {
            return;
        }
    }
}

fn answer(host: Host, caller: Caller, frame: &ClientFrame) -> BoxStream<'static, NodeFrame> {
    let (id, language) = (frame.id, frame.language);
    let params = frame.params.map_or("{}", RawValue::get);
    let or_failure = move |frame: Result<NodeFrame>| frame.unwrap_or_else(|fault| failure(Some(id), &fault, language));
    if frame.method == SessionFollow::NAME {
        let follow = parse_params(params);
        let next = move |mut follower: Follower| async move {
            let updates = Some(follower.next().await?);
            Ok(Some((
                NodeFrame { id: Some(id), updates, stored: Some(follower.stored()), ..NodeFrame::default() },
                follower,
            )))
        };
        let follower = async move { host.follow(follow?, language).await };
        follower.map_ok(move |follower| stream::try_unfold(follower, next)).try_flatten_stream().map(or_failure).boxed()
    } else if frame.method == WATCH {
        tokio_stream::StreamExt::throttle(host.changes(), WATCH_PAUSE).map(move |()| result(id, "{}".into())).boxed()
    } else {
        let (request, unattended) = (Request::parse(&frame.method, params), frame.unattended);
        let reply = async move {
            let call = Call::keyed(id, caller, language, request?);
            if unattended { host.call_unattended(call).await } else { host.call(call).await }
        };
        stream::once(reply).map_ok(move |json| result(id, json)).map(or_failure).boxed()
    }
}

fn result(id: RequestId, json: String) -> NodeFrame {
    NodeFrame { id: Some(id), result: RawValue::from_string(json).ok(), ..NodeFrame::default() }
}

fn failure(id: Option<RequestId>, fault: &Fault, language: Language) -> NodeFrame {
    NodeFrame { id, error: Some(Failure::new(fault, language)), ..NodeFrame::default() }
}
