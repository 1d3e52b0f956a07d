use serde_json::{Value, json};

use crate::{Desk, column};

const STORY: [&str; 3] = ["story", "raynaud disease", "fish oil"];

fn stories(desk: &Desk, args: &[&str]) -> Vec<Value> {
    desk.json(args)["stories"].as_array().unwrap().clone()
}

fn ids(story: &Value) -> Vec<&str> {
    column(&story["papers"], "id")
}

#[test]
fn a_story_quotes_its_papers_and_each_step_is_within_theta() {
    let desk = Desk::with_sample();
    let found = stories(&desk, &[&STORY[..], &["--theta", "0.9", "--clique", "3"]].concat());
    assert_eq!(found.len(), 3);
    for story in &found {
        let distances =
            Vec::from_iter(story["distances"].as_array().unwrap().iter().map(|step| step.as_f64().unwrap()));
        let [cost, p, q] = ["cost", "p_value", "q_value"].map(|field| story[field].as_f64().unwrap());
        assert!(
            distances.iter().all(|&step| step <= 0.9) && (distances.iter().sum::<f64>() - cost).abs() < 1e-5
        );
        assert!(0.0 < p && p <= q && q <= 0.05);
        let (papers, labels) = (story["papers"].as_array().unwrap(), column(&story["papers"], "label"));
        assert_eq!(
            (labels[0], labels[distances.len()], papers.len()),
            ("Raynaud Disease", "Fish Oils", distances.len() + 1)
        );
        for (at, paper) in papers.iter().enumerate() {
            let stored = desk.json(&["show", paper["id"].as_str().unwrap()]);
            let [start, end] = ["start", "end"].map(|field| paper[field].as_u64().unwrap() as usize);
            assert_eq!(
                paper["sentence"],
                stored[paper["field"].as_str().unwrap()].as_str().unwrap()[start..end]
            );
            let has_step = ["terms", "concepts", "clique"].map(|field| paper[field] != json!([]));
            assert_eq!(has_step, [at < distances.len(); 3]);
        }
    }
}

#[test]
fn ends_may_be_papers_lists_or_files() {
    let desk = Desk::with_sample();
    let found = stories(&desk, &["story", "demo-042", "paper:demo-063", "--no-filters"]);
    assert!(
        found.len() > 1
            && found.iter().map(ids).all(|ids| (ids[0], ids[ids.len() - 1]) == ("demo-042", "demo-063"))
    );
    assert!(found.is_sorted_by_key(|story| story["cost"].as_f64()));
    desk.write("ends.txt", "\u{feff}fish oil\r\n\r\ndemo-057\r\n");
    let [typed, commas, file] = ["fish oil; demo-057", "fish oil, demo-057", "@ends.txt"]
        .map(|to| desk.json(&["story", "migraine", to]));
    assert_eq!((column(&typed["to"], "kind"), &commas, &file), (vec!["concept", "paper"], &typed, &typed));
}

#[test]
fn avoided_papers_and_concepts_stay_out() {
    let desk = Desk::with_sample();
    let uses = |more: &[&str]| desk.text(&[&STORY[..], more, &["--top", "20", "--export", "jsonl"]].concat());
    let middle = ids(&stories(&desk, &STORY)[0])[1].to_owned();
    for (avoided, sign) in
        [(middle.as_str(), format!("\"id\":\"{middle}\"")), ("thromboxane", "hromboxane".into())]
    {
        let without = uses(&["--avoid", avoided]);
        assert!(uses(&[]).contains(&sign) && !without.is_empty() && !without.contains(&sign));
    }
}

#[test]
fn with_no_story_it_names_the_stage_and_a_cure() {
    let desk = Desk::with_sample();
    for (option, stage, cure) in [
        (["--theta", "0.3"], "The search", "raise theta"),
        (["--overlap", "1"], "The context filter", "lower the overlap"),
    ] {
        let answer = desk.json(&[&STORY[..], &option].concat());
        let note = answer["notes"][0].as_str().unwrap();
        assert!(answer["stories"] == json!([]) && note.starts_with(stage) && note.contains(cure), "{note}");
    }
}

#[test]
fn an_end_that_cannot_serve_is_an_error_that_says_why() {
    let desk = Desk::with_sample();
    desk.add(concat!(
        "{\"id\": \"r\", \"title\": \"Fish oil: a review\", \"abstract\": \"Platelets.\"}\n{\"id\": \"t\", \"title\": \"Only a title\"}\n",
        "{\"id\": \"x\", \"title\": \"Withdrawn\", \"abstract\": \"Platelets.\", \"retracted\": true}\n"
    ));
    let causes = [
        ("r", "a review"),
        ("t", "no abstract"),
        ("x", "retracted"),
        ("Migraines", "two different"),
        ("999", "999"),
        ("migrain", "did you mean"),
        (";", "needs a start"),
    ];
    for (from, cause) in causes {
        let error = desk.error(&["story", from, "migraine"]);
        assert!(error.contains(cause), "{from}: {error}");
    }
    assert!(desk.error(&["story", "magnesium", "migraine", "--avoid", "magnesium"]).contains("avoided"));
    for option in [["--theta", "1"], ["--theta", "nan"], ["--clique", "1"], ["--top", "0"]] {
        assert_eq!(desk.run(&[&STORY[..], &option].concat()).status.code(), Some(2));
    }
}

#[test]
fn later_papers_and_threads_change_nothing() {
    let (whole, earlier) = (Desk::with_sample(), Desk::new());
    earlier.add(&whole.text(&["export", "--until", "1982"]));
    let [cut, never] = [(&whole, ["--until", "1982"]), (&earlier, ["--threads", "1"])]
        .map(|(desk, option)| stories(desk, &[&STORY[..], &option].concat()));
    assert!(!cut.is_empty() && cut == never && cut != stories(&whole, &STORY));
}

#[test]
fn the_lattice_the_table_and_the_plot_hold_the_same_stories() {
    let desk = Desk::with_sample();
    let args = [&STORY[..], &["--successors", "lattice", "--branching", "10"]].concat();
    let papers: usize = stories(&desk, &args).iter().map(|story| ids(story).len()).sum();
    let table = desk.text(&[&args[..], &["--csv", "--svg", "plot.svg"]].concat());
    let plot = std::fs::read_to_string(desk.path("plot.svg")).unwrap();
    assert!(papers > 0);
    assert_eq!([table.lines().count() - 1, plot.matches("[demo-").count()], [papers; 2]);
}

#[test]
fn a_list_passes_over_what_cannot_serve_and_may_share_ends_with_the_other() {
    let desk = Desk::with_sample();
    desk.add("{\"id\": \"t\", \"title\": \"Only a title\"}");
    let answer =
        desk.json(&["story", "migraine; magnesium; t; zzzz", "magnesium; fish oil", "--avoid", "qqqq"]);
    assert_eq!([&answer["stories"], &answer["notes"]].map(|list| list.as_array().unwrap().len()), [3, 3]);
    assert!(desk.error(&["story", "demo-126", "migraine", "--until", "1980"]).contains("hidden"));
}
