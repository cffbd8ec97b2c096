//! Run-time dispatch to the processor's bit-manipulation and vector instructions.
//!
//! Every 64-bit ARM processor has vectors and counts bits, so there the plain path is compiled with both.

/// The instructions that may be used. Both paths give the same bits.
#[derive(Debug, Clone, Copy)]
pub struct Cpu {
    /// True only if BMI1, BMI2, POPCNT and AVX2 were detected.
    modern: bool,
}

impl Cpu {
    /// Only the instructions that every processor has.
    pub const PORTABLE: Self = Self { modern: false };

    /// Those of this processor.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("avx2")
        {
            return Self { modern: true };
        }
        Self::PORTABLE
    }

    /// Runs `work`, which must be `#[inline(always)]`, compiled for this processor. The widest
    /// boards get one copy only, since theirs is huge and they are rare.
    #[inline(always)]
    pub fn run<const W: usize, R>(self, work: impl FnOnce(Self) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if W <= 4 && self.modern {
            #[target_feature(enable = "bmi1,bmi2,popcnt,avx2")]
            fn modern<R>(work: impl FnOnce(Cpu) -> R) -> R {
                work(Cpu { modern: true })
            }
            // SAFETY: `modern` says that these features were detected.
            return unsafe { modern(work) };
        }
        #[inline(never)]
        fn portable<const W: usize, R>(cpu: Cpu, work: impl FnOnce(Cpu) -> R) -> R {
            // As a constant, it lets the compiler drop what only the other copy needs.
            work(if W <= 4 { Cpu::PORTABLE } else { cpu })
        }
        portable::<W, R>(self, work)
    }

    /// False only on an x86-64 processor from before 2013, for which code is kept small.
    #[inline(always)]
    pub fn is_worth_unrolling(self) -> bool {
        self.modern || !cfg!(target_arch = "x86_64")
    }

    /// Like [`Self::run`], with the widest vectors. Rust never fuses or reorders floating-point
    /// operations, so every width gives the same bits.
    #[inline(always)]
    pub fn run_wide<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.modern && is_x86_feature_detected!("avx512f") {
            #[target_feature(enable = "avx512f")]
            fn widest<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: the feature was just detected.
            return unsafe { widest(work) };
        }
        self.run::<1, _>(
            #[inline(always)]
            |_| work(),
        )
    }

    /// The bits of `value` at the places of `mask`, moved together at the low end.
    #[inline(always)]
    pub fn gather(self, value: u64, mask: u64) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if self.modern {
            // SAFETY: `modern` says that BMI2 was detected.
            return unsafe { std::arch::x86_64::_pext_u64(value, mask) };
        }
        let rank = |bit: u64| (mask & (bit - 1)).count_ones();
        single_bits(value & mask).fold(0, |gathered, bit| gathered | 1 << rank(bit))
    }

    /// The low bits of `value`, spread to the places of `mask`.
    #[inline(always)]
    pub fn scatter(self, value: u64, mask: u64) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if self.modern {
            // SAFETY: `modern` says that BMI2 was detected.
            return unsafe { std::arch::x86_64::_pdep_u64(value, mask) };
        }
        // A floor's mask has long runs of ones, so this copies a whole run at a time.
        let (mut value, mut mask, mut spread) = (value, mask, 0);
        while mask != 0 {
            let lowest = mask & mask.wrapping_neg();
            let run = mask & !mask.wrapping_add(lowest);
            spread |= value.wrapping_mul(lowest) & run;
            (value, mask) = (value.unbounded_shr(run.count_ones()), mask ^ run);
        }
        spread
    }
}

#[inline(always)]
fn single_bits(mut rest: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let bit = rest & rest.wrapping_neg();
        rest ^= bit;
        (bit != 0).then_some(bit)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn every_path_scatters_what_it_gathers(value: u64, mask in prop_oneof![any::<u64>(), Just(u64::MAX)]) {
            for cpu in [Cpu::PORTABLE, Cpu::detect()] {
                prop_assert_eq!(cpu.gather(value, mask), Cpu::detect().gather(value, mask));
                prop_assert_eq!(cpu.scatter(cpu.gather(value, mask), mask), value & mask);
            }
        }
    }
}
