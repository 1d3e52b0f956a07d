//! Between LaTeX and plain text.
//!
//! Databases write plain text into BibTeX with `%`, `$` and `~` as they are, so nothing here is an error:
//! what is not clearly markup stays as it was written.

use unicode_normalization::UnicodeNormalization;

use crate::formats::xml::collapse_space;
use crate::text::greek_letter;

#[rustfmt::skip]
const ACCENTS: &[(&str, char)] = &[
    ("`", '\u{300}'), ("'", '\u{301}'), ("^", '\u{302}'), ("~", '\u{303}'), ("=", '\u{304}'), ("u", '\u{306}'), (".", '\u{307}'),
    ("\"", '\u{308}'), ("r", '\u{30a}'), ("H", '\u{30b}'), ("v", '\u{30c}'), ("d", '\u{323}'), ("c", '\u{327}'), ("k", '\u{328}'),
];

#[rustfmt::skip]
const SYMBOLS: &[(&str, char)] = &[
    ("backslash", '\\'), ("braceleft", '{'), ("braceright", '}'), ("asciitilde", '~'), ("asciicircum", '^'), ("less", '<'),
    ("greater", '>'), ("bar", '|'), ("dollar", '$'), ("underscore", '_'), ("endash", '–'), ("emdash", '—'), ("quotesingle", '\''),
    ("quoteleft", '‘'), ("quoteright", '’'), ("quotedbl", '"'), ("quotedblleft", '“'), ("quotedblright", '”'), ("degree", '°'),
    ("registered", '®'), ("trademark", '™'), ("copyright", '©'), ("pm", '±'), ("times", '×'), ("leq", '≤'), ("le", '≤'),
    ("geq", '≥'), ("ge", '≥'), ("approx", '≈'), ("sim", '∼'), ("cdot", '·'), ("infty", '∞'), ("rightarrow", '→'), ("ldots", '…'),
    ("dots", '…'), ("ss", 'ß'), ("o", 'ø'), ("O", 'Ø'), ("l", 'ł'), ("L", 'Ł'), ("ae", 'æ'), ("AE", 'Æ'), ("oe", 'œ'), ("OE", 'Œ'),
    ("aa", 'å'), ("AA", 'Å'), ("i", 'ı'),
];

/// Commands that only change the type.
const STYLES: &[&str] = &[
    "it",
    "bf",
    "sc",
    "tt",
    "rm",
    "sf",
    "sl",
    "em",
    "emph",
    "cal",
    "url",
    "mbox",
    "ensuremath",
    "subscript",
    "superscript",
    "underline",
    "relax",
    "",
];

pub fn to_text(latex: &str) -> String {
    let (mut text, mut rest) = (String::with_capacity(latex.len()), latex);
    // What is left when the formula that we are in ends.
    let mut formula_end = None;
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        match c {
            '{' | '}' => {}
            '\\' => rest = command(rest, &mut text),
            '$' if formula_end.take_if(|end| rest.len() <= *end).is_some() => {}
            '$' if formula_end.is_none() && formula_length(rest).is_some() => {
                formula_end = formula_length(rest).map(|length| rest.len() - length - 1)
            }
            '^' | '_' if formula_end.is_some() => {}
            '~' if text.ends_with(|c: char| c.is_alphabetic() || c == '.') => text.push(' '),
            '-' if rest.starts_with('-') => {
                text.push(if rest.starts_with("--") { '—' } else { '–' });
                rest = rest.strip_prefix("--").unwrap_or(&rest[1..]);
            }
            _ => text.push(c),
        }
    }
    collapse_space(&text)
}

/// The length of the formula that a `$` opens, unless it is a price as in "from $5 to $10".
fn formula_length(rest: &str) -> Option<usize> {
    let length = rest[..rest.floor_char_boundary(200)].find('$')?;
    let (inside, is_amount) =
        (&rest[..length], |text: &str| text.trim_start().starts_with(|c: char| c.is_ascii_digit()));
    let is_price = is_amount(inside)
        && !inside.contains('\\')
        && (inside.contains(' ') || is_amount(&rest[length + 1..]));
    (!is_price && !inside.ends_with('\\')).then_some(length)
}

/// Appends what the command at the start of `latex` stands for, and returns what follows it.
fn command<'a>(latex: &'a str, text: &mut String) -> &'a str {
    let letters = latex.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(latex.len());
    let (name, rest) = latex.split_at(if letters > 0 { letters } else { latex.ceil_char_boundary(1) });
    if let Some((_, accent)) = ACCENTS.iter().find(|(known, _)| *known == name) {
        if let Some(after) = rest.strip_prefix("{}").filter(|_| letters == 0) {
            text.push_str(name);
            return after;
        }
        let mut argument = rest.trim_start_matches([' ', '{', '\\']).chars();
        text.extend(argument.next().into_iter().chain([*accent]).nfc());
        return argument.as_str();
    }
    let bare =
        ["text", "math", "var", "up"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    let symbol = SYMBOLS
        .iter()
        .find(|(known, _)| *known == bare)
        .map(|(_, symbol)| *symbol)
        // "upsilon" only looks as if it had a prefix.
        .or_else(|| greek_letter(bare).or_else(|| greek_letter(name)));
    match (symbol, name) {
        (Some(symbol), _) => text.push(symbol),
        (_, "-" | "/" | "!") => return rest,
        (_, "," | ";" | "\\") => text.push(' '),
        _ if letters == 0 => text.push_str(name),
        _ if STYLES.contains(&bare) => {}
        _ => text.extend(["\\", name, if rest.starts_with('{') { " " } else { "" }]),
    }
    // TeX drops the space after a command's name, which people who write "\alpha helix" do not intend.
    if letters > 0 && (STYLES.contains(&bare) || (symbol.is_some() && name.len() <= 2)) {
        rest.trim_start_matches(' ')
    } else {
        rest
    }
}

/// LaTeX that typesets as `text`, and in which nothing is a command of the text's own.
pub fn escape(text: &str) -> String {
    let mut latex = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\\' | '{' | '}' | '~' | '^' => latex.extend(
                SYMBOLS
                    .iter()
                    .filter(|(_, symbol)| *symbol == c)
                    .flat_map(|(name, _)| ["{\\text", name, "}"]),
            ),
            '%' | '&' | '$' | '#' | '_' => latex.extend(['\\', c]),
            '-' if latex.ends_with('-') => latex.push_str("{}-"),
            _ if c.is_control() => latex.push(' '),
            _ => latex.push(c),
        }
    }
    latex
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn markup_becomes_text() {
        let latex =
            r#"Sj{\"o}gren and Garc\'{\i}a on {\it E. coli}, $\beta_{2}$--\textbf{TNF} \& Fig.~2, Bj\o rn"#;
        assert_eq!(to_text(latex), "Sjögren and García on E. coli, β2–TNF & Fig. 2, Bjørn");
    }

    #[test]
    fn upsilon_is_a_letter_with_or_without_a_prefix() {
        assert_eq!(to_text(r"$\upsilon$ $\upupsilon$ $\Upsilon$ $\upmu$"), "υ υ Υ μ");
    }

    #[test]
    fn plain_text_stays_as_it_is() {
        let text = "From $5 to $10, or 5% of ~20 snake_case; US$ 3";
        assert_eq!(to_text(text), text);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn escaped_text_reads_back(text in "([a-c1é ]|[-\\\\{}~^%&$#_\"'])*") {
            prop_assert_eq!(to_text(&escape(&text)), collapse_space(&text));
        }
    }
}
