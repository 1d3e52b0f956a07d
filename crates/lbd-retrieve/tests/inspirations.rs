//! No kind of neighbour comes from the query's own paper, or from beyond its horizon.

use lbd_retrieve::{ExactIndex, Horizon, Inspirations, Neighbour, Origin, Precedent};

const YEARS: [Option<i32>; 6] = [Some(2019), Some(2021), None, Some(2018), Some(2020), Some(2017)];
const CONCEPTS: [u32; 6] = [0, 1, 2, 3, 4, 4];
const HORIZON: Horizon = Horizon { before: Some(2021), own: Some(0) };

fn origin(paper: u32) -> Origin {
    Origin { paper, year: YEARS[paper as usize] }
}

/// Each is further from `[1, 0]` than the one before.
fn vectors() -> Vec<f32> {
    (0..6).flat_map(|at| [(at as f32 / 5.0).cos(), (at as f32 / 5.0).sin()]).collect()
}

fn inspirations() -> Inspirations {
    let precedent = |paper| Precedent { origin: origin(paper), seed: 7, concept: CONCEPTS[paper as usize] };
    Inspirations::new((0..6).map(precedent).collect())
}

fn positions(found: Vec<Neighbour>) -> Vec<u32> {
    found.iter().map(|neighbour| neighbour.index).collect()
}

#[test]
fn semantic_neighbours_are_the_nearest_with_each_concept() {
    let problems = ExactIndex::new(vectors(), 2).unwrap();
    let found = |horizon| positions(inspirations().semantic(&problems, &[1.0, 0.0], horizon, 3).unwrap());
    assert_eq!(found(HORIZON), [3, 4]);
    assert_eq!(found(Horizon::default()), [0, 1, 2]);
}

#[test]
fn graph_neighbours_come_commonest_first() {
    assert_eq!(positions(inspirations().graph(7, HORIZON)), [4, 3]);
    assert!(inspirations().graph(8, Horizon::default()).is_empty());
}

#[test]
fn citation_neighbours_are_the_nearest_titles() {
    let titles = vectors();
    let cited = Vec::from_iter((0..).map(origin).take(6).zip(titles.chunks(2)));
    assert_eq!(positions(HORIZON.citations(&[0.0, 1.0], &cited, 2)), [5, 4]);
    assert_eq!(positions(HORIZON.citations(&[1.0, 0.0], &cited, 1)), [3]);
}
