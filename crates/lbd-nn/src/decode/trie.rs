//! A set of allowed outputs.

use std::collections::BTreeMap;

/// The only outputs that a search may give.
#[derive(Clone, Debug)]
pub struct Trie {
    /// The root is first.
    nodes: Vec<BTreeMap<u32, usize>>,
}

impl Trie {
    /// Each output must end with the end token, as a [`Tokenizer`](crate::Tokenizer) gives it.
    pub fn new(outputs: impl IntoIterator<Item = impl AsRef<[u32]>>) -> Self {
        let mut nodes = vec![BTreeMap::new()];
        for output in outputs {
            let mut node = 0;
            for &token in output.as_ref() {
                let next = nodes.len();
                node = *nodes[node].entry(token).or_insert(next);
                nodes.extend((node == next).then(BTreeMap::new));
            }
        }
        Self { nodes }
    }

    /// The tokens that may follow `prefix`.
    pub fn after(&self, prefix: &[u32]) -> impl Iterator<Item = u32> {
        let node = prefix.iter().try_fold(0, |node, token| self.nodes[node].get(token).copied());
        node.into_iter().flat_map(|node| self.nodes[node].keys().copied())
    }
}
