use serde_json::{Value, json};

use crate::{Desk, column};

/// Eight fields of twelve drugs. Papers pair drugs of one field, so later links stay within fields.
fn fields() -> Desk {
    let name = |field: u32, drug: u32| {
        format!(
            "{}{}olol",
            ["zor", "quil", "vek", "jum", "pax", "wib", "gof", "nur"][field as usize],
            char::from(b'a' + drug as u8)
        )
    };
    let paper = |number: u32| {
        let (field, first) = (number % 8, number / 8 % 12);
        let headings = [name(field, first), name(field, (first + 1 + number / 288) % 12)];
        json!({"id": format!("p{number:04}"), "title": headings.join(" and "), "headings": headings, "year": 1990 + number / 288}).to_string()
    };
    let desk = Desk::new();
    desk.add(&Vec::from_iter((0..1152).map(paper)).join("\n"));
    desk
}

fn scorer<'a>(validation: &'a Value, name: &str) -> &'a Value {
    validation["scorers"].as_array().unwrap().iter().find(|scorer| scorer["name"] == name).unwrap()
}

#[test]
fn validate_finds_the_signal_that_was_planted_and_none_in_popularity() {
    let desk = fields();
    let found =
        desk.json(&["validate", "--cut", "1993", "--headings", "--topic-links", "20", "--svg", "roc.svg"]);
    assert_eq!([&found["past_papers"], &found["future_papers"], &found["links"]], [864, 288, 96]);
    assert!(scorer(&found, "default")["auc_matched"].as_f64() > Some(0.9), "{found}");
    assert_eq!(scorer(&found, "popularity")["auc"], 0.5);
    assert_eq!(column(&found["scorers"], "name").len(), 12);
    assert_eq!(std::fs::read_to_string(desk.path("roc.svg")).unwrap().matches("poly_multi").count(), 2);
    assert!(desk.error(&["validate", "--cut", "2050"]).contains("choose another year"));
}

#[test]
fn validate_takes_halves_and_the_users_own_predications() {
    let desk = fields();
    let validate = |options: &[&str]| {
        desk.json(&[&["validate", "--cut", "1993", "--scorer", "default"], options].concat())
    };
    let [half, quarter] =
        ["1", "2"].map(|times| validate(&["--halve", times])["past_papers"].as_u64().unwrap());
    assert!((380..480).contains(&half) && (170..260).contains(&quarter), "{half} {quarter}");
    // The second pair was linked before the cut.
    let row = |object: &str| format!("1,2,3,TREATS,C01,zoraolol,phsu,1,C02,{object},phsu,1,\\N,\\N,\\N\n");
    desk.write(
        "predications.csv",
        row("zorgolol")
            + &row("zorbolol")
            + &row("unheard of")
            + &row("zorholol").replace("TREATS", "NEG_TREATS"),
    );
    assert_eq!(validate(&["--pairs", "predications.csv"])["links"], 1);
}

#[test]
fn score_keeps_the_files_order_and_is_null_where_it_has_nothing_to_say() {
    let desk = fields();
    desk.write("pairs.csv", "\u{feff}My pairs\r\nC;note;A\r\nzorfolol;x;zoraolol\r\n\r\nvekaolol;;zoraolol\r\nunheard of;;zoraolol\r\nZoraolol;;zoraolol\r\n");
    for scorer in ["default", "cosine", "topic_correlation"] {
        let pairs = &desk.json(&["score", "pairs.csv", "--scorer", scorer])["pairs"];
        assert_eq!(column(pairs, "c"), ["zorfolol", "vekaolol", "unheard of", "Zoraolol"]);
        let scores = Vec::from_iter(pairs.as_array().unwrap().iter().map(|pair| pair["score"].as_f64()));
        assert!(scores[0] > scores[1] && scores[2..] == [None, None], "{scorer}: {scores:?}");
    }
    assert!(
        desk.text(&["score", "pairs.csv", "--scorer", "l2", "--csv"]).contains("vekaolol,-"),
        "a number stays one"
    );
    desk.write("list.csv", "gene,disease\nx,y\n");
    assert!(desk.error(&["score", "list.csv"]).contains("columns a and c"));
}

#[test]
fn score_until_a_year_is_that_of_a_corpus_that_never_held_later_papers() {
    let (all, earlier) = (fields(), Desk::new());
    earlier.add(&all.text(&["export", "--until", "1992"]));
    let score = |desk: &Desk, options: &[&str]| {
        desk.write("pairs.csv", "a,c\nzoraolol,zorfolol\nzoraolol,vekaolol\n");
        ["default", "l2"].map(|scorer| desk.json(&[&["score", "pairs.csv", "--threads", "1", "--scorer", scorer], options].concat())["pairs"].clone())
    };
    assert_eq!(score(&all, &["--until", "1992"]), score(&earlier, &[]));
    assert_ne!(score(&all, &[]), score(&earlier, &[]));
}

#[test]
fn connect_gives_a_path_topics_and_every_metric_from_concepts_or_papers() {
    let desk = Desk::with_sample();
    for (a, first) in [("migraine", "term"), ("paper:demo-001", "paper")] {
        let link = desk.json(&["connect", a, "magnesium"]);
        let path = link["path"].as_array().unwrap();
        assert!(path[0]["kind"] == first && path[path.len() - 1]["name"] == "Magnesium", "{path:?}");
        assert!(link["topics"][0]["papers"][0]["id"].is_string() && link["percentile"].is_number());
        assert_eq!(
            link["metrics"].as_object().unwrap().values().filter(|value| value.is_number()).count(),
            8
        );
    }
    assert_eq!(desk.json(&["connect", "migraine", "magnesium", "--topics", "0"])["path"], json!([]));
}

#[test]
fn a_corpus_too_small_to_train_on_gives_a_partial_answer() {
    let desk = Desk::new();
    desk.add("title,headings\nOne,Aspirin\nTwo,Gout\n");
    let link = desk.json(&["connect", "aspirin", "gout"]);
    assert!(link["score"].is_number() && link["metrics"]["l2"].is_null());
    assert!(
        ["to have a vector", "No path"].iter().all(|note| link["notes"].to_string().contains(note)),
        "{link}"
    );
}
