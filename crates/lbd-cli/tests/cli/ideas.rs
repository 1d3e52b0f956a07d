use std::fs;

use lbd::nn::{Mode, ModelFiles, T5, Weights};
use serde_json::{Value, json};

use crate::meaning::write_tiny_encoder;
use crate::{Desk, column};

const MINI_LM: &str = "models/hub/models--sentence-transformers--all-MiniLM-L6-v2/snapshots/1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
pub const CONTEXT: &str = "Noisy labels hurt.";

fn paper(id: &str, year: i32, context: &str, [method, task]: [&str; 2]) -> String {
    let text = format!("BACKGROUND: {context} METHODS: We use {method} for {task}.");
    let mark = |name: &str, kind: &str| {
        let start = text.rfind(name).unwrap();
        json!({"field": "abstract", "start": start, "end": start + name.len(), "text": name, "type": kind, "id": name})
    };
    let (annotations, relations) = (
        [mark(method, "method"), mark(task, "task")],
        [json!({"type": "used-for", "head": method, "tail": task})],
    );
    json!({"id": id, "year": year, "title": format!("Paper {id}"), "abstract": text, "annotations": annotations, "relations": relations})
        .to_string()
}

/// Its papers carry their relations, and a tiny encoder stands where MiniLM would.
pub fn desk() -> Desk {
    let desk = Desk::new();
    write_tiny_encoder(&desk);
    for file in ["config.json", "vocab.txt", "model.safetensors"] {
        desk.write(&format!("{MINI_LM}/{file}"), fs::read(desk.path("tiny").join(file)).unwrap());
    }
    let papers = [
        paper("a", 2018, CONTEXT, ["bootstrapping", "tagging"]),
        paper("b", 2019, "Noisy labels hurt often.", ["=distillation\u{1b}", "parsing"]),
        paper(
            "c",
            2019,
            "Noisy labels hurt the most when they come from crowds that are paid by the piece.",
            ["voting", "stemming"],
        ),
        paper("d", 2020, CONTEXT, ["noisy labels", "chunking"]),
        paper("e", 2021, "Labels are dear.", ["our novel approach", "parsing"]),
        paper("f", 2021, CONTEXT, ["fish oil", "cold hands"]),
        paper("g", 2022, CONTEXT, ["pruning", "parsing"]),
    ];
    desk.add(&papers.join("\n"));
    desk
}

fn ask(desk: &Desk, more: &[&str]) -> Value {
    desk.json(&[&["ideas", "--concepts", "untrained"], more].concat())
}

fn concepts(ideas: &Value) -> Vec<&str> {
    let mut concepts = column(ideas, "concept");
    concepts.sort_unstable();
    concepts
}

#[test]
fn ideas_come_from_other_problems_and_what_is_known_or_copied_is_dropped() {
    let desk = desk();
    let answer = ask(&desk, &["tagging", "--context", CONTEXT, "--until", "2020", "--cites", "b"]);
    assert_eq!(concepts(&answer["ideas"]), ["=distillation\u{1b}", "voting"]);
    assert_eq!((concepts(&answer["known"]), &answer["copies"]), (vec!["bootstrapping"], &json!(1)));
    assert_eq!(answer["known"][0]["nearest"][0]["id"], "a");
    assert_eq!(
        ["graph", "citations"].map(|kind| column(&answer["inspirations"][kind], "id")),
        [["a"], ["b"]]
    );
    for idea in answer["ideas"].as_array().unwrap() {
        for quote in ["sources", "nearest"].iter().flat_map(|list| idea[list].as_array().unwrap()) {
            let paper = desk.json(&["show", quote["id"].as_str().unwrap()]);
            let [start, end] = ["start", "end"].map(|name| quote[name].as_u64().unwrap() as usize);
            assert_eq!(
                &paper[quote["field"].as_str().unwrap()].as_str().unwrap()[start..end],
                quote["sentence"]
            );
        }
    }
    assert_eq!(
        ask(&desk, &["tagging", "--context", CONTEXT, "--until", "2020", "--cites", "b", "--threads", "1"]),
        answer
    );
    let all = ["ideas", "tagging", "--context", CONTEXT, "--concepts", "untrained"];
    let page = desk.text(&all);
    assert!(
        page.contains("Use pruning for tagging.")
            && !page.contains(['\u{1b}'])
            && !page.contains("novel approach for tagging")
    );
    assert!(desk.text(&[&all[..], &["--csv"]].concat()).contains(",'=distillation"));
}

