//! One call of each function, with every argument drawn.

use xparray::{self as xp, Complex, DTypeOrScalar, DynArray, Result, Side, registry};

use super::draw::Draw;

type Call = dyn Fn(&mut Draw) -> Result<()> + Send;

pub struct Function {
    pub name: &'static str,
    pub call: Box<Call>,
}

/// A table whose rows are a module if any, some of its functions, and their arguments.
macro_rules! functions {
    (|$d:ident| $($($module:ident)? [$($name:ident)+] $arguments:tt;)*) => {
        [$(functions!(@ $d [$($module)?] [$($name)+] $arguments)),*]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
    };
    (@ $d:ident $module:tt [$($name:ident)+] $arguments:tt) => {
        vec![$(functions!(@one $d $module $name $arguments)),+]
    };
    (@one $d:ident [$($module:ident)?] $name:ident $arguments:tt) => {
        function(concat!($(stringify!($module), ".",)? stringify!($name)), |$d| {
            xp::$($module::)?$name $arguments
        })
    };
}

fn function<T>(
    name: &'static str,
    call: impl Fn(&mut Draw) -> Result<T> + Send + 'static,
) -> Function {
    Function { name, call: Box::new(move |d| call(d).map(drop)) }
}

/// Eagerly, lazily and in place, and sometimes with too few or too many operands.
pub fn elementwise() -> Vec<Function> {
    let each = |operator: &'static registry::Operator| {
        function(operator.name(), move |d| {
            let count = operator.parameters().len();
            let count = d.pick(&[count, count, count, count, count, count - 1, count + 1]);
            let mut operands: Vec<_> = (0..count).map(|_| d.operand()).collect();
            match d.pick(&["eager", "lazy", "in place"]) {
                "eager" => operator.call(operands).map(drop),
                "lazy" => match operator.call_lazy(operands).eval() {
                    // The allocation is for the whole expression.
                    Err(error) if error.to_string().starts_with("eval: ") => Ok(()),
                    result => result.map(drop),
                },
                _ => {
                    operands.pop();
                    whole_or_not_at_all(d.array(), |x| operator.call_in_place(x, operands))
                }
            }
        })
    };
    registry::operators().map(each).collect()
}

fn dtype_or_scalar(d: &mut Draw) -> DTypeOrScalar {
    if d.flag() { d.dtype().into() } else { d.scalar().into() }
}

pub fn creation() -> Vec<Function> {
    let mut all = functions!(|d|
        [empty ones zeros] (d.ints(), d.maybe(Draw::dtype));
        [empty_like ones_like zeros_like] (d.array(), d.maybe(Draw::dtype));
        [full] (d.ints(), d.scalar(), d.maybe(Draw::dtype));
        [full_like] (d.array(), d.scalar(), d.maybe(Draw::dtype));
        [arange] (d.scalar(), d.scalar(), d.scalar(), d.maybe(Draw::dtype));
        [linspace] (d.scalar(), d.scalar(), d.int(), xp::dtype_of(d.dtype()).endpoint(d.flag()));
        [asarray] (d.array(), xp::dtype_of(d.maybe(Draw::dtype)).copy(d.maybe(Draw::flag)));
        [asarray] (d.scalar(), d.maybe(Draw::dtype));
        [asarray] (d.several(|d| d.several(Draw::float)), d.maybe(Draw::dtype));
        [eye] (d.ints(), xp::dtype_of(d.dtype()).k(d.int()));
        [meshgrid] (d.arrays(), d.pick(&["xy", "ij"]).parse::<xp::Indexing>()?);
        [tril triu] (d.array(), d.int());
        [astype] (d.array(), d.dtype(), xp::copy(d.flag()));
        [finfo iinfo] (d.dtype());
        [result_type] (d.several(dtype_or_scalar));
    );
    all.push(function("from_dlpack", |d| {
        let tensor = xp::foreign::DLPack::versioned(d.array(), false);
        tensor.map_or(Ok(()), |tensor| {
            xp::from_dlpack(tensor, xp::copy(d.maybe(Draw::flag))).map(drop)
        })
    }));
    all.push(function("can_cast", |d| Ok(xp::can_cast(d.dtype(), d.dtype()))));
    all.push(function("isdtype", |d| Ok(xp::isdtype(d.dtype(), d.several(Draw::dtype)))));
    all
}

pub fn manipulation() -> Vec<Function> {
    let mut all = functions!(|d|
        [broadcast_arrays] (d.arrays());
        [broadcast_shapes] (d.several(Draw::ints));
        [broadcast_to expand_dims permute_dims squeeze tile] (d.array(), d.ints());
        [concat] (d.arrays(), xp::axis(d.axes()));
        [concat] (d.arrays(), None);
        [stack] (d.arrays(), d.axes());
        [flip unstack] (d.array(), d.axes());
        [moveaxis] (d.array(), d.ints(), d.ints());
        [repeat] (d.array(), d.int(), d.axes());
        [repeat] (d.array(), d.indices(), d.axes());
        [reshape] (d.array(), d.ints(), xp::copy(d.maybe(Draw::flag)));
        [roll] (d.array(), d.ints(), d.axes());
        extra [sliding_window_view] (d.array(), d.ints(), d.axes());
    );
    all.push(function("t", |d| d.array().t()));
    all.push(function("mt", |d| d.array().mt()));
    all.push(function("item", |d| d.array().item()));
    all
}

fn reducing(d: &mut Draw) -> xp::ReduceOptions {
    xp::axis(d.axes()).keepdims(d.flag())
}

