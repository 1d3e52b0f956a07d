use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::fetch::{serving, tides};
use crate::{Desk, SAMPLE, column};

struct Served {
    child: Child,
    host: String,
}

impl Drop for Served {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

impl Served {
    fn new(desk: &Desk, more: &[&str]) -> Self {
        let mut child = desk.command(&[&["serve", "--port", "0", "--json"], more].concat()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let url = serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().unwrap().to_owned();
        Self { child, host: url.strip_circumfix("http://", "/").unwrap().to_owned() }
    }

    /// The status, the headers and the body. `headers` replace the usual ones.
    fn send(&self, line: &str, headers: &[(&str, &str)], body: &[u8]) -> (u16, String, String) {
        let length = body.len().to_string();
        let usual = [("Host", &*self.host), ("Content-Length", &length), ("Connection", "close")];
        let all = usual.iter().filter(|(name, _)| headers.iter().all(|own| own.0 != *name)).chain(headers);
        let head = String::from_iter(all.map(|(name, value)| format!("{name}: {value}\r\n")));
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).unwrap(), String::new());
        stream.write_all(&[format!("{line} HTTP/1.1\r\n{head}\r\n").as_bytes(), body].concat()).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), head.to_owned(), body.to_owned())
    }

    #[track_caller]
    fn text(&self, question: &str) -> String {
        let (status, _, body) = self.send(&format!("GET /api/{question}"), &[], b"");
        assert_eq!(status, 200, "{body}");
        body
    }

    #[track_caller]
    fn json(&self, question: &str) -> Value {
        serde_json::from_str(&self.text(question)).unwrap()
    }

    fn reply(&self, line: &str, body: &[u8]) -> (u16, Value) {
        let (status, _, body) = self.send(line, &[], body);
        (status, serde_json::from_str(&body).unwrap())
    }
}

#[test]
fn the_api_gives_what_the_command_line_does_to_many_clients_at_once() {
    let desk = Desk::with_sample();
    let served = Served::new(&desk, &["--threads", "1"]);
    let pairs = [
        ("info", "info"),
        ("search?query=viscosity&top=3", "search viscosity --top 3"),
        ("discover?a=migraine&type=drug&until=1985", "discover migraine --type drug --until 1985"),
        ("connect?a=migraine&c=magnesium", "connect migraine magnesium"),
        (
            "story?from=migraine&to=magnesium&clique=3&avoid=demo-002",
            "story migraine magnesium --clique 3 --avoid demo-002",
        ),
        ("review?query=migraine&papers=4&topic=1", "review migraine --papers 4 --topic 1"),
        ("validate?cut=1983&topic_links=4", "validate --cut 1983 --topic-links 4"),
    ];
    let printed = |command: &str, form: &str| {
        desk.text(&Vec::from_iter([command, form, "--threads 1"].join(" ").split(' ')))
    };
    let answers = pairs.map(|(question, command)| (question, printed(command, "--json")));
    std::thread::scope(|scope| {
        for (question, answer) in answers.iter().cycle().take(21) {
            scope.spawn(|| assert_eq!(served.text(question), answer.trim_end()));
        }
    });
    for (question, command) in &pairs[1..5] {
        assert_eq!(served.text(&format!("{question}&format=csv")), printed(command, "--csv"));
        assert_eq!(served.text(&format!("{question}&format=ris")), printed(command, "--export ris"));
    }
}

#[test]
fn the_years_of_a_bridge_add_up_and_concepts_are_completed() {
    let desk = Desk::with_sample();
    let served = Served::new(&desk, &[]);
    let total = |years: &Value, until: i64| -> u64 {
        let early = years.as_array().unwrap().iter().filter(|it| it["year"].as_i64().unwrap() <= until);
        early.map(|it| it["papers"].as_u64().unwrap()).sum()
    };
    let link = served.json("connect?a=raynaud+disease&c=fish+oil&topics=0");
    assert_eq!(total(&link["direct_years"], 9999), link["direct"]);
    for bridge in link["bridges"].as_array().unwrap() {
        assert_eq!(
            json!([total(&bridge["a_years"], 9999), total(&bridge["c_years"], 9999)]),
            json!([bridge["with_a"], bridge["with_c"]])
        );
    }
    assert_eq!(total(&served.json("info")["per_year"], 1980), served.json("info?until=1980")["papers"]);
    let completed = |start| {
        column(&served.json(&format!("concepts?start={start}"))["concepts"], "text").join(";").to_lowercase()
    };
    assert!(
        completed("BLOOD+visc").starts_with("blood viscosity")
            && completed("zzz").is_empty()
            && completed("-").is_empty()
    );
}

