use lbd_core::Silent;
use lbd_corpus::Paper;
use lbd_ie::extraction::Extractor;
use lbd_ie::labelled::{Arguments, Labelled, Link};
use lbd_ie::neural::{Examples, Model, Tagger, TaggerParams};
use lbd_ie::{Error, Role};
use lbd_nn::{ModelFiles, TrainParams};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::{encoder, span};

/// The first method is used for the task, and "It" is that method.
fn example(number: usize, arguments: Arguments) -> Labelled {
    let (methods, task) = (["alpha", "beta", "gamma"], ["parsing", "tagging"][number % 2]);
    let (used, other) = (methods[number % 3], methods[(number + 1 + number / 6 % 2) % 3]);
    let sentences = [format!("They try {other}."), format!("We use {used} for {task}."), "It works.".into()];
    let paper = Paper { title: format!("{number}"), abstract_text: sentences.join(" "), ..Paper::default() };
    let mentions = [(other, "method"), (used, "method"), (task, "task"), ("It", "generic")];
    let roles =
        sentences.iter().map(|text| span(&paper, text)).zip([Role::Background, Role::Method, Role::Result]);
    Labelled {
        mentions: Some(mentions.map(|(words, kind)| (span(&paper, words), kind.into())).to_vec()),
        entities: Some(vec![vec![0], vec![1, 3], vec![2]]),
        links: Some((arguments, vec![Link { ends: [1, 2], kind: "used-for".into() }])),
        roles: roles.collect(),
        paper,
        ..Labelled::default()
    }
}

fn set(numbers: std::ops::Range<usize>, arguments: Arguments) -> Vec<Labelled> {
    numbers.map(|number| example(number, arguments)).collect()
}

fn train(files: &ModelFiles<'_>, examples: &Examples) -> Model {
    let default = TaggerParams::default().training;
    let training =
        TrainParams { epochs: 18, patience: 18, batch: 4, rates: Vec::new(), rate: 1e-2, ..default };
    TaggerParams { rank: 4, training }.fit(files, examples, &Silent).unwrap()
}

#[test]
fn every_head_learns_and_survives_saving() {
    let (_folder, files) = encoder(1);
    for arguments in [Arguments::Mentions, Arguments::Entities] {
        let (model, folder) = (
            train(&files, &Examples::new(set(0..48, arguments), Vec::new()).holding_out(None)),
            tempfile::tempdir().unwrap(),
        );
        model.save(folder.path()).unwrap();
        assert!(matches!(model.save(folder.path()), Err(Error::Neural(lbd_nn::Error::Occupied { .. }))));
        let tagger = Tagger::load(&Model::open(folder.path()).unwrap(), &files).unwrap();
        let measures = tagger.evaluate(&set(100..112, arguments)).unwrap();
        for name in ["entities", "coreference, given mentions", "relations", "roles"] {
            let f1 = measures.get(name, None).unwrap().f1();
            assert!(f1 > 0.9, "{arguments:?} {name}: {f1}");
        }
        assert_eq!(measures.get("coreference, given mentions", Some("the same name")).unwrap().f1(), 0.0);
        let found = tagger.extract(&example(100, arguments).paper, &[]).unwrap();
        assert_eq!(found.relations[0].is_directed, arguments == Arguments::Mentions);

        assert!(matches!(
            Tagger::load(&model, &encoder(2).1),
            Err(Error::Neural(lbd_nn::Error::OtherEncoder { .. }))
        ));
        std::fs::write(folder.path().join("weights.safetensors"), "damaged").unwrap();
        assert!(matches!(Model::open(folder.path()), Err(Error::Neural(lbd_nn::Error::Unusable { .. }))));
    }
}

#[test]
fn a_set_that_marks_only_some_types_does_not_unteach_the_others() {
    let ((_folder, files), mut partial) = (encoder(1), set(100..196, Arguments::Mentions));
    for labelled in &mut partial {
        labelled.mentions.iter_mut().for_each(|mentions| mentions.retain(|(_, kind)| kind == "task"));
        labelled.entities = None;
    }
    Labelled::make_partial(&mut partial);
    let examples =
        Examples::new([set(0..12, Arguments::Mentions), partial].concat(), set(12..24, Arguments::Mentions));
    assert!(train(&files, &examples).card().tuning_scores["entities"] > 0.95);
}

#[test]
fn a_teacher_labels_what_has_no_labels_and_test_papers_are_never_trained_on() {
    let ((_folder, files), all) = (encoder(1), set(0..48, Arguments::Mentions));
    let teacher =
        Tagger::load(&train(&files, &Examples::new(all.clone(), set(100..112, Arguments::Mentions))), &files)
            .unwrap();
    let bare =
        all[7..].iter().map(|labelled| Labelled { paper: labelled.paper.clone(), ..Labelled::default() });
    let examples =
        Examples::new(all[..7].iter().cloned().chain(bare).collect(), all[..6].to_vec()).without(&all[46..]);
    assert_eq!(examples.counts(), [40, 6]);
    let mut taught = examples.taught_by(&teacher, &Silent).unwrap();
    let same = taught
        .iter_mut()
        .zip(&all[6..46])
        .filter(|(own, right)| own.mentions == right.mentions && own.links == right.links);
    assert!(same.count() >= 36);
}

#[test]
fn any_text_gives_spans_that_lie_in_it() {
    let (_folder, files) = encoder(1);
    let examples = Examples::new(set(0..24, Arguments::Entities), Vec::new()).holding_out(None);
    let tagger = Tagger::load(&train(&files, &examples), &files).unwrap();
    let text = || "((alpha|beta|for|We use|parsing|It|RESULTS:|\\(AB\\)|\\[SEP\\]|\\.|\n\n|é|\u{301}|\u{0}|\u{200b}|漢|\\PC) ?){0,90}";
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 100, ..ProptestConfig::default() };
    let check = |(title, abstract_text)| {
        let paper = Paper { title, abstract_text, ..Paper::default() };
        prop_assert!(tagger.extract(&paper, &[])?.is_sound(&paper));
        Ok(())
    };
    TestRunner::new(config).run(&(text(), text()), check).unwrap();
    let endless = Paper { abstract_text: "we use alpha for parsing and ".repeat(9000), ..Paper::default() };
    assert!(tagger.extract(&endless, &[]).unwrap().is_cut);
}

#[test]
fn the_shipped_cards_belong_to_their_weights() {
    for name in ["science", "biomedical", "full-text"] {
        let (shipped, folder) = (Model::named(name.as_ref()).unwrap(), tempfile::tempdir().unwrap());
        shipped.save(folder.path()).unwrap();
        assert_eq!(Model::open(folder.path()).unwrap().card().name, name);
    }
}
