//! The plain types of concepts, and what reveals them.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use serde::{Serialize, Serializer};

/// A plain type of concept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A medicine, or a substance that is given as one.
    Drug,
    /// A gene, or a protein.
    Gene,
    /// A disease, an injury or a symptom.
    Disease,
    /// Any substance.
    Chemical,
    /// A function of the body, of a cell or of a molecule.
    Process,
    /// A part of the body, or a kind of cell.
    Anatomy,
    /// A species or a group of them.
    Organism,
    /// A treatment, a test or a device.
    Procedure,
    /// A problem or an application. This kind and those below are known only from extraction.
    Task,
    /// A model, an algorithm or a tool.
    Method,
    /// A measure of quality.
    Metric,
    /// A data set, or another resource.
    Material,
}

impl Kind {
    /// Every kind, the most telling first.
    pub const ALL: [Self; 12] = [
        Self::Drug,
        Self::Gene,
        Self::Disease,
        Self::Chemical,
        Self::Process,
        Self::Anatomy,
        Self::Organism,
        Self::Procedure,
        Self::Task,
        Self::Method,
        Self::Metric,
        Self::Material,
    ];

    /// Whether only a tagger can tell it.
    pub fn needs_extraction(self) -> bool {
        self as u32 >= Self::Task as u32
    }

    /// The word by which people name it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Drug => "drug",
            Self::Gene => "gene",
            Self::Disease => "disease",
            Self::Chemical => "chemical",
            Self::Process => "process",
            Self::Anatomy => "anatomy",
            Self::Organism => "organism",
            Self::Procedure => "procedure",
            Self::Task => "task",
            Self::Method => "method",
            Self::Metric => "metric",
            Self::Material => "material",
        }
    }
}

/// A word that names no [`Kind`].
#[derive(Clone, Debug, thiserror::Error)]
#[error("the types are {}", Kind::ALL.map(Kind::name).join(", "))]
pub struct UnknownKind;

impl FromStr for Kind {
    type Err = UnknownKind;

