//! The public schemes by which papers are known.

use unicode_normalization::UnicodeNormalization;

/// A public scheme of paper ids. Two records with different ids of one scheme are different papers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scheme {
    /// PubMed.
    Pmid,
    /// Digital object identifiers.
    Doi,
    /// PubMed Central.
    Pmcid,
    /// arXiv, without the version.
    Arxiv,
    /// The ACL Anthology.
    Anthology,
    /// OpenAlex works.
    OpenAlex,
    /// Semantic Scholar's corpus ids.
    S2,
}

impl Scheme {
    /// Every scheme, the preferred first.
    pub const ALL: [Self; 7] =
        [Self::Pmid, Self::Doi, Self::Pmcid, Self::Arxiv, Self::Anthology, Self::OpenAlex, Self::S2];

    /// Its field in a paper's JSON, which is also the prefix that names it: `pmid:91820`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pmid => "pmid",
            Self::Doi => "doi",
            Self::Pmcid => "pmcid",
            Self::Arxiv => "arxiv",
            Self::Anthology => "anthology",
            Self::OpenAlex => "openalex",
            Self::S2 => "s2",
        }
    }

    /// The address of a work's page. The id is escaped, so that it stays one address in any markup.
    pub fn link(self, id: &str) -> String {
        let start = match self {
            Self::Pmid => "pubmed.ncbi.nlm.nih.gov/",
            Self::Doi => "doi.org/",
            Self::Pmcid => "pmc.ncbi.nlm.nih.gov/articles/",
            Self::Arxiv => "arxiv.org/abs/",
            Self::Anthology => "aclanthology.org/",
            Self::OpenAlex => "openalex.org/",
            Self::S2 => "api.semanticscholar.org/CorpusID:",
        };
        let escaped = |byte: u8| match byte.is_ascii_alphanumeric() || b"-._/:".contains(&byte) {
            true => char::from(byte).into(),
            false => format!("%{byte:02X}"),
        };
        format!("https://{start}{}", String::from_iter::<Vec<String>>(id.bytes().map(escaped).collect()))
    }

    /// What precedes the id in the addresses of this scheme.
    fn addresses(self) -> &'static [&'static str] {
        match self {
            Self::Pmid => &["pubmed.ncbi.nlm.nih.gov/", "/pubmed/"],
            Self::Doi => &["doi.org/"],
            Self::Pmcid => &["/pmc/articles/", "pmc.ncbi.nlm.nih.gov/articles/"],
            Self::Arxiv => &["arxiv.org/abs/", "arxiv.org/pdf/"],
            Self::Anthology => &["aclanthology.org/", "aclweb.org/anthology/"],
            Self::OpenAlex => &["openalex.org/"],
            Self::S2 => &["semanticscholar.org/CorpusID:"],
        }
    }

    /// The bare id in `written`, which may carry a prefix or be an address, if it is one of this scheme.
    pub fn parse(self, written: &str) -> Option<String> {
        let written = written.trim();
        let id = self.without_prefix(written).unwrap_or(written).trim_end_matches('/');
        match self {
            Self::Pmid | Self::S2 => whole_number(id),
            Self::Pmcid => {
                whole_number(strip_prefix(id, "pmc").unwrap_or(id)).map(|number| format!("PMC{number}"))
            }
            Self::OpenAlex => {
                strip_prefix(id, "w").filter(|rest| is_number(rest)).map(|rest| format!("W{rest}"))
            }
            Self::Doi => {
                let id = id.replace("%2F", "/").replace("%2f", "/");
                let (registrant, item) = id.strip_prefix("10.")?.split_once('/')?;
                let is_doi = registrant.split('.').all(is_number) && !item.is_empty();
                is_doi.then(|| id.trim_end_matches('.').to_owned())
            }
            Self::Arxiv => {
                let id = id.split(' ').next()?.trim_end_matches(".pdf");
                let id =
                    id.rsplit_once('v').filter(|(_, version)| is_number(version)).map_or(id, |(id, _)| id);
                let (left, right) = id.rsplit_once(['.', '/'])?;
                let is_new = left.len() == 4 && is_number(left) && matches!(right.len(), 4 | 5);
                let is_old = id.contains('/') && right.len() == 7;
                (is_number(right) && (is_new || is_old)).then(|| id.to_owned())
            }
            Self::Anthology => Some(id.trim_end_matches(".pdf").to_owned())
                .filter(|id| !id.is_empty() && !id.contains([' ', '/'])),
        }
    }

    /// The scheme and bare id of a name that shows its scheme by a prefix, an address or its shape.
    /// A bare number shows none.
    pub fn recognize(name: &str) -> Option<(Self, String)> {
        let name = name.trim();
        Self::ALL.into_iter().find_map(|scheme| {
            let is_shown = scheme.without_prefix(name).is_some()
                || scheme == Self::Doi
                || (scheme == Self::Pmcid && strip_prefix(name, "pmc").is_some());
            Some((scheme, is_shown.then(|| scheme.parse(name))??))
        })
    }

    /// A key that is equal for equal ids of this scheme, and for nothing else.
    pub(crate) fn key(self, id: &str) -> String {
        format!("{}:{}", self.name(), id.to_lowercase())
    }

    fn without_prefix(self, written: &str) -> Option<&str> {
        if let Some(rest) = strip_prefix(written, self.name()).and_then(|rest| rest.strip_prefix([':', ' ']))
        {
            return Some(rest.trim_start());
        }
        // In running text, an address is part of a citation and not the whole of a name.
        let address = Some(written).filter(|written| written.contains('/') && !written.contains(' '))?;
        self.addresses().iter().find_map(|before| Some(address.split_once(before)?.1))
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The digits of a positive number, which a spreadsheet may have made "91820.0", "91,820" or "9.1820E+04".
fn whole_number(written: &str) -> Option<String> {
    let positive =
        |digits: &str| Some(digits.trim_start_matches('0').to_owned()).filter(|digits| is_number(digits));
    if is_number(written) {
        return positive(written);
    }
    let written: String = written.nfkc().collect();
    if let Some((mantissa, exponent)) = written.split_once(['E', 'e']) {
        // With fewer digits than places it has been rounded, and would name another paper.
        let (digits, places) = (mantissa.replacen(['.', ','], "", 1), exponent.parse::<u8>().ok()?);
        let (whole, fraction) = digits.split_at_checked(usize::from(places) + 1)?;
        return positive(whole).filter(|_| fraction.bytes().all(|digit| digit == b'0'));
    }
    let mut groups: Vec<&str> = written.split([',', '.', ' ', '\'', '’']).collect();
    groups.pop_if(|last| matches!(*last, "0" | "00"));
    positive(&groups.concat()).filter(|_| groups.iter().skip(1).all(|group| group.len() == 3))
}

fn strip_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len())
        .filter(|(head, _)| head.eq_ignore_ascii_case(prefix))
        .map(|(_, rest)| rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_recognised_as_people_write_them() {
        let cases = [
            ("PMID: 123", Scheme::Pmid, "123"),
            ("https://pubmed.ncbi.nlm.nih.gov/123/", Scheme::Pmid, "123"),
            ("http://dx.doi.org/10.5555/Ab.c", Scheme::Doi, "10.5555/Ab.c"),
            ("doi:10.5555/x.", Scheme::Doi, "10.5555/x"),
            ("pmc77", Scheme::Pmcid, "PMC77"),
            ("arXiv:2101.00001v3", Scheme::Arxiv, "2101.00001"),
            ("https://arxiv.org/abs/solv-int/9901001", Scheme::Arxiv, "solv-int/9901001"),
            ("https://openalex.org/W42", Scheme::OpenAlex, "W42"),
        ];
        for (written, scheme, id) in cases {
            assert_eq!(Scheme::recognize(written), Some((scheme, id.to_owned())), "{written}");
        }
    }

    #[test]
    fn a_number_survives_a_spreadsheet_unless_it_was_rounded() {
        for written in ["91820.0", "91,820", "91.820", "91 820,00", "9.1820E+04", "９１８２０"] {
            assert_eq!(Scheme::Pmid.parse(written).as_deref(), Some("91820"), "{written}");
        }
        assert_eq!((Scheme::Pmid.parse("9.18E+04"), Scheme::Pmid.parse("12, 34")), (None, None));
    }

    #[test]
    fn placeholders_are_not_ids() {
        assert_eq!(Scheme::recognize("123"), None);
        for placeholder in ["N/A", "0", "nan", "-"] {
            assert_eq!((Scheme::Pmid.parse(placeholder), Scheme::Doi.parse(placeholder)), (None, None));
        }
    }
}
