//! A program as the C++ struct `Source`, which the skeletons run.
//!
//! For `N` neighbours at the offsets that `walk` gives, `fetch<N>` loads the operands, `apply`
//! computes the results from them, and `put` stores those. `read<N>(index)` is the first result.

use smallvec::SmallVec;

use super::launch::{Generated, Launch, stored_name, type_name};
use super::memory::address;
use super::operators::Definitions;
use super::walk::{Walk, Words};
use crate::error::Result;
use crate::program::{Action, Origin, Program, Term};
use crate::storage::{Device, Raw, Strides};

/// Less work than this takes no longer than starting it, so it shares one kernel for all layouts.
const FEWEST_PACKED: usize = 1 << 15;

/// The most bytes that one instruction loads.
const PACK_BYTES: usize = 16;

pub(super) struct Source<'a, 'p> {
    program: &'a Program<'p>,
    /// The inputs on the GPU, and then the outputs if they are stored.
    arrays: SmallVec<[&'a Raw; 4]>,
    pub walk: Walk,
    /// How many neighbours a thread takes at once.
    pub width: usize,
}

/// The other inputs are scalars, which are passed by value.
fn is_array(input: &Raw) -> bool {
    input.device() != Device::HOST
}

impl<'a, 'p> Source<'a, 'p> {
    /// Over a shape that is not empty, with its axes in `order`. `outs` has all outputs or none.
    pub(super) fn new(
        program: &'a Program<'p>,
        outs: &[&'a Raw],
        shape: &[usize],
        order: &[usize],
    ) -> Self {
        let inputs = program.inputs.iter().map(|input| &**input).filter(|input| is_array(input));
        let arrays: SmallVec<[&Raw; 4]> = inputs.chain(outs.iter().copied()).collect();
        let strides: SmallVec<[Strides; 4]> =
            arrays.iter().map(|x| x.broadcast_strides(shape.len())).collect();
        Source { program, walk: Walk::new(shape, order, &strides), arrays, width: 1 }
    }

    /// Takes packs of neighbours if the layouts allow it. The skeleton cuts the walk into rows of
    /// `row` elements, and takes singly what is left at the very end.
    pub(super) fn packed(mut self, row: usize) -> Self {
        let sizes = self.arrays.iter().map(|x| x.dtype()).chain([self.program.dtype()]);
        let width = PACK_BYTES / sizes.map(|dtype| dtype.size()).max().unwrap_or(PACK_BYTES);
        let (size, (inner, outer)) =
            (self.walk.size(), self.walk.axes.split_first().expect("a walk has an axis"));
        let is_packable = |(place, x): (usize, &&Raw)| match inner.strides[place] {
            0 => true,
            1 => {
                address(x).is_multiple_of((width * x.dtype().size()) as u64)
                    && outer.iter().all(|axis| axis.strides[place] % width as isize == 0)
            }
            _ => false,
        };
        if size >= FEWEST_PACKED
            && [row, inner.len].iter().all(|&len| len == size || len.is_multiple_of(width))
            && self.arrays.iter().enumerate().all(is_packable)
        {
            self.width = width;
        }
        self
    }

    /// Adds the parameter `source`, which must be the first.
    pub(super) fn pass<'l>(&'l self, launch: &mut Launch<'l>) {
        let mut words: Words = self.walk.words();
        words.extend(self.arrays.iter().map(|x| address(x)));
        for scalar in self.program.inputs.iter().filter(|input| !is_array(input)) {
            let (bytes, start) = (scalar.bytes(), words.len());
            words.resize(start + bytes.len().div_ceil(size_of::<u64>()), 0);
            bytemuck::cast_slice_mut(&mut words[start..])[..bytes.len()].copy_from_slice(bytes);
        }
        launch.with(self).words("Source source", &words);
    }

    /// Whether an array has one element for a whole pack.
    fn is_repeated(&self, array: usize) -> bool {
        self.width > 1 && self.walk.axes[0].strides[array] == 0
    }

