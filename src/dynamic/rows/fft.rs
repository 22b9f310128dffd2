//! The rows of `ops::fft`.

// src/ops/fft/mod.rs
crate::ops::signature::functions! {
    chapter fft;

    /// The discrete Fourier transform of complex values.
    #[work(heavy(x.size().max(n.product())))]
    fn fft.fft(
        x: Array, /, *, n: Option<i64> = None, axis: i64 = -1,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Array {
        let options = xp::axis(axis).norm(norm.parse()?);
        xp::fft::fft(x, n.into_iter().fold(options, xp::fft::FftOptions::n))
    }

    /// The inverse of fft.
    #[work(heavy(x.size().max(n.product())))]
    fn fft.ifft(
        x: Array, /, *, n: Option<i64> = None, axis: i64 = -1,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Array {
        let options = xp::axis(axis).norm(norm.parse()?);
        xp::fft::ifft(x, n.into_iter().fold(options, xp::fft::FftOptions::n))
    }

    /// The transform of real values, at the frequencies that are not negative.
    #[work(heavy(x.size().max(n.product())))]
    fn fft.rfft(
        x: Array, /, *, n: Option<i64> = None, axis: i64 = -1,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Array {
        let options = xp::axis(axis).norm(norm.parse()?);
        xp::fft::rfft(x, n.into_iter().fold(options, xp::fft::FftOptions::n))
    }

    /// The inverse of rfft.
    #[work(heavy(x.size().max(n.product())))]
    fn fft.irfft(
        x: Array, /, *, n: Option<i64> = None, axis: i64 = -1,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Array {
        let options = xp::axis(axis).norm(norm.parse()?);
        xp::fft::irfft(x, n.into_iter().fold(options, xp::fft::FftOptions::n))
    }

    /// The real transform of a Hermitian signal, given its first half.
    #[work(heavy(x.size().max(n.product())))]
    fn fft.hfft(
        x: Array, /, *, n: Option<i64> = None, axis: i64 = -1,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Array {
        let options = xp::axis(axis).norm(norm.parse()?);
        xp::fft::hfft(x, n.into_iter().fold(options, xp::fft::FftOptions::n))
    }

    /// The inverse of hfft.
    #[work(heavy(x.size().max(n.product())))]
    fn fft.ihfft(
        x: Array, /, *, n: Option<i64> = None, axis: i64 = -1,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Array {
        let options = xp::axis(axis).norm(norm.parse()?);
        xp::fft::ihfft(x, n.into_iter().fold(options, xp::fft::FftOptions::n))
    }

    /// The discrete Fourier transform of complex values over several axes.
    #[work(heavy(x.size().max(s.product())))]
    fn fft.fftn(
        x: Array, /, *, s: Option<Ints> = None, axes: Axes = None,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Array {
        let options = xp::axis(axes).norm(norm.parse()?);
        xp::fft::fftn(x, s.into_iter().fold(options, xp::fft::FftOptions::s))
    }

    /// The inverse of fftn.
    #[work(heavy(x.size().max(s.product())))]
    fn fft.ifftn(
        x: Array, /, *, s: Option<Ints> = None, axes: Axes = None,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Array {
        let options = xp::axis(axes).norm(norm.parse()?);
        xp::fft::ifftn(x, s.into_iter().fold(options, xp::fft::FftOptions::s))
    }

    /// The transform of real values over several axes, halved along the last of them.
    #[work(heavy(x.size().max(s.product())))]
    fn fft.rfftn(
        x: Array, /, *, s: Option<Ints> = None, axes: Axes = None,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Array {
        let options = xp::axis(axes).norm(norm.parse()?);
        xp::fft::rfftn(x, s.into_iter().fold(options, xp::fft::FftOptions::s))
    }

    /// The inverse of rfftn.
    #[work(heavy(x.size().max(s.product())))]
    fn fft.irfftn(
        x: Array, /, *, s: Option<Ints> = None, axes: Axes = None,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Array {
        let options = xp::axis(axes).norm(norm.parse()?);
        xp::fft::irfftn(x, s.into_iter().fold(options, xp::fft::FftOptions::s))
    }
}

// src/ops/fft/frequencies.rs
pub(crate) mod frequencies {
    crate::ops::signature::functions! {
        chapter fft;

        /// The frequencies of the fft of n samples that are d apart.
        #[work(n.product())]
        fn fft.fftfreq(
            n: i64, /, *, d: f64 = 1.0, dtype: Option<DType> = None, device: Option<Device> = None,
        ) -> Array {
            xp::fft::fftfreq(n, xp::dtype_of(dtype).device(device).d(d))
        }

        /// The frequencies of the rfft of n samples that are d apart.
        #[work(n.product())]
        fn fft.rfftfreq(
            n: i64, /, *, d: f64 = 1.0, dtype: Option<DType> = None, device: Option<Device> = None,
        ) -> Array {
            xp::fft::rfftfreq(n, xp::dtype_of(dtype).device(device).d(d))
        }

        /// Moves the zero frequency to the middle.
        fn fft.fftshift(x: Array, /, *, axes: Axes = None) -> Array { xp::fft::fftshift(x, axes) }

        /// The inverse of fftshift.
        fn fft.ifftshift(x: Array, /, *, axes: Axes = None) -> Array { xp::fft::ifftshift(x, axes) }
    }
}
