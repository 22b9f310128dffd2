//! Matrix products and Fourier transforms.
