"""Times NuPIC's C++ temporal memory. Runs under Python 2.7, started by `benchmarks.engine`.

Reads the settings and a file of inputs; then, for each range of steps named on standard input,
prints the CPU seconds it took, and the number of segments.
"""

import json
import sys
import time

import numpy as np
from nupic_memory import memory_with

settings, inputs = json.loads(sys.argv[1]), np.load(sys.argv[2]).astype(np.uint32)
memory = memory_with(settings)
for line in iter(sys.stdin.readline, ""):
    first, last = map(int, line.split())
    began = time.clock()
    for columns in inputs[first:last]:
        memory.convertedCompute(columns, True)
        memory.getPredictiveCells()
    sys.stdout.write(json.dumps([time.clock() - began, memory.connections.numSegments()]) + "\n")
    sys.stdout.flush()
