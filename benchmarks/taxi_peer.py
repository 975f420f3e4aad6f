"""NuPIC's C++ pooler, memory and classifier. Runs under Python 2.7, started by `benchmarks.taxi`.

Reads the settings and a file of encoded rows; then, for each task and range of rows named on
standard input, prints each part's CPU seconds, and the forecasts.
"""

import json
import sys
import time

import numpy as np
from nupic.bindings.algorithms import SDRClassifier, SpatialPooler
from nupic_memory import memory_with

settings, rows = json.loads(sys.argv[1]), dict(np.load(sys.argv[2]))
bits, horizon = rows["bits"].astype(np.uint32), settings["horizon"]
pooler = SpatialPooler(
    inputDimensions=[bits.shape[1]],
    columnDimensions=[settings["columns"]],
    potentialRadius=bits.shape[1],
    potentialPct=0.8,
    globalInhibition=True,
    numActiveColumnsPerInhArea=settings["active_columns"],
    synPermInactiveDec=settings["pooler_decrement"],
    synPermActiveInc=settings["pooler_increment"],
    synPermConnected=settings["pooler_connected"],
    seed=1956,
)
memory = memory_with(settings)
classifier = SDRClassifier([horizon], settings["classifier_rate"])
active = np.zeros(settings["columns"], np.uint32)


def step(row, seconds):  # noqa: ANN001, ANN201 (Python 2)
    began = time.clock()
    pooler.compute(bits[row], False, active)
    columns = active.nonzero()[0].astype(np.uint32)
    pooled = time.clock()
    memory.convertedCompute(columns, True)
    cells = memory.getActiveCells()
    remembered = time.clock()
    truth = [int(rows["buckets"][row])], [float(rows["values"][row])]
    found = classifier.convertedCompute(row, cells, truth[0], truth[1], False, True, True)
    forecast = found["actualValues"][int(np.argmax(found[horizon]))]
    seconds["pooler"] += pooled - began
    seconds["memory"] += remembered - pooled
    seconds["classifier"] += time.clock() - remembered
    return forecast


for line in iter(sys.stdin.readline, ""):
    task, first, last = line.split()
    span, forecasts = range(int(first), int(last)), []
    if task == "pretrain":
        began = time.clock()
        for row in span:
            pooler.compute(bits[row], True, active)
        seconds = {"pretraining": time.clock() - began}
    else:
        seconds = {"pooler": 0, "memory": 0, "classifier": 0}
        forecasts = [step(row, seconds) for row in span]
    sys.stdout.write(json.dumps([seconds, forecasts]) + "\n")
    sys.stdout.flush()
