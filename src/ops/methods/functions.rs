//! The other functions that are methods too.

/// Each line is a function's signature without its first argument, and then its bounds. A last
/// argument after `;` is one that the method leaves at that value.
macro_rules! function_methods {
    ($visibility:tt) => {
        function_methods! { @each $visibility
            sum<D>(options: impl Into<SumOptions<D>>) -> Array<D::Output> [T: Numeric, D: SumType<T>]
            prod<D>(options: impl Into<SumOptions<D>>) -> Array<D::Output> [T: Numeric, D: SumType<T>]
            cumulative_sum<D>(options: impl Into<CumulativeOptions<D>>) -> Array<D::Output> [T: Numeric, D: SumType<T>]
            cumulative_prod<D>(options: impl Into<CumulativeOptions<D>>) -> Array<D::Output> [T: Numeric, D: SumType<T>]
            mean(options: impl Into<ReduceOptions>) -> Array<T> [T: Floating]
            var(options: impl Into<VarianceOptions>) -> Array<T> [T: RealFloating]
            std(options: impl Into<VarianceOptions>) -> Array<T> [T: RealFloating]
            min(options: impl Into<ReduceOptions>) -> Array<T> [T: RealValued]
            max(options: impl Into<ReduceOptions>) -> Array<T> [T: RealValued]
            argmin(options: impl Into<ReduceOptions>) -> Array<i64> [T: RealValued]
            argmax(options: impl Into<ReduceOptions>) -> Array<i64> [T: RealValued]
            all(options: impl Into<ReduceOptions>) -> Array<bool> [T: ElementType]
            any(options: impl Into<ReduceOptions>) -> Array<bool> [T: ElementType]
            count_nonzero(options: impl Into<ReduceOptions>) -> Array<i64> [T: ElementType]
            diff(options: impl Into<DiffOptions>) -> Array<T> [T: Numeric]
            logsumexp(options: impl Into<ReduceOptions>) -> Array<T> [T: RealFloating]
            softmax(axis: impl Axes) -> Array<T::Inexact> [T: ElementType]
            average<W>(options: impl Into<AverageOptions<W>>) -> Array<W::Output> [T: ElementType, W: AverageType<T>]
            histogram<C>(options: impl Into<HistogramOptions<C>>) -> Histogram<C> [T: class::Any, C: Element]
            bincount<C>(options: impl Into<BincountOptions<C>>) -> Array<C> [T: class::IntegerOrBool, C: Element]
            gradient(options: impl Into<GradientOptions>) -> Array<T::Inexact> [T: Numeric]
            convolve<U>(other: impl ArrayLike<U>, mode: impl Into<ConvolveMode>) -> Array<T::Output>
                [T: Promote<U>, U: ElementType]

            nansum<D>(options: impl Into<SumOptions<D>>) -> Array<D::Output> [T: ElementType, D: SumType<T>]
            nanmean(options: impl Into<ReduceOptions>) -> Array<T::Inexact> [T: ElementType]
            nanvar(options: impl Into<VarianceOptions>) -> Array<T::Inexact> [T: ElementType]
            nanstd(options: impl Into<VarianceOptions>) -> Array<T::Inexact> [T: ElementType]
            nanmin(options: impl Into<ReduceOptions>) -> Array<T> [T: RealValued]
            nanmax(options: impl Into<ReduceOptions>) -> Array<T> [T: RealValued]
            nanargmin(options: impl Into<ReduceOptions>) -> Array<i64> [T: RealValued]
            nanargmax(options: impl Into<ReduceOptions>) -> Array<i64> [T: RealValued]
            nan_to_num(options: impl Into<NanToNumOptions>) -> Array<T> [T: ElementType]

            median(options: impl Into<ReduceOptions>) -> Array<T::Inexact> [T: ElementType]
            nanmedian(options: impl Into<ReduceOptions>) -> Array<T::Inexact> [T: ElementType]
            quantile(q: impl Quantiles, options: impl Into<QuantileOptions>) -> Array<T::Inexact> [T: ElementType]
            nanquantile(q: impl Quantiles, options: impl Into<QuantileOptions>) -> Array<T::Inexact> [T: ElementType]
            percentile(q: impl Quantiles, options: impl Into<QuantileOptions>) -> Array<T::Inexact> [T: ElementType]
            nanpercentile(q: impl Quantiles, options: impl Into<QuantileOptions>) -> Array<T::Inexact> [T: ElementType]
            partition(kth: impl Ints, axis: impl Axes) -> Array<T> [T: RealValued]
            argpartition(kth: impl Ints, axis: impl Axes) -> Array<i64> [T: RealValued]
            top_k(k: impl Int, options: impl Into<TopKOptions>) -> TopK<T> [T: RealValued]

            pad(pad_width: impl Into<Sides>, options: impl Into<PadOptions>) -> Array<T> [T: ElementType]
            split(sections: impl Into<Sections>, axis: impl Axes) -> Vec<Array<T>> [T: ElementType]
            array_split(sections: impl Into<Sections>, axis: impl Axes) -> Vec<Array<T>> [T: ElementType]
            diag(k: impl Into<TriangleOptions>) -> Array<T> [T: ElementType]
            packbits(options: impl Into<PackbitsOptions>) -> Array<u8> [T: ElementType]
            unpackbits(options: impl Into<UnpackbitsOptions>) -> Array<u8> [T: ElementType]
            reshape(shape: impl Ints; ..) -> Array<T> [T: ElementType]
            broadcast_to(shape: impl Ints) -> Array<T> [T: ElementType]
            expand_dims(axis: impl Ints) -> Array<T> [T: ElementType]
            squeeze(axis: impl Ints) -> Array<T> [T: ElementType]
            permute_dims(axes: impl Ints) -> Array<T> [T: ElementType]
            moveaxis(source: impl Ints, destination: impl Ints) -> Array<T> [T: ElementType]
            flip(axis: impl Axes) -> Array<T> [T: ElementType]
            roll(shift: impl Ints, axis: impl Axes) -> Array<T> [T: ElementType]
            repeat(repeats: impl Repeats, axis: impl Axes) -> Array<T> [T: ElementType]
            tile(repetitions: impl Ints) -> Array<T> [T: ElementType]
            unstack(axis: impl Axes) -> Vec<Array<T>> [T: ElementType]
            tril(k: impl Into<TriangleOptions>) -> Array<T> [T: ElementType]
            triu(k: impl Into<TriangleOptions>) -> Array<T> [T: ElementType]
            sliding_window_view(window_shape: impl Ints, axis: impl Axes) -> Array<T> [T: ElementType]

            take<I>(indices: impl ArrayLike<I>, axis: impl Axes) -> Array<T> [T: ElementType, I: Integer]
            take_along_axis<I>(indices: impl ArrayLike<I>, axis: impl Axes) -> Array<T> [T: ElementType, I: Integer]
            nonzero() -> Vec<Array<i64>> [T: ElementType]
            sort(options: impl Into<SortOptions>) -> Array<T> [T: RealValued]
            argsort(options: impl Into<SortOptions>) -> Array<i64> [T: RealValued]
            searchsorted<B>(values: B, options: impl Into<SearchOptions>) -> Array<i64>
                [T: RealValued, B: Operand, (Arr<T>, B::Kind): Pair<Output: RealValued>]
            unique_values() -> Array<T> [T: ElementType]
            unique_counts() -> UniqueCounts<T> [T: ElementType]
            unique_inverse() -> UniqueInverse<T> [T: ElementType]
            unique_all() -> UniqueAll<T> [T: ElementType]

            matmul<U>(other: impl ArrayLike<U>) -> Array<T::Output> [T: Numeric + Promote<U>, U: Numeric]
            vecdot<U>(other: impl ArrayLike<U>, axis: impl Axes) -> Array<T::Output> [T: Numeric + Promote<U>, U: Numeric]
            tensordot<U>(other: impl ArrayLike<U>, axes: impl Into<TensordotOptions>) -> Array<T::Output>
                [T: Numeric + Promote<U>, U: Numeric]

            reduce_with<U>(options: impl Into<ReduceOptions>, f: impl FnMut(&[T]) -> U) -> Array<U> [T: Element, U: Element]
            apply_along_axis<U, R>(axis: impl Int, f: impl FnMut(&[T]) -> R) -> Array<U>
                [T: Element, U: Element, R: IntoIterator<Item = U>]
        }
    };
    (@each $visibility:tt $(
        $name:ident $(<$($generic:ident),*>)? ($($parameters:tt)*) -> $result:ty [$($bounds:tt)*]
    )*) => {$(
        function_methods!(@one $visibility $name [$($($generic),*)?] ($($parameters)*) $result [$($bounds)*]);
    )*};
    (@one [$($visibility:tt)?] $name:ident [$($generic:ident),*]
        ($($argument:ident: $type:ty),* $(; $fixed:expr)?) $result:ty [$($bounds:tt)*]
    ) => {
        #[doc = concat!("[`", stringify!($name), "`](fn@crate::", stringify!($name), ") of this array.")]
        #[inline]
        $($visibility)? fn $name<$($generic),*>(&self, $($argument: $type),*) -> Result<$result>
        where
            $($bounds)*
        {
            $crate::$name(Receiver::of(self), $($argument,)* $($fixed)?)
        }
    };
}
pub(super) use function_methods;
