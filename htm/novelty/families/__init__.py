"""The detectors. Any class in here that has a `key` and a `card` is listed in `DETECTORS`.

All of these modules load together, so they import scikit-learn and SciPy only where they use them.
"""
