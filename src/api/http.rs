//! HTTP and WebSocket on loopback. Any page in the user's browser can send requests here, so
//! each must have the token, our own `Host`, and no foreign `Origin`.

use std::convert::Infallible;
use std::future::ready;

use axum::extract::ws::{Message, WebSocketUpgrade};
use axum::extract::{DefaultBodyLimit, Path, Query, Request, State};
use axum::http::header::{ACCEPT_LANGUAGE, AUTHORIZATION, CONTENT_TYPE, HOST, ORIGIN};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Extension, Router};
use futures_util::future::OptionFuture;
use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;
use uuid::Uuid;

use super::FRAME_BYTES_MAX;
use super::conversation::converse;
use crate::actors::Host;
use crate::locale::{Fault, Language, Result};
use crate::model::access::Caller;
use crate::model::fault::Class;
use crate::model::id::{BrowserId, RequestId};
use crate::model::reply::Failure;
use crate::model::request::{self, Call};
use crate::phrase;

pub fn routes() -> Router<Host> {
    Router::new()
        .route("/", get(async |headers: HeaderMap| language(&headers).say(&phrase!("web-front"))))
        .route("/api/socket", get(socket))
        .route("/api/{method}", post(call))
        .layer(DefaultBodyLimit::max(FRAME_BYTES_MAX))
}

pub async fn serve(listener: TcpListener, host: Host) -> Infallible {
    let routes = routes().layer(from_fn_with_state(host.clone(), guard)).with_state(host);
    // It retries a failed accept by itself, and so never returns.
    _ = axum::serve(listener.tap_io(|stream| _ = stream.set_nodelay(true)), routes).await;
    std::future::pending().await
}

#[derive(Deserialize)]
struct Login {
    token: String,
}

async fn guard(State(host): State<Host>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let ours =
        |authority: &str| authority == host.web.to_string() || authority == format!("localhost:{}", host.web.port());
    if !ours(header(headers, HOST)) || !is_from(headers, "http") {
        return failure(StatusCode::FORBIDDEN, &phrase!("foreign-origin"), language(headers));
    }
    // A browser can't set headers on a WebSocket.
    let in_query = Query::<Login>::try_from_uri(request.uri()).map(|login| login.0.token).unwrap_or_default();
    let token = header(headers, AUTHORIZATION).strip_prefix("Bearer ").unwrap_or(&in_query);
    if !bool::from(token.as_bytes().ct_eq(host.token.as_bytes())) {
        return failure(StatusCode::UNAUTHORIZED, &phrase!("bad-token"), language(headers));
    }
    next.run(request).await
}

/// Whether it comes from the site that it is addressed to, or from no page at all.
pub fn is_from(headers: &HeaderMap, scheme: &str) -> bool {
    !headers.contains_key(ORIGIN) || header(headers, ORIGIN) == format!("{scheme}://{}", header(headers, HOST))
}

async fn call(State(host): State<Host>, Path(method): Path<String>, headers: HeaderMap, params: String) -> Response {
    let language = language(&headers);
    let reply = async {
        let id = match header(&headers, "idempotency-key") {
            "" => Uuid::new_v4(),
            key => key.parse().map_err(|error| phrase!("bad-request", detail = format!("Idempotency-Key: {error}")))?,
        };
        let request = request::Request::parse(&method, if params.is_empty() { "{}" } else { &params })?;
        host.call(Call::keyed(RequestId(id), Caller::Person, language, request)).await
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
            () = converse(host.clone(), Caller::Person, input, output) => {}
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
