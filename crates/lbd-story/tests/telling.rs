//! The pipeline and its filters, on corpora that can be checked by eye.

use lbd_story::{
    Clusters, Cohesion, ContextOverlap, Documents, Error, InvertedIndex, Rules, Search, Sentence,
    StoryFilter, StoryParams, Storyteller, Telling, Verdict, distant_pairs,
};

/// From 0 to 1 there is a short way through 2, and a long one through 3 and 4. Nothing reaches 5.
fn index() -> InvertedIndex {
    InvertedIndex::new(Documents::of_texts(["cod eel", "oak elm", "cod oak", "eel ant", "ant elm", "zinc"]))
}

fn paths(telling: &Telling) -> Vec<&[u32]> {
    telling.stories.iter().map(|story| &story.chain.documents[..]).collect()
}

/// Breaks a chain where it enters a document.
struct Without(u32);

impl StoryFilter for Without {
    fn name(&self) -> &str {
        "without"
    }

    fn judge(&self, documents: &[u32]) -> Verdict {
        let entry = documents[1..].iter().position(|&document| document == self.0);
        entry.map_or(Verdict::Passed { merit: 0.0 }, |step| Verdict::Broken { step })
    }
}

#[test]
fn one_pair_has_its_distinct_stories_the_cheapest_first() {
    let telling = Storyteller::new(&index()).tell(&[[0, 1]], &StoryParams::default()).unwrap();
    assert_eq!(paths(&telling), [&[0, 2, 1][..], &[0, 3, 4, 1]]);
    assert!(telling.stories.iter().all(|story| 0.0 < story.p_value && story.p_value <= story.q_value));
}

#[test]
fn the_search_goes_around_a_broken_step_and_each_stage_is_counted() {
    let telling =
        Storyteller::new(&index()).filter(&Without(2)).tell(&[[0, 1]], &StoryParams::default()).unwrap();
    assert_eq!(paths(&telling), [[0, 3, 4, 1]]);
    assert_eq!(telling.stages, [("search".into(), 2), ("without".into(), 1)]);
}

#[test]
fn with_no_story_the_stages_show_which_removed_the_last() {
    let (index, params) = (index(), StoryParams { significance: Some(0.05), ..StoryParams::default() });
    let left = |pair| {
        Vec::from_iter(
            Storyteller::new(&index).tell(&[pair], &params).unwrap().stages.iter().map(|stage| stage.1),
        )
    };
    assert_eq!([left([0, 5]), left([0, 1])], [[0, 0], [2, 0]]);
}

#[test]
fn theta_is_raised_only_as_far_as_it_must_be() {
    let index = InvertedIndex::new(Documents::of_texts(["cod eel", "cod oak elm", "zinc"]));
    let theta = Storyteller::new(&index).tell(&[[0, 1]], &StoryParams::default()).unwrap().theta;
    assert!((0.0..0.02).contains(&(theta - index.documents().distance(0, 1))), "{theta}");
}

#[test]
fn bounded_branching_follows_only_the_nearest() {
    let index = InvertedIndex::new(Documents::of_texts(["cod eel ant", "cod eel", "ant oak", "oak", "zinc"]));
    let chain = |branching| {
        Search::new(index.documents(), &index, Rules { theta: 0.9, clique: 2, branching })
            .unwrap()
            .chain(0, 3)
    };
    assert_eq!([chain(Some(1)).is_some(), chain(Some(2)).is_some()], [false, true]);
}

#[test]
fn wrong_settings_and_numbers_are_errors() {
    let index = index();
    let tell = |pair, theta| {
        Storyteller::new(&index).tell(&[pair], &StoryParams { theta, ..StoryParams::default() })
    };
    assert!(matches!(tell([0, 6], None), Err(Error::UnknownDocument { document: 6 })));
    assert!(matches!(tell([0, 1], Some(f32::NAN)), Err(Error::Parameter { name: "theta", .. })));
}

fn sentence(numbers: &[u32], is_context: bool) -> Sentence {
    let concepts = numbers.iter().map(|&concept| (concept, 1.0)).collect();
    Sentence { terms: numbers.to_vec(), is_context, concepts, clarity: 1.0, names_ends: [false; 2] }
}

