//! A library that is this crate with one fault planted in it.

use std::f64::consts::TAU;

use ndarray::{ArrayD, Axis};
use xparray::DType;
use xparray::conformance::{
    Call, HostArray, Native, Outcome, Profile, Scalar, Step, Subject, Value,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    None,
    /// The last element is wrong when the length leaves a tail after whole vectors.
    Tail,
    /// One element is wrong when an argument is longer than this.
    Past(usize),
    /// A long argument has one block read from this many elements earlier.
    MisplacedBlock(usize),
    Transposed,
    Reversed,
    Broadcast,
    /// Operands of these dtypes are both cast to the first.
    Promotion(DType, DType),
    /// Arguments of the first dtype pass through the second.
    Narrowed(DType, DType),
    RelativeError,
    ArgumentReduction,
    LostSignOfZero,
    /// A NaN in the last lane of a vector is read as 0.
    DroppedNan,
    UnstableSort,
    LastTie,
    NaiveSum,
    CancellingVariance,
    MutatedInput,
    Ignored(&'static str),
    ResultTransposed,
    ResultConjugated,
    ResultNegated,
    Panic,
}

/// It promises only the standard, so it gets the bounds and cases that any library gets.
pub struct Planted {
    pub fault: Fault,
    pub dtypes: Vec<DType>,
}

impl Subject for Planted {
    fn name(&self) -> String {
        format!("{:?}", self.fault)
    }

    fn profile(&self) -> Profile {
        let mut profile = Profile::default();
        profile.dtypes.clone_from(&self.dtypes);
        profile
    }

    fn call(&self, call: &Call) -> Outcome {
        let Outcome::Returned { value, .. } = Native.call(&self.misread(call)) else {
            return Native.call(call);
        };
        let mut inputs: Vec<HostArray> = call.arrays().into_iter().cloned().collect();
        if let (Fault::MutatedInput, Some(last)) = (self.fault, inputs.last_mut()) {
            *last = spoiled(last, 0);
        }
        Outcome::Returned {
            value: map_result(value, &|result| self.miswrite(call, result)),
            inputs,
        }
    }
}

impl Planted {
    fn misread(&self, call: &Call) -> Call {
        let dtypes: Vec<DType> = call.arrays().iter().map(|x| x.dtype()).collect();
        let through = |x: &HostArray, narrow| cast(&cast(x, narrow), x.dtype());
        match self.fault {
            Fault::Ignored(keyword) => call.without(keyword),
            Fault::Promotion(a, b) if dtypes.ends_with(&[a, b]) => {
                call.map_arrays(|_, x| if x.dtype() == b { through(x, a) } else { x.clone() })
            }
            Fault::Narrowed(wide, narrow) => call
                .map_arrays(|_, x| if x.dtype() == wide { through(x, narrow) } else { x.clone() }),
            Fault::ArgumentReduction => call.map_arrays(|_, x| {
                map(x, |_, x| if let Scalar::Real(x @ 1e6..) = x { (x % TAU).into() } else { x })
            }),
            Fault::MisplacedBlock(distance) => call.map_arrays(|_, x| {
                let values = x.to_ndarray(|x| x).into_flat();
                let is_misread = |at| (distance..distance + 4096).contains(&at);
                map(x, |at, x| if is_misread(at) { values[at - distance] } else { x })
            }),
            Fault::DroppedNan => call.map_arrays(|_, x| {
                map(x, |at, x| if at % 16 == 15 && x.real().is_nan() { 0.into() } else { x })
            }),
            _ => call.clone(),
        }
    }

    fn miswrite(&self, call: &Call, result: HostArray) -> HostArray {
        let arrays = call.arrays();
        let longest = arrays.iter().map(|x| size(x)).max().unwrap_or(size(&result));
        let has_step =
            |test: fn(&Step) -> bool| arrays.iter().any(|x| x.recipe().1.iter().any(test));
        let is_triggered = match self.fault {
            Fault::Tail => longest > 32 && !longest.is_multiple_of(8),
            Fault::Past(threshold) => longest > threshold,
            Fault::Transposed => has_step(|step| matches!(step, Step::Permute(_))),
            Fault::Broadcast => has_step(|step| matches!(step, Step::Broadcast(_))),
            Fault::Reversed => {
                has_step(|step| matches!(step, Step::Slice(s) if s[0].step == Some(-1)))
            }
            _ => false,
        };
        let parts = |f: fn(f64) -> f64, g: fn(f64) -> f64| {
            map(&result, |_, x| match x {
                Scalar::Real(x) => f(x).into(),
                Scalar::Complex(z) => xparray::Complex::new(f(z.re), g(z.im)).into(),
                other => other,
            })
        };
        match self.fault {
            _ if is_triggered => spoiled(&result, size(&result).saturating_sub(1)),
            Fault::RelativeError => parts(|x| x * 1.0001, |x| x * 1.0001),
            Fault::LostSignOfZero => parts(|x| x + 0.0, |x| x + 0.0),
            Fault::ResultConjugated => parts(|x| x, |x| -x),
            Fault::ResultNegated => parts(|x| -x, |x| -x),
            Fault::ResultTransposed
                if let [.., rows, columns] = *result.shape()
                    && rows == columns =>
            {
                let mut x = result.to_ndarray(|x| x);
                x.swap_axes(x.ndim() - 2, x.ndim() - 1);
                HostArray::from_ndarray(result.dtype(), &x)
            }
            Fault::Panic if longest == 17 => panic!("a planted crash"),
            Fault::UnstableSort | Fault::LastTie | Fault::NaiveSum | Fault::CancellingVariance
                if arrays[0].shape().len() == 1 && longest > 16 =>
            {
                self.rewritten(call, &arrays[0].to_ndarray(Scalar::real), result)
            }
            _ => result,
        }
    }

    /// A plausible but faulty algorithm, for a vector.
    fn rewritten(&self, call: &Call, x: &ArrayD<f64>, result: HostArray) -> HostArray {
        let n = x.len_of(Axis(0));
        let naive = |power: i32| x.iter().fold(0f32, |sum, &x| sum + (x as f32).powi(power));
        if call.keywords().iter().any(|(name, _)| *name != "axis") {
            return result;
        }
        match (self.fault, call.function()) {
            (Fault::UnstableSort, _) => {
                let mut order = result.to_ndarray(|i| i.int() as usize).into_raw_vec_and_offset().0;
                order.chunk_by_mut(|&a, &b| x[[a]] == x[[b]]).for_each(<[usize]>::reverse);
                HostArray::new(result.dtype(), &[n], order)
            }
            (Fault::LastTie, _) => map(&result, |_, first| {
                (0..n).rfind(|&i| x[[i]] == x[[first.int() as usize]]).map_or(first, Scalar::from)
            }),
            _ if !x.iter().all(|x| x.abs() < 1e15) => result,
            (Fault::NaiveSum, "sum") => map(&result, |_, _| naive(1).into()),
            (Fault::NaiveSum, _) => map(&result, |_, _| (naive(1) / n as f32).into()),
            (_, function) => {
                let mean = |power: i32| (x.powi(power).sum() / n as f64) as f32;
                let variance = (mean(2) - mean(1) * mean(1)).max(0.0);
                map(&result, |_, _| {
                    if function == "std" { variance.sqrt() } else { variance }.into()
                })
            }
        }
    }
}

fn size(x: &HostArray) -> usize {
    x.shape().iter().product()
}

fn cast(x: &HostArray, dtype: DType) -> HostArray {
    HostArray::from_ndarray(dtype, &x.to_ndarray(|x| x))
}

fn map(x: &HostArray, f: impl Fn(usize, Scalar) -> Scalar) -> HostArray {
    HostArray::new(
        x.dtype(),
        x.shape(),
        x.to_ndarray(|x| x).iter().enumerate().map(|(i, &x)| f(i, x)),
    )
}

fn spoiled(x: &HostArray, position: usize) -> HostArray {
    map(x, |at, x| match x {
        _ if at != position => x,
        Scalar::Bool(x) => (!x).into(),
        Scalar::Int(x) => (x ^ 1).into(),
        _ => (x.complex() * 1.25 + 0.125).into(),
    })
}

fn map_result(value: Value, f: &dyn Fn(HostArray) -> HostArray) -> Value {
    match value {
        Value::Array(array) => f(array).into(),
        Value::Tuple(items) | Value::List(items) => {
            Value::Tuple(items.into_iter().map(|item| map_result(item, f)).collect())
        }
        Value::Record(fields) => {
            Value::Record(fields.into_iter().map(|(name, x)| (name, map_result(x, f))).collect())
        }
        other => other,
    }
}
