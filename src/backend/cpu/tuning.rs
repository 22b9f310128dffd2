//! The make of the processor, where it decides which way is faster. No result depends on it.

use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub(crate) enum Processor {
    AmdBeforeZen4,
    Zen4,
    AmdAfterZen4,
    Other,
}

impl Processor {
    #[inline]
    pub(crate) fn current() -> Processor {
        static CURRENT: LazyLock<Processor> = LazyLock::new(Processor::detect);
        *CURRENT
    }

    #[cfg(target_arch = "x86_64")]
    fn detect() -> Processor {
        use std::arch::x86_64::__cpuid;
        if __cpuid(0).ebx.to_le_bytes() != *b"Auth" {
            return Processor::Other;
        }
        let signature = __cpuid(1).eax;
        match (signature >> 8 & 0xf) + (signature >> 20 & 0xff) {
            0x1a.. => Processor::AmdAfterZen4,
            // Zen 3 has the same family number.
            0x19 if std::arch::is_x86_feature_detected!("avx512f") => Processor::Zen4,
            _ => Processor::AmdBeforeZen4,
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn detect() -> Processor {
        Processor::Other
    }
}
