//! Reducing the spellings of a word to one. The results are keys, and are never shown to people.

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

/// The letters from α to ω, with both sigmas.
const GREEK: [&str; 25] = [
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu",
    "nu", "xi", "omicron", "pi", "rho", "sigma", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega",
];

/// Plural endings and their singulars. The first that fits applies, so exceptions come first.
#[rustfmt::skip]
const PLURALS: &[(&str, &str)] = &[
    ("ss", "ss"), ("sis", "sis"), ("tis", "tis"), ("xis", "xis"), ("us", "us"), ("species", "species"),
    ("series", "series"), ("news", "news"), ("bias", "bias"), ("biases", "bias"), ("movies", "movie"),
    ("calories", "calorie"), ("ies", "y"), ("sses", "ss"), ("xes", "x"), ("shes", "sh"),
    ("oaches", "oach"), ("aches", "ache"), ("niches", "niche"), ("ches", "ch"), ("yses", "ysis"),
    ("theses", "thesis"), ("gnoses", "gnosis"), ("stenoses", "stenosis"), ("thromboses", "thrombosis"),
    ("choses", "chosis"), ("metastases", "metastasis"), ("viruses", "virus"), ("fetuses", "fetus"),
    ("sinuses", "sinus"), ("atoes", "ato"), ("itoes", "ito"), ("matrices", "matrix"),
    ("indices", "index"), ("cortices", "cortex"), ("leaves", "leaf"), ("s", ""), ("children", "child"),
    ("women", "woman"), ("teeth", "tooth"), ("corpora", "corpus"), ("phenomena", "phenomenon"),
    ("criteria", "criterion"), ("bacteria", "bacterium"), ("chondria", "chondrion"), ("nuclei", "nucleus"),
    ("stimuli", "stimulus"), ("fungi", "fungus"), ("larvae", "larva"), ("automata", "automaton"),
];

/// British spellings, anywhere in a word, and their American ones.
#[rustfmt::skip]
const BRITISH: &[(&str, &str)] = &[
    ("aem", "em"), ("paed", "ped"), ("aesth", "esth"), ("aetio", "etio"), ("aec", "ec"), ("caes", "ces"),
    ("oedem", "edem"), ("oestr", "estr"), ("oesoph", "esoph"), ("foet", "fet"), ("coeli", "celi"),
    ("rhoea", "rhea"), ("pnoea", "pnea"), ("sulph", "sulf"), ("leuco", "leuko"), ("isation", "ization"),
    ("tumour", "tumor"), ("colour", "color"), ("viour", "vior"), ("labour", "labor"), ("humour", "humor"),
    ("neighbour", "neighbor"), ("odour", "odor"), ("favour", "favor"), ("fibre", "fiber"),
    ("centre", "center"), ("metre", "meter"), ("litre", "liter"), ("ageing", "aging"),
    ("modell", "model"), ("labell", "label"), ("signall", "signal"), ("counsell", "counsel"),
    ("programme", "program"), ("defence", "defense"), ("analyse", "analyze"), ("ialog", "ialogue"),
    ("ialogueue", "ialogue"), ("grey", "gray"),
];

/// The Greek letter with this name, which is a capital if the name is.
#[cfg(feature = "formats")]
pub(crate) fn greek_letter(name: &str) -> Option<char> {
    let letter = ('α'..='ω').nth(GREEK.iter().rposition(|known| known.eq_ignore_ascii_case(name))?)?;
    if name.starts_with(char::is_uppercase) { letter.to_uppercase().next() } else { Some(letter) }
}

/// The letters and digits of `text` in lower case, without accents, and with Greek letters spelled out.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    if text.is_ascii() {
        folded.extend(text.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()));
        return folded;
    }
    for c in text.nfkd().flat_map(char::to_lowercase).filter(|c| c.is_alphanumeric()) {
        match c {
            'α'..='ω' => folded.push_str(GREEK[c as usize - 'α' as usize]),
            'ɛ' => folded.push_str("epsilon"),
            _ => folded.push(c),
        }
    }
    folded
}

/// What the spellings of one [term](super::Term) share: [folded](fold), singular, American, and
/// without a possessive. Unlike a [`stem`], it keeps "organ" and "organization" apart.
pub fn lemma(term: &str) -> String {
    if term.starts_with(|c: char| c.is_ascii_digit()) && term.is_ascii() {
        return term.replace(',', "");
    }
    let bare = term.strip_suffix(['s', 'S']).and_then(|rest| rest.strip_suffix(['\'', '’'])).unwrap_or(term);
    let mut word = fold(bare);
    // "SARS" is not the plural of "SAR".
    if bare.len() == 4 && bare.ends_with('S') && bare.bytes().all(|byte| byte.is_ascii_uppercase()) {
        return word;
    }
    if term.ends_with(['+', '#']) {
        return term.to_lowercase();
    }
    if word == "ii" || word == "iii" {
        return word.len().to_string();
    }
    if word.len() <= 3 {
        // "LMs" is a plural; "gas" and "CNS" are not.
        if bare.len() == 3
            && bare.strip_suffix('s').is_some_and(|rest| rest.bytes().all(|b| b.is_ascii_uppercase()))
        {
            word.pop();
        }
        return word;
    }
    if word == "mice" {
        return "mouse".into();
    }
    // A look at a byte or two spares nearly all the calls to compare, here and below.
    let fits = |plural: &str| plural.as_bytes().last() == word.as_bytes().last() && word.ends_with(plural);
    if let Some((plural, singular)) = PLURALS.iter().find(|(plural, _)| fits(plural)) {
        word.replace_range(word.len() - plural.len().., singular);
    }
    for (british, american) in BRITISH {
        let is_at = |part: &[u8]| part[..2] == british.as_bytes()[..2] && part == british.as_bytes();
        if let Some(at) = word.as_bytes().windows(british.len()).position(is_at) {
            word.replace_range(at..at + british.len(), american);
        }
    }
    // The length spares "raise", "noise" and their like.
    for ending in ["ise", "ised", "iser", "ising"] {
        if word.ends_with(ending) && word.len() >= ending.len() + 4 {
            let at = word.len() - ending.len() + 1;
            word.replace_range(at..=at, "z");
        }
    }
    word
}

/// The Porter2 stem of a [`lemma`], which also joins "aggregate" and "aggregation".
pub fn stem(lemma: &str) -> String {
    Stemmer::create(Algorithm::English).stem(lemma).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_share_a_lemma() {
        let pairs = [
            ("Haemorrhages", "hemorrhage"),
            ("Sjögren’s", "SJOGREN"),
            ("β", "Beta"),
            ("therapies", "therapy"),
            ("analyses", "analysis"),
            ("headaches", "headache"),
            ("approaches", "approach"),
            ("SSRIs", "SSRI"),
            ("LMs", "LM"),
            ("mice", "mouse"),
            ("summarisation", "summarization"),
            ("dialogs", "dialogue"),
            ("₂", "II"),
            ("1,000", "1000"),
        ];
        for (one, other) in pairs {
            assert_eq!(lemma(one), lemma(other));
        }
    }

    #[test]
    fn different_words_keep_different_lemmas() {
        for (one, other) in [
            ("organ", "organization"),
            ("news", "new"),
            ("CNS", "CN"),
            ("SARS", "SAR"),
            ("C++", "C"),
            ("5.3", "53"),
        ] {
            assert_ne!(lemma(one), lemma(other));
        }
    }

    #[test]
    fn derived_words_share_a_stem() {
        assert_eq!(stem(&lemma("aggregated")), stem(&lemma("Aggregations")));
    }
}
