//! The checks that every function of an array gets: layouts, sizes, values and random cases.

use proptest::sample::select;

use crate::conformance::references::prelude::*;

/// The valid calls on an array that take different paths, such as one for each axis. There must
/// be one for any matrix.
pub(crate) type Calls = fn(&Cases, &HostArray) -> Vec<Call>;

pub(crate) fn alone(g: &Cases, x: &HostArray) -> Vec<Call> {
    vec![g.call().arg(x.clone())]
}

#[derive(Clone, Copy)]
pub(crate) struct ArrayCases {
    pub sample: Sampler,
    pub calls: Calls,
}

impl ArrayCases {
    pub fn new(sample: Sampler, calls: Calls) -> ArrayCases {
        ArrayCases { sample, calls }
    }

    /// For a function that only moves or tests elements, so that any values will do.
    pub fn of(calls: Calls) -> ArrayCases {
        ArrayCases::new(samples::awkward, calls)
    }

    /// Adds all of the checks.
    pub fn checks(self, definition: Definition) -> Definition {
        self.listed(definition).drawn(move |cx| self.strategy(cx))
    }

    /// Adds all but the random check.
    pub fn listed(self, definition: Definition) -> Definition {
        definition
            .cases("values", move |g| self.values(g))
            .cases("shapes", move |g| self.shapes(g))
            .cases("layouts", move |g| self.layouts(g))
            .cases("tails", move |g| self.tails(g))
            .cases("large", move |g| self.large(g))
            .cases("high-ranks", move |g| self.high_ranks(g))
    }

    pub fn with(self, sample: Sampler) -> ArrayCases {
        ArrayCases { sample, ..self }
    }

    /// Adds the calls on one array.
    pub fn on(self, g: &mut Cases, x: &HostArray) {
        g.extend(self.calls_on(g, x));
    }

    /// Adds the calls on an array of each shape.
    pub fn at(self, g: &mut Cases, shapes: &[&[usize]]) {
        shapes.iter().for_each(|shape| self.on(g, &(self.sample)(g, shape)));
    }

    /// Lengths on both sides of the switch from insertion sorts and scalar loops.
    pub fn short_and_long(self, g: &mut Cases) {
        self.at(g, &[&[2], &[13], &[67], &[1031], &[19, 37]]);
    }

    /// Values that a narrower type cannot tell apart.
    pub fn precision(self, g: &mut Cases) {
        for sample in [samples::neighbours, samples::distant, samples::distant] {
            self.with(sample).at(g, &[&[7], &[67], &[5, 19]]);
        }
    }

    fn calls_on(self, g: &Cases, x: &HostArray) -> Vec<Call> {
        let calls = (self.calls)(g, x);
        if !calls.is_empty() {
            return calls;
        }
        let rows = if x.size().is_multiple_of(2) { 2 } else { 1 };
        (self.calls)(g, &reshaped(x, &[rows, x.size() / rows]).laid_out(x.layout))
    }

    /// The landmarks, and then each that libraries tend to lose, in every lane and row.
    fn values(self, g: &mut Cases) {
        self.on(g, &samples::special(g));
        if g.dtype.kind() == Kind::Complex {
            // A complex infinity leaves some results open as a whole.
            let finite = landmarks(g.dtype).iter().copied().filter(|z| z.is_finite());
            self.on(g, &HostArray::vector(g.dtype, finite));
        }
        if g.dtype.kind() == Kind::Real {
            for fragile in [f64::NAN, -0.0] {
                self.on(g, &samples::constant(g.dtype, &[35], fragile));
                self.on(g, &samples::constant(g.dtype, &[17, 17], fragile));
            }
        }
    }

    fn shapes(self, g: &mut Cases) {
        self.at(g, &[&[], &[0], &[3, 0], &[2, 3]]);
        if g.is_principal() {
            self.at(g, &[&[0, 3], &[1, 1], &[4, 4], &[1, 3, 1], &[2, 0, 3], &[2, 3, 1, 2, 3]]);
        }
    }

