//! Keeping other sites from reading or changing the corpus through the user's browser.

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::failure::Failure;

const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];
const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; \
         form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    // With no-referrer, a browser may send the page's own origin as null.
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// Any port will do, since a tunnel may change it.
fn is_own(headers: &HeaderMap, is_page: bool) -> bool {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text("host").unwrap_or_default();
    let is_loopback = |host: Authority| LOOPBACK.iter().any(|name| host.host().eq_ignore_ascii_case(name));
    !host.contains('@')
        && host.parse().is_ok_and(is_loopback)
        && text("origin").is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
        // An image or a script tag sends no origin, and could still start work. A link to the page is harmless.
        && (is_page || text("sec-fetch-site").is_none_or(|site| ["same-origin", "none"].contains(&site)))
}

pub(crate) async fn guard(request: Request, next: Next) -> Response {
    let mut response = match is_own(request.headers(), request.uri().path() == "/") {
        true => next.run(request).await,
        false => Failure::new(
            StatusCode::FORBIDDEN,
            "only lbd's own page may ask; open it at localhost or 127.0.0.1",
        )
        .into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
