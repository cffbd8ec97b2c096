//! The colours of a heat map.

/// Turns a colour grey and tints it: not at all for one attempt, yellow for 3, red for 10, and dark
/// purple for 30 or more.
pub(super) fn heat_tint(attempts: f64) -> impl Fn([u8; 3]) -> [u8; 3] {
    const SCALE: [[f64; 3]; 4] =
        [[255.0, 255.0, 255.0], [255.0, 214.0, 60.0], [226.0, 50.0, 30.0], [90.0, 0.0, 110.0]];
    let along = (2.0 * libm::log10(attempts)).clamp(0.0, 2.999);
    let [low, high] = [SCALE[along as usize], SCALE[along as usize + 1]];
    let tint = [0, 1, 2].map(|c| low[c] + (high[c] - low[c]) * along.fract());
    move |colour| {
        let grey = colour.map(f64::from).iter().sum::<f64>() / 765.0;
        tint.map(|value| (value * (0.5 + 0.5 * grey)) as u8)
    }
}
