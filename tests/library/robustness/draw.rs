//! Arguments that are invalid or extreme about as often as not.
//!
//! Sizes are either small or beyond any address space, so that no valid call takes long.

use std::fmt::Debug;
use std::sync::{Arc, Mutex};

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use xparray::registry::Argument;
use xparray::{self as xp, Array, DType, DynArray, Index, NewAxis, Scalar};

const VAST: usize = 1 << 58;

pub struct Draw {
    rng: StdRng,
    /// The dtype and shape that most arrays of one call share, so that they often fit together.
    usual: (DType, Vec<usize>),
    /// Whether arrays may be broadcast to more elements than could ever be read.
    allows_vast: bool,
    /// What was drawn, for the report of a failure.
    log: Arc<Mutex<Vec<String>>>,
}

impl Draw {
    pub fn new(seed: u64, allows_vast: bool, log: Arc<Mutex<Vec<String>>>) -> Draw {
        let rng = StdRng::seed_from_u64(seed);
        let mut draw = Draw { rng, usual: (DType::Bool, vec![]), allows_vast, log };
        draw.usual = (draw.any(DType::ALL), draw.any_shape());
        draw
    }

    fn any<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.random_range(0..items.len())].clone()
    }

    fn logged<T: Debug>(&mut self, value: T) -> T {
        self.log.lock().unwrap().push(format!("{value:?}"));
        value
    }

    pub fn pick<T: Clone + Debug>(&mut self, items: &[T]) -> T {
        let item = self.any(items);
        self.logged(item)
    }

    pub fn flag(&mut self) -> bool {
        self.pick(&[false, true])
    }

    pub fn maybe<T>(&mut self, draw: impl FnOnce(&mut Draw) -> T) -> Option<T> {
        self.pick(&[None, Some(())]).map(|()| draw(self))
    }

    pub fn several<T>(&mut self, mut draw: impl FnMut(&mut Draw) -> T) -> Vec<T> {
        (0..self.any(&[0, 1, 1, 1, 2, 2, 2, 3, 4])).map(|_| draw(self)).collect()
    }

    fn any_int(&mut self) -> i128 {
        let (vast, top) = (VAST as i128, i128::from(i64::MAX));
        let extremes = [vast, -vast, top, -top - 1, top + 1, u64::MAX.into(), i128::MAX, i128::MIN];
        match self.rng.random_ratio(1, 4) {
            true => self.any(&extremes),
            false => self.any(&[0, 0, 1, 1, -1, -1, 2, -2, 3, -3, 5, -5]),
        }
    }

    pub fn int(&mut self) -> i128 {
        let int = self.any_int();
        self.logged(int)
    }

    /// A shape, a list of axes or the like; now and then longer than the greatest rank.
    pub fn ints(&mut self) -> Vec<i128> {
        let ints = match self.rng.random_range(0..20) {
            0 => vec![1; 65],
            1 => (0..65).collect(),
            2 => self.usual.1.iter().map(|&length| length as i128).collect(),
            _ => self.several(Draw::any_int),
        };
        self.logged(ints)
    }

    pub fn axes(&mut self) -> Option<Vec<i128>> {
        self.maybe(Draw::ints)
    }

    pub fn float(&mut self) -> f64 {
        self.pick(&[0.0, -0.0, 1.0, 2.0, -2.5, 1e-300, 1e300, -f64::MAX, f64::INFINITY, f64::NAN])
    }

    pub fn scalar(&mut self) -> Scalar {
        match self.rng.random_range(0..8) {
            0 => self.flag().into(),
            1 => xp::Complex::new(self.float(), self.float()).into(),
            2..5 => self.float().into(),
            _ => self.int().into(),
        }
    }

    pub fn dtype(&mut self) -> DType {
        self.pick(DType::ALL)
    }

    fn any_shape(&mut self) -> Vec<usize> {
        match self.rng.random_range(0..16) {
            0 => self.any(&[&[0, VAST][..], &[VAST, 0], &[VAST, 0, 0], &[VAST, 3, 0]]).to_vec(),
            1 => vec![1; 64],
            2 if self.allows_vast => self.any(&[&[VAST][..], &[1 << 29, 1 << 29]]).to_vec(),
            2..6 => self.any(&[&[3][..], &[3, 3], &[2, 3, 3], &[67]]).to_vec(),
            _ => self.several(|draw| draw.any(&[0, 1, 1, 2, 2, 3, 3, 5])),
        }
    }

    pub fn array(&mut self) -> DynArray {
        let dtype = if self.rng.random_ratio(3, 4) { self.usual.0 } else { self.any(DType::ALL) };
        self.array_of(dtype)
    }

    /// Mostly of integers. The greatest of 32 bits is a count that would take long to serve.
    pub fn indices(&mut self) -> DynArray {
        use DType::*;
        let dtype = self.any(&[Int64, Int64, Int64, UInt64, Int8, UInt8, Bool, Bool, Float32]);
        self.array_of(dtype)
    }

    fn array_of(&mut self, dtype: DType) -> DynArray {
        let shape = if self.rng.random() { self.usual.1.clone() } else { self.any_shape() };
        // A vast array is a view of one element, if it is not too vast even for that.
        let is_vast = !shape.contains(&0) && shape.iter().any(|&length| length > 100);
        let stored = if is_vast { &[][..] } else { &shape };
        let kinds = self.any(&[1, 3, 8]);
        let (ints, floats) = (
            [0, 1, -1, 2, -7, i64::MIN, i64::MAX, VAST as i64],
            [1.0, 0.0, -2.5, f64::NAN, f64::INFINITY, f64::MAX, 1e-310, 1e30],
        );
        let x = match xp::finfo(dtype) {
            Ok(_) => Array::from_fn(stored, |_| self.any(&floats[..kinds])).map(Array::into_dyn),
            Err(_) => Array::from_fn(stored, |_| self.any(&ints[..kinds])).map(Array::into_dyn),
        };
        let x = x.and_then(|x| xp::astype(x, dtype, ..));
        let layout = self.any(&["plain", "plain", "reversed", "transposed"]);
        let x = x.and_then(|x| match layout {
            _ if is_vast => xp::broadcast_to(x, &shape),
            "reversed" => xp::flip(x, ..),
            "transposed" if shape.len() > 1 => x.mt(),
            _ => Ok(x),
        });
        let Ok(x) = x else { return self.array_of(DType::Int8) };
        self.log
            .lock()
            .unwrap()
            .push(format!("{layout} {dtype} {:?} of {kinds} values", x.shape()));
        x
    }

    pub fn arrays(&mut self) -> Vec<DynArray> {
        self.several(Draw::array)
    }

    pub fn operand(&mut self) -> Argument<'static> {
        if self.rng.random_ratio(1, 4) { self.scalar().into() } else { self.array().into() }
    }

    pub fn key(&mut self) -> Vec<Index> {
        let key = self.several(|draw| match draw.rng.random_range(0..9) {
            0 => Index::ELLIPSIS,
            1 => NewAxis.into(),
            2 | 3 => draw.any_int().into(),
            4 => Index::stepped(.., draw.any_int()),
            5 => Index::stepped(draw.any_int()..draw.any_int(), draw.any_int()),
            _ => draw.indices().into(),
        });
        self.logged(key)
    }
}
