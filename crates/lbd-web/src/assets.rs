//! The files of the page, which are inside the binary.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;

const TYPES: [(&str, &str); 4] = [
    (".html", "text/html; charset=utf-8"),
    (".js", "text/javascript; charset=utf-8"),
    (".css", "text/css; charset=utf-8"),
    (".svg", "image/svg+xml"),
];

#[derive(Embed)]
#[folder = "page"]
struct Page;

/// The name and the text of each file that ends in `suffix`.
pub(crate) fn texts(suffix: &str) -> impl Iterator<Item = (String, String)> {
    let names = Page::iter().filter(move |name| name.ends_with(suffix));
    names.filter_map(|name| Some((name.to_string(), String::from_utf8(Page::get(&name)?.data.into()).ok()?)))
}

pub(crate) async fn index() -> Response {
    file(Path("index.html".into())).await
}

pub(crate) async fn file(Path(name): Path<String>) -> Response {
    match TYPES.iter().find(|(suffix, _)| name.ends_with(suffix)).zip(Page::get(&name)) {
        Some(((_, kind), file)) => ([(header::CONTENT_TYPE, *kind)], file.data).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