#[test]
fn the_direction_follows_the_papers_and_an_empty_answer_names_its_cause() {
    let desk = desk();
    let forward = ask(&desk, &["voting", "--context", CONTEXT, "--top", "1"]);
    assert!(
        forward["direction"] == "forward"
            && column(&forward["ideas"], "text")[0].starts_with("Use voting for")
    );
    assert_eq!(
        ask(&desk, &["voting", "--context", CONTEXT, "--direction", "backward"])["direction"],
        "backward"
    );
    let notes = |more: &[&str]| ask(&desk, more)["notes"].to_string();
    assert!(notes(&["tagging", "--context", CONTEXT, "--type", "gene"]).contains("Their types are: method"));
    assert!(notes(&["zebra", "--context", "Stripes confuse."]).contains("No paper shares a telling word"));
    assert!(notes(&["tagging"]).contains("With no context"));
    desk.write(
        "problem.txt",
        "\u{feff}Noisy labels hurt the most when they come from crowds\r\nthat are paid by the piece.\r\n",
    );
    let own = ask(&desk, &["tagging", "--context-file", "problem.txt"]);
    assert!(own["notes"].to_string().contains("from the paper c") && !own.to_string().contains("voting"));

    assert!(
        desk.error(&["ideas", "tagging", "--concepts", "untrained", "--context", &"word ".repeat(5000)])
            .contains("20,000 bytes")
    );
    assert!(
        desk.error(&["ideas", "tagging", "--concepts", "untrained", "--cites", "nobody"]).contains("nobody")
    );
    assert!(desk.error(&["ideas", "tagging", "--concepts", "ideas"]).contains("fits no other"));
    assert_eq!(desk.run(&["ideas"]).status.code(), Some(2));
}

fn write_tiny_t5(desk: &Desk) {
    desk.write("t5/config.json", r#"{"model_type": "t5", "vocab_size": 9, "d_model": 32, "d_kv": 8, "d_ff": 32, "num_heads": 2, "num_layers": 1, "eos_token_id": 2}"#);
    desk.write("t5/vocab.txt", "[UNK]\n[CLS]\n[SEP]\nwe\nuse\nfor\nparsing\ntagging\npruning\n");
    let weights = Weights::random(1, Mode::Train);
    T5::new(&ModelFiles::in_folder(desk.path("t5")).t5_config().unwrap(), &weights).unwrap();
    weights.save(&desk.path("t5/model.safetensors")).unwrap();
}

fn measure(scores: &Value, system: usize, name: &str) -> f64 {
    let measures = scores["systems"][system]["measures"].as_array().unwrap();
    measures.iter().find(|it| it["name"] == name).unwrap()["value"].as_f64().unwrap()
}

#[test]
fn each_kind_of_model_is_trained_scored_and_asked() {
    let desk = desk();
    write_tiny_t5(&desk);
    assert_eq!(
        desk.json(&["train", "ideas", "--out", "dual", "--neighbours", "graph"])["papers"],
        json!([4, 1])
    );
    let t5 = |what, out, epochs| {
        desk.json(&[
            "train",
            "ideas",
            "--t5",
            what,
            "--base",
            "t5",
            "--neighbours",
            "semantic",
            "--epochs",
            epochs,
            "--rate",
            "0.02",
            "--out",
            out,
        ])
    };
    let _ = [t5("sentences", "writer", "20"), t5("sentences", "novice", "1"), t5("concepts", "namer", "2")];

    let scores = desk.json(&["evaluate", "ideas", "--judge", "t5", "--of", "dual", "--of", "namer"]);
    assert_eq!(
        column(&scores["systems"], "name"),
        [
            "dual",
            "namer, constrained",
            "namer, diverse",
            "untrained encoder",
            "most frequent concept",
            "copying the context"
        ]
    );
    desk.write("instances.jsonl", desk.text(&["extract", "--all", "--instances", "--until", "2019"]));
    let scores = desk.json(&[
        "evaluate",
        "ideas",
        "instances.jsonl",
        "--judge",
        "t5",
        "--of",
        "writer",
        "--of",
        "novice",
    ]);
    assert!(scores["instances"] == 6 && measure(&scores, 0, "loss") < measure(&scores, 1, "loss"));

    let answer =
        desk.json(&["ideas", "tagging", "--context", CONTEXT, "--concepts", "dual", "--generator", "writer"]);
    assert!(answer["generator"] == "writer" && !answer["concepts"].as_array().unwrap().is_empty());
    assert!(desk.error(&["ideas", "tagging", "--concepts", "writer"]).contains("give it to --generator"));
    assert!(
        desk.error(&["train", "ideas", "--out", "none", "--cut", "1990"])
            .contains("no instance before the cut year")
    );
}

#[test]
fn the_papers_own_layout_is_read_and_a_bad_record_is_named() {
    let desk = Desk::new();
    let record = json!({"input": "text - to - sql is done by using OtherScientificTerm", "context": "it is hard .", "output": "rules",
        "rel_sent": "We use rules ( all ) .", "year": "2022", "forward": "FALSE"});
    desk.write("gold.json", format!("\u{feff}{:#}", json!([record])));
    let read = lbd::generation::ideas::read_instances(&desk.path("gold.json"), None).unwrap();
    assert_eq!(read[0].problem().query([]), "text-to-sql is done by using term | context: it is hard.");
    assert_eq!((&*read[0].sentence, read[0].source.work.year), ("We use rules (all).", Some(2022)));
    desk.write(
        "saved.json",
        record.to_string().replace("\"2022\"", "2022.0").replace("is done", "is\u{a0}done"),
    );
    assert_eq!(lbd::generation::ideas::read_instances(&desk.path("saved.json"), None).unwrap(), read);
    desk.write("bad.json", record.to_string().replace("is done by using", "needs"));
    assert!(desk.error(&["evaluate", "ideas", "bad.json"]).contains("text - to - sql needs"));
}
