"""Saves the columns that NuPIC predicts before each input. Runs under Python 2.7.

It takes the arguments of `nupic_peer`, whose memory it uses, and then the file to write.
"""

import sys

import numpy as np
from nupic_peer import inputs, memory, settings

predicted = np.zeros((len(inputs), settings["columns"]), bool)
for step, columns in enumerate(inputs):
    cells = np.array(memory.getPredictiveCells(), int)
    predicted[step, cells // settings["cells_per_column"]] = True
    memory.convertedCompute(np.sort(columns), True)
np.save(sys.argv[3], predicted)
