"""Fit parameters that start from a prior, so that a handful of rows changes them little."""

from collections.abc import Callable

from scipy.optimize import minimize

from sayso.numerics import Floats

# From parameters to a loss and its gradient.
Loss = Callable[[Floats], tuple[float, Floats]]


def most_probable(loss: Loss, prior: Floats, spread: Floats, positive: int = 0, tolerance: float = 1e-6) -> Floats:
    """Minimise a loss under a normal prior. The first `positive` parameters may not go below zero."""

    def with_prior(parameters: Floats) -> tuple[float, Floats]:
        value, gradient = loss(parameters)
        distance = (parameters - prior) / spread
        return value + float(distance @ distance) / 2, gradient + distance / spread

    bounds = [(0 if index < positive else None, None) for index in range(len(prior))] if positive else None
    return minimize(with_prior, prior, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": tolerance}).x