#[test]
fn only_context_sentences_count_towards_the_overlap() {
    let sentences = vec![
        vec![sentence(&[1, 2], true)],
        vec![sentence(&[2, 3], true), sentence(&[4], false)],
        vec![sentence(&[5], true), sentence(&[4], false)],
    ];
    let filter = ContextOverlap { sentences: &sentences, least: 0.3 };
    assert_eq!(
        [filter.judge(&[0, 1]), filter.judge(&[0, 1, 2])],
        [Verdict::Passed { merit: 0.0 }, Verdict::Broken { step: 1 }]
    );
}

#[test]
fn cohesion_needs_one_sentence_that_meets_both_its_neighbours() {
    let apart = vec![sentence(&[1], true), sentence(&[2], true)];
    let joined = [apart.clone(), vec![sentence(&[1, 2, 7, 8], true)]].concat();
    let sentences =
        vec![vec![sentence(&[1], true)], apart, joined, vec![sentence(&[9], true), sentence(&[2], true)]];
    let cohesion = Cohesion { sentences: &sentences, damping: 0.0 };
    assert!(matches!(cohesion.judge(&[0, 1, 3]), Verdict::Broken { .. }));
    let storyline = cohesion.storyline(&[0, 2, 3]).unwrap();
    assert_eq!((storyline.sentences, storyline.overlaps), (vec![0, 2, 1], vec![0.25, 0.25]));
}

#[test]
fn the_first_sentence_names_the_start() {
    let naming = Sentence { names_ends: [true, false], ..sentence(&[1, 5, 6], true) };
    let sentences = vec![vec![sentence(&[1], true), naming], vec![sentence(&[1], true)]];
    assert_eq!(
        Cohesion { sentences: &sentences, damping: 0.0 }.storyline(&[0, 1]).unwrap().sentences,
        [1, 0]
    );
}

#[test]
fn ends_share_little_and_the_best_are_paired_first() {
    assert_eq!(distant_pairs(index().documents(), &[0, 3], &[2, 1, 4], 3), [[0, 1], [3, 2], [3, 1]]);
}

#[test]
fn clusters_follow_the_subjects() {
    let texts = (0..90).map(|number| format!("{} w{number}", ["cod eel", "oak elm", "zinc tin"][number % 3]));
    let clusters = Clusters::of(&Documents::of_texts(texts), 0);
    assert_eq!((clusters.count(), clusters.crossed(&[0, 3, 6]), clusters.crossed(&[0, 1, 2, 3])), (3, 1, 3));
}

#[test]
fn in_a_large_corpus_stories_keep_to_the_documents_nearest_their_ends() {
    let far = (0..300).map(|number| format!("w{number} w{}", number + 1));
    let near = ["cod eel", "oak elm", "cod oak", "eel ant", "ant elm"].map(String::from);
    let index = InvertedIndex::new(Documents::of_texts(far.chain(near)));
    let tell = |largest_searched, region| {
        let params = StoryParams { largest_searched, region, ..StoryParams::default() };
        Storyteller::new(&index).tell(&[[300, 301]], &params).unwrap()
    };
    let [whole, wide, narrow] = [tell(305, 0), tell(304, 100), tell(304, 2)];
    assert_eq!((whole.searched, wide.searched), (305, 5));
    assert!(paths(&whole).len() == 2 && paths(&wide) == paths(&whole));
    assert!(narrow.searched < 5 && paths(&narrow).len() < 2);
}

#[test]
fn among_many_pairs_the_one_that_has_a_story_is_found_wherever_it_stands() {
    let lone = (0..400).map(|number| format!("w{number}"));
    let index =
        InvertedIndex::new(Documents::of_texts(lone.chain(["cod", "oak", "cod oak"].map(String::from))));
    for at in [0, 1] {
        let mut pairs = Vec::from_iter((1..400).map(|to| [0, to]));
        pairs.insert(at, [400, 401]);
        assert_eq!(
            paths(&Storyteller::new(&index).tell(&pairs, &StoryParams::default()).unwrap()),
            [[400, 402, 401]]
        );
    }
}
