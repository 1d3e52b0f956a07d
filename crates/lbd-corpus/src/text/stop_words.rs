//! English function words.

use std::sync::LazyLock;

use foldhash::HashSet;

const WORDS: &str = "a about above across after again against al all along already also although always am \
    among amongst an and another any are around as at be because been before behind being below beside \
    besides between beyond both but by can cannot could despite did do does doing done down due during each \
    eg either else et etc even ever every few for from further furthermore had has have having he hence her \
    here hereby herein him his how however ie if in into is it its itself just least less many may me might \
    more moreover most much must my neither never nevertheless no none nonetheless nor not now of off often \
    on once one only onto or other otherwise our out over own per rather same several shall she should since \
    so some still such than that the their them themselves then there thereafter thereby therefore these \
    they this those though through throughout thus to together too toward towards under unless unlike until \
    up upon us versus very via vs was we well were what when where whereas whereby wherein whether which \
    while whilst who whom whose why will with within without would yet you your";

/// Whether a [`lemma`](super::lemma) is a function word, which says nothing about a text's subject.
pub fn is_stop_word(lemma: &str) -> bool {
    static LEMMAS: LazyLock<HashSet<String>> = LazyLock::new(|| WORDS.split(' ').map(super::lemma).collect());
    LEMMAS.contains(lemma)
}
