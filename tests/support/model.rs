//! A scripted model on loopback, which speaks Anthropic's Messages API.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::Body;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::sync::watch;

/// The answer to one call of the model.
#[derive(Clone)]
pub enum Step {
    Say(String),
    /// Streams the first part, and the second only once the gate is open.
    SayAround(&'static str, Gate, &'static str),
    /// `$item` in the input stands for the item that the secretary was last handed.
    Use(String, Value),
    Fail(u16, &'static str),
    After(Gate, Box<Step>),
}

impl Step {
    pub fn say(text: &str) -> Self {
        Self::Say(text.into())
    }

    pub fn run(command: &str) -> Self {
        Self::Use("Bash".into(), json!({"command": command}))
    }

    /// One of the secretary's tools.
    pub fn banz(tool: &str, input: Value) -> Self {
        Self::Use(format!("mcp__banz__{tool}"), input)
    }
}

#[derive(Clone, Default)]
pub struct Gate(Arc<watch::Sender<bool>>);

impl Gate {
    pub fn open(&self) {
        self.0.send_replace(true);
    }

    async fn opened(&self) {
        self.0.subscribe().wait_for(|&open| open).await.unwrap();
    }
}

/// A call that the model got.
#[derive(Clone)]
pub struct Call {
    pub key: String,
    /// The message that began the turn.
    pub prompt: String,
    pub body: Value,
}

#[derive(Default)]
struct Memory {
    scripts: Vec<(String, Vec<Step>)>,
    calls: Vec<Call>,
}

pub struct Model {
    pub url: String,
    memory: Arc<Mutex<Memory>>,
}

impl Model {
    pub fn start() -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let model = Self { url: format!("http://{}", listener.local_addr().unwrap()), memory: Arc::default() };
        let routes = Router::new().route("/v1/messages", post(answer));
        let routes = routes.layer(DefaultBodyLimit::disable()).with_state(model.memory.clone());
        let serve = async { axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), routes).await };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        std::thread::spawn(move || runtime.block_on(serve));
        model
    }

    /// A turn whose message holds `phrase` takes these steps, one for each call. The latest
    /// script that matches is used. Beyond its end, or with none, the model says "ok".
    pub fn on(&self, phrase: &str, steps: impl IntoIterator<Item = Step>) {
        self.memory.lock().unwrap().scripts.push((phrase.into(), steps.into_iter().collect()));
    }

    pub fn calls(&self) -> Vec<Call> {
        self.memory.lock().unwrap().calls.clone()
    }

    /// The latest call in a turn whose message holds `phrase`.
    #[track_caller]
    pub fn call_about(&self, phrase: &str) -> Call {
        super::until(phrase, || self.calls().into_iter().rfind(|call| call.prompt.contains(phrase)))
    }
}

async fn answer(
    State(memory): State<Arc<Mutex<Memory>>>,
    headers: HeaderMap,
    axum::Json(body): axum::Json<Value>,
) -> Response {
    let mut step = Step::say("ok");
    // Calls without tools are the program's own errands, such as making up a title.
    if body["tools"].as_array().is_some_and(|tools| !tools.is_empty()) {
        let (prompt, calls_since) = turn(&body);
        let mut memory = memory.lock().unwrap();
        let script = memory.scripts.iter().rfind(|(phrase, _)| prompt.contains(phrase));
        step = script.and_then(|(_, steps)| steps.get(calls_since).cloned()).unwrap_or(step);
        if let (Step::Use(_, input), Some((_, rest))) = (&mut step, prompt.split_once(r#""item":""#)) {
            *input = input.to_string().replace("$item", &rest[..36]).parse().unwrap();
        }
        let key = headers.get("x-api-key").map_or("", |key| key.to_str().unwrap()).into();
        memory.calls.push(Call { key, prompt, body: body.clone() });
    }
    respond(step, &body["model"]).await
}

/// The latest message from banz, and how many calls have been answered since.
fn turn(body: &Value) -> (String, usize) {
    let mut answered = 0;
    for message in body["messages"].as_array().unwrap().iter().rev() {
        let content = &message["content"];
        let blocks = content.as_array().into_iter().flatten().map(|block| &block["text"]);
        let mut texts = blocks.chain([content]).filter_map(Value::as_str);
        match message["role"].as_str().unwrap() {
            "assistant" => answered += 1,
            "user" if let Some(text) = texts.rfind(|text| !text.starts_with("<system-reminder>")) => {
                return (text.into(), answered);
            }
            _ => {}
        }
    }
    (String::new(), answered)
}

async fn respond(step: Step, model: &Value) -> Response {
    let event = |kind: &str, mut data: Value| {
        data["type"] = kind.into();
        format!("event: {kind}\ndata: {data}\n\n")
    };
    let delta = |delta: Value| event("content_block_delta", json!({"index": 0, "delta": delta}));
    let words = |text: &str| delta(json!({"type": "text_delta", "text": text}));
    let text = json!({"type": "text", "text": ""});
    let unique = uuid::Uuid::new_v4().simple();
    let (block, before, gate, after) = match step {
        Step::Say(said) => (text, said.split_inclusive(' ').map(words).collect(), None, String::new()),
        Step::SayAround(first, gate, second) => (text, words(first), Some(gate), words(second)),
        Step::Use(name, input) => (
            json!({"type": "tool_use", "id": format!("toolu_{unique}"), "name": name, "input": {}}),
            delta(json!({"type": "input_json_delta", "partial_json": input.to_string()})),
            None,
            String::new(),
        ),
        Step::After(gate, step) => {
            gate.opened().await;
            return Box::pin(respond(*step, model)).await;
        }
        Step::Fail(status, message) => {
            let error = json!({"type": "error", "error": {"type": "api_error", "message": message}});
            return (StatusCode::from_u16(status).unwrap(), [("x-should-retry", "false")], axum::Json(error))
                .into_response();
        }
    };
    let usage = json!({"input_tokens": 100, "output_tokens": 10});
    let message = json!({"id": format!("msg_{unique}"), "type": "message", "role": "assistant", "model": model, "content": [], "usage": usage});
    let stop_reason = if block["type"] == "tool_use" { "tool_use" } else { "end_turn" };
    let head = event("message_start", json!({"message": message}))
        + &event("content_block_start", json!({"index": 0, "content_block": block}))
        + &before;
    let tail = after
        + &event("content_block_stop", json!({"index": 0}))
        + &event("message_delta", json!({"delta": {"stop_reason": stop_reason}, "usage": usage}))
        + &event("message_stop", json!({}));
    let tail = async move {
        if let Some(gate) = gate {
            gate.opened().await;
        }
        tail
    };
    let events = stream::iter([head]).chain(stream::once(tail)).map(Ok::<_, Infallible>);
    ([("content-type", "text/event-stream")], Body::from_stream(events)).into_response()
}
