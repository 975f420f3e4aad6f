"""NuPIC's C++ temporal memory with our settings. For the scripts that run under Python 2.7."""

from nupic.bindings.algorithms import TemporalMemory


def memory_with(settings):  # noqa: ANN001, ANN201 (Python 2)
    return TemporalMemory(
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
