use std::cmp::Reverse;

use lbd::ie::Concepts;
use lbd::{ConnectParams, DiscoverParams, Literature, Paper};

use crate::{literature, papers, vocabulary};

const SWANSON: &str = "corpora/raynaud-fish-oil.csv.gz";
const DRUGS: &str = "corpora/drug-reviews.csv.gz";
const MESH: &str = "vocabularies/mesh.tsv.gz";

fn rank_of(names: &[String], wanted: &[&str]) -> Option<usize> {
    names
        .iter()
        .position(|name| wanted.contains(&name.to_lowercase().trim_end_matches('s')))
        .map(|index| index + 1)
}

fn titles_only(papers: Vec<Paper>) -> Vec<Paper> {
    papers.into_iter().map(|paper| Paper { pmid: paper.pmid, ..Paper::titled(paper.title) }).collect()
}

#[test]
#[ignore = "needs the data sets"]
fn swansons_bridges_lead_and_everyday_words_do_not() {
    let plain = literature(&[SWANSON]);
    let titles = Literature::from_papers(titles_only(papers(&[SWANSON]))).unwrap();
    for (setting, literature) in [
        ("no vocabulary", plain.clone()),
        ("MeSH", plain.with_vocabulary(vocabulary(MESH))),
        ("titles only", titles),
    ] {
        let link = literature.connect("raynaud disease", "fish oil", &ConnectParams::default()).unwrap();
        let names: Vec<String> = link.bridges.into_iter().map(|bridge| bridge.concept).collect();
        let wanted: [&[&str]; 3] = [
            &["platelet aggregation"],
            &["blood viscosity"],
            &["prostaglandin", "prostacyclin", "epoprostenol"],
        ];
        let ranks = wanted.map(|wanted| rank_of(&names, wanted));
        println!("Bridges, {setting}: {ranks:?}");
        assert!(ranks.iter().all(Option::is_some), "{setting}: {names:?}");
        assert_eq!(
            rank_of(&names, &["patient", "disease", "plasma", "blood", "serum", "time", "method"]),
            None
        );
    }
}

#[test]
#[ignore = "needs the data sets"]
fn fish_oil_is_found_among_distractors_far_above_its_frequency() {
    let all = papers(&[SWANSON, DRUGS]);
    let settings = [
        ("no vocabulary", all.clone(), vec![]),
        ("MeSH", all.clone(), vec![vocabulary(MESH)]),
        ("titles only", titles_only(all), vec![]),
    ];
    for (setting, papers, vocabularies) in settings {
        let (concepts, rows) = Concepts::of_papers(&papers, &vocabularies);
        let literature = vocabularies
            .into_iter()
            .fold(Literature::from_papers(papers).unwrap(), Literature::with_vocabulary);
        let found = literature.discover("raynaud disease", &DiscoverParams::default()).unwrap();
        let names: Vec<String> = found.candidates.into_iter().map(|candidate| candidate.concept).collect();
        let wanted = ["fish oil", "eicosapentaenoic acid"];
        let rank = rank_of(&names, &wanted).unwrap_or_else(|| panic!("{setting}: {names:?}"));

        // The baseline: every usable concept never found with Raynaud's, the commonest first.
        let raynaud = concepts.find("raynaud disease").unwrap();
        let with_raynaud = rows.iter().filter(|row| row.iter().any(|found| found.concept == raynaud));
        let linked: std::collections::HashSet<_> =
            with_raynaud.flatten().map(|found| found.concept).collect();
        let mut unlinked: Vec<_> =
            concepts.ids().filter(|id| concepts.quality(*id) > 0.0 && !linked.contains(id)).collect();
        unlinked.sort_by_key(|&id| Reverse(concepts.papers(id)));
        let by_frequency =
            rank_of(&unlinked.iter().map(|&id| concepts.name(id).to_owned()).collect::<Vec<_>>(), &wanted)
                .unwrap();
        println!("Fish oil, {setting}: rank {rank}, and {by_frequency} by frequency");
        assert!(rank * 3 < by_frequency);
    }
}

#[test]
#[ignore = "needs the data sets"]
fn a_cutoff_on_real_papers_equals_never_holding_the_later_ones() {
    let all = papers(&["corpora/alzheimer"]);
    let earlier =
        Literature::from_papers(all.iter().filter(|paper| paper.year <= Some(2008)).cloned()).unwrap();
    let cut = Literature::from_papers(all).unwrap().until(2008);
    let [one, other] = [earlier, cut].map(|literature| {
        let candidates = literature.discover("microglia", &DiscoverParams::default()).unwrap().candidates;
        (candidates, literature.search("amyloid clearance by microglia", 50).unwrap().hits)
    });
    assert_eq!((one.0.len(), one.1.len()), (20, 50));
    assert_eq!(one, other);
}
