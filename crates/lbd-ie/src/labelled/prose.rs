//! From the tokens of a labelled set back to text as an author would write it.

use lbd_corpus::Field;

use crate::extraction::Span;

const ESCAPES: [(&str, &str); 8] = [
    ("-LRB-", "("),
    ("-RRB-", ")"),
    ("-LSB-", "["),
    ("-RSB-", "]"),
    ("-LCB-", "{"),
    ("-RCB-", "}"),
    ("``", "“"),
    ("''", "”"),
];
#[rustfmt::skip]
const CLOSERS: &[&str] = &[
    ",", ".", ";", ":", "!", "?", ")", "]", "}", "%", "”", "’", "'", "'s", "’s", "n't", "-", "/",
];

/// Appends `token` to the `text` of a field, and tells where it lies.
pub(super) fn append(text: &mut String, field: Field, token: &str) -> Span {
    let token = ESCAPES.iter().find(|(escape, _)| *escape == token).map_or(token, |(_, mark)| mark);
    let is_open = text.is_empty() || text.ends_with(['(', '[', '{', '“', '‘', '-', '/', '\n']);
    if !is_open && !CLOSERS.contains(&token) {
        text.push(' ');
    }
    text.push_str(token);
    Span::new(field, text.len() - token.len()..text.len())
}

/// Text whose marks were set apart by spaces, as an author would write it. Other text stays as it is.
///
/// ```
/// assert_eq!(lbd_ie::labelled::untokenized("text - to - sql ( sql ) , now"), "text-to-sql (sql), now");
/// ```
pub fn untokenized(tokens: &str) -> String {
    let mut text = String::new();
    for token in tokens.split_whitespace() {
        append(&mut text, Field::Abstract, token);
    }
    text
}
