//! Closed sets of terms, by CHARM (Zaki and Hsiao 2005).

use std::collections::BTreeMap;

use foldhash::HashMap;

/// Some terms, and all the documents that hold them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pairing {
    pub terms: Vec<u32>,
    pub documents: Vec<u32>,
}

/// Every set of terms that `support` documents hold, and that cannot grow without losing one. The longest come first.
pub(crate) fn closed_sets(documents: &[Vec<u32>], support: usize) -> Vec<Pairing> {
    let mut holders = BTreeMap::<u32, Vec<u32>>::new();
    for (terms, document) in documents.iter().zip(0..) {
        terms.iter().for_each(|&term| holders.entry(term).or_default().push(document));
    }
    let class = holders.into_iter().map(|(term, documents)| Pairing { terms: vec![term], documents });
    let mut miner = Miner { support, closed: HashMap::default() };
    miner.extend(&[], class.filter(|member| member.documents.len() >= support).collect());
    let mut closed =
        Vec::from_iter(miner.closed.into_iter().map(|(documents, terms)| Pairing { terms, documents }));
    closed
        .sort_unstable_by(|one, other| other.terms.len().cmp(&one.terms.len()).then_with(|| one.cmp(other)));
    closed
}

struct Miner {
    support: usize,
    /// The longest set of terms so far for each set of documents. It subsumes the others.
    closed: HashMap<Vec<u32>, Vec<u32>>,
}

impl Miner {
    /// Each member of `class` adds its terms to `prefix`.
    fn extend(&mut self, prefix: &[u32], mut class: Vec<Pairing>) {
        class.sort_by_key(|member| member.documents.len());
        let mut members = HashMap::<u32, Vec<usize>>::default();
        for (index, member) in class.iter().enumerate() {
            member.documents.iter().for_each(|&document| members.entry(document).or_default().push(index));
        }
        let mut is_absorbed = vec![false; class.len()];
        for (index, member) in class.iter().enumerate() {
            if is_absorbed[index] {
                continue;
            }
            // Going by the documents finds the members that meet this one without trying all pairs.
            let mut meetings = BTreeMap::<usize, Vec<u32>>::new();
            for document in &member.documents {
                let later = members[document].iter().filter(|&&other| other > index && !is_absorbed[other]);
                later.for_each(|&other| meetings.entry(other).or_default().push(*document));
            }
            let (mut terms, mut children) = ([prefix, &member.terms].concat(), Vec::new());
            for (other, documents) in meetings.into_iter().filter(|(_, shared)| shared.len() >= self.support)
            {
                is_absorbed[other] = documents.len() == class[other].documents.len();
                match documents.len() == member.documents.len() {
                    true => terms.extend(&class[other].terms),
                    false => children.push(Pairing { terms: class[other].terms.clone(), documents }),
                }
            }
            self.extend(&terms, children);
            terms.sort_unstable();
            let longest = self.closed.entry(member.documents.clone()).or_default();
            if terms.len() > longest.len() {
                *longest = terms;
            }
        }
    }
}
