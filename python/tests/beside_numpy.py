"""Makes one call in xparray and in NumPy, and compares the results."""

import numpy as np

import xparray as xp


def agree(name, *args, rtol=0.0, **keywords):
    """NumPy's arrays become ours; numbers, lists and tuples go as they are."""

    def own(x):
        return xp.asarray(x) if isinstance(x, np.ndarray) else x

    ours = getattr(xp, name)(*map(own, args), **{key: own(x) for key, x in keywords.items()})
    theirs = getattr(np, name)(*args, **keywords)
    if not isinstance(theirs, (tuple, list)):
        ours, theirs = [ours], [theirs]
    for mine, other in zip(ours, theirs, strict=True):
        mine, other = np.asarray(mine), np.asarray(other)
        if rtol:
            np.testing.assert_allclose(mine, other, rtol=rtol, atol=rtol, strict=True)
        else:
            np.testing.assert_array_equal(mine, other, strict=True)
