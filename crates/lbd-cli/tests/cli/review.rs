use std::fs;

use serde_json::{Value, json};

use crate::meaning::write_tiny_encoder;
use crate::{Desk, column};

const HOSTILE: &str = r"Fish oil <b>&</b> [x](javascript:1) \input{x} 5% β";

fn entries(review: &Value) -> Vec<&Value> {
    review["topics"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|topic| topic["entries"].as_array().unwrap())
        .collect()
}

fn ids(review: &Value) -> Vec<&str> {
    let mut ids = Vec::from_iter(entries(review).iter().map(|entry| entry["id"].as_str().unwrap()));
    ids.sort_unstable();
    ids
}

fn notes(review: &Value) -> String {
    review["notes"].to_string()
}

/// `c` cites `a` in its text, and `b` cites it too.
fn cited_desk() -> Desk {
    let (desk, text) = (Desk::new(), "Fish oil thins the blood of healthy men [1].");
    let papers = [
        json!({"id": "a", "citation_key": "ray:1980", "doi": "10.5555/a(1)", "title": HOSTILE, "year": 1980, "authors": ["Ray, J"],
            "abstract": format!("We show that {HOSTILE} thins the blood of men.")}),
        json!({"id": "b", "title": "Fish oil and cold hands", "year": 1985, "references": ["a"],
            "abstract": "Our results suggest that fish oil warms cold hands in winter."}),
        json!({"id": "c", "title": "Fish oil in the diet", "year": 1990, "references": ["a"], "authors": ["Lee, K", "Kim, S"],
            "abstract": "We found that a diet rich in fish oil is cheap and easy to keep.",
            "sections": [{"heading": "Introduction", "text": text, "citations": [{"start": 40, "end": 43, "reference": "a"}]}]}),
        json!({"id": "d", "title": "Olive oil", "year": 1995, "abstract": "We found that olive oil from Crete keeps for years."}),
    ];
    desk.add(&papers.map(|paper| paper.to_string()).join("\n"));
    desk
}

#[test]
fn entries_are_sentences_of_their_papers_under_distinct_keywords() {
    let desk = Desk::with_sample();
    let review = desk.json(&["review", "--papers", "12"]);
    let topics = review["topics"].as_array().unwrap();
    let mut keywords = Vec::from_iter(
        topics.iter().flat_map(|topic| topic["keywords"].as_array().unwrap()).map(Value::to_string),
    );
    keywords.sort_unstable();
    assert!(
        (4..=12).contains(&topics.len())
            && keywords.len() > 2 * topics.len()
            && keywords.array_windows().all(|[one, next]| one != next)
    );
    assert_eq!(entries(&review).len(), 12);
    for entry in entries(&review) {
        let paper = desk.json(&["show", entry["id"].as_str().unwrap()]);
        let [start, end] = ["start", "end"].map(|name| entry[name].as_u64().unwrap() as usize);
        assert_eq!(&paper[entry["field"].as_str().unwrap()].as_str().unwrap()[start..end], entry["sentence"]);
    }
    assert!(review["scorer"] == "surface" && notes(&review).contains("The model cannot be had"));
    assert!(desk.error(&["review", "--scorer", "review"]).contains("is not on this machine"));
    assert_eq!(desk.json(&["review", "--papers", "12", "--threads", "1"]), review);

    let first = desk.json(&["review", "--topic", "1"]);
    assert!(first["mapped"] == topics[0]["papers"] && first["topics"].as_array().unwrap().len() > 1);
    assert!(desk.error(&["review", "--topic", "1.99"]).contains("there is no topic 99"));
}

