//! The English phrases that show what a sentence does, and what it leans on.

use std::sync::LazyLock;

use regex::Regex;

/// Patterns ignore case and white space, and `_` stands for the gap between two words.
fn pattern(source: &str) -> Regex {
    let source = source.replace('_', r"\s+").replace(r"\b", r"(?-u:\b)");
    Regex::new(&format!("(?ix){source}")).expect("a test uses every pattern")
}

const WE: &str = r"(?: \b(?:we|I)_(?:(?:here|now|have|also|further|first|then|[a-z]+ly),?_){0,2}
    | \b(?:this|the_present|the_current|our)_(?:[a-z-]+_)?
      (?:paper|study|work|article|report|review|survey|research|trial|investigation|analysis|analyses)_(?:[a-z]+ly_|has_)? )";

const SHOWS: &str = r"(?:results?|findings?|data|experiments|observations|studies|evaluations?)_(?:[a-z]+_)?
    (?:show|suggest|indicat|demonstrat|reveal|support|provid|establish|confirm|identif|highlight|impl)[a-z]*\b";

/// "Experiments show". Only its place in the abstract tells whose they are.
pub(super) static EVIDENCE: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"\b{SHOWS}")));

/// The verbs of claims that also tell of a procedure.
pub(super) static PROCEDURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\bwe_(?:[a-z]+_)?(?:provided|identified|derived|confirmed|offered|established|introduced|presented)\b",
    )
});

/// A result that only qualifies another, or counts the participants.
pub(super) static DETAIL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^[0-9] | ^(?:all|similar|a_total|of_the)\b | \b(?:also|remained|another|were_(?:included|enrolled|randomi[sz]ed|randomly|excluded))\b",
    )
});

pub(super) static CLAIM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"{WE}(?:show|find|found|demonstrat|report|propos|present|introduc|describ|identif|develop|conclud|discover|reveal
              |establish|provid|argu|prov|deriv|extend|buil[dt]|creat|design|releas|suggest|indicat|confirm|uncover|offer)
        | \bour_(?:[a-z]+_)?{SHOWS} | \b(?:results?|findings?)_of_(?:this|the_present|the_current|our)_study\b
        | \b(?:is|was|be)_concluded\b"
    ))
});

pub(super) static AIM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"{WE}(?:investigat|examin|explor|stud|evaluat|analy|assess|compar|address|discuss|review|summari|focus|aim|sought
              |seek|consider|appl|survey|tackl|characteri|outlin|attempt|deal|was_(?:designed|undertaken|conducted|carried))
        | \b(?:aim|purpose|goal|objective)s?_of_(?:this|the_present|the_current|our|the)_(?:paper|study|work|review|research)
        | \b(?:is|are)_(?:presented|proposed|described|introduced|reviewed|discussed)\b"
    ))
});

/// An aim that is told in the past, and so with no hint of what came of it.
pub(super) static PLAN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:aims?|aimed|purpose|objectives?|was|sought|we_(?:[a-z]+_)?[a-z]+ed)\b"));

/// The sentence in which authors put their main point.
pub(super) static ANNOUNCING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:here|herein|this_(?:paper|work|study|article)|conclu[a-z]+|in_summary|we_(?:propose|present|introduce))\b",
    )
});

/// An opening that reads well alone.
pub(super) static SUMMING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:overall|altogether|taken_together|collectively|in_conclusion|in_summary|in_sum|to_conclude|importantly
        |interestingly|notably|surprisingly|strikingly|remarkably),_
        | ^it_(?:is|was|(?:may|can|could)_be)_(?:concluded|found|observed|shown)_that_",
    )
});

/// One that only ties the sentence to the one before, and can go with no change of meaning.
pub(super) static CONNECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:(?:moreover|furthermore|further|in_addition|additionally|finally|thus|therefore|hence|together|specifically
        |in_particular|to_this_end|to_that_end|consequently|first|second|indeed
        |to_(?:address|solve|tackle|overcome|alleviate|fill|bridge|mitigate)_(?:this|these)(?:_[a-z]+)?),_
        | (?:results?|conclusions?|findings|aims?|objectives?|abstract):_)+",
    )
});

