//! Which papers get the places in a review.

use lbd_gen::review::Statement;

use crate::{MapTopic, MappedPaper, Order};

/// How much a paper's best statement counts beside its merit, which runs to about 3.
const STATEMENT: f32 = 3.0;

pub(super) struct Prospect {
    topic: usize,
    is_quotable: bool,
    merit: f32,
}

impl Prospect {
    pub fn new(paper: &MappedPaper, statements: &[Statement], order: Order) -> Self {
        let best = statements.iter().map(|statement| statement.weight).fold(0.0, f32::max);
        let merit = paper.merit + if order == Order::Key { STATEMENT * best } else { 0.0 };
        Self { topic: paper.topic, is_quotable: !statements.is_empty() || merit.is_infinite(), merit }
    }
}

/// The positions of `prospects`, in the order in which they get places. Each topic gets one first, and the rest go by the
/// topics' sizes (Adams's method). Within a topic they go by merit. The paper that the others are near comes before all.
pub(super) fn queue(prospects: &[Prospect], topics: &[MapTopic]) -> Vec<usize> {
    let mut claims = Vec::new();
    for topic in topics {
        let mut own = Vec::from_iter((0..prospects.len()).filter(|&at| prospects[at].topic == topic.number));
        own.sort_by(|&one, &other| {
            let [one, other] = [&prospects[one], &prospects[other]];
            other.is_quotable.cmp(&one.is_quotable).then(other.merit.total_cmp(&one.merit))
        });
        let claim = |(held, at): (usize, usize)| {
            ((held > 0 || topic.is_rest) && !prospects[at].is_quotable, held as f32 / topic.papers as f32, at)
        };
        claims.extend(own.into_iter().enumerate().map(claim));
    }
    claims.sort_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
    claims.sort_by_key(|&(.., at)| prospects[at].merit.is_finite());
    claims.into_iter().map(|(.., at)| at).collect()
}
