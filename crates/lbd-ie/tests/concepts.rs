//! The concept table, on invented papers.

use lbd_corpus::Paper;
use lbd_ie::{Concepts, Entry, Kind, Vocabulary};

fn table(titles: &[&str], entries: Vec<Entry>) -> Concepts {
    Concepts::of_papers(
        &titles.iter().copied().map(Paper::titled).collect::<Vec<_>>(),
        &[Vocabulary { entries }],
    )
    .0
}

fn entry(name: &str, synonyms: &[&str], trees: &[&str]) -> Entry {
    let list = |items: &[&str]| items.iter().map(|item| item.to_string()).collect();
    Entry { name: name.into(), synonyms: list(synonyms), tree_numbers: list(trees), ..Entry::default() }
}

fn papers(concepts: &Concepts, name: &str) -> u32 {
    concepts.find(name).map_or(0, |concept| concepts.papers(concept))
}

#[test]
fn spellings_are_one_concept() {
    let titles = [
        "Effects of IL-1β",
        "On IL1 beta",
        "IL-1beta in tumours",
        "Tumor of the eye",
        "On IL-1α",
        "On IL-1 alpha",
    ];
    let concepts = table(&titles, vec![]);
    assert_eq!(["il-1beta", "IL-1α", "Tumors"].map(|name| papers(&concepts, name)), [3, 2, 2]);
}

#[test]
fn an_abbreviation_means_its_usual_long_form_unless_a_paper_says_otherwise() {
    let mut titles = vec!["On eicosapentaenoic acid (EPA)"; 4];
    titles.extend([
        "A trial of EPA",
        "The Environmental Protection Agency (EPA), and what EPA does",
        "An epa for all",
    ]);
    let concepts = table(&titles, vec![]);
    assert_eq!(papers(&concepts, "eicosapentaenoic acid"), 5);
    let mentions = concepts.mentions(&Paper::titled(titles[5]));
    assert!(
        !mentions.is_empty()
            && mentions.iter().all(|mention| concepts.name(mention.concept) != "eicosapentaenoic acid")
    );
}

#[test]
fn an_abbreviation_with_no_usual_meaning_is_not_guessed() {
    let concepts = table(&["On multiple sclerosis (MS)", "On mitral stenosis (MS)", "A trial in MS"], vec![]);
    assert_eq!(["multiple sclerosis", "mitral stenosis"].map(|name| papers(&concepts, name)), [1, 1]);
}

#[test]
fn a_heading_is_also_sought_in_the_text_of_other_papers() {
    let mut indexed = Paper::titled("Sugar");
    indexed.add_heading("Diabetes Mellitus, Type 2/drug therapy");
    let (concepts, _) = Concepts::of_papers(
        &[
            indexed,
            Paper::titled("Diet in type II diabetes mellitus"),
            Paper::titled("On type 2 diabetes mellitus"),
        ],
        &[],
    );
    let diabetes = concepts.find("type 2 diabetes mellitus").unwrap();
    assert_eq!(
        (concepts.name(diabetes), concepts.papers(diabetes), concepts.labelled_papers(diabetes)),
        ("Diabetes Mellitus, Type 2", 3, 1)
    );
    assert!(concepts.kinds(diabetes).contains(Kind::Disease));
}

#[test]
fn everyday_synonyms_do_not_match_unless_they_are_acronyms() {
    let entries = vec![
        entry("Organization Science", &["administration"], &[]),
        entry("Acquired Immunodeficiency Syndrome", &["aids"], &[]),
    ];
    let concepts = table(&["Oral administration aids sleep", "Living with AIDS"], entries);
    assert_eq!(["Organization Science", "aids"].map(|name| papers(&concepts, name)), [0, 1]);
}

#[test]
fn people_and_study_designs_have_no_quality() {
    let entries = vec![
        entry("Nurses", &[], &["M01.526"]),
        entry("Heparin", &[], &["D09.698"]),
        entry("Blood", &[], &["A15.145"]),
    ];
    let concepts = table(&["Nurses, heparin and blood"], entries);
    assert_eq!(
        ["nurse", "heparin", "blood"].map(|name| concepts.quality(concepts.find(name).unwrap()) > 0.0),
        [false, true, false]
    );
}