pub(super) static LEANING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:fig(?:ure)?s?|tables?|sections?|sec|eqs?|equations?|appendix|chapter|algorithm|examples?|video|panel)\b\.?\s*\(?S?[0-9]
        | \b(?:next|following|previous|preceding|last|remaining)_(?:[a-z]+_)?(?:sections?|chapters?|paragraphs?)\b
        | \b(?:rest|remainder)_of_(?:the|this)_(?:paper|article) | \bas_follows\b | \bthe_following\b | \bsupplementary\b
        | \b(?:described|shown|discussed|mentioned|noted|see|presented|given)_(?:above|below|earlier)\b | \bthe_above\b
        | \bsuch_(?:an?|[a-z]{3,})\b | \bthe_(?:same|latter|second|third|remaining|resulting)\b | \bdo(?:ing)?_so\b
        | ^(?:in|by)_(?:contrast|turn|addition|comparison|fact|both|other|all|each) | ^on_the_(?:other|contrary) | ^as_(?:a_result|expected|such)
        | ^for_(?:example|instance) | ^(?:we|I)_(?:[a-z]+_)?(?:then|further|next|first|finally|additionally|therefore|thus|instead)\b
        | \b(?:part|half)_of_(?:the|this)_(?:paper|article) | ^[^,]{0,40}\balso\b
        | ^(?:[a-z]+_){1,3}(?:that_)?(?:it|they|them)\b | ,_(?:however|in_contrast|on_the_other_hand), | ^the_(?:first|other|two|three)\b
        | \b(?:furthermore|moreover|not_shown)\b | https?:|www\.|©|\bcopyright\b|\bdoi\b",
    )
});

/// Other people's work, or the authors' own earlier work.
pub(super) static CREDITING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\bet_al\b | [(\[][^()\[\]]*\b(?:19|20)[0-9]{2}[a-z]?[)\];,] | \[[0-9][0-9,\s–-]*\]
        | \b(?:previously|recently|earlier)_(?:show|found|demonstrat|report|propos|describ|identif|develop|been)
        | \b(?:previous|prior|earlier|recent|past|several|many|some|other|numerous|emerging|accumulating|growing|future|further)_
          (?:[a-z]+_)?(?:stud(?:y|ies)|works?|research|reports?|evidence|findings|data|results)_
          (?:ha(?:s|ve)|show|suggest|indicat|demonstrat|support|is|are|will|should)
        | ^(?:previous|prior|earlier|recent|past|several|many|numerous|most|some)_(?:[a-z]+_)?(?:studies|works?|research|reports)\b
        | \b(?:has|have)_(?:[a-z]+_)?been_(?:shown|reported|proposed|suggested|implicated|found|demonstrated)
        | \b(?:remains?|is|are)_(?:[a-z]+_)?(?:unknown|unclear|elusive|understood)\b",
    )
});

/// Something that the paper has named elsewhere.
pub(super) static UNNAMED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:our|the|the_proposed|our_proposed|the_new|our_new|both)_
          (?:methods?|models?|approach(?:es)?|systems?|algorithms?|techniques?|frameworks?|tasks?|problems?|tools?|extracts?|compounds?|oils?|groups?)
          (?:[,.]|_(?:[a-z]+s|is|was|were|are|can|to|in|on|and|[a-z]+ly|[a-z]+ed)\b)",
    )
});

pub(super) static OTHER_SECTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"method|material|acknowledg|related|previous|reference|funding|contribut[a-z]*s$|interest|decision|response|supplement|availab",
    )
});

/// The scars of text that was cut from a PDF, and statistics that a review has no use for.
pub(super) static FLAW: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[a-z]-_[a-z] | [a-z]\?[a-z] | \s\? | &[a-z]+; | [=<>±\x{fffd}]"));

pub(super) static ENGLISH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:the|of|and|was|were|is|are|that|with|to|by)\b"));