#[test]
fn papers_are_chosen_by_all_terms_a_list_a_paper_or_a_draft() {
    let desk = cited_desk();
    let chosen = |args: &[&str]| ids(&desk.json(&[&["review"], args].concat())).join(" ");
    desk.write("list.txt", "\u{feff}id\r\nray:1980\r\nd\r\ngone\r\n");
    desk.write(
        "list.ris",
        "TY  - JOUR\nTI  - Another title\nAN  - 1234567\nDP  - NLM\nDO  - 10.5555/A(1)\nER  - \n",
    );
    desk.write("draft.tex", "\\section{Olives}\nCrete has olive groves. % fish diet hands");
    assert_eq!([chosen(&["fish", "oil"]), chosen(&["oil NOT fish"])], ["a b c", "d"]);
    assert_eq!(
        [chosen(&["--list", "list.txt"]), chosen(&["--list", "list.ris"]), chosen(&["--draft", "draft.tex"])],
        ["a d", "a", "d"]
    );
    assert!(notes(&desk.json(&["review", "--list", "list.txt"])).contains("not found in the papers: gone"));
    assert!(chosen(&["--near", "b"]).starts_with("a b") && chosen(&["--near", "b", "--papers", "1"]) == "b");
    for list in [
        "- d\n- 10.5555/a(1)\n",
        "10.5555/x,10.5555/a(1); d",
        "note,DOI,id\ngood one,10.5555/a(1),\nfine,,d\n",
        "a, d",
    ] {
        desk.write("list.txt", list);
        assert_eq!(chosen(&["--list", "list.txt"]), "a d", "{list}");
    }
    assert!(
        chosen(&["healthy"]).is_empty()
            && notes(&desk.json(&["review", "healthy"])).contains("only in their full text")
    );
    assert_eq!(["cited", "recent"].map(|order| chosen(&["oil", "--map", "1", "--order", order])), ["a", "d"]);
}

#[test]
fn an_entry_has_its_citations_and_its_citance_as_of_the_year() {
    let desk = cited_desk();
    let [now, then] = [&[][..], &["--until", "1985"]].map(|until| {
        entries(&desk.json(&[&["review", "men", "thins", "javascript"], until].concat()))[0].clone()
    });
    assert_eq!((&now["citations"], &now["link"]), (&json!(2), &json!("https://doi.org/10.5555/a%281%29")));
    assert_eq!(
        now["citance"],
        json!({"id": "c", "label": "Lee and Kim 1990", "sentence": "Fish oil thins the blood of healthy men [1]."})
    );
    assert_eq!((&then["citations"], &then["citance"]), (&json!(1), &Value::Null));
}

#[test]
fn later_papers_change_nothing() {
    let (desk, earlier) = (Desk::with_sample(), Desk::new());
    earlier.add(&desk.text(&["export", "--until", "1982"]));
    let [cut, whole] = [desk.json(&["review", "--until", "1982"]), earlier.json(&["review"])];
    assert!(
        !entries(&cut).is_empty()
            && ["topics", "years", "modularity"].iter().all(|field| cut[field] == whole[field])
    );
}

