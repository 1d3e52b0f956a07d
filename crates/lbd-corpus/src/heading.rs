//! Subject headings as MEDLINE writes them: `Fish Oils/*therapeutic use/adverse effects`.

use crate::Paper;
use crate::paper::push_new;

/// The MeSH qualifiers (subheadings), current and retired.
#[rustfmt::skip]
pub const QUALIFIERS: &[&str] = &[
    "abnormalities", "administration & dosage", "adverse effects", "agonists", "analogs & derivatives",
    "analysis", "anatomy & histology", "antagonists & inhibitors", "biosynthesis", "blood", "blood supply",
    "cerebrospinal fluid", "chemical synthesis", "chemically induced", "chemistry", "classification",
    "complications", "congenital", "contraindications", "cytology", "deficiency", "diagnosis",
    "diagnostic imaging", "diagnostic use", "diet therapy", "drug effects", "drug therapy", "economics",
    "education", "embryology", "enzymology", "epidemiology", "ethics", "ethnology", "etiology", "genetics",
    "growth & development", "history", "immunology", "injuries", "innervation", "instrumentation",
    "isolation & purification", "legislation & jurisprudence", "manpower", "metabolism", "methods",
    "microbiology", "mortality", "nursing", "organization & administration", "parasitology",
    "pathogenicity", "pathology", "pharmacokinetics", "pharmacology", "physiology", "physiopathology",
    "poisoning", "prevention & control", "psychology", "radiation effects", "radiography",
    "radionuclide imaging", "radiotherapy", "rehabilitation", "secondary", "secretion", "standards",
    "statistics & numerical data", "supply & distribution", "surgery", "therapeutic use", "therapy",
    "toxicity", "transmission", "transplantation", "trends", "ultrasonography", "ultrastructure", "urine",
    "utilization", "veterinary", "virology",
];

fn qualifier(written: &str) -> Option<&'static str> {
    let written = written.trim().trim_matches('*').replace(" and ", " & ");
    QUALIFIERS.iter().copied().find(|known| known.eq_ignore_ascii_case(&written))
}

/// Whether `written` has a star or a qualifier, and so is a heading and not a free keyword.
#[cfg(feature = "formats")]
pub(crate) fn is_medline_heading(written: &str) -> bool {
    written.starts_with('*') || written.rsplit_once('/').is_some_and(|(_, last)| qualifier(last).is_some())
}

/// MEDLINE's form of Ovid's "Pain/dt [Drug Therapy]" and of Cochrane's "Pain [*drug therapy, etiology]".
#[cfg(feature = "formats")]
pub(crate) fn with_slashes(written: &str) -> String {
    let Some((name, list)) = written.strip_suffix(']').and_then(|rest| rest.rsplit_once(" [")) else {
        return written.to_owned();
    };
    let uncoded =
        name.rsplit_once('/').filter(|(_, codes)| codes.split(',').all(|code| code.trim().len() == 2));
    let known: Vec<&str> = list.split(',').filter_map(qualifier).collect();
    if uncoded.is_none() && known.is_empty() {
        return written.to_owned();
    }
    let star = if list.contains('*') { "*" } else { "" };
    known.iter().fold(format!("{star}{}", uncoded.map_or(name, |(name, _)| name)), |term, known| {
        format!("{term}/{known}")
    })
}

impl Paper {
    /// Adds a heading, which may carry MEDLINE's `/qualifier` parts and its `*` for a major topic.
    /// A slash before anything but a [known qualifier](QUALIFIERS) is part of the name.
    pub fn add_heading(&mut self, written: &str) {
        let mut name = written;
        let mut qualifiers = Vec::new();
        while let Some((rest, last)) = name.rsplit_once('/')
            && let Some(known) = qualifier(last)
        {
            qualifiers.push(known);
            name = rest;
        }
        let name = name.trim_matches(|c: char| c == '*' || c.is_whitespace());
        if name.is_empty() {
            return;
        }
        push_new(&mut self.headings, name);
        if written.contains('*') {
            push_new(&mut self.major_headings, name);
        }
        for known in qualifiers.into_iter().rev() {
            push_new(self.qualifiers.entry(name.to_owned()).or_default(), known);
        }
    }

    /// The headings in the form that [`add_heading`](Self::add_heading) reads.
    pub fn written_headings(&self) -> Vec<String> {
        let write = |name: &String| {
            let star = if self.major_headings.contains(name) { "*" } else { "" };
            let qualifiers = self.qualifiers.get(name).into_iter().flatten();
            qualifiers.fold(format!("{star}{name}"), |written, qualifier| format!("{written}/{qualifier}"))
        };
        self.headings.iter().map(write).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_qualifiers_are_split_off() {
        let mut paper = Paper::default();
        paper.add_heading("Fish Oils/*therapeutic use/Administration and Dosage");
        paper.add_heading("HIV/AIDS");
        assert_eq!(paper.headings, ["Fish Oils", "HIV/AIDS"]);
        assert_eq!(
            paper.written_headings(),
            ["*Fish Oils/therapeutic use/administration & dosage", "HIV/AIDS"]
        );
    }
}
