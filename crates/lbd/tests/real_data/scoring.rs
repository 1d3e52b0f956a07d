use lbd::{Scorer, ValidateParams};

use crate::literature;

#[test]
#[ignore = "needs the data sets"]
fn the_default_scorer_predicts_the_first_links_of_headings() {
    for (path, cut, least) in
        [("corpora/drug-reviews.csv.gz", 2000, [0.83, 0.70]), ("corpora/alzheimer", 2015, [0.82, 0.64])]
    {
        let params = ValidateParams {
            links: 5000,
            headings: true,
            scorers: vec![Scorer::Default],
            starts: 0,
            ..ValidateParams::default()
        };
        let judged = literature(&[path]).validate(cut, &params).unwrap().scorers.remove(0);
        let found = [judged.auc.unwrap(), judged.auc_matched.unwrap()];
        println!("{path} at {cut}: AUC {found:.3?} against random and matched pairs");
        assert!(found[0] >= least[0] && found[1] >= least[1]);
    }
}
