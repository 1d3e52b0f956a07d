//! Cliques among a document's neighbours.

use std::ops::ControlFlow;

/// C(n, k).
pub(crate) fn combinations(n: usize, k: usize) -> f64 {
    (0..k).map(|taken| n.saturating_sub(taken) as f64 / (taken + 1) as f64).product()
}

/// Shows `visit` each choice of `size` from `pool` in which all are near each other, until it breaks.
/// Those early in the pool come first.
pub(crate) fn for_each_clique<T: Copy, B>(
    pool: &[T],
    size: usize,
    is_near: &impl Fn(T, T) -> bool,
    visit: &mut impl FnMut(&[T]) -> ControlFlow<B>,
) -> ControlFlow<B> {
    grow(&mut Vec::new(), pool, size, is_near, visit)
}

fn grow<T: Copy, B>(
    chosen: &mut Vec<T>,
    pool: &[T],
    size: usize,
    is_near: &impl Fn(T, T) -> bool,
    visit: &mut impl FnMut(&[T]) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let missing = size - chosen.len();
    if missing == 0 {
        return visit(chosen);
    }
    for (at, &next) in pool.iter().enumerate().take((pool.len() + 1).saturating_sub(missing)) {
        let rest = if missing > 1 { &pool[at + 1..] } else { &[] };
        let rest = Vec::from_iter(rest.iter().copied().filter(|&other| is_near(next, other)));
        chosen.push(next);
        grow(chosen, &rest, size, is_near, visit)?;
        chosen.pop();
    }
    ControlFlow::Continue(())
}
