//! Lists that were written into one cell.

use super::draft::Slot;
use super::reference::has_bracketed_year;

/// The items of a list.
pub(super) fn split_list(cell: &str, slot: Slot) -> Vec<String> {
    if let Some(items) = serde_json::from_str(cell).ok().or_else(|| python_list(cell)) {
        return items;
    }
    let split = |separator| cell.split(separator).map(|item| item.trim().to_owned()).collect::<Vec<_>>();
    if slot == Slot::CitedText {
        // DOIs have semicolons with no space after them.
        return if has_bracketed_year(cell) { join_authors(split(";")) } else { split("; ") };
    }
    if let Some(separator) = [";", "|", "\n"].into_iter().find(|separator| cell.contains(separator)) {
        return split(separator);
    }
    let by_comma = split_outside_brackets(cell, slot != Slot::Reference);
    let is_list = match slot {
        Slot::Author
            if cell.contains(" and ")
                && (cell.matches(',').count() > 1
                    || split(" and ").iter().all(|name| has_initials(name))) =>
        {
            return split(" and ");
        }
        Slot::Author => are_people(&by_comma),
        Slot::Reference => by_comma.iter().all(|name| !name.contains(' ')),
        Slot::Keyword | Slot::IndexTerm | Slot::Tag => true,
        _ => false,
    };
    if is_list { by_comma } else { vec![cell.to_owned()] }
}

/// "Liu R" and "AB Doe".
fn has_initials(name: &str) -> bool {
    name.contains(' ')
        && name.split(' ').any(|word| {
            word.len() <= 4 && word.starts_with(char::is_uppercase) && !word.contains(char::is_lowercase)
        })
}

/// "Liu R., Adler D.G." is two people, and "Liu, R." is one.
fn are_people(parts: &[String]) -> bool {
    let ends_in_initials = |name: &String| {
        name.rsplit_once(' ').is_some_and(|(first, last)| {
            first.contains(char::is_lowercase) && !last.contains(char::is_lowercase)
        })
    };
    let full_names = parts.iter().filter(|name| name.contains(' ')).count();
    let starts_with_initials = |name: &String| has_initials(name) && name.contains(char::is_lowercase);
    ends_in_initials(&parts[0])
        || parts.iter().all(starts_with_initials)
        || (parts.len() > 2 && full_names * 3 > parts.len() * 2)
}

/// The commas of "1,25-dihydroxyvitamin D" and "N,N-dimethylglycine" separate nothing.
fn split_outside_brackets(cell: &str, spares_locants: bool) -> Vec<String> {
    let (mut depth, mut start, mut items) = (0usize, 0, Vec::new());
    for (at, byte) in cell.bytes().enumerate() {
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            b',' if depth == 0 && !(spares_locants && is_locant(&cell[at + 1..])) => {
                items.push(cell[start..at].trim().to_owned());
                start = at + 1;
            }
            _ => {}
        }
    }
    items.push(cell[start..].trim().to_owned());
    items
}

fn is_locant(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || "N'′".contains(c));
    rest.len() < text.len() && rest.starts_with(['-', ','])
}

/// Scopus puts semicolons between references, and since 2025 between their authors too.
fn join_authors(parts: Vec<String>) -> Vec<String> {
    let is_author = |part: &String| {
        part.len() < 60 && part.ends_with('.') && !part.contains(|c: char| c.is_ascii_digit())
    };
    parts.split_inclusive(|part| !is_author(part)).map(|reference| reference.join("; ")).collect()
}

/// `['a', "b's"]`, as a data frame saves a list.
fn python_list(cell: &str) -> Option<Vec<String>> {
    let (mut rest, mut items) = (cell.strip_circumfix('[', ']')?.trim(), Vec::new());
    while let Some(quote) = rest.chars().next() {
        let body = rest.strip_prefix(['\'', '"'])?;
        let (end, _) = body.match_indices(quote).find(|(at, _)| !body[..*at].ends_with('\\'))?;
        items.push(body[..end].replace("\\'", "'"));
        rest = body[end + 1..].trim_start_matches([',', ' ']);
    }
    Some(items)
}
