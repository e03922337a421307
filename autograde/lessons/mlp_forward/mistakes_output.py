"""The bug in lesson 04's repair, and the wrong ways to mend it."""

from autograde.judge import mistake
from solutions.activations import relu, sigmoid
from solutions.mlp_forward import chance_of_yes, mlp_forward
from solutions.notation import Array, Layer


@mistake(of=chance_of_yes)
def relu_before_the_sigmoid(x: Array, layers: list[Layer]) -> Array:
    """The output neuron's score went through ReLU before the sigmoid. Every negative score became
    0, and the sigmoid of 0 is 0.5, so the network could never lean towards no."""
    # Run the ReLU network, which gives a column of scores.
    scores = mlp_forward(x, layers, relu, relu)
    # Turn each sample's score into a probability.
    return sigmoid(scores[:, 0])


@mistake(of=chance_of_yes)
def sigmoid_applied_twice(x: Array, layers: list[Layer]) -> Array:
    """The score now goes through two sigmoids, so every result lies between 0.5 and 0.73. Count
    the activations that follow the last layer: there should be one."""
    return sigmoid(mlp_forward(x, layers, relu, sigmoid)[:, 0])


@mistake(of=chance_of_yes)
def sigmoids_in_the_hidden_layers(x: Array, layers: list[Layer]) -> Array:
    """Your hidden layers now use the sigmoid. Their weights were made for ReLU, and that part was
    right. Only the output's activation needs to change."""
    return mlp_forward(x, layers, sigmoid, sigmoid)[:, 0]


@mistake(of=chance_of_yes)
def relu_in_place_of_the_sigmoid(x: Array, layers: list[Layer]) -> Array:
    """Your output goes through ReLU alone, so it can exceed 1 and is no probability. Of the two
    activations that followed the last layer, you have kept the wrong one."""
    return mlp_forward(x, layers, relu, relu)[:, 0]
