//! Seeded random numbers that are the same on every machine.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// A generator that gives the same numbers on every machine. Streams of one seed are independent.
pub fn seeded(seed: u64, stream: u64) -> ChaCha8Rng {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(stream);
    random
}
