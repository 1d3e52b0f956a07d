//! A number for each concept, whatever its spelling.

use foldhash::HashMap;
use lbd_ie::name_key;

#[derive(Clone, Debug, Default)]
pub(super) struct Bank {
    /// The first spelling of each.
    pub names: Vec<String>,
    by_key: HashMap<String, u32>,
}

impl Bank {
    pub fn add(&mut self, name: &str) -> u32 {
        let next = self.names.len() as u32;
        let number = *self.by_key.entry(name_key(name)).or_insert(next);
        self.names.extend((number == next).then(|| name.to_owned()));
        number
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        self.by_key.get(&name_key(name)).copied()
    }
}
