use lbd::StoryParams;
use lbd::storytelling::is_review;

use crate::literature;

#[test]
#[ignore = "needs the data sets"]
fn default_settings_lead_from_apolipoprotein_e_to_microglia() {
    let literature = literature(&["corpora/alzheimer"]);
    let stories =
        literature.story(&["apolipoprotein E"], &["microglia"], &StoryParams::default()).unwrap().stories;
    assert_eq!(stories.len(), 3);
    for story in stories {
        let sentences = Vec::from_iter(story.papers.iter().map(|paper| paper.quote.sentence.to_lowercase()));
        assert!(
            (3..=5).contains(&sentences.len())
                && sentences[0].contains("apo")
                && sentences[sentences.len() - 1].contains("microglia")
        );
        assert!(story.papers.iter().all(|paper| !is_review(&literature.paper(&paper.id).unwrap())));
    }
}
