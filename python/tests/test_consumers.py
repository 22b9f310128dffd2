"""Unmodified SciPy and scikit-learn give the same answers on our arrays as on NumPy's."""

import natural_compression
import numpy as np
import pytest
import sklearn
from scipy import ndimage, signal, special, stats
from scipy.cluster import hierarchy, vq
from sklearn import metrics, preprocessing
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Ridge
from sklearn.mixture import GaussianMixture

import xparray as xp

RNG = np.random.default_rng(0)
LABELS = np.arange(60) % 3
X = RNG.normal(size=(60, 4)) * [1, 2, 3, 4] + LABELS[:, None]
Y = X @ [1, -2, 0.5, 3] + RNG.normal(size=60)
GUESSES = np.where(RNG.random(60) < 0.7, LABELS, 0)

# Each takes features, targets, labels and guessed labels.
CALLS = {
    "pca": lambda x, y, c, g: PCA(2, svd_solver="full").fit_transform(x),
    "pca by eigh": lambda x, y, c, g: PCA(2, svd_solver="covariance_eigh").fit_transform(x),
    "pca at random": lambda x, y, c, g: PCA(
        2, svd_solver="randomized", power_iteration_normalizer="QR", random_state=0
    ).fit_transform(x),
    "lda": lambda x, y, c, g: LinearDiscriminantAnalysis().fit(x, c).predict_proba(x),
    "lda labels": lambda x, y, c, g: LinearDiscriminantAnalysis().fit(x, c).predict(x),
    "mixture": lambda x, y, c, g: (
        GaussianMixture(3, reg_covar=0.5, init_params="random", random_state=0).fit(x).covariances_
    ),
    "filter into an output": lambda x, y, c, g: (ndimage.gaussian_filter(x[:, 0], 1, output=y), y)[
        1
    ],
    "ridge": lambda x, y, c, g: Ridge(solver="svd").fit(x, y).predict(x),
    "standard scaler": lambda x, y, c, g: preprocessing.StandardScaler().fit_transform(x),
    "min-max scaler": lambda x, y, c, g: preprocessing.MinMaxScaler().fit_transform(x),
    "max-abs scaler": lambda x, y, c, g: preprocessing.MaxAbsScaler().fit_transform(x),
    "normalizer": lambda x, y, c, g: preprocessing.Normalizer().fit_transform(x),
    "accuracy": lambda x, y, c, g: metrics.accuracy_score(c, g),
    "f1": lambda x, y, c, g: metrics.f1_score(c, g, average="macro"),
    "median error": lambda x, y, c, g: metrics.median_absolute_error(y, x[:, 3]),
    "weighted f1": lambda x, y, c, g: metrics.f1_score(c, g, average="macro", sample_weight=y * y),
    "polynomial": lambda x, y, c, g: signal.zpk2tf(y[:3], y[3:6], 2.0)[1],
    "smoothing": lambda x, y, c, g: signal.savgol_filter(y, 7, 2),
    "r2": lambda x, y, c, g: metrics.r2_score(y, x[:, 3]),
    "squared error": lambda x, y, c, g: metrics.mean_squared_error(y, x[:, 3]),
    "rbf kernel": lambda x, y, c, g: metrics.pairwise.rbf_kernel(x),
    "logsumexp": lambda x, y, c, g: special.logsumexp(x, axis=0),
    "softmax": lambda x, y, c, g: special.softmax(x, axis=1),
    "erf": lambda x, y, c, g: special.erf(x),
    "describe": lambda x, y, c, g: stats.describe(x).kurtosis,
    "zscore": lambda x, y, c, g: stats.zscore(x),
    "t-test": lambda x, y, c, g: stats.ttest_ind(x[:30], x[30:]).pvalue,
    "pearson": lambda x, y, c, g: stats.pearsonr(x[:, 0], y).statistic,
    "ranks": lambda x, y, c, g: stats.rankdata(c),
    "quantile": lambda x, y, c, g: stats.quantile(x, 0.3),
    "whiten": lambda x, y, c, g: vq.whiten(x),
    "k-means": lambda x, y, c, g: vq.kmeans(x, x[:3, :])[0],
    "k-means 2": lambda x, y, c, g: vq.kmeans2(x, x[:3, :], minit="matrix")[0],
    "linkage": lambda x, y, c, g: hierarchy.linkage(x, "ward"),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_agrees_with_numpy(call):
    inputs = (X, Y, LABELS, GUESSES)
    expected = call(*(values.copy() for values in inputs))
    with sklearn.config_context(array_api_dispatch=True):
        result = call(*(xp.asarray(values, copy=True) for values in inputs))
    assert isinstance(result, xp.Array) or (isinstance(result, float) and np.ndim(expected) == 0)
    np.testing.assert_allclose(np.asarray(result), expected, rtol=1e-8, atol=1e-11)


def test_natural_compression_of_a_pytorch_tensor_is_unbiased():
    torch = pytest.importorskip("torch")
    torch.manual_seed(1)
    weights = torch.rand(100_000, device="cuda" if torch.cuda.is_available() else "cpu") + 0.1
    packed = natural_compression.compress(torch, weights)
    assert (packed.dtype, packed.device) == (torch.uint8, weights.device)
    ratios = natural_compression.decompress(torch, packed) / weights
    assert ratios.min() > 0.5 and ratios.max() < 2 and abs(ratios.mean() - 1) < 0.005