#[test]
fn no_hits_one_hit_and_no_abstracts_are_explained() {
    let desk = Desk::with_sample();
    assert!(desk.text(&["review", "migrane"]).to_lowercase().contains("did you mean: migraine"));
    let apart = desk.json(&["review", "raynaud", "zebra"]);
    assert!(apart["topics"] == json!([]) && notes(&apart).contains(r#"\"zebra\" is in 0"#));
    assert!(cited_desk().text(&["review", "olive"]).contains("1 paper, 1995, in 1 topic; 1 quoted."));

    let titles = Desk::new();
    titles.add("id,title\na,Fish oil and platelets\nb,Cod liver oil for rickets\n");
    let review = titles.json(&["review", "oil"]);
    assert!(
        ids(&review) == ["a", "b"]
            && notes(&review).contains("no abstracts")
            && notes(&review).contains("text alone")
    );
}

#[test]
fn documents_cite_the_users_keys_keep_text_as_text_and_replace_no_file() {
    let desk = cited_desk();
    desk.write("my paper.bib", "mine");
    desk.write("old.bib", "mine");
    assert!(desk.error(&["review", "fish", "--latex", "old.tex"]).contains("old.bib exists"));
    desk.text(&["review", "fish", "--latex", "my paper.tex", "--markdown", "my paper.md"]);
    let read = |name| fs::read_to_string(desk.path(name)).unwrap();
    let [latex, markdown, bibtex] = ["my paper.tex", "my paper.md", "my-paper.bib"].map(read);
    assert!(
        latex.contains(r"Ray 1980~\cite{ray:1980}")
            && latex.contains(r"\bibliography{my-paper}")
            && !latex.contains(r"\input")
    );
    assert!(
        markdown.contains("Ray 1980 [@ray:1980]") && markdown.contains(r"\<b\>\&\</b\> \[x\](javascript:1)")
    );
    assert_eq!((bibtex.matches("@article{").count(), bibtex.contains("{ray:1980,")), (3, true));
    assert_eq!([read("old.bib"), read("my paper.bib")], ["mine"; 2]);
}

#[test]
fn a_library_gives_its_keys_and_is_never_replaced() {
    let (desk, library) =
        (cited_desk(), "@article{mine, title={Olive Oil}}\n@article{b, title={Frogs}}\n@misc{web, url={x}}");
    desk.write("library.bib", library);
    assert!(
        desk.error(&["review", "--list", "library.bib", "--latex", "library.tex", "--force"])
            .contains("which it reads")
    );
    let review = desk.json(&["review", "--list", "library.bib", "--latex", "new.tex"]);
    assert!(ids(&review) == ["d"] && notes(&review).contains("not found in the papers: b."));
    let [latex, bibtex, kept] =
        ["new.tex", "new.bib", "library.bib"].map(|name| fs::read_to_string(desk.path(name)).unwrap());
    assert!(latex.contains(r"\cite{mine}") && bibtex.contains("{mine,") && kept == library);
}

#[test]
fn the_map_is_exported_with_its_ties() {
    let desk = cited_desk();
    let map: Value =
        serde_json::from_str(&desk.text(&["export", "--format", "vosviewer", "--query", "fish"])).unwrap();
    let network = &map["network"];
    assert_eq!(
        (column(&network["items"], "label").len(), network["links"].as_array().unwrap().len()),
        (3, 3)
    );
    assert!(!map.to_string().contains("<b>"));
    let graph = desk.text(&["export", "--format", "graphml"]);
    assert!(
        graph.matches("<node ").count() == 4
            && graph.contains(r#"<data key="coupling">1</data>"#)
            && !graph.contains("<b>")
    );
    assert!(desk.error(&["export", "--format", "vosviewer", "a"]).contains("needs 3 papers"));
    assert_eq!(desk.run(&["export", "--query", "fish"]).status.code(), Some(2));
}

#[test]
fn a_trained_scorer_learns_what_only_its_encoder_can_see() {
    let desk = Desk::new();
    write_tiny_encoder(&desk);
    // The two sentences have one shape and take turns, so the surface cannot tell which is cited.
    let record = |number: usize| {
        let mut sentences = ["Fish oil.", "Cold hands."];
        sentences.rotate_left(number % 2);
        json!({"id": number.to_string(), "title": format!("Paper {number}"), "sections": [{"heading": "Abstract", "sentences": sentences}], "citances": ["fish oil"]})
    };
    desk.write("cited.jsonl", Vec::from_iter((0..48).map(|number| record(number).to_string())).join("\n"));
    for (folder, objective) in [("mine", &[][..]), ("baseline", &["--classify"])] {
        desk.text(
            &[
                &[
                    "train",
                    "review",
                    "cited.jsonl",
                    "--model",
                    "tiny",
                    "--epochs",
                    "12",
                    "--rate",
                    "0.02",
                    "--out",
                    folder,
                ],
                objective,
            ]
            .concat(),
        );
    }
    let scores = desk.json(&[
        "evaluate",
        "review",
        "cited.jsonl",
        "--of",
        "mine",
        "--against",
        "baseline",
        "--against",
        "surface",
    ]);
    let top = |name: &str| {
        scores["scorers"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["f1"][0]
            .as_f64()
            .unwrap()
    };
    assert_eq!(["mine", "baseline", "surface"].map(top), [1.0, 1.0, 0.5]);

    desk.add("title,abstract\nFish oil,We show that fish oil warms cold hands in winter.\n");
    assert_eq!(desk.json(&["review", "--scorer", "mine"])["scorer"], "mine");
    assert!(desk.error(&["extract", "--all", "--tagger", "mine"]).contains("not a model for extraction"));
    assert!(desk.error(&["train", "review", "--model", "tiny", "--out", "none"]).contains("citances"));
}
