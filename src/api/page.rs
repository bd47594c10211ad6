//! The workbench's files, which the build has compressed.

use axum::http::header::{
    CACHE_CONTROL, CONTENT_ENCODING, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};

#[derive(rust_embed::Embed)]
#[folder = "web/dist"]
struct Files;

/// Nothing runs, loads or is sent that isn't the node's own, whatever a model or a contact writes.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; \
    connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// An address that names no file is one of the page's own.
pub async fn file(uri: Uri) -> Response {
    let path = uri.path().trim_start_matches('/');
    // Their names change with their content.
    let is_asset = path.starts_with("assets/");
    let name = if is_asset || path == "notices.js" { path } else { "index.html" };
    let Some(file) = Files::get(&format!("{name}.gz")) else { return StatusCode::NOT_FOUND.into_response() };
    let headers = [
        (CONTENT_TYPE, mime_guess::from_path(name).first_raw().unwrap_or("application/octet-stream")),
        (CONTENT_ENCODING, "gzip"),
        (CACHE_CONTROL, if is_asset { "private, max-age=31536000, immutable" } else { "no-store" }),
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "no-referrer"),
    ];
    (headers, file.data).into_response()
}
