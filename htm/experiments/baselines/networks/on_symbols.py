"""The networks' protocols for symbols: the paper's, and the quicker default."""

from htm.experiments.baselines.models import Array
from htm.experiments.baselines.networks.gradients import Descent, run
from htm.experiments.baselines.networks.layers import LSTM, TDNN
from htm.experiments.baselines.networks.learners import (
    Method,
    Online,
    Retrained,
    in_batches,
    in_lanes,
    one_by_one,
    unbroken,
)
from htm.experiments.baselines.networks.optimisers import PLAIN, RPROP, adam, squared_error
from htm.experiments.baselines.symbols import Symbols

_LAGS, _TDNN_WINDOW = 10, 3_000
_LSTM_STEPS, _TDNN_STEPS = 512, 256

# By `full`.
_RETRAINED_LSTM = {
    True: (Method(LSTM, Descent(RPROP, squared_error), False), unbroken(200)),
    False: (
        Method(LSTM, Descent(adam(0.04, _LSTM_STEPS), squared_error), True),
        in_lanes(_LSTM_STEPS, 16, 16),
    ),
}
_TDNN = {
    True: (Method(TDNN, Descent(PLAIN, squared_error), False), one_by_one(40)),
    False: (
        Method(TDNN, Descent(adam(0.01, _TDNN_STEPS), squared_error), True),
        in_batches(_TDNN_STEPS, 64),
    ),
}
_ONLINE_LSTM = {
    True: (Method(LSTM, Descent(PLAIN, squared_error), False), 1),
    False: (Method(LSTM, Descent(adam(0.003), squared_error), True), 4),
}


class _Decoded:
    def __init__(self, stream: Symbols, seed: int, learner: Retrained | Online, units: int) -> None:
        self._stream, self._seed, self._learner, self.units = stream, seed, learner, units

    def learn(self, start: int, stop: int) -> Array:
        return self._stream.decoded(self._learner.outputs(start, stop), start, self._seed)

    def frozen(self, start: int, alive: Array) -> Array:
        network = self._learner.network_at(start).only(alive)
        outputs = run(network, self._learner.examples, start, self._stream.size)
        return self._stream.decoded(outputs, start, self._seed)


def retrained_lstm(stream: Symbols, seed: int, full: bool, window: int) -> _Decoded:
    learner = Retrained(stream.examples(seed), *_RETRAINED_LSTM[full], seed, window, rebuilt=True)
    return _Decoded(stream, seed, learner, LSTM.units)


def online_lstm(stream: Symbols, seed: int, full: bool) -> _Decoded:
    method, every = _ONLINE_LSTM[full]
    return _Decoded(stream, seed, Online(stream.examples(seed), method, seed, every), LSTM.units)


def tdnn(stream: Symbols, seed: int, full: bool) -> _Decoded:
    examples = stream.examples(seed, _LAGS)
    learner = Retrained(examples, *_TDNN[full], seed, _TDNN_WINDOW, rebuilt=False)
    return _Decoded(stream, seed, learner, TDNN.units)