    fn from_str(word: &str) -> Result<Self, UnknownKind> {
        match lbd_corpus::text::lemma(word).as_str() {
            "protein" => Ok(Self::Gene),
            "dataset" => Ok(Self::Material),
            _ if word.eq_ignore_ascii_case("species") => Ok(Self::Organism),
            word => Self::ALL.into_iter().find(|kind| kind.name() == word).ok_or(UnknownKind),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A set of [`Kind`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Kinds(u32);

impl Kinds {
    /// Whether `kind` is among them.
    pub fn contains(self, kind: Kind) -> bool {
        self.0 & (1 << kind as u32) != 0
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Each of them, the most telling first.
    pub fn iter(self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().filter(move |&kind| self.contains(kind))
    }

    /// These and `more`. Every drug is also a chemical.
    pub fn with(self, more: impl IntoIterator<Item = Kind>) -> Self {
        let implied = |kind| u32::from(kind == Kind::Drug) << Kind::Chemical as u32;
        more.into_iter().fold(self, |kinds, kind| Self(kinds.0 | 1 << kind as u32 | implied(kind)))
    }
}

/// The kind of a UMLS semantic type such as `T047`. Types with none are for people, places,
/// occupations, ideas and measures.
pub(crate) fn of_semantic_type(code: &str) -> Option<Kind> {
    Some(match code.strip_prefix('T')?.parse::<u16>().ok()? {
        121 | 127 | 195 | 200 => Kind::Drug,
        28 | 87 | 116 | 126 | 192 => Kind::Gene,
        19 | 20 | 37 | 46..=50 | 184 | 190 | 191 => Kind::Disease,
        103 | 104 | 109..=115 | 118..=120 | 122..=125 | 129..=131 | 167 | 168 | 196 | 197 => Kind::Chemical,
        32 | 33 | 34 | 38..=45 | 55 | 56 | 67 | 69 | 70 | 201 => Kind::Process,
        17 | 18 | 21..=26 | 29..=31 => Kind::Anatomy,
        1..=15 | 194 | 204 => Kind::Organism,
        59..=61 | 63 | 74 => Kind::Procedure,
        _ => return None,
    })
}

/// MeSH's branches. The longest prefix decides.
#[rustfmt::skip]
const TREES: &[(&str, Option<Kind>)] = &[
    ("A", Some(Kind::Anatomy)), ("B", Some(Kind::Organism)), ("C", Some(Kind::Disease)), ("C23.550.291", None),
    ("D", Some(Kind::Chemical)), ("D08.811", Some(Kind::Gene)), ("D12.776", Some(Kind::Gene)), ("D26.255", None),
    ("D27.505.696", Some(Kind::Drug)), ("D27.505.954", Some(Kind::Drug)), ("E", Some(Kind::Procedure)),
    ("E01.789", None), ("E02.319.267", None), ("E02.319.283", None), ("E05.318", None), ("E05.337", None), ("E05.581", None),
    ("F01", Some(Kind::Process)), ("F02", Some(Kind::Process)), ("F03", Some(Kind::Disease)),
    ("G", Some(Kind::Process)), ("G05.360.340.024.340", Some(Kind::Gene)), ("G17", None), ("J02", Some(Kind::Chemical)),
];

/// The kind of a MeSH tree number such as `C14.907`.
pub(crate) fn of_tree_number(number: &str) -> Option<Kind> {
    TREES.iter().filter(|(prefix, _)| number.starts_with(prefix)).max_by_key(|(prefix, _)| prefix.len())?.1
}

/// The kind of heading that a MeSH qualifier is allowed on.
pub(crate) fn of_qualifier(qualifier: &str) -> Option<Kind> {
    match qualifier {
        "therapeutic use" => Some(Kind::Drug),
        "drug therapy" | "complications" | "etiology" | "chemically induced" | "diagnosis" => {
            Some(Kind::Disease)
        }
        "pharmacology" | "pharmacokinetics" | "antagonists & inhibitors" => Some(Kind::Chemical),

        "cytology" | "blood supply" | "anatomy & histology" | "innervation" => Some(Kind::Anatomy),
        "methods" | "instrumentation" => Some(Kind::Procedure),
        _ => None,
    }
}

/// Endings of the last word of a name. Those of drugs are stems of the WHO's nonproprietary names.
#[rustfmt::skip]
const ENDINGS: &[(Option<Kind>, &str)] = &[
    (None, "diagnosis prognosis hypothesis increase decrease release database phrase paraphrase purchase showcase lowercase \
            uppercase staircase pipeline baseline guideline discipline timeline academia diploma aroma empathy"),
    (Some(Kind::Process), "apoptosis mitosis meiosis phagocytosis endocytosis exocytosis genesis lysis stasis ylation oxidation"),
    (Some(Kind::Chemical), "acid oil oxide sterol glandin hormone lipid"),
    (Some(Kind::Disease), "disease disorder syndrome deficiency failure injury cancer tumor infection pain itis osis iasis emia \
            pathy oma algia plegia uria penia phrenia mentia epsy ertension otension farction rhage rhea ache phobia"),
    (Some(Kind::Drug), "blocker inhibitor antagonist agonist antibiotic antidepressant olol ilol pril sartan vastatin dipine \
            azole cillin mycin micin cycline floxacin avir ovir ivir mab tinib azepam azolam triptan profen fenac oxicam coxib \
            caine thiazide semide gliptin gliflozin glitazone formin glinide oxetine ipramine triptyline azosin apine peridol \
            idone setron tadine tidine dronate parin platin taxel rubicin lukast terol isone olone asone afil fibrate barbital"),
    (Some(Kind::Gene), "gene protein receptor enzyme kinase globulin kine leukin ase"),
    (Some(Kind::Chemical), "amine calcium sodium magnesium potassium lithium selenium zinc iron copper vitamin"),
    (Some(Kind::Anatomy), "cell cyte blast phage neuron artery vein muscle nerve cortex gland glia"),
    (Some(Kind::Organism), "virus bacterium coccus bacillus"),
    (Some(Kind::Procedure), "ectomy otomy plasty graphy scopy metry therapy surgery transplantation imaging"),
];

/// For each last byte, the [`ENDINGS`] that have it, in their order.
static BY_LAST_BYTE: LazyLock<HashMap<u8, Vec<Ending>>> = LazyLock::new(|| {
    let mut lists = HashMap::<u8, Vec<Ending>>::default();
    for &(kind, endings) in ENDINGS {
        for ending in endings.split_whitespace() {
            lists.entry(ending.as_bytes()[ending.len() - 1]).or_default().push((ending, kind));
        }
    }
    lists
});

type Ending = (&'static str, Option<Kind>);

/// The kind that the last word of a name suggests.
pub(crate) fn of_head(lemma: &str) -> Option<Kind> {
    // A short ending says nothing about a short word: "base", "coma".
    let fits = |ending: &str| {
        lemma.ends_with(ending) && (ending.len() > 3 || lemma.len() > ending.len() + 2 || lemma == "oil")
    };
    BY_LAST_BYTE.get(lemma.as_bytes().last()?)?.iter().find(|(ending, _)| fits(ending))?.1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endings_suggest_kinds() {
        let kinds = ["propranolol", "arthritis", "secretase", "disease", "apoptosis", "database", "case"]
            .map(of_head);
        assert_eq!(
            kinds,
            [
                Some(Kind::Drug),
                Some(Kind::Disease),
                Some(Kind::Gene),
                Some(Kind::Disease),
                Some(Kind::Process),
                None,
                None
            ]
        );
    }

    #[test]
    fn kinds_are_named_in_any_case_or_number() {
        assert_eq!(
            ["Drugs", "proteins"].map(|word| word.parse::<Kind>().ok()),
            [Some(Kind::Drug), Some(Kind::Gene)]
        );
    }
}
