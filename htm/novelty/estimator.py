"""Any vector detector as a scikit-learn outlier detector. Importing this loads scikit-learn."""

import warnings
from contextlib import suppress
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, OutlierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from htm.errors import InputError
from htm.fields import brief
from htm.novelty.bases.detector import Detector
from htm.novelty.calibration import FALSE_ALARMS, checked_rate
from htm.novelty.catalogue import DETECTORS
from htm.novelty.rows import Floats

_NESTED = "detector__"


class NoveltyEstimator(OutlierMixin, BaseEstimator):
    """Follows scikit-learn's signs: low scores and −1 mean novel.

    `detector` is a key of `DETECTORS`, or a detector. A search can set `detector__width`.

    >>> rows = np.random.default_rng(0).normal(size=(100, 2))
    >>> NoveltyEstimator("parzen").fit(rows).predict([[0, 0], [9, 9]]).tolist()
    [1, -1]
    """

    def __init__(
        self, detector: str | Detector = "mahalanobis", false_alarms: float = FALSE_ALARMS
    ) -> None:
        self.detector = detector
        self.false_alarms = false_alarms

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn all rows as normal. `y` is ignored."""
        checked_rate(self.false_alarms)
        detector = self._unfitted()
        rows = validate_data(self, X, ensure_min_samples=detector.least_rows)
        self.detector_ = detector.fit(rows)
        return self

    def score_samples(self, X: Any) -> Floats:
        check_is_fitted(self)
        return -self.detector_.novelty(validate_data(self, X, reset=False))

    def decision_function(self, X: Any) -> Floats:
        return self.score_samples(X) - self.offset_

    def predict(self, X: Any) -> NDArray[np.int64]:
        return np.where(self.decision_function(X) < 0, -1, 1)

    @property
    def offset_(self) -> float:
        """Minus the threshold, which is worked out when it is first needed."""
        check_is_fitted(self)
        calibration, rate = self.detector_.calibration(), self.false_alarms
        if rate < calibration.least_rate < 1:  # Small folds of a search should not end it.
            warnings.warn(
                f"{len(calibration.scores)} rows can vouch for a false-alarm rate of "
                f"{calibration.least_rate:.3g} at best, not {rate:g}. That is used instead.",
                stacklevel=2,
            )
            rate = calibration.least_rate
        return -calibration.threshold(rate)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params = super().get_params(deep=False)
        if deep:
            with suppress(ValueError):  # By scikit-learn's rules, only `fit` may complain.
                params |= {_NESTED + k: v for k, v in self._unfitted().to_dict().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        nested = {k.removeprefix(_NESTED): params.pop(k) for k in list(params) if _NESTED in k}
        super().set_params(**params)
        if nested:
            self.detector = self._unfitted().replace(**nested)
        return self

    def _unfitted(self) -> Detector:
        known = isinstance(self.detector, str) and self.detector in DETECTORS
        given: Any = DETECTORS[str(self.detector)]() if known else self.detector
        if not isinstance(given, Detector) or given.kind != "vectors":
            keys = ", ".join(key for key, each in DETECTORS.items() if each.kind == "vectors")
            raise InputError(f"{brief(self.detector)} is not a vector detector. Try: {keys}.")
        return given.replace()
