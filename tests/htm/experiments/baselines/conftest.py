import os

import pytest

from htm.experiments.baselines import SYMBOL_MODELS, TAXI_MODELS


def _installed(model):
    if model.missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(model.missing)
    return model


@pytest.fixture
def symbol_model():
    return lambda name: _installed(SYMBOL_MODELS[name])


@pytest.fixture
def taxi_model():
    return lambda name: _installed(TAXI_MODELS[name])


@pytest.fixture
def networks():
    _installed(SYMBOL_MODELS["tdnn"])
