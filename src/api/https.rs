//! The API over HTTPS, for a browser that a one-time link has let in. Anyone on the network can
//! connect here, so a connection is given little until it has shown its cookie.

use std::convert::Infallible;
use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Query, Request, State};
use axum::http::header::{CACHE_CONTROL, CONNECTION, HOST, SET_COOKIE, USER_AGENT};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::{Next, from_fn_with_state, map_response};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Extension, Router};
use futures_util::future::OptionFuture;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use serde::Deserialize;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

use super::http::{self, failure, header, language};
use crate::actors::{Entrance, Host};
use crate::model::access::Caller;
use crate::model::id::{BrowserId, short};
use crate::phrase;

/// More are dropped at once, so that a flood can't take the node's file descriptors.
const CONNECTIONS_MAX: usize = 256;
const CONNECTIONS_PER_HOST_MAX: usize = 32;
/// For the handshake, and for each request's headers.
const PATIENCE: Duration = Duration::from_secs(10);

pub async fn serve(host: Host) -> Infallible {
    let mut entrances = host.gateway.entrance.subscribe();
    loop {
        let entrance = entrances.borrow_and_update().clone();
        tokio::select! {
            Some(Err(error)) = OptionFuture::from(entrance.map(|it| attend(&host, it))) => {
                tracing::warn!("cannot accept a browser: {error}");
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
            _ = entrances.changed() => {}
        }
    }
}

async fn attend(host: &Host, entrance: Arc<Entrance>) -> io::Result<Infallible> {
    let routes = http::routes()
        .layer(from_fn_with_state(host.clone(), require_cookie))
        .route("/login", get(login).head(async || StatusCode::NO_CONTENT))
        .layer(from_fn_with_state(host.clone(), require_own_site))
        .layer(map_response(hang_up_on_strangers))
        .with_state(host.clone());
    let (listener, tls) =
        (TcpListener::from_std(entrance.listener.try_clone()?)?, TlsAcceptor::from(entrance.tls.clone()));
    let (mut connections, mut callers) = (JoinSet::new(), Vec::<(AbortHandle, IpAddr)>::new());
    loop {
        let Ok((stream, from)) = listener.accept().await else {
            tokio::time::sleep(Duration::from_secs(1)).await;
            continue;
        };
        while connections.try_join_next().is_some() {}
        callers.retain(|(task, _)| !task.is_finished());
        if callers.len() < CONNECTIONS_MAX
            && callers.iter().filter(|(_, ip)| *ip == from.ip()).count() < CONNECTIONS_PER_HOST_MAX
        {
            callers.push((connections.spawn(converse(stream, tls.clone(), routes.clone())), from.ip()));
        }
    }
}

async fn converse(stream: TcpStream, tls: TlsAcceptor, routes: Router) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let stream = TokioIo::new(timeout(PATIENCE, tls.accept(stream)).await??);
    let mut server = hyper::server::conn::http1::Builder::new();
    let serving = server
        .timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .serve_connection(stream, TowerToHyperService::new(routes));
    serving.with_upgrades().await.map_err(io::Error::other)
}

async fn hang_up_on_strangers(mut response: Response) -> Response {
    if response.extensions().get::<BrowserId>().is_none() {
        response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

/// Any address can be this device's, behind a router. A name that someone else controls can't.
async fn require_own_site(State(host): State<Host>, request: Request, next: Next) -> Response {
    let authority = header(request.headers(), HOST);
    let is_ours = |name: &str| {
        name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || host.https_name().into_iter().chain(["localhost"]).any(|ours| ours.eq_ignore_ascii_case(name))
    };
    if authority.parse::<Authority>().is_ok_and(|it| is_ours(it.host())) && http::is_from(request.headers(), "https") {
        return next.run(request).await;
    }
    failure(StatusCode::FORBIDDEN, &phrase!("foreign-origin"), language(request.headers()))
}

async fn require_cookie(State(host): State<Host>, mut request: Request, next: Next) -> Response {
    let refusal = http::stranger(&request, &phrase!("not-let-in"));
    let cookie = http::cookie(request.headers(), &cookie_name(&host));
    let Some(browser) = cookie.and_then(|cookie| host.gateway.browser_with(cookie.value())) else { return refusal };
    request.extensions_mut().insert(browser);
    request.extensions_mut().insert(Caller::Person);
    tokio::select! {
        response = next.run(request) => (Extension(browser), response).into_response(),
        () = host.gateway.revoked(browser) => refusal,
    }
}

/// Cookies don't tell ports apart, and one machine can have several nodes.
fn cookie_name(host: &Host) -> String {
    format!("__Host-banz-{}", short(host.me))
}

#[derive(Deserialize)]
struct Login {
    #[serde(default)]
    code: String,
}

async fn login(State(host): State<Host>, Query(Login { code }): Query<Login>, headers: HeaderMap) -> Response {
    match host.let_browser_in(&code, header(&headers, USER_AGENT)).await {
        Ok(secret) => {
            let mut cookie = http::lasting_cookie(cookie_name(&host), secret);
            cookie.set_secure(true);
            ([(SET_COOKIE, cookie.to_string()), (CACHE_CONTROL, "no-store".into())], Redirect::to("/")).into_response()
        }
        Err(fault) => (StatusCode::UNAUTHORIZED, language(&headers).explain(&fault)).into_response(),
    }
}
