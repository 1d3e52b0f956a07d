//! One answer as a file that opens offline.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use lbd::{
    Citers, Connection, Discovery, Extracted, Ideas, Literature, Paper, Review, Search, Stories, Validation,
};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{Result, assets};

/// How many citing papers are listed.
pub(crate) const CITERS: usize = 100;
/// It can load nothing from anywhere.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; base-uri 'none'; \
    form-action 'none'; require-trusted-types-for 'script'";

/// An answer that the page can draw.
pub trait Reportable: Serialize {
    /// The name of its view in the page.
    const VIEW: &str;

    /// The ids of the papers behind it, in order.
    fn papers(&self) -> Vec<&str>;
}

macro_rules! reportable {
    ($($answer:ty => $view:literal),*) => {$(
        impl Reportable for $answer {
            const VIEW: &str = $view;

            fn papers(&self) -> Vec<&str> {
                self.paper_ids().collect()
            }
        }
    )*};
}
reportable!(Search => "search", Discovery => "discover", Connection => "connect", Stories => "story", Ideas => "ideas");

impl Reportable for Review {
    const VIEW: &str = "review";

    fn papers(&self) -> Vec<&str> {
        self.bibliography.iter().map(|paper| paper.id.as_str()).collect()
    }
}

impl Reportable for Validation {
    const VIEW: &str = "validate";

    fn papers(&self) -> Vec<&str> {
        Vec::new()
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Linked {
    #[serde(flatten)]
    paper: Paper,
    link: Option<String>,
}

impl From<Paper> for Linked {
    fn from(paper: Paper) -> Self {
        Self { link: paper.link(), paper }
    }
}

/// A paper with what was found in it, and who cites it.
#[derive(Clone, Debug, Serialize)]
pub struct PaperView {
    paper: Linked,
    extracted: Extracted,
    citers: Citers,
}

impl PaperView {
    /// `extracted` is of a paper of `literature`.
    pub fn new(extracted: Extracted, literature: &Literature) -> Result<Self> {
        let (paper, citers) = (literature.paper(&extracted.id)?, literature.citers(&extracted.id, CITERS)?);
        // The user's own labels are not for whoever gets the file.
        Ok(Self { paper: Paper { tags: Vec::new(), ..paper }.into(), extracted, citers })
    }
}

impl Reportable for Vec<PaperView> {
    const VIEW: &str = "paper";

    fn papers(&self) -> Vec<&str> {
        self.iter().flat_map(|view| &view.citers.citers).map(|citer| citer.paper.id.as_str()).collect()
    }
}

/// One answer, with the references of its papers.
#[derive(Clone, Debug)]
pub struct Report(Value);

/// As the content of a script element, which ends at the first `</script` whatever the JSON says.
fn inline(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

impl Report {
    /// `answer` is one that `literature` gave.
    pub fn of<T: Reportable>(answer: &T, literature: &Literature) -> Result<Self> {
        let reference =
            |paper: Paper| json!({ "id": paper.id, "text": Review::reference(&paper), "link": paper.link() });
        let references = Vec::from_iter(literature.papers_named(answer.papers())?.into_iter().map(reference));
        Ok(Self(json!({ "view": T::VIEW, "answer": answer, "references": references })))
    }

    /// Shows what was asked, where the answer does not say.
    pub fn asking(mut self, question: &str) -> Self {
        self.0["question"] = question.into();
        self
    }

    /// The whole file.
    pub fn html(&self) -> String {
        // A module in a data address has no folder, so the import map must know each by a bare name.
        let module = |(name, text): (String, String)| {
            let text = BASE64_STANDARD.encode(text.replace(" from \"./", " from \"lbd/"));
            (format!("lbd/{name}"), format!("data:text/javascript;charset=utf-8;base64,{text}"))
        };
        let imports = inline(&json!({ "imports": BTreeMap::from_iter(assets::texts(".js").map(module)) }));
        let (style, report) =
            (String::from_iter(assets::texts(".css").map(|(_, text)| text)), inline(&self.0));
        format!(
            r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="referrer" content="no-referrer">
<title>lbd report</title>
<style>{style}</style>
<main><noscript>This report is drawn by a script. Open it in a browser that runs them.</noscript></main>
<script type="application/json" id="report">{report}</script>
<script type="importmap">{imports}</script>
<script type="module">import "lbd/report.js";</script>
</html>
"#
        )
    }
}
