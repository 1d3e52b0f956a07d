//! How like one text is to another, from what a model or a tokenizer made of them.

/// BERTScore's precision, recall and F1 (Zhang et al. 2020), with no idf weights and no rescaling.
///
/// Each text is a unit vector for each token. As in the `bert-score` package, the first and the last token are the model's
/// special ones: the other text may match them, but they are not themselves matched. A text with no other token scores 0.
pub fn bert_score(candidate: &[impl AsRef<[f32]>], reference: &[impl AsRef<[f32]>]) -> [f64; 3] {
    fn matched(ones: &[impl AsRef<[f32]>], others: &[impl AsRef<[f32]>]) -> f64 {
        let cosine = |one: &[f32], other: &[f32]| one.iter().zip(other).map(|(x, y)| x * y).sum::<f32>();
        let best = |one: &[f32]| others.iter().map(|other| cosine(one, other.as_ref())).fold(-1.0, f32::max);
        let words = &ones[1..ones.len() - 1];
        words.iter().map(|one| f64::from(best(one.as_ref()))).sum::<f64>() / words.len() as f64
    }
    if candidate.len().min(reference.len()) < 3 {
        return [0.0; 3];
    }
    let (precision, recall) = (matched(candidate, reference), matched(reference, candidate));
    let sum = precision + recall;
    [precision, recall, if sum == 0.0 { 0.0 } else { 2.0 * precision * recall / sum }]
}

/// BARTScore (Yuan et al. 2021): the mean of the log chances that a sequence-to-sequence model gives the tokens of the
/// reference, when it reads the candidate.
pub fn bart_score(log_chances: &[f32]) -> f64 {
    log_chances.iter().map(|&chance| f64::from(chance)).sum::<f64>() / log_chances.len().max(1) as f64
}

/// The share of the words of `output` that `context` has too. With no words it is 0.
pub fn copy_rate<T: PartialEq>(output: &[T], context: &[T]) -> f64 {
    output.iter().filter(|word| context.contains(word)).count() as f64 / output.len().max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_token_is_matched_to_its_nearest() {
        let [mark, one, other] = [[0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
        assert_eq!(bert_score(&[mark, one, mark], &[mark, one, other, mark]), [1.0, 0.5, 2.0 / 3.0]);
        assert_eq!(bert_score(&[mark, one, mark], &[mark, other, mark]), [0.0; 3]);
        assert_eq!(bert_score(&[mark, mark], &[mark, one, mark]), [0.0; 3]);
    }

    #[test]
    fn likelihoods_and_copies_are_per_token() {
        assert_eq!(bart_score(&[-1.0, -3.0]), -2.0);
        assert_eq!(copy_rate(&["a", "b", "b", "c"], &["b"]), 0.5);
    }
}
