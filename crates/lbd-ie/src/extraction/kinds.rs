//! One plain name for each type that the public sets and PubTator name in their own ways.

/// The type of words such as "it" and "our approach", which name nothing until they are resolved.
pub const GENERIC: &str = "generic";
/// The types of the four entities of a result.
pub const RESULT_KINDS: [&str; 4] = ["task", "dataset", "method", "metric"];

const SYNONYMS: [(&str, &str); 9] = [
    ("term", "otherscientificterm"),
    ("gene", "geneorgeneproduct"),
    ("disease", "diseaseorphenotypicfeature"),
    ("chemical", "chemicalentity"),
    ("species", "organismtaxon"),
    ("variant", "sequencevariant mutation dnamutation proteinmutation snp"),
    ("cell-line", "cellline"),
    ("association", "associate"),
    ("induces", "cid"),
];

/// The name that we give a type of entity or of relation.
///
/// ```
/// # use lbd_ie::extraction::plain_kind;
/// assert_eq!(["GeneOrGeneProduct", "Positive_Correlation"].map(plain_kind), ["gene", "positive-correlation"]);
/// ```
pub fn plain_kind(written: &str) -> String {
    let plain = written.trim().to_lowercase().replace(['_', ' '], "-");
    let known = SYNONYMS.iter().find(|(_, synonyms)| synonyms.split(' ').any(|synonym| synonym == plain));
    known.map_or(plain, |(name, _)| (*name).to_owned())
}