    fn stored_outputs(&self) -> usize {
        self.arrays.len() - self.program.inputs.iter().filter(|input| is_array(input)).count()
    }
}

fn name(term: &Term) -> String {
    match term.origin {
        Origin::Input(place) => format!("x{place}"),
        Origin::Step(place) => format!("y{place}"),
    }
}

impl Generated for Source<'_, '_> {
    fn identify(&self, key: &mut Vec<u8>) {
        let Program { inputs, steps, outputs, .. } = self.program;
        let mut add = |number: usize| key.extend(number.to_ne_bytes());
        let code = |term: &Term| match term.origin {
            Origin::Input(place) => 2 * place,
            Origin::Step(place) => 2 * place + 1,
        };
        [self.walk.most_axes(), self.arrays.len(), inputs.len(), steps.len()]
            .into_iter()
            .for_each(&mut add);
        inputs.iter().for_each(|x| add(2 * x.dtype() as usize + usize::from(is_array(x))));
        (0..self.arrays.len()).for_each(|array| add(self.is_repeated(array).into()));
        for step in steps {
            add(match step.action {
                Action::Cast => 0,
                // A text is a static, so no other ever has its address.
                Action::Apply { operator, working } => operator.texts[working as usize]
                    .map_or(1, |text| std::ptr::from_ref(text).addr()),
            });
            add(step.dtype as usize);
            step.operands.iter().map(code).for_each(&mut add);
        }
        outputs.iter().map(code).for_each(add);
    }

    fn text(&self) -> Result<String> {
        let [mut pointers, mut scalars, mut operands, mut results] = [const { String::new() }; 4];
        let [mut fetch, mut apply, mut put] = [const { String::new() }; 3];
        let mut array = 0;
        for (place, input) in self.program.inputs.iter().enumerate() {
            let (kind, stored) = (type_name(input.dtype()), stored_name(input.dtype()));
            if !is_array(input) {
                scalars += &format!("  alignas(8) {kind} x{place};\n");
                continue;
            }
            let (width, lane) = if self.is_repeated(array) { ("1", "0") } else { ("N", "j") };
            pointers += &format!("  const {stored}* in{place};\n");
            operands += &format!(" Pack<{stored}, {width}> x{place};");
            fetch += &format!("    operands.x{place} = load<{width}>(in{place} + at[{array}]);\n");
            apply += &format!("      {kind} x{place} = operands.x{place}.v[{lane}];\n");
            array += 1;
        }
        let mut definitions = Definitions::default();
        for (place, step) in self.program.steps.iter().enumerate() {
            let (kind, function) = (type_name(step.dtype), definitions.step(step)?);
            let arguments = Vec::from_iter(step.operands.iter().map(name)).join(", ");
            apply += &format!("      {kind} y{place} = {function}({arguments});\n");
        }
        for (place, output) in self.program.outputs.iter().enumerate() {
            let kind = type_name(output.dtype);
            results += &format!(" Pack<{kind}, N> z{place};");
            apply += &format!("      results.z{place}.v[j] = {};\n", name(output));
            if place < self.stored_outputs() {
                pointers += &format!("  {kind}* out{place};\n");
                put +=
                    &format!("    store(out{place} + at[{}], results.z{place});\n", array + place);
            }
        }
        let (definitions, walk, arrays) = (definitions.text(), &self.walk, self.arrays.len());
        let value = type_name(self.program.dtype());
        Ok(format!(
            "
{definitions}
struct Source {{
  typedef {value} Value;
  static constexpr int ARRAYS = {arrays};
  {walk} walk;
{pointers}{scalars}  template <int N> struct Operands {{{operands} }};
  template <int N> struct Results {{{results} }};
  template <int N> DEVICE Operands<N> fetch(const i64* at) const {{
    Operands<N> operands;
{fetch}    return operands;
  }}
  template <int N> DEVICE Results<N> apply(const Operands<N>& operands) const {{
    Results<N> results;
#pragma unroll
    for (int j = 0; j < N; j++) {{
{apply}    }}
    return results;
  }}
  template <int N> DEVICE void put(const i64* at, const Results<N>& results) const {{
{put}  }}
  template <int N> DEVICE Pack<Value, N> read(i64 index) const {{
    i64 at[ARRAYS];
    walk.locate(index, at);
    return apply<N>(fetch<N>(at)).z0;
  }}
}};
"
        ))
    }
}
