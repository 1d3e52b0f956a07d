//! Our own JSON, read leniently: other names for the fields, numbers for strings, a string for a list.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::node::Node;
use crate::formats::columns::column;
use crate::formats::draft::{Draft, Slot};
use crate::{Paper, Problem};

pub(super) fn fill(value: Value, draft: &mut Draft) -> Result<(), Problem> {
    let Value::Object(mut object) = value else { return Ok(()) };
    draft.paper = Paper {
        abstract_parts: take(&mut object, "abstract_parts")?,
        major_headings: take(&mut object, "major_headings")?,
        qualifiers: take(&mut object, "qualifiers")?,
        reference_aliases: take(&mut object, "reference_aliases")?,
        other_references: take(&mut object, "other_references")?,
        sections: take(&mut object, "sections")?,
        annotations: take(&mut object, "annotations").unwrap_or_default(),
        relations: take(&mut object, "relations").unwrap_or_default(),
        ..Paper::default()
    };
    let mut fields: Vec<_> =
        object.iter().filter_map(|(name, value)| Some((column(name)?, name, value))).collect();
    fields.sort_by_key(|(column, ..)| column.rank);
    for (column, name, value) in fields {
        // Names such as "source" and "extra" hold all sorts of things.
        if matches!(column.slot, Slot::SourceLine | Slot::Note | Slot::Link) && !value.is_string() {
            continue;
        }
        let wrong = || Problem::syntax("JSON", format!("{name:?} does not hold text"));
        match value {
            Value::Array(items) if column.slot.is_list() => {
                for item in items {
                    draft.put(column.slot, &item_text(item).ok_or_else(wrong)?);
                }
            }
            // Some data sets keep an abstract as its sentences.
            Value::Array(items) => {
                let parts: Vec<String> =
                    items.iter().map(item_text).collect::<Option<_>>().ok_or_else(wrong)?;
                draft.put(column.slot, &parts.join(if column.slot == Slot::FullText { "\n\n" } else { " " }));
            }
            Value::Number(_) | Value::Bool(_) if matches!(column.slot, Slot::Title | Slot::Abstract) => {
                return Err(wrong());
            }
            _ => draft.put_cell(column.slot, &item_text(value).ok_or_else(wrong)?),
        }
    }
    Ok(())
}

fn take<T: DeserializeOwned + Default>(object: &mut Map<String, Value>, name: &str) -> Result<T, Problem> {
    let value: Option<T> = match object.remove(name).unwrap_or_default() {
        // So it stands in a cell of a table.
        Value::String(json) => serde_json::from_str(&json),
        value => serde_json::from_value(value),
    }
    .map_err(|error| Problem::syntax("JSON", format!("in {name:?}: {error}")))?;
    Ok(value.unwrap_or_default())
}

/// A plain value as text, or the name or id that an object holds.
fn item_text(value: &Value) -> Option<String> {
    match value {
        Value::Null => Some(String::new()),
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(Node(value).text()),
        Value::Object(object) => {
            ["name", "text", "pmid", "doi", "id", "title"].iter().find_map(|key| item_text(object.get(*key)?))
        }
        Value::Array(_) => None,
    }
}
