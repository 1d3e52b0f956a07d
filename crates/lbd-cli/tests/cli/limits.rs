//! Input past the stated limits is refused, within a cap on memory and processor time.

use std::io::Write;

use crate::Desk;
use crate::mock::{Server, ok};

const CAPS: &str = "ulimit -v 1500000; ulimit -t 30";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// `start`, and then `filler` to a size of several gigabytes.
fn endless(start: &str, filler: &str) -> Vec<u8> {
    [gzip(start.as_bytes()), gzip(filler.repeat((1 << 20) / filler.len()).as_bytes()).repeat(4000)].concat()
}

#[track_caller]
fn assert_refused(content: impl AsRef<[u8]>, cause: &str) {
    let desk = Desk::new();
    desk.write("input", content);
    let output = desk.limited(CAPS, &["add", "input", "--threads", "2"]);
    assert!(
        output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains(cause),
        "{output:?}"
    );
    assert_eq!(desk.files_in(""), [desk.path("input")], "nothing reaches the disk");
}

#[test]
fn a_huge_record_is_refused_in_every_format() {
    let long = [
        ("{\"title\": \"", "x"),
        ("[\n{\"title\": \"", "x"),
        ("<PubmedArticleSet><PubmedArticle>", "x"),
        ("<PubmedArticleSet><!--", "<"),
    ];
    long.iter()
        .for_each(|(start, filler)| assert_refused(endless(start, filler), "the size of one record (64 MB)"));
    let fragmented = [
        ("{\"title\": [", "{\"\":0},"),
        ("[\n{\"title\": [", "0,"),
        ("title,year\n", ","),
        ("title,year\n\"", "x\n"),
        ("TY  - JOUR\nAB  - ", "x\n"),
        ("TY  - JOUR\n", "KW  - x\n"),
        ("1234|t|Cod\n", "1234\tA\tB\tC\n"),
        ("@misc{k, title = {\n", "x\n"),
    ];
    fragmented.iter().for_each(|(start, filler)| {
        assert_refused(endless(start, filler), "values of one record (1 million)")
    });
    assert_refused(endless("<PubmedArticleSet><PubmedArticle>", "<a/>"), "the elements of one record");
}

#[test]
fn deep_nesting_is_refused() {
    assert_refused(
        format!("<PubmedArticleSet><PubmedArticle>{}", "<a>".repeat(100_000)),
        "the nesting of XML",
    );
    assert_refused(format!("[\n{{\"title\": {}", "[".repeat(100_000)), "recursion limit");
    assert_refused((0..10).fold(b"title\nCod".to_vec(), |bytes, _| gzip(&bytes)), "archives inside archives");
}

#[test]
fn an_archive_that_expands_without_end_is_refused() {
    assert_refused(
        gzip(&endless("<PubmedArticleSet>", &format!("<a/>{}", " ".repeat(10_000)))),
        "the expansion of an archive",
    );
}

#[test]
fn xml_entities_reach_neither_the_disk_nor_the_network_and_do_not_grow() {
    let (server, desk) = (Server::start(|_, _| ok("remote")), Desk::new());
    desk.write("private.txt", "private");
    let (address, file) = (&server.address, desk.path("private.txt"));
    let record = |title: &str| {
        format!(
            "<PubmedArticle><MedlineCitation><Article><ArticleTitle>{title}</ArticleTitle></Article></MedlineCitation></PubmedArticle>"
        )
    };
    let report = desk.add(&format!(
        "<!DOCTYPE PubmedArticleSet SYSTEM \"{address}/dtd\" [<!ENTITY disk SYSTEM \"file://{}\"><!ENTITY net SYSTEM \"{address}/x\">\
         <!ENTITY a \"ha\"><!ENTITY b \"&a;&a;\">]><PubmedArticleSet>{}</PubmedArticleSet>",
        file.display(),
        ["&disk;", "&net;", "&b;", "Cod"].map(record).concat(),
    ));
    assert!(report["added"] == 1 && report["skipped"] == 3 && server.requests("").is_empty(), "{report}");
}
