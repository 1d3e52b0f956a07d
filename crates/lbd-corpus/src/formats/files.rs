//! Papers from files, read on several threads and delivered in order.

use std::path::PathBuf;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Mutex, PoisonError};

use lbd_core::{Cancelled, Progress, Stage};

use super::DateOrder;
use super::input::{Encoding, Input};
use super::recognize::read_document;
use crate::{Error, Record, Result, Sink, Source};

/// Records travel between threads in parcels of about this much text, and few parcels wait.
const PARCEL_BYTES: usize = 256 << 10;
const RECORD_OVERHEAD_BYTES: usize = 1000;
const WAITING_PARCELS: usize = 32;

/// What settles the things that a file's content cannot.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The encoding of files that have no byte-order mark. The default is UTF-8.
    pub encoding: Option<Encoding>,
    /// Which end of a date with a two-digit year is the year.
    pub date_order: Option<DateOrder>,
    /// Take every file as the plain full text of a paper that is already in the corpus.
    pub attach: Option<Attach>,
}

/// Which paper a text belongs to.
#[derive(Clone, Debug)]
pub enum Attach {
    /// The one whose id or citation key is the file's name, less its extension.
    ByName,
    /// The one with this id.
    To(String),
}

/// The papers in files, folders and archives. The path `-` is standard input.
#[derive(Clone, Debug)]
pub struct Files {
    paths: Vec<PathBuf>,
    options: ReadOptions,
}

impl Files {
    /// Reads `paths` in order.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { paths: paths.into_iter().map(Into::into).collect(), options: ReadOptions::default() }
    }

    /// Reads them with `options`.
    pub fn with(self, options: ReadOptions) -> Self {
        Self { options, ..self }
    }

    fn read_input(&self, input: &Input, stage: &Stage<'_>, sink: &mut Sink<'_>) -> Result<()> {
        // Cancelling is noticed between records, where it can be told from a fault in the file.
        let on_bytes = |length| stage.advance(length).unwrap_or_default();
        input.open(self.options.encoding, &on_bytes, &mut |document| {
            read_document(document, &self.options, sink)
        })
    }

    fn send_input(&self, input: &Input, stage: &Stage<'_>, sender: &SyncSender<Result<Vec<Record>>>) {
        let (mut parcel, mut bytes) = (Vec::new(), 0);
        let read = self.read_input(input, stage, &mut |record| {
            bytes += RECORD_OVERHEAD_BYTES
                + record.paper().map_or(0, |paper| paper.texts().map(|(_, text)| text.len()).sum());
            parcel.push(record);
            if bytes >= PARCEL_BYTES {
                bytes = 0;
                sender.send(Ok(std::mem::take(&mut parcel))).map_err(|_| Cancelled)?;
            }
            Ok(())
        });
        // If nobody is listening, the import has already failed.
        let _ = sender.send(read.map(|()| parcel));
    }
}

impl Source for Files {
    fn read(self, progress: &dyn Progress, sink: &mut Sink<'_>) -> Result<()> {
        let inputs = self.paths.iter().map(|path| Input::list(path)).collect::<Result<Vec<_>>>()?.concat();
        let stage = Stage::begin(progress, "Reading", inputs.iter().map(|input| input.size() as usize).sum());
        let mut deliver =
            |record| if progress.is_cancelled() { Err(Error::from(Cancelled)) } else { sink(record) };
        let threads = rayon::current_num_threads();
        if threads == 1 {
            return inputs.iter().try_for_each(|input| self.read_input(input, &stage, &mut deliver));
        }
        // Readers block on the disk and on their channels, so they get threads of their own, not rayon's.
        let (announce, announced) = sync_channel(threads);
        let queue = Mutex::new((inputs.iter(), Some(announce)));
        let next_input = || {
            let (inputs, announce) = &mut *queue.lock().unwrap_or_else(PoisonError::into_inner);
            let Some(input) = inputs.next() else {
                *announce = None;
                return None;
            };
            let (sender, receiver) = sync_channel(WAITING_PARCELS);
            announce.as_ref()?.send(receiver).ok().map(|()| (input, sender))
        };
        std::thread::scope(|scope| {
            for _ in 0..threads {
                scope.spawn(|| {
                    std::iter::from_fn(next_input)
                        .for_each(|(input, sender)| self.send_input(input, &stage, &sender))
                });
            }
            announced
                .into_iter()
                .flatten()
                .try_for_each(|parcel| parcel?.into_iter().try_for_each(&mut deliver))
        })
    }
}

/// Reads the papers in `bytes`, as [`Files`] would from a file called `name`.
pub fn read_bytes(name: &str, bytes: &[u8], options: &ReadOptions, sink: &mut Sink<'_>) -> Result<()> {
    Input::open_bytes(name, bytes, options.encoding, &mut |document| read_document(document, options, sink))
}
