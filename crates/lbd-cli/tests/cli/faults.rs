//! Crashes, full disks, other processes and damaged files.

use std::fs;
use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::time::Instant;

use lbd::core::checksum;
use lbd::{ConnectParams, Literature, Paper};

use crate::{Desk, succeeded};

const CONNECT: &[&str] = &["connect", "migraine", "magnesium OR \"soft water\"", "--json"];

fn many_papers(count: usize) -> String {
    (0..count).map(|id| format!("{{\"id\": \"n{id}\", \"title\": \"Tide {id} and vasospasm\"}}\n")).collect()
}

fn papers_of(desk: &Desk) -> Vec<Paper> {
    Literature::open(desk.path("corpus.lbd")).unwrap().papers().unwrap().map(Result::unwrap).collect()
}

fn copy_of(desk: &Desk) -> Desk {
    let copy = Desk::new();
    for file in ["", "/data"]
        .iter()
        .flat_map(|folder| desk.files_in(&format!("corpus.lbd{folder}")))
        .filter(|file| file.is_file())
    {
        copy.write(file.strip_prefix(desk.path("")).unwrap().to_str().unwrap(), fs::read(&file).unwrap());
    }
    copy
}

#[test]
fn killed_at_any_moment_the_corpus_is_in_its_old_state_or_its_new() {
    let original = Desk::with_sample();
    // More than one batch, so that a kill can fall between two files.
    original.write("new.jsonl", many_papers(8300));
    let new_file = original.path("new.jsonl");
    let ids: Vec<String> = (1..100).map(|number| format!("demo-{number:03}")).collect();
    let remove: Vec<&str> = ["remove"].into_iter().chain(ids.iter().map(String::as_str)).collect();
    let answer = |desk: &Desk| {
        Literature::open(desk.path("corpus.lbd"))
            .unwrap()
            .connect("migraine", "magnesium OR \"soft water\"", &ConnectParams::default())
            .unwrap()
    };
    let (old, old_answer) = (papers_of(&original), answer(&original));

    for (command, kills) in [(&["add", new_file.to_str().unwrap()][..], 70), (&remove, 65), (CONNECT, 65)] {
        let finished = copy_of(&original);
        let start = Instant::now();
        finished.text(command);
        let (duration, new) = (start.elapsed(), papers_of(&finished));
        let (mut killed, mut round) = (0, 0u64);
        while killed < kills {
            round += 1;
            let desk = copy_of(&original);
            let mut child = desk.command(command).spawn().unwrap();
            std::thread::sleep(duration.mul_f64(checksum(&round.to_le_bytes()) as f64 / u64::MAX as f64));
            child.kill().unwrap();
            killed += usize::from(child.wait().unwrap().signal().is_some());
            let found = papers_of(&desk);
            assert!(found == old || found == new, "{} left {} papers", command[0], found.len());
            if command == CONNECT {
                assert_eq!(answer(&desk), old_answer);
            }
            // The lock is free, and the next writer sweeps up.
            lbd::Transaction::open(desk.path("corpus.lbd")).unwrap().commit().unwrap();
            assert!(desk.files_in("corpus.lbd/data").len() <= if found == old { 1 } else { 3 });
        }
    }
}

/// A limit on the size of files makes writes fail part-way, as a full disk does.
const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 16";

#[test]
fn a_full_disk_fails_a_write_cleanly_and_does_not_stop_a_question() {
    let desk = Desk::with_sample();
    desk.write("new.jsonl", many_papers(1000));
    let (before, files) = (papers_of(&desk), desk.files_in("corpus.lbd/data"));
    let output = desk.limited(FULL_DISK, &["add", "new.jsonl"]);
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("corpus.lbd/data/"),
        "{output:?}"
    );
    assert_eq!((papers_of(&desk), desk.files_in("corpus.lbd/data")), (before, files));
    assert_eq!(succeeded(desk.limited(FULL_DISK, CONNECT)), desk.text(CONNECT));
    assert_eq!(
        desk.limited(&format!("{FULL_DISK}; exec > export.jsonl"), &["export"]).status.code(),
        Some(1)
    );
}

