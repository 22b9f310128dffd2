//! The choices in which processors differ. No result depends on them.

use std::sync::LazyLock;

#[derive(Clone, Copy)]
pub(super) struct Tuning {
    /// Several buffers of this size fit in the first-level cache.
    pub block_bytes: usize,
    pub streaming: Option<Streaming>,
    /// From this many bytes of input, 256-bit vectors read memory faster than wider ones.
    pub reads_narrowly_from: Option<usize>,
    /// Whether 256-bit vectors convert `f32` to `f64` faster than wider ones.
    pub widens_narrowly: bool,
    /// Whether the string copy stalls when it writes just ahead, within a page, of where it reads.
    pub splits_shifted_copies: bool,
    /// How many bytes ahead a reduction asks for memory, or 0.
    pub read_ahead: usize,
}

/// Writing a result past the cache.
#[derive(Clone, Copy)]
pub(super) struct Streaming {
    /// A smaller result may still be in the cache when it is next read.
    pub least_bytes: usize,
    /// Short blocks keep reads and writes in flight together.
    pub block_bytes: usize,
    /// Whether work on mixed sizes, or on strided inputs, repays the fixed cost of such blocks.
    pub takes_uneven_work: bool,
}

impl Tuning {
    /// Streaming saves nothing on Intel's Skylake.
    pub(super) const PLAIN: Tuning = Tuning {
        block_bytes: 4096,
        streaming: None,
        reads_narrowly_from: None,
        widens_narrowly: false,
        splits_shifted_copies: false,
        read_ahead: 2 << 10,
    };

    #[inline]
    pub(super) fn current() -> &'static Tuning {
        #[cfg(target_arch = "x86_64")]
        static CURRENT: LazyLock<Tuning> = LazyLock::new(|| amd::tuning().unwrap_or(Tuning::PLAIN));
        #[cfg(not(target_arch = "x86_64"))]
        static CURRENT: LazyLock<Tuning> = LazyLock::new(|| Tuning::PLAIN);
        &CURRENT
    }
}

#[cfg(target_arch = "x86_64")]
mod amd {
    use std::arch::x86_64::{__cpuid, __cpuid_count};

    use super::{Streaming, Tuning};

    /// That of the processors on which the shares below were measured.
    const USUAL_LAST_CACHE: usize = 32 << 20;

    pub(super) fn tuning() -> Option<Tuning> {
        if __cpuid(0).ebx.to_le_bytes() != *b"Auth" {
            return None;
        }
        let cache = last_cache_bytes().unwrap_or(USUAL_LAST_CACHE);
        // It saves a quarter of the time.
        let streaming =
            Streaming { least_bytes: cache / 16 * 9, block_bytes: 2048, takes_uneven_work: true };
        let zen =
            Tuning { streaming: Some(streaming), splits_shifted_copies: true, ..Tuning::PLAIN };
        let signature = __cpuid(1).eax;
        Some(match (signature >> 8 & 0xf) + (signature >> 20 & 0xff) {
            // Zen 5 takes up to twice as long to stream longer blocks, and gains only from asking
            // for what lies beyond its own read-ahead.
            0x1a.. => Tuning {
                streaming: Some(Streaming {
                    block_bytes: 512,
                    takes_uneven_work: false,
                    ..streaming
                }),
                read_ahead: 16 << 10,
                block_bytes: 8192,
                ..zen
            },
            // Zen 4, whose family Zen 3 shares, is a third slower with help in reading ahead.
            0x19 if std::arch::is_x86_feature_detected!("avx512f") => Tuning {
                reads_narrowly_from: Some(cache / 8 * 3),
                widens_narrowly: true,
                read_ahead: 0,
                ..zen
            },
            _ => zen,
        })
    }

    /// The third-level cache that one core can use. A virtual machine may not tell.
    fn last_cache_bytes() -> Option<usize> {
        const TOPOLOGY: u32 = 0x8000_001d;
        if __cpuid(0x8000_0000).eax < TOPOLOGY {
            return None;
        }
        let mut caches = (0..4).map(|place| __cpuid_count(TOPOLOGY, place));
        let cache = caches.find(|cache| cache.eax >> 5 & 7 == 3)?;
        let less_one = [cache.ebx >> 22, cache.ebx >> 12 & 0x3ff, cache.ebx & 0xfff, cache.ecx];
        less_one.iter().try_fold(1usize, |bytes, &factor| bytes.checked_mul(factor as usize + 1))
    }
}