#[test]
fn another_site_can_neither_read_nor_change_the_corpus() {
    let desk = Desk::new();
    let served = Served::new(&desk, &[]);
    let paper = br#"{"title": "Planted"}"#;
    for foreign in [
        ("Host", "rebound.example"),
        ("Host", "localhost.rebound.example"),
        ("Host", "rebound.example@localhost"),
        ("Origin", "https://other.example"),
        ("Origin", "http://127.0.0.1:1"),
        ("Origin", "null"),
        ("Sec-Fetch-Site", "cross-site"),
        ("Sec-Fetch-Site", "same-site"),
    ] {
        let statuses = ["GET /api/info", "POST /api/add"].map(|line| served.send(line, &[foreign], paper).0);
        assert_eq!(statuses, [403; 2], "{foreign:?}");
    }
    assert_eq!((served.send("GET /api/add", &[], paper).0, desk.papers()), (405, 0));
    assert_eq!(served.send("GET /page/..%2fCargo.toml", &[], b"").0, 404);
    let tunnel = [("Host", "localhost:9"), ("Origin", "http://localhost:9")];
    assert_eq!(served.send("POST /api/add", &tunnel, paper).0, 200);
    let (status, headers, _) = served.send("GET /", &[("Sec-Fetch-Site", "cross-site")], b"");
    assert!(
        status == 200 && headers.contains("frame-ancestors 'none'") && !headers.contains("access-control")
    );
}

#[test]
fn papers_come_from_uploads_fetches_and_other_programs_but_never_from_the_demo_or_a_path() {
    let pubmed = serving(tides(3, |_| 1990));
    let desk = Desk::served_by(&pubmed);
    desk.write("private.jsonl", SAMPLE);
    let served = Served::new(&desk, &[]);
    assert_eq!(
        (&served.json("info?demo=true")["papers"], desk.papers()),
        (&json!(SAMPLE.lines().count()), 0)
    );
    let latin = b"title,year\nCaf\xe9,2001\n";
    let (status, refusal) = served.reply("POST /api/add?name=private.jsonl", latin);
    assert!(status == 422 && refusal["error"].as_str().unwrap().contains("not UTF-8"));
    assert_eq!(served.send("POST /api/add", &[("Content-Length", "300000000")], b"").0, 413);
    assert_eq!(served.reply("POST /api/add?encoding=windows-1252", latin).1["added"], 1);
    assert_eq!(column(&served.json("search?query=cafe&until=2001")["hits"], "title"), ["Café"]);

    assert_eq!(served.reply("POST /api/fetch?source=pubmed&query=tides&url=x", b"").0, 400);
    let (_, fetched) = served.reply("POST /api/fetch?source=pubmed&query=tides", b"");
    assert_eq!(
        (&fetched["added"], &fetched["notes"][0]),
        (&json!(3), &json!("PubMed has 3 papers; taking all."))
    );
    desk.add(r#"{"id": "x", "title": "Cafe tides", "year": 2000, "references": ["1"]}"#);
    assert_eq!(served.json("search?query=cafe&until=2001")["total"], 2);
    assert_eq!(column(&served.json("citers?id=1")["citers"], "id"), ["x"]);
}

#[test]
fn a_server_within_a_tag_gives_it_to_new_papers() {
    let desk = Desk::new();
    desk.add(r#"{"title": "Tides", "tags": ["sea"]}"#);
    let served = Served::new(&desk, &["--within", "sea"]);
    served.reply("POST /api/add", br#"{"title": "Waves"}"#);
    assert_eq!(served.json("info")["papers"], 2);
}

#[test]
fn a_request_cannot_widen_the_years_and_a_wrong_one_says_what_is_wrong() {
    let desk = Desk::with_sample();
    let served = Served::new(&desk, &["--until", "1980"]);
    assert_eq!(served.json("info?until=2000"), served.json("info"));
    let error = |question: &str| served.reply(&format!("GET /api/{question}"), b"");
    for (question, status, words) in [
        ("discover", 400, "missing field `a`"),
        ("discover?a=x&top=0", 400, "top: it must be from 1 to 200"),
        ("discover?a=x&untill=1970", 400, "unknown field `untill`"),
        ("info?format=ris", 400, "format"),
        ("story?from=migraine&to=magnesium&theta=7", 422, "0"),
        ("nothing", 404, "no such question"),
    ] {
        let (own, body) = error(question);
        assert!(own == status && body["error"].as_str().unwrap().contains(words), "{question}: {own} {body}");
    }
    assert_eq!(
        error("discover?a=migrane").1["unknown"]["near"][0].as_str().unwrap().to_lowercase(),
        "migraine"
    );
    let port = served.host.rsplit(':').next().unwrap();
    assert!(desk.error(&["serve", "--port", port]).contains("choose another"));
}

#[test]
fn a_report_keeps_markup_as_text_and_replaces_no_other_kind_of_file() {
    let desk = Desk::new();
    desk.add(r#"{"title": "Tides </script><!-- <script>"}"#);
    assert_eq!(desk.text(&["search", "tides", "--html", "tides.html"]), "");
    let html = fs::read_to_string(desk.path("tides.html")).unwrap();
    assert!(html.matches("</script>").count() == 3 && !html.contains("<!--") && html.contains("Tides "));
    desk.write("library.bib", "mine");
    assert!(desk.error(&["search", "tides", "--html", "library.bib"]).contains("name another"));
    assert_eq!(fs::read_to_string(desk.path("library.bib")).unwrap(), "mine");
    assert_eq!(desk.run(&["info", "--html", "info.html"]).status.code(), Some(2));
}
