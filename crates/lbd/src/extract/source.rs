//! Which tagger's extractions the questions use.

use std::path::{Path, PathBuf};

use lbd_core::{Format, fingerprint};

use super::reader::ABSTRACTS;
use crate::Literature;
use crate::cache::of_models;
use crate::kept::files_in;

const CHOICE: Format = Format::new(b"chosen  ", 1);
const CHOSEN: &str = "chosen";

/// The tagger that questions follow, and what it has kept.
#[derive(PartialEq)]
pub(crate) struct Source {
    pub folder: PathBuf,
    pub prefers_imported: bool,
    /// Of those two, and of the names of its files.
    pub hash: u128,
}

impl Source {
    /// Makes questions follow the tagger `id`. Like all that is kept, this may fail at no cost but time.
    pub fn choose(corpus: &Path, id: &str, prefers_imported: bool) {
        let folder = of_models(corpus, ABSTRACTS);
        let _ = std::fs::create_dir_all(&folder);
        let _ = CHOICE.save(&Choice { id: id.into(), prefers_imported }, &folder.join(CHOSEN));
    }

    pub fn is_chosen(corpus: &Path) -> bool {
        Choice::load(corpus).is_some()
    }

    pub fn find(literature: &Literature) -> Option<Self> {
        let Choice { id, prefers_imported } = Choice::load(literature.folder()?)?;
        let folder = literature.cache.of_model(ABSTRACTS, &id)?;
        let names =
            Vec::from_iter(files_in(&folder).iter().filter_map(|path| Some(path.file_name()?.to_owned())));
        Some(Self {
            hash: fingerprint(format!("{id} {prefers_imported} {names:?}").as_bytes()),
            folder,
            prefers_imported,
        })
    }
}

struct Choice {
    id: String,
    prefers_imported: bool,
}
lbd_core::stored!(Choice { ; id, prefers_imported });

impl Choice {
    fn load(corpus: &Path) -> Option<Self> {
        CHOICE.load(&of_models(corpus, ABSTRACTS).join(CHOSEN)).ok()
    }
}