#[test]
fn during_a_write_a_second_writer_is_refused_and_a_reader_sees_the_old_state() {
    let desk = Desk::with_sample();
    let before = desk.papers();
    let mut writer = desk.command(&["add", "-"]).spawn().unwrap();
    let mut input = writer.stdin.take().unwrap();
    // This is more than a pipe holds, so once it is taken the writer has the lock.
    input.write_all(many_papers(20_000).as_bytes()).unwrap();
    assert!(desk.error(&["remove", "demo-001"]).contains("locked by another writer"));
    assert_eq!(desk.papers(), before);
    drop(input);
    succeeded(writer.wait_with_output().unwrap());
    assert_eq!(desk.papers(), before + 20_000);
}

#[test]
fn readers_never_fail_while_commits_delete_the_files_under_them() {
    let desk = Desk::new();
    let version = |number: u32| format!("{{\"pmid\": 1, \"title\": \"Cod\", \"keywords\": [\"k{number}\"]}}");
    desk.add(&version(0));
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| (1..40).for_each(|number| _ = desk.add(&version(number))));
        while !writer.is_finished() {
            assert_eq!(papers_of(&desk).len(), 1);
        }
    });
}

fn damages(file: &PathBuf) -> [Vec<u8>; 4] {
    let bytes = fs::read(file).unwrap();
    let flipped =
        |at: usize| bytes.iter().enumerate().map(|(index, byte)| byte ^ u8::from(index == at)).collect();
    [flipped(bytes.len() / 2), flipped(17), bytes[..bytes.len() / 2].to_vec(), Vec::new()]
}

#[test]
fn a_damaged_derived_file_is_rebuilt() {
    let desk = Desk::with_sample();
    let connect = &[CONNECT, &["--threads", "1"]].concat();
    let expected = desk.text(connect);
    let files = desk.files_in("corpus.lbd/derived");
    assert_eq!(files.len(), 9);
    for index in 0..4 {
        let damaged: Vec<Vec<u8>> = files.iter().map(|file| damages(file)[index].clone()).collect();
        files.iter().zip(&damaged).for_each(|(file, bytes)| fs::write(file, bytes).unwrap());
        assert_eq!(desk.text(connect), expected);
        assert!(files.iter().zip(&damaged).all(|(file, bytes)| fs::read(file).unwrap() != *bytes));
    }
}

#[test]
fn a_damaged_stored_file_is_an_error_that_names_it() {
    let desk = Desk::with_sample();
    desk.write("terms.csv", format!("name\n{}", "Migraine\n".repeat(50)));
    desk.text(&["vocabulary", "add", "terms.csv"]);
    for file in desk.files_in("corpus.lbd/data").into_iter().chain([desk.path("corpus.lbd/manifest")]) {
        let (whole, name) = (fs::read(&file).unwrap(), file.file_name().unwrap().to_str().unwrap());
        for bytes in damages(&file) {
            fs::write(&file, bytes).unwrap();
            assert!(desk.error(CONNECT).contains(&format!("{name} is damaged")));
        }
        fs::write(&file, whole).unwrap();
    }
}

#[test]
fn a_newer_format_is_refused_and_left_untouched() {
    let desk = Desk::with_sample();
    let (path, files) = (desk.path("corpus.lbd/manifest"), desk.files_in("corpus.lbd/data"));
    let mut bytes = fs::read(&path).unwrap();
    bytes[16] += 1;
    let sum = checksum(&bytes[..24]);
    bytes[24..32].copy_from_slice(&sum.to_le_bytes());
    fs::write(&path, &bytes).unwrap();
    desk.write("new.csv", "title\nCod");
    for command in [&["info"][..], &["add", "new.csv"]] {
        assert!(desk.error(command).contains("has format version 2, and this lbd reads version 1"));
    }
    assert_eq!((fs::read(&path).unwrap(), desk.files_in("corpus.lbd/data")), (bytes, files));
}
