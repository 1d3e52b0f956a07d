//! Short vectors for long sparse rows, by a randomised truncated SVD (Halko et al. 2011).

use faer::{Mat, MatRef};
use lbd_core::Array;
use lbd_core::vector::{add_scaled, normalize};

const OVERSAMPLING: usize = 16;
const POWER_ITERATIONS: usize = 2;
const UNUSED: u32 = u32::MAX;

/// The leading right singular vectors of a matrix, such as one of PPMI. Any row can be projected onto them,
/// so a query that was not in the matrix gets a vector too.
///
/// The axes are scaled by σ^(−½), which makes a row of the matrix `U·√Σ`, as Levy et al. (2015) advise.
#[derive(Clone, Debug)]
pub struct Projection {
    /// For each column of a row, its place among those that are used.
    places: Array<u32>,
    axes: Array<f32>,
    dimensions: usize,
}
lbd_core::stored!(Projection { places, axes; dimensions });

impl Projection {
    /// Finds up to `dimensions` axes for `rows`, of which it reads only `columns`. It holds them as a dense matrix.
    pub fn fit(rows: &[Vec<(u32, f32)>], columns: &[u32], dimensions: usize, seed: u64) -> Self {
        let mut places = vec![UNUSED; columns.iter().max().map_or(0, |&last| last as usize + 1)];
        columns.iter().zip(0..).for_each(|(&column, place)| places[column as usize] = place);
        let mut projection = Self { places: places.into(), axes: Array::default(), dimensions: 0 };
        let mut dense = vec![0.0; rows.len() * columns.len()];
        for (index, row) in rows.iter().enumerate() {
            projection.used(row).for_each(|(place, value)| dense[index * columns.len() + place] = value);
        }
        let width = (dimensions + OVERSAMPLING).min(rows.len()).min(columns.len());
        if width == 0 {
            return projection;
        }
        let (matrix, mut random) =
            (MatRef::from_row_major_slice(&dense, rows.len(), columns.len()), fastrand::Rng::with_seed(seed));
        let mut sketch = Mat::from_fn(columns.len(), width, |_, _| random.f32() - 0.5);
        for _ in 0..=POWER_ITERATIONS {
            sketch = matrix.transpose() * (matrix * &sketch).qr().compute_thin_Q();
        }
        // It fails only on values that are not finite, and then there are no axes.
        let Ok(svd) = sketch.thin_svd() else { return projection };
        let singular = |axis: usize| svd.S()[axis];
        let kept = (0..width.min(dimensions)).take_while(|&axis| singular(axis) > 1e-4 * singular(0)).count();
        let axes = svd.U();
        projection.axes = (0..columns.len())
            .flat_map(|place| (0..kept).map(move |axis| axes[(place, axis)] / singular(axis).sqrt()))
            .collect();
        Self { dimensions: kept, ..projection }
    }

    /// The vector of a sparse row: at unit length, or all zeros.
    pub fn project(&self, row: &[(u32, f32)]) -> Vec<f32> {
        let mut vector = vec![0.0; self.dimensions];
        for (place, value) in self.used(row) {
            add_scaled(&mut vector, value, &self.axes[place * self.dimensions..][..self.dimensions]);
        }
        normalize(&mut vector);
        vector
    }

    fn used(&self, row: &[(u32, f32)]) -> impl Iterator<Item = (usize, f32)> {
        let place = |column: u32| self.places.get(column as usize).filter(|place| **place != UNUSED);
        row.iter().filter_map(move |&(column, value)| Some((*place(column)? as usize, value)))
    }
}