pub fn reductions() -> Vec<Function> {
    functions!(|d|
        [all any argmax argmin count_nonzero max mean min] (d.array(), reducing(d));
        [prod sum] (d.array(), reducing(d).dtype_of(d.maybe(Draw::dtype)));
        [std var] (d.array(), reducing(d).correction(d.float()));
        [cumulative_prod cumulative_sum] (
            d.array(),
            xp::axis(d.axes()).dtype_of(d.maybe(Draw::dtype)).include_initial(d.flag()),
        );
        [diff] (d.array(), xp::axis(d.axes()).n(d.int()));
        [diff] (d.array(), xp::axis(d.axes()).n(d.int()).prepend(d.array()).append(d.array()));
        extra [logsumexp] (d.array(), reducing(d));
    )
}

pub fn selections() -> Vec<Function> {
    let mut all = functions!(|d|
        [argsort sort] (d.array(), xp::axis(d.axes()).descending(d.flag()).stable(d.flag()));
        [isin] (d.operand(), d.operand(), xp::invert(d.flag()));
        [nonzero unique_all unique_counts unique_inverse unique_values] (d.array());
        [searchsorted] (d.array(), d.operand(), d.pick(&[Side::Left, Side::Right]));
        [searchsorted] (d.array(), d.operand(), Side::Left.sorter(d.indices()));
        [take take_along_axis] (d.array(), d.indices(), d.axes());
    );
    all.push(function("where", |d| xp::where_(d.indices(), d.operand(), d.operand())));
    all.push(function("slice", |d| d.array().slice(d.key())));
    all
}

pub fn writes() -> Vec<Function> {
    use xp::extra::{Combine, put, scatter};
    vec![
        function("assign", |d| whole_or_not_at_all(d.array(), |x| x.assign(d.operand()))),
        function("set", |d| whole_or_not_at_all(d.array(), |x| x.set(d.key(), d.operand()))),
        function("put", |d| {
            whole_or_not_at_all(d.array(), |x| put(x, d.indices(), d.operand(), d.axes()))
        }),
        function("scatter", |d| {
            whole_or_not_at_all(d.array(), |x| scatter(x, d.key(), d.operand(), Combine::Add))
        }),
    ]
}

/// Panics if `write` fails and the target has changed.
fn whole_or_not_at_all(
    mut target: DynArray,
    write: impl FnOnce(&mut DynArray) -> Result<()>,
) -> Result<()> {
    let contents = |x: &DynArray| {
        let elements = x.astype::<Complex<f64>>().and_then(|x| x.to_vec());
        format!("{} {:?} {:?}", x.dtype(), x.shape(), elements.ok())
    };
    let before = contents(&target);
    write(&mut target).inspect_err(|_| assert_eq!(contents(&target), before, "half written"))
}

pub fn algebra() -> Vec<Function> {
    let products = functions!(|d|
        [matmul] (d.array(), d.array());
        [matrix_transpose] (d.array());
        [tensordot] (d.array(), d.array(), d.int());
        [tensordot] (d.array(), d.array(), (d.ints(), d.ints()));
        [vecdot] (d.array(), d.array(), d.axes());
    );
    #[cfg(feature = "linalg")]
    let products = products.into_iter().chain(linalg());
    #[cfg(feature = "fft")]
    let products = products.into_iter().chain(fft());
    Vec::from_iter(products)
}

#[cfg(feature = "linalg")]
fn linalg() -> Vec<Function> {
    use xp::linalg::{Order, QrMode, offset, ord};
    functions!(|d|
        linalg [det eig eigh eigvals eigvalsh inv matrix_transpose slogdet svdvals] (d.array());
        linalg [cholesky] (d.array(), xp::linalg::upper(d.flag()));
        linalg [svd] (d.array(), xp::linalg::full_matrices(d.flag()));
        linalg [cross vecdot] (d.array(), d.array(), d.axes());
        linalg [diagonal matrix_power] (d.array(), d.int());
        linalg [matmul outer solve] (d.array(), d.array());
        linalg [matrix_norm] (d.array(), ord(d.float()).keepdims(d.flag()));
        linalg [matrix_norm] (d.array(), d.pick(&[Order::Frobenius, Order::Nuclear]));
        linalg [matrix_rank pinv] (d.array(), d.float());
        linalg [matrix_rank pinv] (d.array(), d.array());
        linalg [qr] (d.array(), d.pick(&[QrMode::Reduced, QrMode::Complete]));
        linalg [tensordot] (d.array(), d.array(), d.int());
        linalg [trace] (d.array(), offset(d.int()).dtype_of(d.maybe(Draw::dtype)));
        linalg [vector_norm] (d.array(), reducing(d).ord(d.float()));
    )
}

#[cfg(feature = "fft")]
fn fft() -> Vec<Function> {
    use xp::fft::{FftOptions, Norm};
    fn options(d: &mut Draw) -> FftOptions {
        let options = FftOptions::from(d.axes()).norm(d.pick(&[Norm::Backward, Norm::Ortho]));
        match d.pick(&["", "n", "s"]) {
            "n" => options.n(d.int()),
            "s" => options.s(d.ints()),
            _ => options,
        }
    }
    functions!(|d|
        fft [fft ifft fftn ifftn rfft irfft rfftn irfftn hfft ihfft] (d.array(), options(d));
        fft [fftfreq rfftfreq] (d.int(), xp::dtype_of(d.maybe(Draw::dtype)).d(d.float()));
        fft [fftshift ifftshift] (d.array(), d.axes());
    )
}