#[test]
fn a_tree_is_followed_only_within_itself() {
    let entries = vec![
        entry("Oils", &[], &["D1"]),
        entry("Omega Acids", &[], &["D1.1", "D2"]),
        entry("Linolenate", &[], &["D2.1"]),
    ];
    let concepts = table(&["Omega acids and linolenate"], entries);
    let narrower = |name| {
        concepts
            .narrower(concepts.find(name).unwrap())
            .iter()
            .map(|&id| concepts.name(id))
            .collect::<Vec<_>>()
    };
    assert_eq!((narrower("oil"), narrower("omega acid")), (vec!["Omega Acids"], vec!["Linolenate"]));
}

#[test]
fn a_cycle_of_parents_ends() {
    let child_of = |name: &str, parent: &str| Entry { parents: vec![parent.into()], ..entry(name, &[], &[]) };
    let concepts = table(&["Hens"], vec![child_of("Hens", "Eggs"), child_of("Eggs", "Hens")]);
    assert_eq!(concepts.broader(concepts.find("hen").unwrap()).len(), 1);
}

#[test]
fn a_substance_that_is_given_is_a_drug() {
    let concepts = table(
        &["Oral zorbium for gout", "Treatment with zorbium", "Levels of quillase", "On quillase"],
        vec![],
    );
    let kinds = |name| concepts.kinds(concepts.find(name).unwrap()).iter().next();
    assert_eq!((kinds("zorbium"), kinds("quillase")), (Some(Kind::Drug), Some(Kind::Gene)));
}

#[test]
fn texts_with_no_words_make_an_empty_table() {
    assert_eq!(table(&["?", "", "( )"], vec![entry("!", &["?"], &[])]).ids().len(), 0);
}

#[test]
fn a_negated_name_is_not_the_name() {
    let concepts = table(
        &["On non-small cell carcinoma", "On small cell carcinoma"],
        vec![entry("Small Cell Carcinoma", &[], &[])],
    );
    assert_eq!(papers(&concepts, "small cell carcinoma"), 1);
}

#[test]
fn one_authors_abbreviation_does_not_join_a_vocabulary_term_to_its_long_form() {
    let concepts = table(
        &["A combination (COMB) of COMB", "Another combination", "The comb of hens"],
        vec![entry("Hen Comb", &["comb"], &[])],
    );
    assert_ne!(concepts.find("combination"), concepts.find("hen comb"));
}

#[test]
fn a_name_that_is_mostly_a_verb_counts_only_as_a_heading() {
    assert_eq!(papers(&table(&["Tides lead to floods"], vec![entry("Lead", &[], &[])]), "lead"), 0);
}

#[test]
fn variants_of_order_and_numerals_are_one_concept() {
    let titles = ["On beta-amyloid", "On amyloid β", "On type I collagen", "On type 1 collagen"];
    let concepts = table(
        &[titles, titles].concat(),
        vec![entry("Type 1 Collagen", &[], &[]), entry("Amyloid beta", &[], &[])],
    );
    assert_eq!(["beta-amyloid", "type I collagen"].map(|name| papers(&concepts, name)), [4, 4]);
}

#[test]
fn a_shorthand_joins_its_heading_only_where_the_papers_agree() {
    let indexed =
        |title: &str, heading: &str| Paper { headings: vec![heading.into()], ..Paper::titled(title) };
    let groups = [
        indexed("On migraine", "Migraine Disorders"),
        indexed("On the liver", "Liver Diseases"),
        indexed("On the liver", "Anatomy"),
    ];
    let (concepts, _) = Concepts::of_papers(&groups.map(|paper| vec![paper; 5]).concat(), &[]);
    assert_eq!(concepts.find("migraine"), concepts.find("Migraine Disorders"));
    assert_ne!(concepts.find("liver"), concepts.find("Liver Diseases"));
}

#[test]
fn an_acronym_that_is_also_a_word_counts_only_in_capitals() {
    let titles = [["Late-onset amyloid dementia (LOAD) and LOAD risk"; 3], ["Plaque load in mice"; 3]];
    let (concepts, _) =
        Concepts::of_papers(&Vec::from_iter(titles.as_flattened().iter().copied().map(Paper::titled)), &[]);
    assert_eq!(concepts.papers(concepts.find("LOAD").unwrap()), 3);
}
