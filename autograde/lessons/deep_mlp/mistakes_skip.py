"""What people get wrong in a skip block. Long lists of arguments are unpacked in the body."""

from typing import Any

from autograde.judge import mistake
from solutions.activations import relu
from solutions.deep_mlp import skip_block, skip_block_backward
from solutions.linear_layer import linear, linear_backward


@mistake(of=skip_block)
def skip_left_out(*args: Any) -> Any:
    """Your result is f(x) alone, which is an ordinary network of two layers. Where does the block's
    input come in a second time?"""
    return skip_block(*args) - args[0]


@mistake(of=skip_block)
def relu_after_the_sum(*args: Any) -> Any:
    """You apply ReLU to the sum. Some networks do, but then a negative entry of x cannot pass. This
    block has one ReLU, between its two linear layers."""
    return relu(skip_block(*args))


@mistake(of=skip_block)
def relu_on_the_correction(*args: Any) -> Any:
    """You apply ReLU after the second linear layer too. Then f(x) is never negative, and the block
    can only raise the entries of x."""
    return args[0] + relu(skip_block(*args) - args[0])


@mistake(of=skip_block)
def no_relu_in_the_branch(*args: Any) -> Any:
    """Your f has no ReLU between its two layers, so the whole block is linear, and so is any stack
    of such blocks."""
    x, W1, b1, W2, b2 = args
    return x + linear(linear(x, W1, b1), W2, b2)


@mistake(of=skip_block_backward)
def skip_path_forgotten(*args: Any) -> Any:
    """Your dx is what comes back through f, and nothing else. Along how many paths does x reach
    the block's output?"""
    dx, *rest = skip_block_backward(*args)
    return dx - args[0], *rest


@mistake(of=skip_block_backward)
def one_added_for_the_skip(*args: Any) -> Any:
    """You add 1 for the path that goes round f. That path's slope is 1, but the chain rule
    multiplies a slope by the gradient that arrives from above."""
    dx, *rest = skip_block_backward(*args)
    return dx - args[0] + 1, *rest


@mistake(of=skip_block_backward)
def input_added_to_its_gradient(*args: Any) -> Any:
    """You add x itself to dx, as the forward pass adds it to f(x). What travels backwards along
    that path is a gradient, and not a value."""
    dx, *rest = skip_block_backward(*args)
    return dx - args[0] + args[1], *rest


@mistake(of=skip_block_backward)
def only_the_skip_path(*args: Any) -> Any:
    """Your dx is the gradient that arrived, unchanged. That is right for the path round f, but x
    also changes the output by way of f."""
    return args[0], *skip_block_backward(*args)[1:]


@mistake(of=skip_block_backward)
def relu_in_the_branch_skipped(*args: Any) -> Any:
    """Your gradient goes from the second linear layer straight to the first. A hidden unit that
    ReLU set to 0 had no effect on the loss, and must pass nothing down."""
    grad, x, W1, b1, W2, _ = args
    da, dW2, db2 = linear_backward(grad, relu(linear(x, W1, b1)), W2)
    dx, dW1, db1 = linear_backward(da, x, W1)
    return grad + dx, dW1, db1, dW2, db2


@mistake(of=skip_block_backward)
def second_layer_given_z(*args: Any) -> Any:
    """Your dW2 uses the hidden values from before ReLU. The second layer's input is what ReLU made
    of them."""
    grad, x, W1, b1, W2, _ = args
    dx, dW1, db1, _, db2 = skip_block_backward(*args)
    return dx, dW1, db1, linear_backward(grad, linear(x, W1, b1), W2)[1], db2
