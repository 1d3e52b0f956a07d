//! Invented names in English sentences. The everyday words are real, so the pipeline passes over them as it does in papers.

use fastrand::Rng;

/// C is a concept, V a verb, A an adjective, N a broad noun, F any word about research, and # a number.
const SENTENCES: [&str; 12] = [
    "C is a A N of C , and the F of C in A C has not been V",
    "we V the F of C on A C and C in # F with C",
    "the F of this F was to V whether C and C are V with A N of C",
    "C , C and A C were V by C at # and # F after the F of C",
    "a F of # F with A C were V to C or C for # F",
    "in the A N , C was F V ( # % vs # % , p < 0.0# ) , but there was no F in C",
    "C V the A N of C and V C in a F that was V by C",
    "F N of C was V with A C ( # to # ) and with F F of C N",
    "there were no F F between the F in C , A N or C",
    "F , the N of C V from # to # in F who had V A C",
    "these F F that C may V C through the F N of C",
    "A C is F to V the F of A N , and F F are V to V its F in C",
];
const TITLES: [&str; 4] =
    ["F of C on C in A C", "C V A C by C", "A N of C and C : a F F", "C and the N of C in F with C"];
const ONSETS: [&str; 24] = [
    "b", "c", "d", "f", "g", "h", "l", "m", "n", "p", "r", "s", "t", "v", "x", "z", "br", "ch", "cr", "gl",
    "ph", "pr", "st", "th",
];
const VOWELS: [&str; 6] = ["a", "e", "i", "o", "u", "y"];
const ENDINGS: [&str; 12] = ["in", "ase", "ol", "itis", "oma", "ide", "one", "cyte", "on", "ia", "um", "ex"];

/// A rank from 0, by a power law whose head is about `head` ranks wide. Its tail never ends, so new words keep coming.
pub fn rank(random: &mut Rng, head: f64, decay: f64) -> u64 {
    (head * ((1.0 - random.f64()).powf(-1.0 / decay) - 1.0)) as u64
}

/// The same draws for the same `parts`.
pub fn seeded(parts: [u64; 2]) -> Rng {
    Rng::with_seed(Rng::with_seed(parts[0]).u64(..) ^ Rng::with_seed(!parts[1]).u64(..))
}

pub fn invented(number: u64) -> String {
    let mut random = seeded([number, 0]);
    let mut pick = |parts: &[&'static str]| parts[random.usize(..parts.len())];
    let syllables = String::from_iter((0..2 + number % 2).flat_map(|_| [pick(&ONSETS), pick(&VOWELS)]));
    syllables + pick(&ONSETS) + pick(&ENDINGS)
}

pub fn capitalised(text: &str) -> String {
    text[..1].to_uppercase() + &text[1..]
}

pub struct Language {
    verbs: Vec<&'static str>,
    adjectives: Vec<&'static str>,
    nouns: Vec<&'static str>,
    fillers: Vec<&'static str>,
}

impl Language {
    pub fn new() -> Self {
        let words = |list: &'static str| {
            let mut words = Vec::from_iter(
                list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace),
            );
            Rng::with_seed(0).shuffle(&mut words);
            words
        };
        Self {
            verbs: words(include_str!("../../crates/lbd-ie/src/english/verbs.txt")),
            adjectives: words(include_str!("../../crates/lbd-ie/src/english/light.txt")),
            nouns: words(include_str!("../../crates/lbd-ie/src/english/broad.txt")),
            fillers: words(include_str!("../../crates/lbd-ie/src/english/filler.txt")),
        }
    }

    /// One to three words. Only the first is the concept's own.
    pub fn name(&self, concept: u64) -> String {
        let mut random = seeded([concept, 1]);
        let mut words = vec![invented(concept)];
        for _ in 0..[0, 0, 0, 0, 0, 1, 1, 1, 1, 2][random.usize(..10)] {
            let shared = rank(&mut random, 300.0, 1.0);
            words.push(if random.bool() {
                common(&self.nouns, &mut random).into()
            } else {
                invented(!shared)
            });
        }
        words.join(" ")
    }

    pub fn title(&self, random: &mut Rng, mention: impl FnMut(&mut Rng) -> String) -> String {
        self.fill(TITLES[random.usize(..TITLES.len())], random, mention)
    }

    pub fn sentence(&self, random: &mut Rng, mention: impl FnMut(&mut Rng) -> String) -> String {
        self.fill(SENTENCES[random.usize(..SENTENCES.len())], random, mention) + "."
    }

    fn fill(&self, frame: &str, random: &mut Rng, mut mention: impl FnMut(&mut Rng) -> String) -> String {
        let word = |slot: &str| match slot {
            "C" => mention(random),
            "V" => format!("{}ed", common(&self.verbs, random).trim_end_matches('e')),
            "A" => common(&self.adjectives, random).into(),
            "N" => common(&self.nouns, random).into(),
            "F" => common(&self.fillers, random).into(),
            _ => slot.replace('#', &rank(random, 20.0, 1.0).to_string()),
        };
        let text = Vec::from_iter(frame.split(' ').map(word)).join(" ");
        capitalised(
            &[",", ":", "%", ")"].iter().fold(text, |text, mark| text.replace(&format!(" {mark}"), mark)),
        )
        .replace("( ", "(")
    }
}

fn common(words: &[&'static str], random: &mut Rng) -> &'static str {
    words[rank(random, words.len() as f64 / 16.0, 0.8) as usize % words.len()]
}
