"""What people get wrong in lesson 06's passes, losses and training loop."""

from typing import Any

import numpy as np

from autograde.judge import mistake
from solutions.activations import sigmoid
from solutions.notation import Array, Params
from solutions.training import (
    accuracy,
    binary_loss,
    chain_backward,
    chain_forward,
    regression_loss,
    sgd_step,
)


@mistake(of=chain_forward)
def input_not_recorded(x: Array, chain: Any, params: Params) -> Any:
    """Your list holds each link's output, but not x. The first link's backward pass needs its
    input too, so n links give n + 1 values."""
    return chain_forward(x, chain, params)[1:]


@mistake(of=chain_forward)
def output_not_recorded(x: Array, chain: Any, params: Params) -> Any:
    """Your list holds each link's input, but stops short of the chain's output, which the loss
    needs. n links give n + 1 values."""
    return chain_forward(x, chain, params)[:-1]


@mistake(of=chain_forward)
def only_the_output(x: Array, chain: Any, params: Params) -> Any:
    """You return the chain's output alone. The backward pass will need the input of every link,
    so keep all the values in a list."""
    return chain_forward(x, chain, params)[-1]


@mistake(of=chain_forward)
def every_link_fed_the_input(x: Array, chain: Any, params: Params) -> Any:
    """Every one of your links is given the original x. Each should read what the link before it
    has just put out."""
    return [x] + [link[0](x, *p) for link, p in zip(chain, params, strict=True)]


@mistake(of=chain_forward, raises=r"TypeError: \w+\(\) (missing 1 required|takes 1 positional)")
def parameters_not_unpacked(x: Array, chain: Any, params: Params) -> Any:
    """You hand a link its tuple of parameters as one argument. It wants them one by one, however
    many there are: that is what the star in the docstring does."""
    values = [x]
    for link, p in zip(chain, params, strict=True):
        values.append(link[0](values[-1], p))
    return values


@mistake(of=chain_forward, raises="'tuple' object is not callable")
def link_called_whole(x: Array, chain: Any, params: Params) -> Any:
    """You call a tuple as if it were a function. A link is a pair, (forward, backward): take it
    apart, and call the first of the two."""
    values = [x]
    for link, p in zip(chain, params, strict=True):
        values.append(link(values[-1], *p))
    return values


@mistake(of=chain_backward)
def gradients_in_reverse_order(grad: Array, values: Any, chain: Any, params: Params) -> Any:
    """Your gradients are right, but listed in the order in which you found them, the last link's
    first. They have to line up with `params`."""
    return chain_backward(grad, values, chain, params)[::-1]


@mistake(of=chain_backward)
def output_given_for_input(grad: Array, values: Any, chain: Any, params: Params) -> Any:
    """Each link's backward is given that link's output. It needs the input, which is one place
    earlier in `values`: link 0 reads `values[0]`."""
    return chain_backward(grad, values[1:], chain, params)


@mistake(of=chain_backward)
def gradient_not_passed_down(grad: Array, values: Any, chain: Any, params: Params) -> Any:
    """Every link is given the gradient of the chain's output. Only the last link should get that:
    each of the others gets the dx of the link after it."""
    return [link[1](grad, values[i], *params[i])[1:] for i, link in enumerate(chain)]


@mistake(of=chain_backward)
def links_visited_forwards(grad: Array, values: Any, chain: Any, params: Params) -> Any:
    """You go through the links from first to last. The gradient that you are given belongs to the
    chain's output, so the pass has to start at that end."""
    return chain_backward(grad, values[-2::-1], chain[::-1], params[::-1])[::-1]


@mistake(of=chain_backward)
def links_without_parameters_skipped(grad: Array, values: Any, chain: Any, params: Params) -> Any:
    """You pass over the links that have no parameters. They have no gradients of their own, but
    their slope still changes the gradient on its way down."""
    through = [
        link if p else (link[0], lambda grad, x: (grad,))
        for link, p in zip(chain, params, strict=True)
    ]
    return chain_backward(grad, values, through, params)


@mistake(of=chain_backward)
def empty_tuples_left_out(grad: Array, values: Any, chain: Any, params: Params) -> Any:
    """Your list has no entry for a link without parameters. It needs an empty tuple there, so
    that entry i belongs to link i."""
    return [dp for dp in chain_backward(grad, values, chain, params) if dp]


@mistake(of=chain_backward)
def first_link_not_reached(grad: Array, values: Any, chain: Any, params: Params) -> Any:
    """Your loop stops before link 0, so the list is one short. A `range` that counts down does not
    include its end."""
    return chain_backward(grad, values, chain, params)[1:]


@mistake(of=regression_loss)
def factor_of_two_missing(pred: Array, y: Array) -> Any:
    """Your gradient is half of your loss's. It would be right for a loss with ½ in front, and this
    one has none: what is the slope of a square?"""
    loss, dpred = regression_loss(pred, y)
    return loss, dpred / 2


@mistake(of=regression_loss)
def gradient_divided_by_rows_alone(pred: Array, y: Array) -> Any:
    """Your gradient is K times too large. The loss is a mean over all B·K entries, and its gradient
    carries the same factor."""
    loss, dpred = regression_loss(pred, y)
    return loss, dpred * y.shape[1]


@mistake(of=regression_loss)
def gradient_multiplied_by_columns(pred: Array, y: Array) -> Any:
    """Your gradient is K² times too large. Python works from left to right, so `/ B * K` divides
    by B and then multiplies by K."""
    loss, dpred = regression_loss(pred, y)
    return loss, dpred * y.shape[1] ** 2


