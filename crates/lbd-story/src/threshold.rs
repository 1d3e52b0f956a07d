//! Choosing θ where none is given.

use crate::{Result, Telling};

/// The thresholds that are tried when none is given.
const THETAS: [f32; 9] = [0.86, 0.88, 0.89, 0.9, 0.91, 0.92, 0.93, 0.95, 0.97];

/// The telling at the first threshold that has `wanted` readable stories, or else the one that came nearest.
pub(crate) fn strictest(
    wanted: usize,
    mut tell_at: impl FnMut(f32) -> Result<(usize, Telling)>,
) -> Result<Telling> {
    let (mut readable, mut best) = tell_at(THETAS[0])?;
    let reach = |telling: &Telling| telling.stages.iter().filter(|(_, left)| *left > 0).count();
    for &theta in &THETAS[1..] {
        if readable >= wanted {
            break;
        }
        let (more, next) = tell_at(theta)?;
        if more > readable || (best.stories.is_empty() && reach(&next) >= reach(&best)) {
            (readable, best) = (more, next);
        }
    }
    Ok(best)
}
