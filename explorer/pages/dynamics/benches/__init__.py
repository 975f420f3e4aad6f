"""The benches, by their names in the address. One that borrows values follows their owners."""

from explorer.pages.dynamics.bench import Bench
from explorer.pages.dynamics.benches.array import ArrayBench
from explorer.pages.dynamics.benches.bridge import BridgeBench
from explorer.pages.dynamics.benches.criteria import CriteriaBench
from explorer.pages.dynamics.benches.dipole import DipoleBench
from explorer.pages.dynamics.benches.dual import DualBench
from explorer.pages.dynamics.benches.field import FieldBench
from explorer.pages.dynamics.benches.hierarchy import HierarchyBench
from explorer.pages.dynamics.benches.order import OrderBench
from explorer.pages.dynamics.benches.synapses import StanleyBench, WangHsuBench

BENCHES: dict[str, Bench] = {
    bench.name: bench
    for bench in (
        DipoleBench(),
        FieldBench(),
        ArrayBench(),
        StanleyBench(),
        WangHsuBench(),
        DualBench(),
        HierarchyBench(),
        OrderBench(),
        CriteriaBench(),
        BridgeBench(),
    )
}
