//! Fitting topics, and rating a hypothesis by them.

use lbd_topic::{Error, Lda, LdaParams, Metric, Metrics, PolyMulti, TopicModel, TopicPlace};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Each document draws on one of five sets of ten words.
fn planted() -> Vec<Vec<u32>> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..1000).map(|document| (0..40).map(|_| document % 5 * 10 + random.u32(..10)).collect()).collect()
}

#[test]
fn planted_topics_are_found_on_any_number_of_shards() {
    let documents = planted();
    for shards in [1, 3] {
        // A chain can stick with two sets in one topic, which its likelihood shows.
        let fits = (0..4).map(|seed| {
            LdaParams::new(5).alpha(1.0).sweeps(100).shards(shards).seed(seed).fit(&documents).unwrap()
        });
        let model =
            fits.max_by(|one, other| one.log_likelihood().total_cmp(&other.log_likelihood())).unwrap();
        for topic in 0..5 {
            let words = model.words(topic);
            let set = words[0].0 / 10;
            assert!(
                words[..10].iter().all(|(word, _)| word / 10 == set)
                    && (model.share(topic) - 0.2).abs() < 0.01
            );
            assert!(
                model.mixture(set as usize + 5)[topic] > 0.85 && model.infer(&[set * 10; 40])[topic] > 0.85
            );
            assert!(model.coherence(topic, 10, &documents).unwrap() > 0.9);
        }
    }
}

#[test]
fn the_result_does_not_depend_on_the_threads_and_survives_saving() {
    let fit = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| LdaParams::new(37).sweeps(5).shards(4).fit(&planted())).unwrap()
    };
    let saved: Lda = Lda::FORMAT.decode(&Lda::FORMAT.encode(&fit(3)), "topics".as_ref()).unwrap();
    assert_eq!((saved.words(36), saved.log_likelihood()), (fit(1).words(36), fit(1).log_likelihood()));
}

#[test]
fn what_cannot_be_fitted_is_an_error() {
    assert!(matches!(LdaParams::new(2).fit(&[[0u32; 0]]), Err(Error::NoWords)));
    assert!(matches!(LdaParams::new(0).fit(&[[1]]), Err(Error::Parameter { name: "topics", .. })));
    assert!(matches!(
        LdaParams::new(2).alpha(f32::NAN).fit(&[[1]]),
        Err(Error::Parameter { name: "alpha", .. })
    ));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 12, ..ProptestConfig::default() })]

    /// Two tokens are few enough for the posterior to be written down.
    #[test]
    fn the_sampler_draws_from_the_exact_posterior(topics in 2usize..70, alpha in 0.02f32..0.3, beta in 0.5f32..2.0) {
        let together = (1.0 + alpha) * beta / (1.0 + 2.0 * beta);
        let expected = together / (together + (topics - 1) as f32 * alpha / 2.0);
        let (mut shared, mut mean_topic) = (0.0, 0.0);
        for seed in 0..2000 {
            let model = LdaParams::new(topics).alpha(alpha).beta(beta).sweeps(3).seed(seed).fit(&[[0, 1]]).unwrap();
            shared += f32::from((0..topics).any(|topic| model.share(topic) == 1.0)) / 2000.0;
            mean_topic += (0..topics).map(|topic| (topic as f32 + 0.5) / topics as f32 * model.share(topic)).sum::<f32>() / 2000.0;
        }
        prop_assert!((shared - expected).abs() < 0.04 && (mean_topic - 0.5).abs() < 0.04, "{shared} {expected} {mean_topic}");
    }
}

struct Fixed(Vec<Vec<(u32, f32)>>);

impl TopicModel for Fixed {
    fn topics(&self) -> usize {
        self.0.len()
    }

    fn words(&self, topic: usize) -> Vec<(u32, f32)> {
        self.0[topic].clone()
    }
}

fn metrics(a: [f32; 2], c: [f32; 2]) -> Metrics {
    let (axes, model) =
        ([[1.0, 0.0], [0.0, 1.0]], Fixed(vec![vec![(0, 0.75), (1, 0.25)], vec![(1, 1.0)], vec![]]));
    Metrics::of([&a, &c], &TopicPlace::all([&a, &c], &model, |word| Some(&axes[word as usize][..])))
}

#[test]
fn the_metrics_are_as_defined() {
    let found = metrics([1.0, 0.0], [0.0, 1.0]);
    let expected = [2f32.sqrt(), 0.0, 0.5, 0.5 / 0.625f32.sqrt(), 0.25, 0.25 / 1.0625f32.sqrt()];
    for (metric, expected) in Metric::ALL.into_iter().zip(expected) {
        assert!((found.get(metric).unwrap() - expected).abs() < 1e-6, "{metric:?}");
    }
    assert_eq!(metrics([1.0, 0.0], [1.0, 0.0]).get(Metric::CentroidL2), None);
    assert_eq!(Metrics::of([&[1.0], &[1.0]], &[]).get(Metric::TopicPerWord), None);
}

#[test]
fn a_long_chain_of_topics_has_more_betweenness_than_a_knot() {
    let walk = |count: u8| {
        let at = |step: u8| vec![(f32::from(step) / 8.0).cos(), (f32::from(step) / 8.0).sin()];
        let topics = Vec::from_iter((1..count).map(|step| TopicPlace {
            topic: 0,
            centroid: at(step),
            likeness: [0.0; 2],
        }));
        Metrics::of([&at(0), &at(count)], &topics).get(Metric::WalkBetweenness).unwrap()
    };
    assert!(walk(3) == 0.0 && walk(20) > 0.2);
}

#[test]
fn poly_multi_learns_even_a_reversed_order() {
    let side = |angles: [f32; 3]| angles.map(|angle| metrics([1.0, 0.0], [angle.cos(), angle.sin()]));
    let model = PolyMulti::fit(&side([2.0, 2.4, 2.8]), &side([0.2, 0.5, 0.9]), 1).unwrap();
    let [far, near, _] = side([2.6, 0.4, 1.0]).map(|metrics| model.score(&metrics).unwrap());
    assert!(far > near);
    assert_eq!(PolyMulti::fit(&[], &side([0.1, 0.2, 0.3]), 1), None);
}
