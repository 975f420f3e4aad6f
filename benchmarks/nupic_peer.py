"""Times NuPIC's C++ temporal memory. Runs under Python 2.7, started by `benchmarks.engine`.

Reads the settings and a file of inputs; then, for each range of steps named on standard input,
prints the CPU seconds it took, and the number of segments.
"""

import json
import sys
import time

import numpy as np
from nupic.bindings.algorithms import TemporalMemory

settings, inputs = json.loads(sys.argv[1]), np.load(sys.argv[2]).astype(np.uint32)
memory = TemporalMemory(
    columnDimensions=(settings["columns"],),
    cellsPerColumn=settings["cells_per_column"],
    activationThreshold=settings["activation_threshold"],
    initialPermanence=settings["initial_permanence"],
    connectedPermanence=settings["connected_permanence"],
    minThreshold=settings["matching_threshold"],
    maxNewSynapseCount=settings["max_new_synapses"],
    permanenceIncrement=settings["increment"],
    permanenceDecrement=settings["decrement"],
    predictedSegmentDecrement=settings["punishment"],
    maxSegmentsPerCell=settings["max_segments_per_cell"],
    maxSynapsesPerSegment=settings["max_synapses_per_segment"],
)
for line in iter(sys.stdin.readline, ""):
    first, last = map(int, line.split())
    began = time.clock()
    for columns in inputs[first:last]:
        memory.convertedCompute(columns, True)
        memory.getPredictiveCells()
    sys.stdout.write(json.dumps([time.clock() - began, memory.connections.numSegments()]) + "\n")
    sys.stdout.flush()
