/// The inverse of the Cholesky factor of a covariance, which makes a difference's length its
/// Mahalanobis distance. It is lower triangular, and given row by row.
pub(super) fn whitening(covariance: impl Fn(usize, usize) -> f64) -> [f32; 6] {
    // The factor's rows are (a), (b c) and (d e f).
    let a = covariance(0, 0).sqrt();
    let (b, d) = (covariance(1, 0) / a, covariance(2, 0) / a);
    let c = (covariance(1, 1) - b * b).sqrt();
    let e = (covariance(2, 1) - d * b) / c;
    let f = (covariance(2, 2) - d * d - e * e).sqrt();
    [1.0 / a, -b / (a * c), 1.0 / c, (b * e - c * d) / (a * c * f), -e / (c * f), 1.0 / f]
        .map(|weight| weight as f32)
}
