//! What one device does at another's request.

use futures_util::FutureExt;
use futures_util::future::BoxFuture;

use crate::actors::Host;
use crate::actors::door::json;
use crate::actors::secretary::{Hold, SecretaryActor};
use crate::locale::Result;
use crate::net::wire::Errand;

impl Host {
    /// Boxed, because an errand can lead to another.
    pub(in crate::actors) fn run_errand(&self, errand: Errand) -> BoxFuture<'_, Result<String>> {
        let run = async move {
            match errand {
                Errand::Call(call) => return self.serve_forwarded(*call).await,
                Errand::CatchUp => self.store.flush().await?,
                Errand::Check(engine) => {
                    self.check_not_server()?;
                    self.programs.check_secretary(engine).await?;
                }
                Errand::Move { to, engine } => self.move_secretary(to, engine).await?,
                Errand::Inspect { agent, choice } => return self.inspect(agent, choice).await.map(|it| json(&it)),
                Errand::Adopt(session) => self.adopt(session).await?,
                Errand::Hold(claim) => {
                    self.await_claim(claim).await?;
                    self.send::<SecretaryActor, _, _>((), Hold).await?;
                }
            }
            Ok("{}".into())
        };
        run.boxed()
    }
}
