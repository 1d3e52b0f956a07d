//! What a format has no place for, kept as JSON in one field of its own so that an export reads back equal.

use serde_json::{Map, Value};

use crate::formats::{ReadOptions, read_bytes};
use crate::{Paper, Problem};

pub fn fields(paper: &Paper) -> Map<String, Value> {
    serde_json::to_value(paper).and_then(serde_json::from_value).expect("a paper is a JSON object")
}

/// The JSON of the fields that `record`, when it is read, does not give as they are in `paper`.
pub fn lost_in(record: &str, paper: &Paper) -> Option<String> {
    let mut read = Paper::default();
    // A record that does not read back at all has lost everything.
    let _ = read_bytes("", record.as_bytes(), &ReadOptions::default(), &mut |record| {
        record.paper().into_iter().for_each(|paper| read.clone_from(paper));
        Ok(())
    });
    read.normalize();
    if paper.id == *[&read.pmid, &read.doi].into_iter().find(|id| !id.is_empty()).unwrap_or(&read.id) {
        read.id.clone_from(&paper.id);
    }
    let (mut lost, read) = (fields(paper), fields(&read));
    let invented: Vec<String> = read.keys().filter(|name| !lost.contains_key(*name)).cloned().collect();
    lost.retain(|name, value| read.get(name) != Some(value));
    lost.extend(invented.into_iter().map(|name| (name, Value::Null)));
    // Readers collapse runs of spaces, and some break lines at any control character.
    let json = Value::Object(lost).to_string().replace("  ", " \\u0020");
    let visible = |c: char| {
        if c.is_control() || "\u{2028}\u{2029}".contains(c) {
            format!("\\u{:04x}", c as u32)
        } else {
            c.into()
        }
    };
    (json != "{}").then(|| json.chars().map(visible).collect())
}

/// `paper` with the fields of `json` put back.
pub fn restore(paper: &Paper, json: &str) -> Result<Paper, Problem> {
    let bad = |error| Problem::syntax("lbd field", error);
    let mut paper = paper.clone();
    paper.normalize();
    let mut fields = fields(&paper);
    fields.extend(serde_json::from_str::<Map<String, Value>>(json).map_err(bad)?);
    fields.retain(|_, value| !value.is_null());
    serde_json::from_value(Value::Object(fields)).map_err(bad)
}
