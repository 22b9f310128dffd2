//! [`RunningStats`] as bytes, to be stored or sent to another process.

use super::RunningStats;
use super::grid::Region;
use super::moments::{Moments, Split};
use super::running::Seen;
use crate::dtype::DType;
use crate::error::{Error, ErrorKind, Result, bail, named};
use crate::storage::{Dims, layout, memory};

const MAGIC: &[u8; 8] = b"xp-stats";
const VERSION: u64 = 1;
const NAME_BYTES: usize = 16;

impl RunningStats {
    /// The whole state, without loss, in a form that is the same on every machine.
    ///
    /// Later releases read what earlier ones wrote. Numbers are little-endian `u64` or `f64`.
    /// Version 1 holds the 8 bytes `xp-stats`, the version, and 1 for columns or 0 for all values.
    /// Then come the number of tiles of columns and, unless that is 0:
    ///
    /// - the name of the dtype, padded with zeros to 16 bytes;
    /// - the rank and the shape of the results;
    /// - for each tile its start and shape, and for each of its columns the count, the sum,
    ///   minimum, maximum and mean as two floats each that add up to the value, and the sum of
    ///   squared deviations.
    ///
    /// That makes 136 bytes for statistics over all values.
    ///
    /// ```
    /// use xparray::array;
    /// use xparray::stream::{Accumulator, RunningStats};
    ///
    /// let mut stats = RunningStats::new();
    /// stats.push(&array![1.0, 2.0].into())?;
    /// let bytes = stats.to_bytes();
    /// assert_eq!(bytes.len(), 136);
    /// assert_eq!(RunningStats::from_bytes(&bytes)?.finish()?.unwrap().mean.item()?, 1.5);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    pub fn to_bytes(&self) -> Vec<u8> {
        let tile_count = self.seen.as_ref().map_or(0, |seen| seen.tiles.len());
        let mut bytes = Vec::with_capacity(self.footprint());
        bytes.extend(MAGIC);
        put(&mut bytes, [VERSION, u64::from(self.is_per_column), tile_count as u64]);
        let Some(Seen { dtype, shape, tiles }) = &self.seen else { return bytes };
        bytes.extend(padded_name(*dtype));
        put(&mut bytes, [shape.len()].iter().chain(shape).map(|&len| len as u64));
        for (region, tile) in tiles {
            put(&mut bytes, region.start.iter().chain(&region.shape).map(|&len| len as u64));
            for m in tile {
                let halves = [m.sum, m.min, m.max, m.mean].into_iter().flat_map(|s| [s.0, s.1]);
                put(&mut bytes, [m.count]);
                put(&mut bytes, halves.chain([m.squared_deviations]).map(f64::to_bits));
            }
        }
        bytes
    }

    /// At least the bytes of a clone or of `to_bytes`, neither of which can report a refusal.
    #[doc(hidden)]
    pub fn footprint(&self) -> usize {
        let Some(Seen { shape, tiles, .. }) = &self.seen else { return 64 };
        let fixed = 256 + 16 * shape.len();
        fixed + tiles.values().map(|tile| fixed + size_of_val(&tile[..])).sum::<usize>()
    }

    /// The accumulator that [`to_bytes`](Self::to_bytes) described.
    ///
    /// ```
    /// use xparray::stream::RunningStats;
    /// assert!(RunningStats::from_bytes(&RunningStats::per_column().to_bytes()).is_ok());
    /// assert!(RunningStats::from_bytes(b"something else").is_err());
    /// ```
    ///
    /// # Errors
    /// The bytes are cut short or malformed, or come from a later version.
    pub fn from_bytes(bytes: &[u8]) -> Result<RunningStats> {
        named("RunningStats::from_bytes", || {
            let mut input = Input(bytes);
            if input.take()? != *MAGIC {
                bail!(Format, "the bytes do not start with \"xp-stats\"");
            }
            let version = input.word()?;
            if version != VERSION {
                bail!(Format, "the bytes have version {version}, and this release reads {VERSION}");
            }
            let (scope, tile_count) = (input.word()?, input.word()?);
            let seen = (tile_count > 0).then(|| input.seen(tile_count)).transpose()?;
            let has_columns = seen.as_ref().is_some_and(|seen| !seen.shape.is_empty());
            require(scope == 1 || scope == 0 && !has_columns, "the flag for columns is wrong")?;
            require(input.0.is_empty(), "they go on after the end")?;
            Ok(RunningStats { is_per_column: scope == 1, seen })
        })
    }
}

fn put(bytes: &mut Vec<u8>, words: impl IntoIterator<Item = u64>) {
    bytes.extend(words.into_iter().flat_map(u64::to_le_bytes));
}

fn padded_name(dtype: DType) -> [u8; NAME_BYTES] {
    let mut padded = [0; NAME_BYTES];
    padded[..dtype.name().len()].copy_from_slice(dtype.name().as_bytes());
    padded
}

fn malformed(cause: &str) -> Error {
    Error::new(ErrorKind::Format, format!("the bytes are malformed: {cause}"))
}

fn require(holds: bool, cause: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(malformed(cause)) }
}

/// Lists grow as they are read, so a false length ends at the last byte and allocates nothing.
struct Input<'a>(&'a [u8]);

impl Input<'_> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let Some((taken, rest)) = self.0.split_first_chunk() else {
            bail!(Format, "the bytes are truncated");
        };
        self.0 = rest;
        Ok(*taken)
    }

    fn word(&mut self) -> Result<u64> {
        self.take().map(u64::from_le_bytes)
    }

    fn float(&mut self) -> Result<f64> {
        self.word().map(f64::from_bits)
    }

    fn split(&mut self) -> Result<Split> {
        Ok(Split(self.float()?, self.float()?))
    }

    fn dims(&mut self, rank: u64) -> Result<Dims> {
        let length = |word| usize::try_from(word).map_err(|_| malformed("a length is too large"));
        (0..rank).map(|_| self.word().and_then(length)).collect()
    }

    fn moments(&mut self) -> Result<Moments> {
        Ok(Moments {
            count: self.word()?,
            sum: self.split()?,
            min: self.split()?,
            max: self.split()?,
            mean: self.split()?,
            squared_deviations: self.float()?,
        })
    }

    fn seen(&mut self, tile_count: u64) -> Result<Seen> {
        let name = self.take()?;
        let is_named = |dtype: &DType| padded_name(*dtype) == name && dtype.real() == *dtype;
        let dtype = DType::ALL.iter().copied().find(is_named);
        let dtype = dtype.ok_or_else(|| malformed("the dtype is unknown"))?;
        let rank = self.word()?;
        require(rank <= layout::MAX_RANK as u64, "there are too many axes")?;
        let mut seen = Seen { dtype, shape: self.dims(rank)?, tiles: Default::default() };
        layout::checked_size(&seen.shape, dtype)?;
        for _ in 0..tile_count {
            let region = Region { start: self.dims(rank)?, shape: self.dims(rank)? };
            let fits = |axis: usize| {
                (1..=seen.shape[axis].saturating_sub(region.start[axis]))
                    .contains(&region.shape[axis])
            };
            require((0..seen.shape.len()).all(fits), "a tile lies outside the columns")?;
            let mut tile = Vec::new();
            for _ in 0..region.shape.iter().product() {
                memory::try_push(&mut tile, self.moments()?)?;
            }
            require(seen.tiles.insert(region, tile).is_none(), "a tile comes twice")?;
        }
        Ok(seen)
    }
}
