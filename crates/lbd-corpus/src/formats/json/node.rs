//! Reading other people's JSON, in which anything may be missing, null, a number or wrapped in a list.

use serde_json::Value;

#[derive(Clone, Copy)]
pub struct Node<'a>(pub &'a Value);

impl<'a> Node<'a> {
    /// A list where one value is expected gives its first item, as in JSON that was converted from XML.
    fn single(self) -> &'a Value {
        self.0.as_array().map_or(self.0, |items| items.first().unwrap_or(&Value::Null))
    }

    /// The value at a `/`-separated path, or null.
    pub fn at(self, path: &str) -> Self {
        path.split('/').fold(self, |node, key| Self(node.single().get(key).unwrap_or(&Value::Null)))
    }

    pub fn has(self, key: &str) -> bool {
        self.0.get(key).is_some()
    }

    /// A string, a number or a truth value as text, or "".
    pub fn text(self) -> String {
        match self.single() {
            Value::String(text) => text.clone(),
            // A column of whole numbers with a gap becomes one of floats in pandas.
            Value::Number(number) => {
                number.as_f64().filter(|_| number.is_f64()).map_or(number.to_string(), |it| it.to_string())
            }
            value @ Value::Bool(_) => value.to_string(),
            _ => String::new(),
        }
    }

    pub fn text_at(self, path: &str) -> String {
        self.at(path).text()
    }

    /// The items of the list at `path`. A single value is a list of one.
    pub fn items(self, path: &str) -> impl Iterator<Item = Self> + use<'a> {
        match self.at(path).0 {
            Value::Array(items) => items.as_slice(),
            Value::Null => &[],
            single => std::slice::from_ref(single),
        }
        .iter()
        .map(Self)
    }

    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.0.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), Self(value)))
    }
}
