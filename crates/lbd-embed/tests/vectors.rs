//! Training, reading and writing vectors.

use lbd_core::vector::cosine;
use lbd_core::{Ragged, Silent};
use lbd_embed::{Error, Projection, SkipGramParams, TfIdf, Vectors};

const WORDS: [&str; 9] =
    ["cod", "dab", "eel", "platelet count", "oak", "elm", "fir", "woodland", "platelet counts"];

/// Texts on fish or on trees. The last word is in none.
fn trained(params: SkipGramParams) -> Vectors {
    let mut random = fastrand::Rng::with_seed(1);
    let texts: Ragged<u32> =
        (0..600).map(|text| Vec::from_iter((0..8).map(|_| text % 2 * 4 + random.u32(..4)))).collect();
    let params = SkipGramParams { dimensions: 20, subsampling: 1.0, ..params };
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap()
        .install(|| params.fit(&WORDS, &texts, &Silent))
        .unwrap()
}

fn text_of(vectors: &Vectors) -> String {
    let mut bytes = Vec::new();
    vectors.write_text(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn words_of_one_subject_are_close_and_subwords_place_an_unseen_one() {
    let vectors = trained(SkipGramParams::default());
    let likeness = |one, other| cosine(vectors.find(one).unwrap(), vectors.find(other).unwrap());
    assert!(likeness("cod", "eel") > likeness("cod", "oak") + 0.4);
    assert!(likeness("platelet counts", "eel") > likeness("platelet counts", "oak") + 0.4);
}

#[test]
fn one_thread_repeats_exactly_and_the_seed_matters() {
    let [first, again, other] =
        [1, 1, 2].map(|seed| text_of(&trained(SkipGramParams { seed, ..SkipGramParams::default() })));
    assert!(first == again && first != other);
}

#[test]
fn bad_input_is_an_error_and_no_input_is_not() {
    let fit =
        |texts: Vec<Vec<u32>>| SkipGramParams::default().fit(&["a"], &texts.into_iter().collect(), &Silent);
    assert!(matches!(fit(vec![vec![1]]), Err(Error::UnknownWord { word: 1, words: 1 })));
    assert!(fit(vec![]).unwrap().get(0).iter().all(|value| value.is_finite()));
}

#[test]
fn the_text_format_reads_back_equal() {
    let vectors = trained(SkipGramParams::default());
    let text = text_of(&vectors);
    for text in [
        text.clone(),
        format!("\u{feff}{}\r\n", text.replace('\n', " \r\n")),
        text.split_once('\n').unwrap().1.into(),
    ] {
        let read = Vectors::read_text(text.as_bytes()).unwrap();
        assert_eq!((read.matrix(), read.find("platelet count")), (vectors.matrix(), Some(vectors.get(3))));
    }
    for (text, at) in [("2 2\na 1 2\n", 2), ("a 1 2\nb 1\n", 2), ("a 1 NaN\n", 1), ("", 1)] {
        assert!(
            matches!(Vectors::read_text(text.as_bytes()), Err(Error::Syntax { line, .. }) if line == at),
            "{text}"
        );
    }
}

#[test]
fn a_centroid_leans_to_the_rarer_term() {
    let weights = TfIdf::of(&[vec![0, 1], vec![0], vec![0]].into_iter().collect());
    let axes = [[1.0, 0.0], [0.0, 1.0]];
    let centroid = weights.centroid(&[0, 1], |term| Some(&axes[term as usize][..])).unwrap();
    assert!((centroid[1] / centroid[0] - 2.0).abs() < 1e-5, "ln 4 is twice ln 2");
}

#[test]
fn a_projection_keeps_the_strongest_blocks_apart() {
    // Three blocks, the last of them faint.
    let row =
        |index: u32| {
            Vec::from_iter((0..10).map(|at| {
                (index / 10 * 10 + at, if index < 20 { 1.0 + (index * at % 3) as f32 } else { 0.01 })
            }))
        };
    let rows = Vec::from_iter((0..30).map(row));
    let projection = Projection::fit(&rows, &Vec::from_iter(0..30), 2, 1);
    let likeness =
        |one: usize, other: usize| cosine(&projection.project(&rows[one]), &projection.project(&rows[other]));
    assert!(likeness(0, 7) > 0.99 && likeness(0, 13).abs() < 0.01);
    assert_eq!(Projection::fit(&[], &[], 2, 1).project(&rows[0]), [0.0; 0]);
}
