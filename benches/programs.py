"""Whole programs in the Array API standard, written the plain way.

NAME(xp) builds the inputs and returns run(); run() returns one array and leaves the inputs alone.
The same text runs on xparray, numpy and array_api_compat.torch.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

Run = Callable[[], Any]


def _load(xp: Any, *arrays: Any) -> Any:
    out = [xp.asarray(np.ascontiguousarray(a), copy=True) for a in arrays]
    return out[0] if len(out) == 1 else out


def black_scholes(xp: Any) -> Run:
    """Call and put prices of a million options (Abramowitz-Stegun normal CDF)."""
    rng = np.random.default_rng(1)
    n = 1_000_000
    S, K, T = _load(xp, rng.uniform(5, 30, n), rng.uniform(1, 100, n), rng.uniform(0.25, 10, n))
    r, sigma = 0.02, 0.30

    def cnd(d: Any) -> Any:
        k = 1.0 / (1.0 + 0.2316419 * xp.abs(d))
        poly = k * (
            0.31938153
            + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429)))
        )
        w = 0.3989422804014327 * xp.exp(-0.5 * d * d) * poly
        return xp.where(d > 0, 1.0 - w, w)

    def run() -> Any:
        sqrt_t = xp.sqrt(T)
        d1 = (xp.log(S / K) + (r + 0.5 * sigma**2) * T) / (sigma * sqrt_t)
        d2 = d1 - sigma * sqrt_t
        discount = K * xp.exp(-r * T)
        n1 = cnd(d1)
        n2 = cnd(d2)
        call = S * n1 - discount * n2
        put = discount * (1.0 - n2) - S * (1.0 - n1)
        return xp.stack([call, put])

    return run


def heat_2d(xp: Any) -> Run:
    """Explicit heat equation on 512 x 512, with insulated sides."""
    rng = np.random.default_rng(2)
    u0 = _load(xp, rng.random((512, 512)))

    def run() -> Any:
        u = xp.asarray(u0, copy=True)
        for _ in range(60):
            centre = u[1:-1, 1:-1]
            lap = u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2] - 4.0 * centre
            u[1:-1, 1:-1] = centre + 0.2 * lap
            u[0, :] = 1.0
            u[-1, :] = 0.0
            u[:, 0] = u[:, 1]
            u[:, -1] = u[:, -2]
        return u

    return run


def nbody(xp: Any) -> Run:
    """Five leapfrog steps of 600 bodies, all pairs by broadcasting."""
    rng = np.random.default_rng(4)
    n = 600
    pos0, vel0, mass = _load(
        xp, rng.normal(size=(n, 3)), 0.1 * rng.normal(size=(n, 3)), rng.uniform(0.5, 1.5, n) / n
    )

    def run() -> Any:
        pos = xp.asarray(pos0, copy=True)
        vel = xp.asarray(vel0, copy=True)
        for _ in range(5):
            d = pos[None, :, :] - pos[:, None, :]
            r2 = xp.sum(d**2, axis=-1) + 0.01
            inv_r3 = r2**-1.5
            acc = xp.sum(d * (inv_r3 * mass[None, :])[:, :, None], axis=1)
            vel += 0.01 * acc
            pos += 0.01 * vel
        return pos

    return run


def mandelbrot(xp: Any) -> Run:
    """Escape times on 400 x 600, iterating only the points still alive."""
    re, im = _load(xp, np.linspace(-2.0, 0.8, 600), np.linspace(-1.2, 1.2, 400))

    def run() -> Any:
        c = xp.astype(re, xp.complex128)[None, :] + 1j * xp.astype(im, xp.complex128)[:, None]
        z = xp.zeros_like(c)
        count = xp.zeros(c.shape, dtype=xp.int32)
        alive = xp.ones(c.shape, dtype=xp.bool)
        for i in range(50):
            z[alive] = z[alive] ** 2 + c[alive]
            alive = xp.abs(z) <= 2.0
            count[alive] = i
        return count

    return run


def kmeans(xp: Any) -> Run:
    """Eight Lloyd iterations: 20,000 points, 8 features, 10 clusters."""
    rng = np.random.default_rng(7)
    k = 10
    X = _load(
        xp, 3 * rng.normal(size=(k, 8))[rng.integers(0, k, 20_000)] + rng.normal(size=(20_000, 8))
    )

    def run() -> Any:
        centres = xp.asarray(X[:k, :], copy=True)
        for _ in range(8):
            dist = xp.sum((X[:, None, :] - centres[None, :, :]) ** 2, axis=2)
            labels = xp.argmin(dist, axis=1)
            for j in range(k):
                members = X[labels == j]
                if members.shape[0] > 0:
                    centres[j, :] = xp.mean(members, axis=0)
        return centres

    return run


def transformer_block(xp: Any) -> Run:
    """Layer norm, causal attention and a GELU feed-forward: 4 x 256 tokens, 256 float32 wide."""
    rng = np.random.default_rng(10)
    B, T, D, H = 4, 256, 256, 8
    f = np.float32

    def weight(m: int, n: int) -> Any:
        return (rng.normal(size=(m, n)) / math.sqrt(m)).astype(f)

    x0, Wqkv, Wo, W1, W2, gain, bias = _load(
        xp,
        rng.normal(size=(B, T, D)).astype(f),
        weight(D, 3 * D),
        weight(D, D),
        weight(D, 4 * D),
        weight(4 * D, D),
        rng.uniform(0.9, 1.1, D).astype(f),
        rng.uniform(-0.1, 0.1, D).astype(f),
    )

    def layer_norm(x: Any) -> Any:
        mu = xp.mean(x, axis=-1, keepdims=True)
        var = xp.var(x, axis=-1, keepdims=True)
        return gain * (x - mu) / xp.sqrt(var + 1e-5) + bias

    def gelu(x: Any) -> Any:
        return 0.5 * x * (1 + xp.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))

    def heads(x: Any) -> Any:
        return xp.permute_dims(xp.reshape(x, (B, T, H, D // H)), (0, 2, 1, 3))

    def run() -> Any:
        causal = xp.tril(xp.ones((T, T), dtype=xp.bool))
        qkv = layer_norm(x0) @ Wqkv
        q, k, v = heads(qkv[..., :D]), heads(qkv[..., D : 2 * D]), heads(qkv[..., 2 * D :])
        scores = q @ k.mT / math.sqrt(D // H)
        scores = xp.where(causal, scores, -math.inf)
        e = xp.exp(scores - xp.max(scores, axis=-1, keepdims=True))
        attention = e / xp.sum(e, axis=-1, keepdims=True)
        mixed = xp.reshape(xp.permute_dims(attention @ v, (0, 2, 1, 3)), (B, T, D))
        x = x0 + mixed @ Wo
        return x + gelu(layer_norm(x) @ W1) @ W2

    return run


def conjugate_gradients(xp: Any) -> Run:
    """Kernel ridge regression: 80 CG iterations on a dense 1500 x 1500 system."""
    rng = np.random.default_rng(11)
    pts = rng.random((1500, 2))
    d2 = ((pts[:, None] - pts[None]) ** 2).sum(-1)
    A, b = _load(xp, np.exp(-d2 / 0.002) + 0.1 * np.eye(1500), rng.normal(size=1500))

    def run() -> Any:
        x = xp.zeros_like(b)
        r = b - A @ x
        p = xp.asarray(r, copy=True)
        rs = r @ r
        for _ in range(80):
            Ap = A @ p
            alpha = rs / (p @ Ap)
            x += alpha * p
            r -= alpha * Ap
            rs_new = r @ r
            if float(xp.sqrt(rs_new)) < 1e-12:
                break
            p = r + (rs_new / rs) * p
            rs = rs_new
        return x

    return run


def image_pipeline(xp: Any) -> Run:
    """A 1080p uint8 photograph: more saturation by way of YCbCr, a blur, and red highlights."""
    rng = np.random.default_rng(14)
    image = _load(xp, rng.integers(0, 256, (1080, 1920, 3), dtype=np.uint8))

    def run() -> Any:
        rgb = xp.astype(image, xp.float32)
        r, g, b = rgb[..., 0], rgb[..., 1], rgb[..., 2]
        luma = 0.299 * r + 0.587 * g + 0.114 * b
        cb = 1.2 * 0.564 * (b - luma)
        cr = 1.2 * 0.713 * (r - luma)
        out = xp.stack(
            [luma + 1.403 * cr, luma - 0.344 * cb - 0.714 * cr, luma + 1.773 * cb], axis=-1
        )
        out = xp.astype(xp.clip(xp.round(out), 0, 255), xp.uint8)
        wide = xp.astype(out, xp.int16)
        rows = wide[:-2, :, :] + 2 * wide[1:-1, :, :] + wide[2:, :, :]
        both = rows[:, :-2, :] + 2 * rows[:, 1:-1, :] + rows[:, 2:, :]
        out[1:-1, 1:-1, :] = xp.astype(both // 16, xp.uint8)
        bright = xp.max(out, axis=-1) > 180
        out[..., 0] = xp.where(bright, 255, out[..., 0])
        return out

    return run


def monte_carlo(xp: Any) -> Run:
    """Four kinds of option from 20,000 paths of 252 days, filled day by day."""
    rng = np.random.default_rng(17)
    paths, days = 20_000, 252
    noise = _load(xp, rng.normal(size=(paths, days)))
    r, sigma, dt = 0.03, 0.2, 1 / 252

    def run() -> Any:
        S = xp.empty((paths, days + 1), dtype=xp.float64)
        S[:, 0] = 100.0
        growth = xp.exp((r - 0.5 * sigma**2) * dt + sigma * math.sqrt(dt) * noise)
        for t in range(days):
            S[:, t + 1] = S[:, t] * growth[:, t]
        final = S[:, -1]
        european = xp.clip(final - 100.0, 0.0, None)
        asian = xp.clip(xp.mean(S, axis=1) - 100.0, 0.0, None)
        barrier = xp.where(xp.any(S < 85.0, axis=1), 0.0, european)
        lookback = xp.max(S, axis=1) - final
        return math.exp(-r) * xp.stack([xp.mean(p) for p in (european, asian, barrier, lookback)])

    return run


def lorenz_rk4(xp: Any) -> Run:
    """4,000 Runge-Kutta steps of the Lorenz system on 3-element arrays."""
    rng = np.random.default_rng(18)
    start = _load(xp, 1 + rng.random(3))
    steps, dt = 4000, 0.002

    def f(s: Any) -> Any:
        x, y, z = s[0], s[1], s[2]
        return xp.stack([10.0 * (y - x), x * (28.0 - z) - y, x * y - 8.0 / 3.0 * z])

    def run() -> Any:
        track = xp.empty((steps + 1, 3), dtype=xp.float64)
        track[0, :] = start
        for i in range(steps):
            s = track[i, :]
            k1 = f(s)
            k2 = f(s + 0.5 * dt * k1)
            k3 = f(s + 0.5 * dt * k2)
            k4 = f(s + dt * k3)
            track[i + 1, :] = s + dt / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
        return track

    return run


def gram_schmidt(xp: Any) -> Run:
    """Modified Gram-Schmidt on 120 rows of 2,000, one row update at a time."""
    rng = np.random.default_rng(19)
    A = _load(xp, rng.normal(size=(120, 2000)))

    def run() -> Any:
        Q = xp.asarray(A, copy=True)
        n = Q.shape[0]
        for i in range(n):
            Q[i, :] /= xp.linalg.vector_norm(Q[i, :])
            q = Q[i, :]
            for j in range(i + 1, n):
                Q[j, :] -= (q @ Q[j, :]) * q
        return Q

    return run


def bitset_jaccard(xp: Any) -> Run:
    """The ten best matches of 16 queries among 10,000 fingerprints of 1,024 bits."""
    rng = np.random.default_rng(20)

    def prints(n: int) -> Any:
        return (
            rng.integers(0, 2**32, (n, 32), dtype=np.uint32)
            & rng.integers(0, 2**32, (n, 32), dtype=np.uint32)
        ).view(np.int32)

    library, queries = _load(xp, prints(10_000), prints(16))

    def popcount(x: Any) -> Any:
        x = (x & 0x55555555) + ((x >> 1) & 0x55555555)
        x = (x & 0x33333333) + ((x >> 2) & 0x33333333)
        x = (x & 0x0F0F0F0F) + ((x >> 4) & 0x0F0F0F0F)
        x = x + (x >> 8)
        x = (x + (x >> 16)) & 0x3F
        return xp.astype(xp.sum(x, axis=-1), xp.float64)

    def run() -> Any:
        best = []
        for i in range(queries.shape[0]):
            q = queries[i, :]
            similarity = popcount(library & q) / popcount(library | q)
            best.append(-xp.sort(-similarity)[:10])
        return xp.stack(best)

    return run


PROGRAMS = [
    black_scholes,
    heat_2d,
    nbody,
    mandelbrot,
    kmeans,
    transformer_block,
    conjugate_gradients,
    image_pipeline,
    monte_carlo,
    lorenz_rk4,
    gram_schmidt,
    bitset_jaccard,
]
