"""Gradients by SciPy's finite differences."""

import numpy as np
from scipy import optimize


def differences(f, x):
    return optimize.approx_fprime(x.ravel(), lambda v: f(v.reshape(x.shape))).reshape(x.shape)


def assert_gradients(derived, loss, *args):
    """`derived` holds the gradient of `loss(*args)` with respect to each argument."""
    for i, (gradient, arg) in enumerate(zip(derived, args, strict=True)):
        measured = differences(lambda v, i=i: loss(*args[:i], v, *args[i + 1 :]), arg)
        np.testing.assert_allclose(gradient, measured, atol=1e-5, rtol=1e-5)


def normal(*shapes):
    rng = np.random.default_rng(0)
    return [rng.normal(size=shape) for shape in shapes]
