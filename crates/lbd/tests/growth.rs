//! A corpus that grows reads only what is new.

use std::sync::{Arc, Mutex};

use lbd::{DiscoverParams, Literature, Paper, Progress, Sample, Silent, StoryParams, Transaction};

/// Each stage, and how many papers it took.
#[derive(Default)]
struct Stages(Mutex<Vec<(String, u64)>>);

impl Progress for Stages {
    fn begin(&self, stage: &str, total: u64) {
        self.0.lock().unwrap().push((stage.into(), total));
    }

    fn advance(&self, _: u64) {}
}

#[test]
fn after_an_add_each_pass_over_text_takes_only_the_new_papers() {
    let folder = tempfile::tempdir().unwrap();
    let add_and_ask = |papers: Vec<Paper>| {
        let mut transaction = Transaction::create(folder.path()).unwrap();
        transaction.import(papers, &Silent).unwrap();
        transaction.commit().unwrap();
        let stages = Arc::new(Stages::default());
        let literature = Literature::open(folder.path()).unwrap().with_progress(stages.clone());
        literature.info().unwrap();
        literature.search("fish", 1).unwrap();
        literature.discover("migraine", &DiscoverParams::default()).unwrap();
        literature.story(&["migraine"], &["magnesium"], &StoryParams::default()).unwrap();
        let stages = stages.0.lock().unwrap();
        ["Reading papers", "Reading references", "Indexing for search", "Splitting text", "Counting terms"]
            .map(|wanted| {
                stages.iter().filter(|(stage, _)| stage == wanted).map(|(_, papers)| papers).sum::<u64>()
            })
    };
    let sample = Sample::literature().unwrap().papers().unwrap().map(Result::unwrap).collect();
    assert_eq!(add_and_ask(sample), [126; 5]);
    assert_eq!(add_and_ask(["Cod", "Eel", "Ray"].map(Paper::titled).into()), [3; 5]);
}
