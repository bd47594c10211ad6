//! The JSON frames of the Unix socket (one a line) and of the WebSocket (one a message).

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::locale::Language;
use crate::model::event::Seq;
use crate::model::id::RequestId;
use crate::model::line::Update;
use crate::model::reply::Failure;

/// Is answered at once, and again whenever a list may have changed.
pub const WATCH: &str = "watch";
/// Ends the `session_follow` or `watch` that has the same id.
pub const UNFOLLOW: &str = "unfollow";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClientFrame<'a> {
    pub id: RequestId,
    pub method: Cow<'a, str>,
    #[serde(borrow)]
    pub params: Option<&'a RawValue>,
    #[serde(default)]
    pub language: Language,
    /// A page asks this by itself, so it is no sign that the person is there.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unattended: bool,
}

/// Holds one of `result`, `updates` and `error`.
#[derive(Default, Serialize, Deserialize)]
pub struct NodeFrame {
    /// Missing only if the client's frame had none that could be read.
    pub id: Option<RequestId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub updates: Option<Vec<Update>>,
    /// With `updates`: where to follow from after a lost connection.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stored: Option<Seq>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Failure>,
}
