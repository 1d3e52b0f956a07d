//! A map as files for other programs.

use std::io::{self, Write};

use serde_json::json;

use super::{Map, MappedPaper};

/// Each attribute's owner, name and type.
const KEYS: &str = "node paper string, node label string, node title string, node year int, node citations int, \
    node page_rank double, node link string, node topic int, node keywords string, \
    edge weight double, edge coupling int, edge co_citations int, edge citation boolean, edge cosine double";

/// XML has no way to write most control characters.
fn markup(text: &str) -> String {
    quick_xml::escape::escape(
        text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " "),
    )
    .into()
}

impl Map {
    /// Writes it as JSON for VOSviewer, which lays it out itself, and opens no map of under three papers or with no ties.
    pub fn write_vosviewer(&self, out: &mut dyn Write) -> io::Result<()> {
        // A description is HTML.
        let item = |(paper, number): (&MappedPaper, usize)| {
            json!({
                "id": number,
                "label": paper.label,
                "description": markup(&format!("{} [{}]", paper.title, paper.id)),
                "url": paper.link,
                "cluster": paper.topic,
                "weights": {"Citations": paper.citations, "PageRank": paper.page_rank},
                "scores": {"Year": paper.year},
            })
        };
        let items = json!(Vec::from_iter(self.papers.iter().zip(1..).map(item)));
        let clusters = json!(Vec::from_iter(
            self.topics.iter().map(|topic| json!({"cluster": topic.number, "label": topic.name()}))
        ));
        write!(out, r#"{{"network":{{"items":{items},"clusters":{clusters},"links":["#)?;
        for (at, tie) in self.ties.iter().enumerate() {
            let (comma, [source, target]) = (if at == 0 { "" } else { "," }, tie.ends.map(|end| end + 1));
            write!(out, r#"{comma}{{"source_id":{source},"target_id":{target},"strength":{}}}"#, tie.weight)?;
        }
        writeln!(out, "]}}}}")
    }

    /// Writes it as GraphML, for Gephi, Cytoscape, igraph or NetworkX. A node's `paper` is its id in the corpus.
    pub fn write_graphml(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
        for key in KEYS.split(", ") {
            let [owner, name, kind] = Vec::from_iter(key.split(' '))[..] else { continue };
            writeln!(out, r#"<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>"#)?;
        }
        writeln!(out, r#"<graph edgedefault="undirected">"#)?;
        for (number, paper) in self.papers.iter().enumerate() {
            let values = [
                ("paper", Some(paper.id.clone())),
                ("label", Some(paper.label.clone())),
                ("title", Some(paper.title.clone())),
                ("year", paper.year.map(|year| year.to_string())),
                ("citations", Some(paper.citations.to_string())),
                ("page_rank", Some(paper.page_rank.to_string())),
                ("link", paper.link.clone()),
                ("topic", Some(paper.topic.to_string())),
                (
                    "keywords",
                    self.topics.iter().find(|topic| topic.number == paper.topic).map(|topic| topic.name()),
                ),
            ];
            let data = values
                .into_iter()
                .filter_map(|(key, value)| Some(format!(r#"<data key="{key}">{}</data>"#, markup(&value?))));
            writeln!(out, r#"<node id="n{number}">{}</node>"#, String::from_iter(data))?;
        }
        for tie in &self.ties {
            write!(out, r#"<edge source="n{}" target="n{}">"#, tie.ends[0], tie.ends[1])?;
            let values: [(&str, &dyn std::fmt::Display); 5] = [
                ("weight", &tie.weight),
                ("coupling", &tie.coupling),
                ("co_citations", &tie.co_citations),
                ("citation", &tie.is_citation),
                ("cosine", &tie.cosine),
            ];
            values
                .into_iter()
                .try_for_each(|(key, value)| write!(out, r#"<data key="{key}">{value}</data>"#))?;
            writeln!(out, "</edge>")?;
        }
        writeln!(out, "</graph>\n</graphml>")
    }
}
