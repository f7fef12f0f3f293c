"""Softmax regression behind scikit-learn's estimator interface, without importing it."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from catlib._engines.regression import fitting, inputs
from catlib._softmax import log_softmax, softmax
from catlib._validation import Floats, Matrix, as_nonnegative, as_size, require


class SoftmaxRegression:
    """The classifier p(y | x) = softmax(W x + b), fitted by L-BFGS.

    It minimises the weighted mean cross-entropy plus l2/2 |W|²; b is not penalised. Derived in
    :doc:`/book/05-logistic-regression#the-softmax-regression-model`.

    X may be an array, a data frame or a SciPy sparse matrix. Features of any size converge, but
    their units matter to the penalty: a feature with small values needs large weights, and so is
    penalised more. Standardise features whose units differ.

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
        curvature about 1, so one value suits features of any size.

    Attributes
    ----------
    classes_ : ndarray, shape (C,)
        The labels seen with a positive weight, sorted. Column c of the logits and probabilities
        belongs to ``classes_[c]``.
    coef_ : ndarray, shape (C, D)
        W in float64, with a row for each class even if there are only two. Each column sums to 0.
    intercept_ : ndarray, shape (C,)
        b in float64. It sums to 0.
    n_iter_ : int
        The number of iterations that the fit took.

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
        settings = ", ".join(f"{name}={value!r}" for name, value in self.get_params().items())
        return f"{type(self).__name__}({settings})"

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn W and b, and return the model.

        Parameters
        ----------
        X : array_like or sparse matrix, shape (N, D)
            Features. A sparse matrix needs `l2` above 0.
        y : array_like, shape (N,)
            Labels: strings, booleans or whole numbers. More than 10,000 classes need ten rows
            each on average; fewer are taken for ids, and refused.
        sample_weight : array_like, shape (N,), optional
            A weight of k counts as k copies of the row.
        """
        l2 = as_nonnegative(self.l2, name="l2", maximum=1e308)
        tol = as_nonnegative(self.tol, name="tol", maximum=1e308)
        max_iter = as_size(self.max_iter, name="max_iter", minimum=1)
        names, X = inputs.column_names(X), inputs.as_features(X).astype(np.float64, copy=False)
        if l2 == 0 and not isinstance(X, np.ndarray):
            raise ValueError("l2=0 needs a dense X: pass X.toarray(), or set l2 above 0")
        N, D = X.shape
        y, share = inputs.as_class_names(y, N), inputs.as_shares(sample_weight, N)
        if not share.all():
            X, y, share = X[share > 0], y[share > 0], share[share > 0]
        classes, labels = inputs.encode(y)
        try:
            fitted = fitting.fit(X, labels, share, l2, max_iter, tol)
        except FloatingPointError:
            raise ValueError("X is too large or too small for float64: rescale it") from None
        self.coef_, self.intercept_, self.n_iter_, warning = fitted
        self.classes_, self.n_features_in_, self._column_names = classes, D, names
        if warning:
            warnings.warn(warning, stacklevel=2)
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return the logits X Wᵀ + b, with shape (N, C), in the order of `classes_`.

        As in scikit-learn, two classes give only the log-odds of the second, with shape (N,).
        """
        A = self._logits(X)
        return A[:, 1] - A[:, 0] if len(self.classes_) == 2 else A

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return each row's probabilities, in the order of `classes_`."""
        return softmax(self._logits(X))

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        """Return each row's log-probabilities, which stay finite far from the data."""
        return log_softmax(self._logits(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the likeliest class of each row."""
        likeliest: NDArray[np.intp] = self._logits(X).argmax(axis=1)
        return self.classes_[likeliest]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return the weighted fraction of rows whose class is predicted correctly."""
        predicted = self.predict(X)
        y = inputs.as_class_names(y, len(predicted))
        share = inputs.as_shares(sample_weight, len(predicted))
        inputs.require_same_type(y, self.classes_)
        return float(np.average(predicted == y, weights=share / share.max()))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's arguments. scikit-learn passes `deep`, which has no effect."""
        return {"l2": self.l2, "max_iter": self.max_iter, "tol": self.tol}

    def set_params(self, **params: Any) -> Self:
        """Change the constructor's arguments for the next fit, and return the model."""
        if unknown := params.keys() - self.get_params().keys():
            raise ValueError(
                f"{min(unknown)} is not a parameter: use {', '.join(self.get_params())}"
            )
        vars(self).update(params)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils  # only scikit-learn calls this

        return utils.Tags(
            "classifier",
            utils.TargetTags(required=True),
            classifier_tags=utils.ClassifierTags(),
            input_tags=utils.InputTags(sparse=True),
        )

    @np.errstate(all="ignore")
    def _logits(self, X: Matrix) -> Floats:
        if not hasattr(self, "classes_"):
            raise ValueError("This model is not fitted yet: call fit(X, y) first")
        inputs.require_same_columns(X, self._column_names)
        X = inputs.as_features(X)
        if X.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {X.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input, as it had in fit"
            )
        A: Floats = (X @ self.coef_.T + self.intercept_).astype(X.dtype.type, copy=False)
        fits = np.abs(A) < np.finfo(A.dtype).max / 2  # so do their differences
        require(fits, A, name="logits", rule="that row of X is too large to score")
        return A