    fn layouts(self, g: &mut Cases) {
        use Layout::*;
        let mut each = |shape: &[usize], layouts: &[Layout]| {
            for call in self.calls_on(g, &(self.sample)(g, shape)) {
                g.push_in(layouts, &call);
            }
        };
        each(&[37], &[Reversed, Stepped, BroadcastLast]);
        each(&[5, 18], &[Transposed, Reversed, Offset, BroadcastFirst]);
        if g.is_principal() {
            for call in self.calls_on(g, &(self.sample)(g, &[3, 4, 5])) {
                g.push_in(&Layout::ALL[1..], &call);
            }
            // One argument at a time, since a fast path may look at the layout of another.
            for call in self.calls_on(g, &(self.sample)(g, &[6, 6])) {
                let count = call.arrays().len();
                for odd in (0..count).filter(|_| count > 1) {
                    for layout in [Transposed, Reversed, BroadcastFirst] {
                        let only = |at, x: &HostArray| {
                            x.laid_out(if at == odd { layout } else { Contiguous })
                        };
                        g.push(call.map_arrays(only));
                    }
                }
            }
        }
    }

    fn tails(self, g: &mut Cases) {
        sizes::tails(g).iter().for_each(|&length| self.at(g, &[&[length]]));
        self.at(g, &[&[3, 67], &[67, 3]]);
    }

    fn large(self, g: &mut Cases) {
        // A function that computes has a kernel for each dtype, and each may have a threshold.
        let computes = ["searching", "set", "sorting", "statistical"].contains(&g.spec.chapter);
        self.at(g, &[&[sizes::long(g).max(if computes { 300_007 } else { 0 })]]);
        if g.is_principal() {
            self.at(g, &[&sizes::grid(g)]);
            for call in self.calls_on(g, &(self.sample)(g, &[131, 67])) {
                g.push_in(&[Layout::Transposed, Layout::Mixed], &call);
            }
        }
        if g.is_foremost() {
            for call in self.calls_on(g, &(self.sample)(g, &[263, 521])) {
                g.push_in(&[Layout::Transposed], &call);
            }
            self.at(g, &[&sizes::BLOCK]);
        }
    }

    /// A function that takes an argument for each axis has no valid call in `added-axes`.
    fn high_ranks(self, g: &mut Cases) {
        let count = if g.is_foremost() { 4 } else { usize::from(g.is_principal()) };
        for shape in sizes::HIGH_RANKS.into_iter().rev().take(count) {
            let layouts = [Layout::Contiguous, Layout::Rotated, Layout::Tangled];
            let layouts =
                if g.is_foremost() && shape.len() == 8 { &layouts[..] } else { &layouts[..1] };
            for call in self.calls_on(g, &(self.sample)(g, shape)) {
                g.push_in(layouts, &call);
            }
        }
    }

    fn strategy(self, cx: &Context) -> BoxedStrategy<Call> {
        let cx = cx.clone();
        (strategies::shape(), select(&Layout::ALL[..]))
            .prop_perturb(move |(shape, layout), generator| {
                let g = Cases::new(&cx, generator);
                g.pick(&self.calls_on(&g, &(self.sample)(&g, &shape).laid_out(layout)))
            })
            .boxed()
    }
}

/// A background with one other element, at every kind of position: each lane of a vector, the
/// tail, the ends of a long array, and along and across the rows of a matrix.
pub(crate) fn needles(g: &mut Cases, background: Sampler, needle: Scalar, calls: Calls) {
    let cases = ArrayCases::new(background, calls);
    let plant = |g: &mut Cases, length: usize, places: &[usize]| {
        let x = background(g, &[length]);
        places.iter().for_each(|&at| cases.on(g, &x.with(at, needle)));
    };
    sizes::tails(g).iter().for_each(|&length| plant(g, length, &[0, length - 1]));
    plant(g, sizes::long(g), &[sizes::long(g) - 1]);
    if g.is_principal() {
        plant(g, 35, &Vec::from_iter(1..34));
        plant(g, 4099, &[255, 256, 1023, 1024, 2049, 4095, 4096]);
    }
    if g.is_foremost() || g.dtype == DType::Float32 {
        plant(g, LARGE, &[0, LARGE / 2]);
    }
    // The last row and column have none.
    let square = background(g, &[68, 68]);
    cases.on(g, &(0..67).fold(square, |x, row| x.with(row * 69, needle)));
}
