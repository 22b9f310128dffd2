//! Linear algebra and Fourier transforms.

use super::{Args, value};
use crate::conformance::Value;
use crate::{self as xp, Result};

pub(super) fn call(args: &Args) -> Option<Result<Value>> {
    let name = args.call.function();
    #[cfg(feature = "fft")]
    if let Some(name) = name.strip_prefix("fft.") {
        return fft(name, args).transpose();
    }
    #[cfg(feature = "linalg")]
    if let Some(name) = name.strip_prefix("linalg.") {
        return linalg(name, args).transpose();
    }
    product(name, args).transpose()
}

/// An integer or a tuple of integers, if the call gives one.
fn ints(args: &Args, parameter: &str) -> Option<Vec<i64>> {
    args.call.get(parameter).map(Value::ints)
}

/// An option that the library parses from the standard's string for it.
#[cfg(any(feature = "fft", feature = "linalg"))]
fn parsed<T>(args: &Args, parameter: &str) -> Result<T>
where
    T: Default + std::str::FromStr<Err = crate::Error>,
{
    args.call.get(parameter).and_then(Value::as_str).map_or(Ok(T::default()), str::parse)
}

fn product(name: &str, args: &Args) -> Result<Option<Value>> {
    let x = |position| args.array(position);
    let result = match name {
        "matmul" => xp::matmul(x(0), x(1)),
        "matrix_transpose" => xp::matrix_transpose(x(0)),
        "vecdot" => xp::vecdot(x(0), x(1), ints(args, "axis")),
        "tensordot" => match args.call.get("axes") {
            Some(Value::Tuple(axes)) => xp::tensordot(x(0), x(1), (axes[0].ints(), axes[1].ints())),
            Some(count) => xp::tensordot(x(0), x(1), count.ints()[0]),
            None => xp::tensordot(x(0), x(1), ..),
        },
        _ => return Ok(None),
    };
    value(&result?).map(Some)
}

#[cfg(feature = "linalg")]
fn linalg(name: &str, args: &Args) -> Result<Option<Value>> {
    use crate::linalg::{self, Order, QrMode, Rtol};

    let (call, x) = (args.call, || args.array(0));
    let int = |parameter| ints(args, parameter).map_or(0, |ints| ints[0]);
    let real = |parameter| call.scalar(parameter).map(|number| number.real());
    let keepdims = call.flag("keepdims").unwrap_or(false);
    let rtol = || {
        let given = args.named("rtol").map(Rtol::from).or(real("rtol").map(Rtol::from));
        given.unwrap_or((..).into())
    };
    let record = |fields: &[(&str, &crate::DynArray)]| {
        let fields = fields.iter().map(|(name, x)| Ok((name.to_string(), value(x)?)));
        fields.collect::<Result<_>>().map(|fields| Some(Value::Record(fields)))
    };
    let result = match name {
        "cholesky" => match call.flag("upper") {
            Some(upper) => linalg::cholesky(x(), linalg::upper(upper)),
            None => linalg::cholesky(x(), ..),
        },
        "cross" => linalg::cross(x(), args.array(1), ints(args, "axis")),
        "det" => linalg::det(x()),
        "diagonal" => linalg::diagonal(x(), int("offset")),
        "eig" => {
            let linalg::Eig { eigenvalues, eigenvectors, .. } = linalg::eig(x())?;
            return record(&[("eigenvalues", &eigenvalues), ("eigenvectors", &eigenvectors)]);
        }
        "eigh" => {
            let linalg::Eigh { eigenvalues, eigenvectors, .. } = linalg::eigh(x())?;
            return record(&[("eigenvalues", &eigenvalues), ("eigenvectors", &eigenvectors)]);
        }
        "eigvals" => linalg::eigvals(x()),
        "eigvalsh" => linalg::eigvalsh(x()),
        "inv" => linalg::inv(x()),
        "matrix_norm" => {
            let order = real("ord").map_or(parsed(args, "ord"), |ord| Ok(Order::from(ord)))?;
            linalg::matrix_norm(x(), linalg::ord(order).keepdims(keepdims))
        }
        "matrix_power" => linalg::matrix_power(x(), int("n")),
        "matrix_rank" => linalg::matrix_rank(x(), rtol()).map(|ranks| ranks.into_dyn()),
        "outer" => linalg::outer(x(), args.array(1)),
        "pinv" => linalg::pinv(x(), rtol()),
        "qr" => {
            let qr = linalg::qr(x(), parsed::<QrMode>(args, "mode")?)?;
            return record(&[("Q", &qr.q), ("R", &qr.r)]);
        }
        "slogdet" => {
            let slogdet = linalg::slogdet(x())?;
            return record(&[("sign", &slogdet.sign), ("logabsdet", &slogdet.logabsdet)]);
        }
        "solve" => linalg::solve(x(), args.array(1)),
        "svd" => {
            let options = call.flag("full_matrices").map_or((..).into(), linalg::full_matrices);
            let svd = linalg::svd(x(), options)?;
            return record(&[("U", &svd.u), ("S", &svd.s), ("Vh", &svd.vh)]);
        }
        "svdvals" => linalg::svdvals(x()),
        "trace" => linalg::trace(x(), linalg::offset(int("offset")).dtype_of(call.dtype("dtype"))),
        "vector_norm" => {
            let options = xp::axis(ints(args, "axis")).keepdims(keepdims);
            match real("ord") {
                Some(ord) => linalg::vector_norm(x(), options.ord(ord)),
                None => linalg::vector_norm(x(), options),
            }
        }
        alias => return product(alias, args),
    };
    value(&result?).map(Some)
}

#[cfg(feature = "fft")]
fn fft(name: &str, args: &Args) -> Result<Option<Value>> {
    use crate::fft::{self, FftOptions};

    let (call, x) = (args.call, || args.array(0));
    let axes = ints(args, "axis").or(ints(args, "axes"));
    let lengths = ints(args, "n").or(ints(args, "s"));
    let options = FftOptions::from(axes.clone()).norm(parsed(args, "norm")?);
    let options = lengths.iter().fold(options, |options, lengths| options.s(lengths.clone()));
    let spacing = call.scalar("d").map_or(1.0, |d| d.real());
    let frequencies = || xp::dtype_of(call.dtype("dtype")).d(spacing);
    let n = lengths.map_or(0, |lengths| lengths[0]);
    let result = match name {
        "fft" => fft::fft(x(), options),
        "fftn" => fft::fftn(x(), options),
        "ifft" => fft::ifft(x(), options),
        "ifftn" => fft::ifftn(x(), options),
        "rfft" => fft::rfft(x(), options),
        "rfftn" => fft::rfftn(x(), options),
        "irfft" => fft::irfft(x(), options),
        "irfftn" => fft::irfftn(x(), options),
        "hfft" => fft::hfft(x(), options),
        "ihfft" => fft::ihfft(x(), options),
        "fftfreq" => fft::fftfreq(n, frequencies()),
        "rfftfreq" => fft::rfftfreq(n, frequencies()),
        "fftshift" => fft::fftshift(x(), axes),
        "ifftshift" => fft::ifftshift(x(), axes),
        _ => return Ok(None),
    };
    value(&result?).map(Some)
}
