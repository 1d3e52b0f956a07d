//! The HTML that services leave in titles and abstracts.

use quick_xml::escape::{resolve_html5_entity, unescape_with};

use super::xml::collapse_space;

const INLINE: &[&str] = &[
    "i",
    "b",
    "u",
    "em",
    "strong",
    "italic",
    "bold",
    "sub",
    "sup",
    "inf",
    "sc",
    "scp",
    "span",
    "a",
    "ext-link",
    "underline",
];
const BLOCKS: &[&str] = &["p", "br", "sec", "div", "ul", "ol", "li", "list", "list-item", "abstract"];
const HEADINGS: &[&str] = &["h2", "h3", "h4", "title"];

/// `text` without tags and entities. Only known tags go, since "p<0.05 and n>20" is not one.
pub(super) fn strip(text: &str) -> String {
    let mut pieces = text.split('<');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('>').and_then(|(tag, rest)| Some((replacement(tag)?, rest))) {
            Some((replacement, rest)) => plain.extend([
                if plain.ends_with(':') { replacement.trim_start_matches(':') } else { replacement },
                rest,
            ]),
            None => plain.extend(["<", piece]),
        }
    }
    let unescape =
        |part: &str| unescape_with(part, resolve_html5_entity).map_or_else(|_| part.to_owned(), String::from);
    collapse_space(&plain.split_inclusive([';', ' ']).map(unescape).collect::<String>())
}

fn replacement(tag: &str) -> Option<&'static str> {
    let (name, attributes) =
        tag.trim_matches('/').trim_end().split_once(' ').unwrap_or((tag.trim_matches(['/', ' ']), "="));
    let name = name.trim_start_matches("jats:").to_lowercase();
    match name.as_str() {
        _ if !attributes.contains('=') => None,
        name if INLINE.contains(&name) || name.starts_with("mml:") => Some(""),
        name if HEADINGS.contains(&name) && tag.starts_with('/') => Some(": "),
        name if HEADINGS.contains(&name) || BLOCKS.contains(&name) => Some(" "),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn tags_go_and_comparisons_stay() {
        let text =
            "<h4>Aim</h4><i>E. coli</i> at CO<sub>2</sub> p<0.05, a<b and c>d, R&D &amp; x&lt;1.<br/>End";
        assert_eq!(super::strip(text), "Aim: E. coli at CO2 p<0.05, a<b and c>d, R&D & x<1. End");
    }
}
