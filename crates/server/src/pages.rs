//! The pages: static files inside the binary. They route themselves, so any other path gets `index.html`.

use axum::http::{Method, Uri, header};
use axum::response::{IntoResponse, Response};

use crate::error::{Error, Result};

const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/pages.rs"));
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; \
                      connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'";

pub async fn serve(method: Method, uri: Uri) -> Result<Response> {
    let first = uri.path().split('/').nth(1).unwrap_or_default();
    let file = |wanted: &str| FILES.iter().find(|(path, _)| *path == wanted);
    let page = || file("/index.html").filter(|_| !matches!(first, "v1" | "assets" | ".well-known"));
    let found = file(uri.path()).or_else(page).filter(|_| matches!(method, Method::GET | Method::HEAD));
    let (path, bytes) = found.ok_or_else(|| Error::not_found("route"))?;
    // An asset's name contains the hash of its content.
    let cache = if first == "assets" { "public, max-age=31536000, immutable" } else { "no-cache" };
    let headers = [
        (header::CONTENT_TYPE, media_type(path)),
        (header::CACHE_CONTROL, cache),
        (header::CONTENT_SECURITY_POLICY, POLICY),
    ];
    Ok((headers, *bytes).into_response())
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next().unwrap_or_default() {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "woff2" => "font/woff2",
        "json" | "webmanifest" => "application/json",
        _ => "application/octet-stream",
    }
}
