//! Small weighted least-squares problems with ridge regularisation.

/// The normal equations for `N` unknowns.
pub(super) struct LeastSquares<const N: usize> {
    products: [[f64; N]; N],
    targets: [f64; N],
}

impl<const N: usize> LeastSquares<N> {
    /// Each unknown has its own positive regularisation weight, so the solution is unique.
    pub fn new(ridge: [f64; N]) -> Self {
        let row = |i: usize| std::array::from_fn(|j| if i == j { ridge[i] } else { 0.0 });
        Self { products: std::array::from_fn(row), targets: [0.0; N] }
    }

    #[inline]
    pub fn add(&mut self, terms: [f32; N], target: f32, weight: f32) {
        let terms = terms.map(f64::from);
        for ((row, sum), term) in self.products.iter_mut().zip(&mut self.targets).zip(terms) {
            let weighted = term * f64::from(weight);
            row.iter_mut().zip(terms).for_each(|(product, other)| *product += weighted * other);
            *sum += weighted * f64::from(target);
        }
    }

    /// By Gauss-Jordan elimination, which needs no pivoting on a positive definite matrix.
    pub fn solve(mut self) -> [f32; N] {
        for pivot in 0..N {
            let (row, target) = (self.products[pivot], self.targets[pivot]);
            for other in (0..N).filter(|&other| other != pivot) {
                let factor = self.products[other][pivot] / row[pivot];
                self.products[other].iter_mut().zip(row).for_each(|(a, b)| *a -= factor * b);
                self.targets[other] -= factor * target;
            }
        }
        std::array::from_fn(|n| (self.targets[n] / self.products[n][n]) as f32)
    }
}
