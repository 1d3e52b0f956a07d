//! Labelled sets, instances of ideas, graph vectors and tables of edges.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, data).unwrap();
    drop(lbd_ie::labelled::read_vectors(file.path(), None));
    drop(lbd_corpus::formats::read_cells::<2>(file.path(), None));
    drop(lbd_gen::ideas::read_instances(file.path(), None));
    for labelled in lbd_ie::labelled::read_labelled(file.path(), None).unwrap_or_default() {
        assert!(labelled.is_sound());
    }
});
