"""Softmax regression behind scikit-learn's estimator interface, without importing it."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from catlib._regression import inputs
from catlib._regression.objective import Problem
from catlib._regression.separation import is_separable
from catlib._regression.whitening import Whitened
from catlib._softmax import log_softmax, softmax
from catlib._validation import Floats, as_size, require


class SoftmaxRegression:
    """The classifier p(y | x) = softmax(W x + b), fitted by L-BFGS.

    It minimises the weighted mean cross-entropy plus l2/2 |W|²; b is not penalised. Derived in
    :doc:`/book/05-logistic-regression`.

    SciPy's L-BFGS runs on whitened features, preconditioned by the Hessian or a stand-in for it.
    With at most 64 weights it is warm-started by Newton steps, which then do most of the work:
    L-BFGS finishes the fit, or at a loose `tol` only confirms it.

    Parameters
    ----------
    l2 : float
        The penalty. For N rows, scikit-learn's C corresponds to 1 / (C N), or to 2 / (C N) with
        two classes, for which it keeps a single weight vector. At 0, separable classes leave no
        optimum, and `fit` warns.
    max_iter : int
        The most iterations to run before giving up with a warning.
    tol : float
        Stop when no entry of the gradient is larger. It is measured in variables that make the
        curvature about 1, so the units of the features do not matter.

    Attributes
    ----------
    classes_ : ndarray, shape (C,)
        The labels seen with a positive weight, sorted.
    coef_ : ndarray, shape (C, D)
        W in float64, with a row for each class even if there are only two. Each column sums to 0.
    intercept_ : ndarray, shape (C,)
        b in float64. It sums to 0.
    n_iter_ : int
        The number of iterations that the fit took, Newton steps included.

    Examples
    --------
    >>> model = SoftmaxRegression(l2=0).fit([[0], [0], [0], [1], [1]], list("aabab"))
    >>> print(model.predict_proba([[0], [1]]).round(4))
    [[0.6667 0.3333]
     [0.5    0.5   ]]
    """

    def __init__(self, *, l2: float = 1e-4, max_iter: int = 1000, tol: float = 1e-7) -> None:
        self.l2 = l2
        self.max_iter = max_iter
        self.tol = tol

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value}" for name, value in self.get_params().items())
        return f"{type(self).__name__}({settings})"

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn W and b, and return the model.

        Parameters
        ----------
        X : array_like, shape (N, D)
            Features, which need no scaling.
        y : array_like, shape (N,)
            Labels: strings, booleans or whole numbers.
        sample_weight : array_like, shape (N,), optional
            A weight of k counts as k copies of the row.
        """
        from catlib._regression.solver import one_blas_thread, solve  # loads SciPy

        l2, tol = inputs.as_setting(self.l2, name="l2"), inputs.as_setting(self.tol, name="tol")
        max_iter = as_size(self.max_iter, name="max_iter", minimum=1)
        names, X = inputs.column_names(X), inputs.as_features(X).astype(np.float64, copy=False)
        y, share = inputs.as_class_names(y, len(X)), inputs.as_shares(sample_weight, len(X))
        if not share.all():
            X, y, share = X[share > 0], y[share > 0], share[share > 0]
        classes, labels = inputs.encode(y)
        Y = np.equal.outer(np.arange(len(classes)), labels).T.astype(np.float64)

        try:
            with one_blas_thread(), np.errstate(all="raise", under="ignore"):
                white = Whitened(X, share, l2)
                problem = Problem(white.X, Y, share, white.l2)
                W, self.n_iter_, converged = solve(problem, max_iter, tol)
                self.coef_, self.intercept_ = white.coefficients(W)
                settled = converged or self.n_iter_ < max_iter  # or stopped by rounding error
                separable = l2 == 0 and is_separable(W, problem, settled=settled)
        except FloatingPointError:
            raise ValueError("X is too large or too small for float64: rescale it") from None
        self.classes_, self.n_features_in_, self._column_names = classes, X.shape[1], names

        if separable:
            warnings.warn(
                "A linear boundary separates some of the classes, so with l2=0 there is no best "
                "fit: the loss keeps falling as the weights grow, and the size of coef_ means "
                "nothing. Set l2 above 0.",
                stacklevel=2,
            )
        elif not converged:
            remedy = "max_iter" if self.n_iter_ >= max_iter else "tol"
            warnings.warn(
                f"The fit did not converge in {self.n_iter_} iterations. Raise {remedy}, "
                "or raise l2 to make the problem easier.",
                stacklevel=2,
            )
        return self

    @np.errstate(all="ignore")
    def decision_function(self, X: ArrayLike) -> Floats:
        """Return the logits X Wᵀ + b, with shape (N, C) for two classes too."""
        X = self._as_fitted_features(X)
        logits = (X @ self.coef_.T + self.intercept_).astype(X.dtype.type, copy=False)
        fits = np.abs(logits) < np.finfo(logits.dtype).max / 2  # so do their differences
        require(fits, logits, name="logits", rule="that row of X is too large to score")
        return logits

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return each row's probabilities, in the order of `classes_`."""
        return softmax(self.decision_function(X))

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        """Return each row's log-probabilities, which stay finite far from the data."""
        return log_softmax(self.decision_function(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the likeliest class of each row."""
        likeliest: NDArray[np.intp] = self.decision_function(X).argmax(axis=1)
        return self.classes_[likeliest]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return the weighted fraction of rows whose class is predicted correctly."""
        predicted = self.predict(X)
        correct = predicted == inputs.as_class_names(y, len(predicted))
        share = inputs.as_shares(sample_weight, len(predicted))
        return float(np.average(correct, weights=share / share.max()))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's arguments. scikit-learn passes `deep`, which has no effect."""
        return {"l2": self.l2, "max_iter": self.max_iter, "tol": self.tol}

    def set_params(self, **params: Any) -> Self:
        """Change the constructor's arguments for the next fit, and return the model."""
        if unknown := params.keys() - self.get_params().keys():
            raise ValueError(f"{min(unknown)} is not a parameter: use l2, max_iter or tol")
        vars(self).update(params)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags  # only scikit-learn calls this

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())

    def _as_fitted_features(self, X: ArrayLike) -> Floats:
        if not hasattr(self, "classes_"):
            raise ValueError("This model is not fitted yet: call fit(X, y) first")
        names, X = inputs.column_names(X), inputs.as_features(X)
        if X.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {X.shape[1]} features, but the model was fitted on {self.n_features_in_}"
            )
        if names and self._column_names and names != self._column_names:
            raise ValueError(
                f"X has the columns {names}, but the model was fitted on {self._column_names}"
            )
        return X
