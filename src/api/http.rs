//! HTTP and WebSocket on loopback. Any page in the user's browser can send requests here, so
//! each must have the token, our own `Host`, and no foreign `Origin`.

use std::convert::Infallible;
use std::future::ready;

use axum::extract::ws::{Message, WebSocketUpgrade};
use axum::extract::{ConnectInfo, DefaultBodyLimit, Path, Query, Request, State};
use axum::http::header::{ACCEPT, ACCEPT_LANGUAGE, AUTHORIZATION, CONTENT_TYPE, COOKIE, HOST, ORIGIN, SET_COOKIE};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};
use cookie::{Cookie, SameSite};
use futures_util::future::OptionFuture;
use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;
use uuid::Uuid;

use super::conversation::converse;
use super::peer::Peer;
use super::{FRAME_BYTES_MAX, page};
use crate::actors::Host;
use crate::locale::{Fault, Language, Result};
use crate::model::access::Caller;
use crate::model::fault::Class;
use crate::model::id::{BrowserId, RequestId, short};
use crate::model::reply::Failure;
use crate::model::request::{self, Call};
use crate::phrase;

/// The longest that browsers keep one.
const COOKIE_DAYS: i64 = 400;

pub fn routes() -> Router<Host> {
    Router::new()
        .route("/api/socket", get(socket))
        .route("/api/{method}", post(call))
        .fallback_service(get(page::file))
        .layer(DefaultBodyLimit::max(FRAME_BYTES_MAX))
}

pub async fn serve(listener: TcpListener, host: Host) -> Infallible {
    let routes = routes().layer(from_fn_with_state(host.clone(), guard)).with_state(host);
    // It retries a failed accept by itself, and so never returns.
    _ = axum::serve(listener, routes.into_make_service_with_connect_info::<Peer>()).await;
    std::future::pending().await
}

#[derive(Deserialize)]
struct Login {
    token: String,
}

async fn guard(
    State(host): State<Host>,
    ConnectInfo(peer): ConnectInfo<Peer>,
    mut request: Request,
    next: Next,
) -> Response {
    let headers = request.headers();
    let ours =
        |authority: &str| authority == host.web.to_string() || authority == format!("localhost:{}", host.web.port());
    if !ours(header(headers, HOST)) || !is_from(headers, "http") {
        return failure(StatusCode::FORBIDDEN, &phrase!("foreign-origin"), language(headers));
    }
    // A browser can't set headers on a WebSocket.
    let in_query = Query::<Login>::try_from_uri(request.uri()).map(|login| login.0.token).unwrap_or_default();
    let token = header(headers, AUTHORIZATION).strip_prefix("Bearer ").unwrap_or(&in_query);
    let (pass, is_page) = (page_pass(&host), !request.uri().path().starts_with("/api/"));
    let same = |given: &str, ours: &str| bool::from(given.as_bytes().ct_eq(ours.as_bytes()));
    match same(token, &host.token) {
        true if is_page => ([(SET_COOKIE, pass.to_string())], next.run(request).await).into_response(),
        true => match peer.caller(&host).await {
            Some(caller) => {
                request.extensions_mut().insert(caller);
                next.run(request).await
            }
            None => failure(StatusCode::FORBIDDEN, &phrase!("another-user"), language(request.headers())),
        },
        // Not with a wrong token, which the page would keep in place of the right one.
        false
            if is_page
                && token.is_empty()
                && cookie(headers, pass.name()).is_some_and(|it| same(it.value(), pass.value())) =>
        {
            next.run(request).await
        }
        false => stranger(&request, &phrase!("bad-token")),
    }
}

/// Lets a bookmark load the page, which keeps the token itself. Every other server on loopback
/// is sent this cookie too, so it opens nothing of the API.
fn page_pass(host: &Host) -> Cookie<'static> {
    let value = blake3::Hash::from(blake3::derive_key("banz page pass", host.token.as_bytes()));
    lasting_cookie(format!("banz-{}", short(host.me)), value.to_string())
}

pub fn lasting_cookie(name: String, value: String) -> Cookie<'static> {
    // A link from another app is cross-site, and a strict cookie wouldn't come with it.
    let cookie = Cookie::build((name, value)).path("/").http_only(true).same_site(SameSite::Lax);
    cookie.max_age(cookie::time::Duration::days(COOKIE_DAYS)).build()
}

pub fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<Cookie<'a>> {
    Cookie::split_parse(header(headers, COOKIE)).flatten().find(|it| it.name() == name)
}

/// In plain words, where it is a person who will read it.
pub fn stranger(request: &Request, fault: &Fault) -> Response {
    let language = language(request.headers());
    if header(request.headers(), ACCEPT).contains("text/html") {
        return (StatusCode::UNAUTHORIZED, language.explain(fault)).into_response();
    }
    failure(StatusCode::UNAUTHORIZED, fault, language)
}

/// Whether it comes from the site that it is addressed to, or from no page at all.
pub fn is_from(headers: &HeaderMap, scheme: &str) -> bool {
    !headers.contains_key(ORIGIN) || header(headers, ORIGIN) == format!("{scheme}://{}", header(headers, HOST))
}

async fn call(
    State(host): State<Host>,
    Extension(caller): Extension<Caller>,
    Path(method): Path<String>,
    headers: HeaderMap,
    params: String,
) -> Response {
    let language = language(&headers);
    let reply = async {
        let id = match header(&headers, "idempotency-key") {
            "" => Uuid::new_v4(),
            key => key.parse().map_err(|error| phrase!("bad-request", detail = format!("Idempotency-Key: {error}")))?,
        };
        let request = request::Request::parse(&method, if params.is_empty() { "{}" } else { &params })?;
        host.call(Call::keyed(RequestId(id), caller, language, request)).await
    };
    match reply.await {
        Ok(json) => ([(CONTENT_TYPE, "application/json")], json).into_response(),
        Err(fault) if fault.class() == Class::Malformed => failure(StatusCode::BAD_REQUEST, &fault, language),
        Err(fault) if fault.class() == Class::Unknown => failure(StatusCode::NOT_FOUND, &fault, language),
        Err(fault) => failure(StatusCode::UNPROCESSABLE_ENTITY, &fault, language),
    }
}

async fn socket(
    State(host): State<Host>,
    Extension(caller): Extension<Caller>,
    browser: Option<Extension<BrowserId>>,
    upgrade: WebSocketUpgrade,
) -> Response {
    let upgrade = upgrade.read_buffer_size(8 << 10).max_message_size(FRAME_BYTES_MAX).max_frame_size(FRAME_BYTES_MAX);
    upgrade.on_upgrade(async move |socket| {
        let (output, input) = socket.split();
        let input = tokio_stream::StreamExt::map_while(input, Result::ok)
            .filter_map(|message| ready(if let Message::Text(text) = message { Some(text.to_string()) } else { None }));
        let output = output.with(|text: String| ready(Ok::<_, axum::Error>(Message::text(text))));
        tokio::select! {
            biased;
            Some(()) = OptionFuture::from(browser.map(|Extension(browser)| host.gateway.revoked(browser))) => {}
            () = converse(host.clone(), caller, input, output) => {}
        }
    })
}

pub fn failure(status: StatusCode, fault: &Fault, language: Language) -> Response {
    (status, axum::Json(serde_json::json!({"error": Failure::new(fault, language)}))).into_response()
}

pub fn language(headers: &HeaderMap) -> Language {
    header(headers, ACCEPT_LANGUAGE).to_owned().into()
}

pub fn header(headers: &HeaderMap, name: impl axum::http::header::AsHeaderName) -> &str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}