@mistake(of=regression_loss)
def gradient_of_the_sum(pred: Array, y: Array) -> Any:
    """Your gradient is that of the sum of the squared errors, while the loss is their mean. In
    this course the loss's gradient carries the division, and the layers only add up."""
    loss, dpred = regression_loss(pred, y)
    return loss, dpred * y.size


@mistake(of=regression_loss)
def gradient_reversed(pred: Array, y: Array) -> Any:
    """Your gradient has the wrong sign. Where the prediction is above the target, raising it makes
    the loss larger, so the gradient there is positive."""
    loss, dpred = regression_loss(pred, y)
    return loss, -dpred


@mistake(of=binary_loss)
def gradient_not_averaged(z: Array, y: Array) -> Any:
    """Your dz is B times too large. It holds the slope of each sample's own cost, but the loss is
    the mean of B costs, and what divides the loss divides its gradient too."""
    loss, dz = binary_loss(z, y)
    return loss, dz * len(z)


@mistake(of=binary_loss)
def sigmoid_slope_applied_again(z: Array, y: Array) -> Any:
    """You multiply by the sigmoid's slope once more. That slope has already cancelled against the
    logarithm's, which is why the gradient is so simple."""
    loss, dz = binary_loss(z, y)
    return loss, dz * sigmoid(z) * (1 - sigmoid(z))


@mistake(of=binary_loss)
def gradient_stops_at_the_probability(z: Array, y: Array) -> Any:
    """Your gradient is with respect to the probability. The network's output is the score z, so it
    has to go back through the sigmoid too."""
    loss, dz = binary_loss(z, y)
    return loss, dz / (sigmoid(z) * (1 - sigmoid(z)))


@mistake(of=binary_loss)
def score_taken_as_probability(z: Array, y: Array) -> Any:
    """Your dz compares z itself with the label. z is a score of any size, and the sigmoid has to
    turn it into a probability first."""
    return binary_loss(z, y)[0], (z - y) / len(z)


@mistake(of=binary_loss)
def log_of_zero(z: Array, y: Array) -> Any:
    """The mathematics is right, but a sigmoid rounds to exactly 1 from z = 37, and then the loss
    meets log 0. Either guard the logarithm, or write the loss with `softplus`."""
    p = sigmoid(z)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)), binary_loss(z, y)[1]


@mistake(of=sgd_step)
def gradient_added(params: Params, grads: Params, lr: float) -> Any:
    """You step along the gradient, which points uphill, so training would make the loss grow.
    Descent goes the other way."""
    return sgd_step(params, grads, -lr)


@mistake(of=sgd_step)
def learning_rate_left_out(params: Params, grads: Params, lr: float) -> Any:
    """You subtract the whole gradient. It gives the direction, and `lr` says how far to go along
    it."""
    return sgd_step(params, grads, 1)


@mistake(of=sgd_step)
def update_thrown_away(params: Params, grads: Params, lr: float) -> Any:
    """You return the parameters as they were. Assigning to a loop's variable does not change the
    list that it came from: collect the new arrays."""
    return params


@mistake(of=sgd_step)
def updated_in_place(params: Params, grads: Params, lr: float) -> Any:
    """The step is right, but you write it into the caller's arrays, as frameworks do to save
    memory. Here experiments start several runs from the same weights, so return new arrays."""
    for p, dp in zip(params, grads, strict=True):
        for value, gradient in zip(p, dp, strict=True):
            value -= lr * gradient
    return params


@mistake(of=sgd_step)
def first_gradient_for_all(params: Params, grads: Params, lr: float) -> Any:
    """Every parameter of a link is moved by the gradient of its first one, so a bias gets the
    weights' gradient. Each has its own, in the same place in `grads`."""
    return sgd_step(params, [dp[:1] * len(dp) for dp in grads], lr)


@mistake(of=sgd_step)
def tuples_flattened(params: Params, grads: Params, lr: float) -> Any:
    """You return one flat list of arrays. The chain needs a tuple for each link, an empty one
    included, laid out just as `params` is."""
    return [value for p in sgd_step(params, grads, lr) for value in p]


@mistake(of=sgd_step, raises="can't multiply sequence by non-int")
def formula_applied_to_the_lists(params: Any, grads: Any, lr: float) -> Any:
    """You multiply a list or a tuple by `lr`, and only arrays do arithmetic entry by entry. The
    arrays are two levels down: in a tuple for each link, in a list."""
    return params - lr * grads


@mistake(of=accuracy)
def largest_score_for_its_column(scores: Array, labels: Array) -> Any:
    """No row ever counts as right. Print what you compare with the labels. It should hold one
    column number for each row: not the largest score itself, and not one position for the whole
    array."""
    return np.mean(scores.max(axis=1) == labels)


@mistake(of=accuracy)
def percentage(scores: Array, labels: Array) -> Any:
    """You return a percentage. The experiments expect a fraction, from 0 for no row right to 1 for
    all of them."""
    return 100 * accuracy(scores, labels)


@mistake(of=accuracy)
def rows_counted(scores: Array, labels: Array) -> Any:
    """You return how many rows are right. As a fraction of all rows, it can be compared between
    sets of different sizes."""
    return len(labels) * accuracy(scores, labels)


@mistake(of=accuracy)
def error_rate(scores: Array, labels: Array) -> Any:
    """You return the fraction of rows that are wrong. Accuracy counts the others, so it is 1 for
    a perfect classifier."""
    return 1 - accuracy(scores, labels)


@mistake(of=accuracy)
def best_row_of_each_column(scores: Array, labels: Array) -> Any:
    """You look for the largest score down each column, which picks a sample for each class. Each
    sample needs a class: the search runs along its row."""
    return np.mean(scores.argmax(axis=0) == labels)
