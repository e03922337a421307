"""What people get wrong in lesson 07's forward passes."""

from typing import Any

import numpy as np

from autograde.judge import mistake
from solutions.batch_norm import batch_norm, batch_norm_eval, fold_batch_norm, update_running
from solutions.notation import Array


def _using(x: Array, gamma: Array, beta: Array, eps: float, mean: Any, var: Any) -> Any:
    return gamma * (x - mean) / np.sqrt(var + eps) + beta, mean, var


@mistake(of=batch_norm)
def unbiased_variance(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    """Your variance divides by B − 1; this lesson divides by B. The B − 1 form estimates the
    variance of a population from a sample. Here we want the spread of this very batch."""
    return _using(x, gamma, beta, eps, x.mean(axis=0), x.var(axis=0, ddof=1))


@mistake(of=batch_norm)
def unbiased_variance_returned(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    """You normalise with the right variance, but return the one that divides by B − 1. That is
    what PyTorch stores for evaluation. The lecture keeps the variance that divides by B."""
    out, mean, _ = batch_norm(x, gamma, beta, eps)
    return out, mean, x.var(axis=0, ddof=1)


@mistake(of=batch_norm)
def eps_outside_the_root(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    """You add eps to the standard deviation. The formula adds it to the variance, before the root
    is taken. The checks use a large eps, which shows the difference."""
    _, mean, var = batch_norm(x, gamma, beta, eps)
    return gamma * (x - mean) / (np.sqrt(var) + eps) + beta, mean, var


@mistake(of=batch_norm)
def eps_left_out(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    """Your normalisation does not use eps. What do you divide by when a feature has the same
    value in every sample?"""
    return batch_norm(x, gamma, beta, 0)


@mistake(of=batch_norm)
def eps_fixed(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    """Your code has its own eps of 1e-5. That is the usual value, but the caller chooses it: use
    the argument."""
    return batch_norm(x, gamma, beta, 1e-5)


@mistake(of=batch_norm)
def divided_by_the_variance(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    """You divide by the variance, which is in the square of x's units. Which quantity do you
    have to divide by, for the result to have a spread of 1?"""
    _, mean, var = batch_norm(x, gamma, beta, eps)
    return gamma * (x - mean) / (var + eps) + beta, mean, var


@mistake(of=batch_norm)
def variance_squared_under_the_root(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    """You square the variance under the root. Where a formula writes σ², that is the variance
    already."""
    _, mean, var = batch_norm(x, gamma, beta, eps)
    return gamma * (x - mean) / np.sqrt(var**2 + eps) + beta, mean, var


@mistake(of=batch_norm)
def only_the_mean_divided(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    """You divide the mean by the standard deviation, and subtract that from x. Division comes
    before subtraction, so the difference needs brackets."""
    _, mean, var = batch_norm(x, gamma, beta, eps)
    return gamma * (x - mean / np.sqrt(var + eps)) + beta, mean, var


@mistake(of=batch_norm)
def statistics_of_the_whole_array(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    """You take one mean and one variance of all entries. Each feature needs its own pair, taken
    over the B samples: which axis is that?"""
    return _using(x, gamma, beta, eps, x.mean(), x.var())


@mistake(of=batch_norm)
def variance_summed_over_features(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    """Your mean is right, but your variance is one number: its sum runs over the features as well
    as the samples. Each feature needs its own."""
    return _using(x, gamma, beta, eps, x.mean(axis=0), x.var(axis=0).sum())


@mistake(of=batch_norm)
def variance_not_averaged(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    """Your variance is B times too large: it is the sum of the squared deviations, where the
    formula takes their mean."""
    return _using(x, gamma, beta, eps, x.mean(axis=0), x.var(axis=0) * len(x))


@mistake(of=batch_norm)
def divided_by_the_width(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    """You add up the B samples but divide by N, the number of features. Which entry of `x.shape`
    counts the samples?"""
    mean = x.sum(axis=0) / x.shape[1]
    return _using(x, gamma, beta, eps, mean, ((x - mean) ** 2).sum(axis=0) / x.shape[1])


@mistake(of=batch_norm)
def statistics_of_each_sample(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    """You normalise each row by its own mean and variance. That is layer normalisation, a
    different method. Batch norm compares the samples with each other, feature by feature."""
    mean, var = x.mean(axis=1), x.var(axis=1)
    return _using(x, gamma, beta, eps, mean[:, None], var[:, None])[0], mean, var


@mistake(of=batch_norm)
def statistics_along_the_wrong_axis(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    """Your mean and variance have one entry for each sample, because they are taken along the
    rows. They need one for each feature: the axis that you name is the one that disappears."""
    return _using(x, gamma, beta, eps, x.mean(axis=1), x.var(axis=1))


@mistake(of=batch_norm)
def gamma_and_beta_exchanged(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    """You scale by beta and shift by gamma. It is gamma that becomes a feature's standard
    deviation, and beta its mean."""
    return batch_norm(x, beta, gamma, eps)


@mistake(of=batch_norm)
def gamma_and_beta_left_out(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    """Your out is the normalised batch, with no gamma and no beta. The last step scales and
    shifts it, so that the network can learn the spread and centre that it wants."""
    return batch_norm(x, np.ones(len(gamma)), np.zeros(len(beta)), eps)


@mistake(of=batch_norm)
def shifted_before_scaling(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    """You add beta first and then multiply by gamma, so a feature's mean comes out as their
    product. It should come out as beta."""
    return batch_norm(x, gamma, gamma * beta, eps)


@mistake(of=batch_norm)
def deviation_taken_for_variance(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    """What you use as the variance is the standard deviation, so the root is taken twice. The
    variance is the mean of the squared deviations, with no root."""
    return _using(x, gamma, beta, eps, x.mean(axis=0), x.std(axis=0))


@mistake(of=batch_norm)
def standard_deviation_returned(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    """Your third result is the standard deviation. The running average and evaluation both expect
    the variance, and take the root themselves."""
    out, mean, var = batch_norm(x, gamma, beta, eps)
    return out, mean, np.sqrt(var)


@mistake(of=batch_norm)
def eps_in_the_returned_variance(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    """The variance that you return has eps added to it. Evaluation adds eps again, so it would
    count twice."""
    out, mean, var = batch_norm(x, gamma, beta, eps)
    return out, mean, var + eps


@mistake(of=batch_norm)
def statistics_keep_an_axis(x: Array, gamma: Array, beta: Array, eps: float) -> Any:
    """Your mean and var hold the right numbers in the shape (1, N), as `keepdims=True` leaves
    them. They should be vectors, like gamma and beta."""
    out, mean, var = batch_norm(x, gamma, beta, eps)
    return out, mean[None], var[None]


@mistake(of=update_running)
def momentum_on_the_old_value(running: Array, batch: Array, alpha: float) -> Array:
    """Your alpha weighs the old value, as the momentum of CS231n and Keras does. In the lecture,
    as in PyTorch, alpha is the weight of the new batch: 0 means that nothing changes."""
    return update_running(running, batch, 1 - alpha)


@mistake(of=update_running)
def old_value_not_shrunk(running: Array, batch: Array, alpha: float) -> Array:
    """You add a part of the batch's statistic to the whole of the old value, so the result grows
    without end. The two weights of an average add up to 1."""
    return running + alpha * batch


@mistake(of=update_running)
def batch_not_weighted(running: Array, batch: Array, alpha: float) -> Array:
    """You shrink the old value but add the batch's statistic in full. If the two are equal, the
    result should be that same value."""
    return (1 - alpha) * running + batch


@mistake(of=update_running)
def brackets_missing(running: Array, batch: Array, alpha: float) -> Array:
    """You multiply the old value by alpha and take that from 1. Multiplication comes before
    subtraction, so the old value's weight needs brackets."""
    return 1 - alpha * running + alpha * batch


@mistake(of=update_running)
def running_updated_in_place(running: Array, batch: Array, alpha: float) -> Array:
    """You write the new average into `running`, which is the caller's array. Frameworks do keep
    their statistics in that way, but in this course a function returns a new array."""
    running += alpha * (batch - running)
    return running


@mistake(of=batch_norm_eval)
def batch_statistics_in_evaluation(
    x: Array, gamma: Array, beta: Array, mean: Array, var: Array, eps: float
) -> Array:
    """You compute the mean and variance of x, as in training. Then a sample's result depends on
    the others in its batch, and a single sample always gives beta. Use those that you are given."""
    return batch_norm(x, gamma, beta, eps)[0]


@mistake(of=batch_norm_eval)
def evaluation_without_gamma_and_beta(
    x: Array, gamma: Array, beta: Array, mean: Array, var: Array, eps: float
) -> Array:
    """You normalise but do not scale and shift. The layers above were trained on outputs that
    include gamma and beta, and evaluation changes only where the statistics come from."""
    return (x - mean) / np.sqrt(var + eps)


@mistake(of=batch_norm_eval)
def variance_taken_as_deviation(
    x: Array, gamma: Array, beta: Array, mean: Array, var: Array, eps: float
) -> Array:
    """You divide by `var` with no root, as if it held the standard deviation. It is the variance,
    just as in training."""
    return gamma * (x - mean) / (var + eps) + beta


@mistake(of=batch_norm_eval, id="eps-outside-the-root")
def evaluation_with_eps_outside(
    x: Array, gamma: Array, beta: Array, mean: Array, var: Array, eps: float
) -> Array:
    """You add eps to the standard deviation. As in training, it belongs with the variance, under
    the root."""
    return gamma * (x - mean) / (np.sqrt(var) + eps) + beta


@mistake(of=batch_norm_eval, id="only-the-mean-divided")
def evaluation_with_only_the_mean_divided(
    x: Array, gamma: Array, beta: Array, mean: Array, var: Array, eps: float
) -> Array:
    """You divide the mean by the standard deviation, and subtract that from x. Division comes
    before subtraction, so the difference needs brackets."""
    return gamma * (x - mean / np.sqrt(var + eps)) + beta


@mistake(of=batch_norm_eval, id="eps-left-out")
def evaluation_without_eps(
    x: Array, gamma: Array, beta: Array, mean: Array, var: Array, eps: float
) -> Array:
    """You do not use eps. The stored variance does not include it, and that of a constant feature
    is 0."""
    return batch_norm_eval(x, gamma, beta, mean, var, 0)


@mistake(of=fold_batch_norm)
def columns_scaled(
    W: Array, b: Array, gamma: Array, beta: Array, mean: Array, var: Array, eps: float
) -> Any:
    """Your scale multiplies the columns of W, which is how NumPy broadcasts a vector. Batch norm
    scales the layer's outputs, and each output has a row of W."""
    return gamma / np.sqrt(var + eps) * W, fold_batch_norm(W, b, gamma, beta, mean, var, eps)[1]


@mistake(of=fold_batch_norm)
def old_bias_dropped(
    W: Array, b: Array, gamma: Array, beta: Array, mean: Array, var: Array, eps: float
) -> Any:
    """Your new bias does not use the old one. In training b cancels against the batch's mean, but
    here the mean is a fixed number, and b has to be there for it to cancel."""
    return fold_batch_norm(W, 0 * b, gamma, beta, mean, var, eps)


@mistake(of=fold_batch_norm)
def bias_not_scaled(
    W: Array, b: Array, gamma: Array, beta: Array, mean: Array, var: Array, eps: float
) -> Any:
    """You scale W, but not the bias and the mean. Batch norm scales all that is left once the
    mean is taken off: what does the pair of layers give for x = 0?"""
    return fold_batch_norm(W, b, gamma, beta, mean, var, eps)[0], b - mean + beta


@mistake(of=fold_batch_norm)
def old_bias_not_scaled(
    W: Array, b: Array, gamma: Array, beta: Array, mean: Array, var: Array, eps: float
) -> Any:
    """You scale the mean, but not the old bias. That bias is part of the linear layer's output,
    and batch norm scales all of that output."""
    new_W, shift = fold_batch_norm(W, 0 * b, gamma, beta, mean, var, eps)
    return new_W, b + shift


@mistake(of=fold_batch_norm)
def mean_not_subtracted(
    W: Array, b: Array, gamma: Array, beta: Array, mean: Array, var: Array, eps: float
) -> Any:
    """Your new bias does not use the mean. Taking it off is a shift, and the bias is the only
    place that a shift can go."""
    return fold_batch_norm(W, b, gamma, beta, 0 * mean, var, eps)
