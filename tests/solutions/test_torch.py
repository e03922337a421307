"""Values and gradients against PyTorch, through lesson 09's table of conventions."""

import numpy as np
import pytest

from solutions import activations, batch_norm, deep_mlp, dropout, linear_layer, training
from solutions import softmax_cross_entropy as losses
from tests.solutions.differences import normal

torch = pytest.importorskip("torch")
F, nn = torch.nn.functional, torch.nn
pytestmark = pytest.mark.xdist_group("torch")

X, OTHER, W, B, GAMMA, BETA = normal((5, 6), (5, 6), (3, 6), 3, 6, 6)
LABELS = np.array([0, 5, 2, 2, 1])


def same(ours, theirs):
    np.testing.assert_allclose(ours, theirs.detach().numpy(), rtol=1e-9, atol=1e-12)


def autograd(function, *arrays):
    """(PyTorch's output, a gradient to send back, PyTorch's gradient for each array)"""
    leaves = [torch.tensor(array, requires_grad=True) for array in arrays]
    out = function(*leaves)
    grad = np.random.default_rng(1).normal(size=out.shape) if out.ndim else np.array(1.0)
    return out, grad, torch.autograd.grad(out, leaves, torch.tensor(grad))


@pytest.mark.parametrize(
    ("module", "name", "rest", "theirs"),
    [
        (activations, "sigmoid", (), torch.sigmoid),
        (activations, "tanh", (), torch.tanh),
        (activations, "softplus", (), F.softplus),
        (activations, "relu", (), F.relu),
        (activations, "leaky_relu", (0.2,), F.leaky_relu),
        (activations, "elu", (1.7,), F.elu),
        (losses, "softmax", (), lambda z: z.softmax(1)),
        (losses, "cummax", (), lambda z: z.softmax(1).cumsum(1)),  # not torch.cummax
        (losses, "maxout", (3,), lambda z, pieces: F.max_pool1d(z[None], pieces)[0]),
    ],
)
def test_an_activation(module, name, rest, theirs):
    out, grad, (dx,) = autograd(lambda x: theirs(x, *rest), X)
    same(getattr(module, name)(X, *rest), out)
    same(getattr(module, f"{name}_backward")(grad, X, *rest), dx)


def test_prelu():
    out, grad, theirs = autograd(F.prelu, X, GAMMA)
    same(activations.prelu(X, GAMMA), out)
    for pair in zip(activations.prelu_backward(grad, X, GAMMA), theirs, strict=True):
        same(*pair)


def test_linear_has_the_same_layout():
    out, grad, theirs = autograd(F.linear, X, W, B)
    same(linear_layer.linear(X, W, B), out)
    for pair in zip(linear_layer.linear_backward(grad, X, W), theirs, strict=True):
        same(*pair)


@pytest.mark.parametrize(
    ("ours", "theirs", "z", "y"),
    [
        (losses.softmax_cross_entropy, F.cross_entropy, X, LABELS),
        (training.regression_loss, F.mse_loss, X, OTHER),
        (training.binary_loss, F.binary_cross_entropy_with_logits, X[:, :1], LABELS[:, None] % 2.0),
    ],
)
def test_a_loss_and_its_gradient(ours, theirs, z, y):
    loss, _, (dz,) = autograd(lambda z: theirs(z, torch.tensor(y)), z)
    same(ours(z, y)[0], loss)
    same(ours(z, y)[1], dz)


def test_cross_entropy_takes_probabilities_where_pytorchs_takes_scores():
    theirs = F.cross_entropy(torch.tensor(X), torch.tensor(LABELS))
    same(losses.cross_entropy(losses.softmax(X), np.eye(6)[LABELS]), theirs)
    p, y = activations.sigmoid(X[:, 0]), LABELS % 2.0
    same(losses.binary_cross_entropy(p, y), F.binary_cross_entropy(*map(torch.tensor, (p, y))))


def test_batch_norm_but_for_the_stored_variance():
    running = torch.zeros(6).double(), torch.ones(6).double()
    out, grad, theirs = autograd(
        lambda x, *scales: F.batch_norm(x, *running, *scales, True, 0.3, 0.1), X, GAMMA, BETA
    )
    ours, mean, var = batch_norm.batch_norm(X, GAMMA, BETA, 0.1)
    same(ours, out)
    for pair in zip(batch_norm.batch_norm_backward(grad, X, GAMMA, 0.1), theirs, strict=True):
        same(*pair)
    same(batch_norm.update_running(np.zeros(6), mean, 0.3), running[0])
    same(batch_norm.update_running(np.ones(6), var * 5 / 4, 0.3), running[1])  # B / (B − 1)


def test_pytorchs_dropout_is_the_inverted_form():
    torch.manual_seed(0)
    out, grad, (dx,) = autograd(lambda x: F.dropout(x, 0.3), X)
    mask = (out != 0).numpy()
    same(dropout.inverted_dropout(X, mask, 0.3), out)
    same(dropout.dropout(X, mask), 0.7 * out)
    same(dropout.dropout_backward(grad, mask), 0.7 * dx)


def test_a_stack_in_both_modes():
    torch.manual_seed(0)
    blocks = [(nn.Linear(n, 4), nn.BatchNorm1d(4), nn.ReLU(), nn.Dropout(0.3)) for n in (6, 4)]
    model = nn.Sequential(*blocks[0], *blocks[1], nn.Linear(4, 6)).double()
    masks = []
    for _, norm, _, drop in blocks:
        nn.init.normal_(norm.weight), nn.init.normal_(norm.bias)
        # Undo the inverted form's scaling, in either mode, and note which entries were kept.
        drop.register_forward_hook(lambda _, x, out: masks.append((out != 0).numpy()) or 0.7 * out)
    groups = [[*dense.parameters(), *norm.parameters()] for dense, norm, _, _ in blocks]
    groups.append(list(model[-1].parameters()))
    params = [tuple(p.detach().numpy() for p in group) for group in groups]
    start = [(np.zeros(4), np.ones(4))] * 2

    scores = model(torch.tensor(X))
    F.cross_entropy(scores, torch.tensor(LABELS)).backward()
    values, stats = deep_mlp.stack_forward(X, params, start, masks, 0.3, 0.1, 1e-5)
    same(values[-1], scores)
    grad = losses.softmax_cross_entropy(values[-1], LABELS)[1]
    grads = deep_mlp.stack_backward(grad, values, params, masks, 1e-5)
    for ours, theirs in zip(sum(grads, ()), sum(groups, []), strict=True):
        same(ours, theirs.grad)

    stats = [(mean, 0.9 + (var - 0.9) * 5 / 4) for mean, var in stats]  # B / (B − 1)
    values, _ = deep_mlp.stack_forward(OTHER, params, stats, None, 0.3, 0.1, 1e-5)
    same(values[-1], model.eval()(torch.tensor(OTHER)))
