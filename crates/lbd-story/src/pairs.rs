//! Choosing where stories start and end.

use crate::Documents;

/// Documents this far apart share next to nothing.
const APART: f32 = 0.97;
/// For each pair that is wanted, this many are measured.
const CHOICE: usize = 8;

/// Up to `limit` pairs of a start and an end that share little or nothing, so that a story between them is not
/// trivial. Both lists have their best documents first. Where few are far apart, the farthest pairs serve.
///
/// The paper asks that a pair share no term at all, which hardly happens within one field.
pub fn distant_pairs(documents: &Documents, starts: &[u32], ends: &[u32], limit: usize) -> Vec<[u32; 2]> {
    // Growing squares, so that the best documents of both lists are paired first.
    let shell = |rank: usize| {
        let down = ends
            .get(rank)
            .into_iter()
            .flat_map(move |&end| starts.iter().take(rank).map(move |&start| [start, end]));
        let across = starts
            .get(rank)
            .into_iter()
            .flat_map(move |&start| ends.iter().take(rank + 1).map(move |&end| [start, end]));
        down.chain(across)
    };
    let pairs = (0..starts.len().max(ends.len())).flat_map(shell).filter(|[start, end]| start != end);
    let mut measured = Vec::from_iter(
        pairs
            .take(limit.saturating_mul(CHOICE))
            .map(|pair| (documents.distance(pair[0], pair[1]).min(APART), pair)),
    );
    measured.sort_by(|one, other| other.0.total_cmp(&one.0));
    let apart = measured.partition_point(|(distance, _)| *distance == APART);
    measured.truncate(limit.min(apart.max(measured.len().div_ceil(4))));
    measured.into_iter().map(|(_, pair)| pair).collect()
}
