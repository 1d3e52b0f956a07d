//! The index of one batch of papers.

use std::io;
use std::path::PathBuf;

use lbd_core::{Format, SectionReader, SectionWriter, Stored};
use lbd_corpus::Paper;
use tantivy::directory::RamDirectory;
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::TokenizerManager;
use tantivy::{Directory, Index, IndexReader, ReloadPolicy, Searcher, TantivyDocument};

use crate::analyzer::Analyzer;
use crate::directory::Packed;
use crate::{Error, Result};

/// Everything that a paper says, its headings and keywords included.
pub(crate) const TEXT: Field = Field::from_field_id(0);
const ANALYZER: &str = "lbd";
/// Sizes tantivy's first table of terms; it grows as needed.
const MEMORY_HINT: usize = 16 << 20;

/// An immutable index of some papers. Shards can be built apart, kept, and searched together by a
/// [`KeywordIndex`](crate::KeywordIndex), with the scores that one index of them all would give.
#[derive(Clone)]
pub struct Shard {
    files: Packed,
    pub(crate) searcher: Searcher,
}

impl Shard {
    /// The format in which it is kept.
    pub const FORMAT: Format = Format::new(b"keywords", 1);

    /// Indexes `papers`, on the calling thread.
    pub fn of(papers: &[Paper]) -> Result<Self> {
        Self::pack(papers).and_then(Self::open).map_err(Error::engine)
    }

    fn pack(papers: &[Paper]) -> tantivy::Result<Packed> {
        let mut schema = Schema::builder();
        let indexing = TextFieldIndexing::default()
            .set_tokenizer(ANALYZER)
            .set_index_option(IndexRecordOption::WithFreqsAndPositions);
        schema.add_text_field("text", TextOptions::default().set_indexing_options(indexing));
        let tokenizers = TokenizerManager::new();
        tokenizers.register(ANALYZER, Analyzer::default());
        let settings =
            tantivy::IndexSettings { docstore_compress_dedicated_thread: false, ..Default::default() };
        let memory = RamDirectory::create();
        let builder = Index::builder().schema(schema.build()).settings(settings).tokenizers(tokenizers);
        let mut writer = builder.single_segment_index_writer(memory.clone(), MEMORY_HINT)?;
        for paper in papers {
            let mut document = TantivyDocument::new();
            let labels = [&paper.headings, &paper.chemicals, &paper.keywords]
                .into_iter()
                .flatten()
                .map(String::as_str);
            paper.texts().map(|(_, text)| text).chain(labels).for_each(|text| document.add_text(TEXT, text));
            writer.add_document(document)?;
        }
        let mut names: Vec<PathBuf> =
            writer.finalize()?.directory().list_managed_files().into_iter().collect();
        names.sort_unstable();
        let read = |name: PathBuf| Ok((name.clone(), memory.atomic_read(&name)?.into()));
        names.into_iter().map(read).collect::<tantivy::Result<_>>().map(Packed)
    }

    fn open(files: Packed) -> tantivy::Result<Self> {
        let reader: IndexReader =
            Index::open(files.clone())?.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
        Ok(Self { files, searcher: reader.searcher() })
    }
}

impl Stored for Shard {
    fn write(&self, out: &mut SectionWriter<'_>) -> io::Result<()> {
        out.value(&self.files.0.iter().map(|(name, _)| name).collect::<Vec<_>>())?;
        self.files.0.iter().try_for_each(|(_, bytes)| out.bytes(bytes))
    }

    fn read(input: &mut SectionReader<'_>) -> lbd_core::Result<Self> {
        let names: Vec<PathBuf> = input.value()?;
        let files =
            names.into_iter().map(|name| Ok((name, input.bytes()?))).collect::<lbd_core::Result<_>>()?;
        Self::open(Packed(files)).map_err(|_| input.damaged("tantivy cannot open it"))
    }
}
