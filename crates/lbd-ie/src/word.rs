//! A token as a word of one corpus: its lemma's number, its shape, and the part it plays where it stands.

use lbd_corpus::text::{Gap, is_stop_word};

use crate::english::Class;
use crate::tokens::Token;

/// The number of a lemma that the corpus lacks.
pub(crate) const UNKNOWN: u32 = u32::MAX >> 1;

/// What a word says about the words next to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cue {
    None,
    /// Follows verbs, and not nouns.
    Determiner,
    /// Precedes verbs.
    Subject,
    /// Precedes adjectives.
    Copula,
    Conjunction,
    With,
    /// Takes a number as part of its name: "type 2".
    Numbered,
    /// Precedes a substance that is given.
    Gives,
    /// Follows a substance that is given, or precedes it with "of" or "with".
    Dosing,
    /// Precedes a substance that is given, with "with".
    Treats,
    /// Turns the name after it into its opposite.
    Non,
    /// A number, which no hyphen makes into a word.
    Quantity,
    /// Has a disease.
    Sufferer,
}

impl Cue {
    fn of(lemma: &str) -> Self {
        match lemma {
            "the" | "a" | "an" | "their" | "its" | "our" | "these" | "this" | "them" | "how" | "whether" => {
                Self::Determiner
            }
            "we" | "can" | "may" | "not" | "which" | "will" | "could" | "should" | "they" | "it" | "also" => {
                Self::Subject
            }
            "is" | "are" | "was" | "were" | "be" | "been" | "more" | "most" | "less" | "very" | "highly"
            | "being" => Self::Copula,
            "and" | "or" => Self::Conjunction,
            "with" => Self::With,
            "non" => Self::Non,
            "type" | "omega" | "interleukin" | "factor" | "presenilin" | "complex" => Self::Numbered,
            "oral" | "intravenous" | "dietary" | "supplemental" | "topical" | "receive" | "received"
            | "receiving" | "mg" => Self::Gives,
            "supplementation" | "supplement" | "administration" | "intake" | "tablet" | "infusion"
            | "dose" | "monotherapy" => Self::Dosing,
            "treated" | "treatment" | "therapy" | "pretreatment" | "supplemented" => Self::Treats,
            "patient" | "child" | "woman" | "sufferer" => Self::Sufferer,
            _ if lemma.starts_with(char::is_numeric) => Self::Quantity,
            _ => Self::None,
        }
    }
}

/// How a word was written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape(u8);

impl Shape {
    fn of(spelling: &str, lemma: &str) -> Self {
        let is_capitalised = spelling.starts_with(char::is_uppercase);
        let is_acronym =
            spelling.chars().skip(1).any(char::is_uppercase) || (is_capitalised && spelling.len() == 1);
        let is_possessive = spelling.ends_with("'s") || spelling.ends_with("’s");
        let is_plural = !is_possessive && spelling.ends_with('s') && !lemma.ends_with('s');
        let flags =
            [is_capitalised, is_acronym, is_possessive, is_plural, lemma.len() >= 3, is_stop_word(lemma)];
        Self(flags.into_iter().enumerate().map(|(bit, flag)| u8::from(flag) << bit).sum())
    }

    pub fn is_capitalised(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn is_acronym(self) -> bool {
        self.0 & 2 != 0
    }

    pub fn is_possessive(self) -> bool {
        self.0 & 4 != 0
    }

    pub fn is_plural(self) -> bool {
        self.0 & 8 != 0
    }

    /// Whether it has enough letters to mean something without the number after it: "APOE", not "CD".
    pub fn is_long(self) -> bool {
        self.0 & 16 != 0
    }

    pub fn is_function_word(self) -> bool {
        self.0 & 32 != 0
    }
}

/// What a spelling is, wherever it stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spelling {
    pub lemma: u32,
    class: Class,
    cue: Cue,
    pub shape: Shape,
}

impl Spelling {
    pub fn new(spelling: &str, lemma: &str, number: Option<usize>) -> Self {
        let (shape, cue) = (Shape::of(spelling, lemma), Cue::of(lemma));
        let class = match Class::of(lemma) {
            Class::Number if spelling.starts_with(['I', 'i']) => Class::Letter,
            Class::Number
                if lemma.len() > 4 || lemma.contains('.') || matches!(lemma.parse(), Ok(1950..2050)) =>
            {
                Class::Stop
            }
            Class::Stop | Class::Light | Class::Broad
                if shape.is_acronym() && (2..=4).contains(&lemma.len()) && cue == Cue::None =>
            {
                Class::Content
            }
            class => class,
        };
        Self { lemma: number.map_or(UNKNOWN, |number| number as u32), class, cue, shape }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    pub lemma: u32,
    pub class: Class,
    pub cue: Cue,
    pub shape: Shape,
    pub token: Token,
}

impl Word {
    pub fn gap(self) -> Gap {
        self.token.gap()
    }
}

/// Fills `words` from a paper's tokens.
pub(crate) fn resolve(tokens: &[Token], spellings: &[Spelling], words: &mut Vec<Word>) {
    words.clear();
    for (index, &token) in tokens.iter().enumerate() {
        let Spelling { lemma, class, cue, shape } = spellings[token.spelling()];
        let previous = words.last().filter(|_| token.gap() != Gap::Break);
        let next = tokens
            .get(index + 1)
            .filter(|next| next.gap().is_within_word())
            .map(|next| spellings[next.spelling()]);
        let is_joined = token.gap().is_within_word() || next.is_some();
        let class = match class {
            // "vitamin A", "Aβ"
            Class::Stop if cue == Cue::Determiner && shape.is_acronym() && !shape.is_long() => {
                if is_joined || previous.is_some_and(|previous| !previous.class.is_boundary()) {
                    Class::Letter
                } else {
                    Class::Stop
                }
            }
            // "end-to-end", "insulin-dependent"
            Class::Stop | Class::Of
                if cue != Cue::Quantity
                    && is_joined
                    && shape.is_long() | (token.gap() == Gap::Hyphen && next.is_some()) =>
            {
                Class::Light
            }
            Class::Number => {
                let names_previous = previous.is_some_and(|previous| {
                    previous.cue == Cue::Numbered
                        || (token.gap().is_within_word() && !previous.class.is_boundary())
                });
                let names_next =
                    next.is_some_and(|next| matches!(next.class, Class::Content | Class::Letter));
                if names_previous || names_next { Class::Number } else { Class::Stop }
            }
            class => class,
        };
        words.push(Word { lemma, class, cue, shape, token });
    }
}

/// The word before `words[index]`, unless punctuation parts them.
pub(crate) fn before(words: &[Word], index: usize) -> Option<Word> {
    (words[index].gap() != Gap::Break).then(|| words[index - 1])
}

/// The word after `words[index]`, unless punctuation parts them.
pub(crate) fn after(words: &[Word], index: usize) -> Option<Word> {
    words.get(index + 1).copied().filter(|next| next.gap() != Gap::Break)
}

/// Whether a noun phrase can begin at `words[index]`, leaving light modifiers aside.
pub(crate) fn opens_phrase(words: &[Word], index: usize) -> bool {
    !words[index].gap().is_within_word()
        && before(words, index).is_none_or(|word| word.class.is_boundary() || word.class == Class::Light)
}

/// Whether a noun phrase can end at `words[index]`.
pub(crate) fn closes_phrase(words: &[Word], index: usize) -> bool {
    after(words, index).is_none_or(|word| word.class.is_boundary() && !word.gap().is_within_word())
}
