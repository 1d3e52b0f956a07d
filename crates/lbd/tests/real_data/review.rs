//! Maps of real areas, and the shipped scorers on papers that they were neither trained nor tuned on.

use lbd::{Area, Literature, ReviewParams};

use crate::{literature, papers};

#[test]
#[ignore = "needs the data sets"]
fn real_areas_have_a_readable_number_of_topics() {
    let with_abstracts =
        papers(&["corpora/acl-anthology.tar.gz"]).into_iter().filter(|it| !it.abstract_text.is_empty());
    let cases = [
        (literature(&["corpora/alzheimer"]), Area::from("microglia")),
        (literature(&["corpora/aan.jsonl.gz"]), "word alignment".into()),
        (literature(&["corpora/plants.tar.gz"]), "Ocimum".into()),
        (Literature::from_papers(with_abstracts.step_by(43).take(900)).unwrap(), Area::Corpus),
    ];
    for (literature, area) in cases {
        let review = literature.review(area, &ReviewParams::default()).unwrap();
        println!("Review of {}: {}", review.title, review.summary());
        assert!((4..=12).contains(&review.topics.len()));
        assert!(review.topics.iter().all(|it| it.topic.is_rest || !it.entries.is_empty()));
        assert!(review.entries().filter(|entry| entry.score > 0.0).count() >= 27);
    }
}

#[cfg(all(feature = "neural", feature = "online"))]
#[test]
#[ignore = "needs the data sets"]
fn slow_the_shipped_scorer_reaches_its_floor_and_leads_the_classifier() {
    use lbd::generation::review::{Article, BertSum, Evaluation};
    use lbd::{Silent, nn};

    let set =
        lbd::ie::labelled::read_labelled(&crate::data("labelled/scisummnet/test.jsonl.gz"), None).unwrap();
    // All of them would take minutes.
    let set = Vec::from_iter(set.into_iter().step_by(3));
    let encoder = nn::Hub::from_env().model(nn::MINI_LM, &Silent).unwrap();
    let [ours, baseline] =
        [BertSum::shipped(), BertSum::classifier()].map(|model| BertSum::load(&model, &encoder).unwrap());
    let evaluation = Evaluation::new(&set, Article::new, &[&ours, &baseline], 0, &Silent).unwrap();
    evaluation.scorers.iter().for_each(|it| println!("Review, top sentence, {}: {:.4}", it.name, it.f1[0]));
    let top = |name: &str| evaluation.scorers.iter().find(|it| it.name == name).unwrap().f1[0];
    assert!(top("review") >= 0.10 && top("review") > top("classifier"));
}
