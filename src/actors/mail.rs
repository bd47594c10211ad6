//! The mailbox is the only way into an actor.
//!
//! actix can run a stream's or a timer's callback in the middle of an [`AtomicResponse`], and
//! after it was cancelled. So here they only post messages, which wait their turn like any other.

use std::time::Duration;

use actix::{Actor, AsyncContext, AtomicResponse, Context, Handler, Message, WrapFuture, fut};
use futures_util::stream::{self, AbortHandle};
use futures_util::{FutureExt, Stream, StreamExt};

/// Dropping it ends the work. A message that it had already posted still arrives.
#[must_use]
pub struct Posting(AbortHandle);

impl Drop for Posting {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// The actor takes no other message until `work` is done, even if its caller has gone.
pub fn alone<A: Actor, T>(actor: &A, work: impl Future<Output = T> + 'static) -> AtomicResponse<A, T> {
    AtomicResponse::new(Box::pin(work.into_actor(actor)))
}

/// Posts each message once the one before has been handled. A panic in `messages` is the actor's.
pub fn post_all<A, M>(context: &mut Context<A>, messages: impl Stream<Item = M> + 'static)
where
    A: Actor<Context = Context<A>> + Handler<M>,
    M: Message<Result = ()> + Send + 'static,
{
    let address = context.address();
    #[expect(clippy::disallowed_methods, reason = "this future never touches the actor")]
    context.spawn(fut::wrap_future(messages.for_each(move |message| address.send(message).map(drop))));
}

pub fn post_until_dropped<A, M>(context: &mut Context<A>, messages: impl Stream<Item = M> + 'static) -> Posting
where
    A: Actor<Context = Context<A>> + Handler<M>,
    M: Message<Result = ()> + Send + 'static,
{
    let (messages, handle) = stream::abortable(messages);
    post_all(context, messages);
    Posting(handle)
}

pub fn after<M>(wait: Duration, message: M) -> impl Stream<Item = M> {
    tokio::time::sleep(wait).map(|()| message).into_stream()
}

/// Says what each of an actor's messages is answered with.
macro_rules! answers {
    ($($message:ty => $answer:ty),+ $(,)?) => {$(
        impl actix::Message for $message {
            type Result = $answer;
        }
    )+};
}

pub(super) use answers;
