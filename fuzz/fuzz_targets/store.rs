//! The decoders of stored files. Checksums are off in a fuzzing build, so damage gets past them.
#![no_main]

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use lbd_core::Silent;
use lbd_corpus::{Paper, Scope, Snapshot, Transaction};
use lbd_ie::{Entry, Vocabulary};

type File = (PathBuf, Vec<u8>);

/// A small corpus, and the content of each of its files.
static CORPUS: LazyLock<(tempfile::TempDir, Vec<File>)> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let paper = |pmid: &str| Paper {
        pmid: pmid.into(),
        year: Some(1990),
        tags: vec!["sea".into()],
        ..Paper::titled("Cod")
    };
    let mut transaction = Transaction::create(folder.path()).unwrap();
    transaction.import(vec![paper("1"), paper("2")], &Silent).unwrap();
    let entries = vec![Entry { name: "Cod".into(), ..Entry::default() }];
    transaction.attach("fish", Vocabulary::FORMAT, &Vocabulary { entries }).unwrap();
    transaction.commit().unwrap();
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder.path().join("data")).unwrap().map(|file| file.unwrap().path()).collect();
    paths.sort();
    paths.push(folder.path().join("manifest"));
    let files = paths.into_iter().map(|path| (path.clone(), fs::read(path).unwrap())).collect();
    (folder, files)
});

// The first byte picks a file, and each three after it a place in the file and a new byte for it.
libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let ((folder, files), Some((which, edits))) = (&*CORPUS, data.split_first()) else { return };
    let (path, whole) = &files[usize::from(*which) % files.len()];
    let mut bytes = whole.clone();
    for &[low, high, byte] in edits.as_chunks().0 {
        bytes[usize::from(u16::from_le_bytes([low, high])) % whole.len()] = byte;
    }
    fs::write(path, bytes).unwrap();
    if let Ok(snapshot) = Snapshot::open(folder.path()) {
        let selection = snapshot.select(&Scope { until: Some(2000), within: Some("sea".into()) });
        selection
            .places
            .iter()
            .copied()
            .chain(snapshot.find("1"))
            .for_each(|place| _ = snapshot.paper(place));
        snapshot.attachments().iter().for_each(|file| _ = file.decode::<Vocabulary>(Vocabulary::FORMAT));
        snapshot.tags();
        snapshot.fingerprint();
    }
    fs::write(path, whole).unwrap();
});
