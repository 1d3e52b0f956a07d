//! The names of a work that is cited in running text.

use crate::Scheme;

/// A shorter stretch of a reference is a journal or an author, and not a title.
const TITLE_BYTES: usize = 30;

/// The first DOI in `text`.
pub(super) fn find_doi(text: &str) -> Option<String> {
    let starts = text
        .match_indices("10.")
        .map(|(at, _)| at)
        .filter(|&at| !text[..at].ends_with(|c: char| c.is_ascii_digit()));
    let word_at = |at: usize| {
        text[at..text.floor_char_boundary(at + 300)]
            .split(|c: char| c.is_whitespace() || ",&\"".contains(c))
            .next()
    };
    starts.filter_map(word_at).find_map(|word| Scheme::Doi.parse(word.trim_end_matches([']', ';'])))
}

fn bracketed_year(text: &str) -> Option<usize> {
    text.as_bytes().windows(6).position(
        |part| matches!(part, [b'(', b'1' | b'2', rest @ .., b')'] if rest.iter().all(u8::is_ascii_digit)),
    )
}

pub(super) fn has_bracketed_year(text: &str) -> bool {
    bracketed_year(text).is_some()
}

/// Its DOI if it shows one, or else the text itself; and then what is probably its title.
pub(super) fn names(text: &str) -> Vec<String> {
    let (before, after) = bracketed_year(text).map_or((text, ""), |at| (&text[..at], &text[at + 6..]));
    // Scopus: "Ray, A., The title (1990) Journal" or "Ray A., The title, Journal, (1990)". APA: "Ray, A (1990). The title. Journal".
    let title = match after.strip_prefix(". ") {
        Some(rest) => rest.split(". ").next(),
        None if before.ends_with(", ") => {
            before.split(", ").max_by_key(|part| part.len() * usize::from(!part.contains("; ")))
        }
        None => before.rsplit("., ").next().filter(|_| !after.is_empty()),
    };
    let title = title.map(str::trim).filter(|title| title.len() >= TITLE_BYTES).map(str::to_owned);
    [find_doi(text).unwrap_or_else(|| text.to_owned())].into_iter().chain(title).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_title_is_found_in_each_style() {
        let title = "Why the tides of the inner sea are late";
        for text in [
            format!("Ray, A., Dab, B., {title} (1990) Sea, 2, pp. 1-9"),
            format!("Ray A.; Dab B., {title}, Sea, 2, (1990)"),
            format!("Ray, A (1990). {title}. Sea, 2."),
        ] {
            assert_eq!(names(&text), [text.as_str(), title]);
        }
    }

    #[test]
    fn a_doi_names_a_reference_best() {
        assert_eq!(names("Ray A, 2010, SEA, V10.2, DOI [10.5555/a;2-K, DOI 10.5555/B]"), ["10.5555/a;2-K"]);
    }
}
