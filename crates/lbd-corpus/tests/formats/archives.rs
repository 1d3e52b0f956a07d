use std::io::{Cursor, Write};

use crate::{error, papers, read, titles};

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn tar(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, *bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn archives_are_opened_by_content_and_to_any_sensible_depth() {
    let inner = zip(&[("10.csv", b"title\nEel"), ("9.gz", &gzip(b"title\nDab")), ("__MACOSX/._9", b"\0")]);
    let (papers, problems) =
        read(gzip(&tar(&[("a/cod", b"{\"title\": \"Cod\"}"), ("a/more", &inner), ("a/logo.png", b"\0\0")])));
    assert_eq!(titles(&papers), ["Cod", "Dab", "Eel"]);
    assert!(problems.len() == 1 && problems[0].starts_with("input/a/logo.png: "), "{problems:?}");
}

#[test]
fn gzip_members_are_read_to_the_last() {
    assert_eq!(titles(&papers([gzip(b"title\nCod\n"), gzip(b"Eel\n")].concat())), ["Cod", "Eel"]);
}

#[test]
fn a_damaged_archive_is_an_error() {
    let whole = gzip(&tar(&[("cod.csv", b"title\nCod")]));
    let mut bad_checksum = whole.clone();
    bad_checksum[whole.len() - 6] ^= 1;
    let cut_tar = &tar(&[("cod.csv", "title\nCod\n".repeat(100).as_bytes())])[..700];
    for damaged in
        [&whole[..whole.len() - 3], &bad_checksum, cut_tar, &zip(&[("cod.csv", b"title\nCod")])[..50]]
    {
        assert!(error(damaged).contains("cannot be read"));
    }
}
