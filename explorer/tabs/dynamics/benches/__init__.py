"""The benches, by their names in the address. One that borrows values follows their owners."""

from explorer.tabs.dynamics.bench import Bench
from explorer.tabs.dynamics.benches.array import ArrayBench
from explorer.tabs.dynamics.benches.bridge import BridgeBench
from explorer.tabs.dynamics.benches.criteria import CriteriaBench
from explorer.tabs.dynamics.benches.dipole import DipoleBench
from explorer.tabs.dynamics.benches.dual import DualBench
from explorer.tabs.dynamics.benches.field import FieldBench
from explorer.tabs.dynamics.benches.hierarchy import HierarchyBench
from explorer.tabs.dynamics.benches.order import OrderBench
from explorer.tabs.dynamics.benches.synapses import StanleyBench, WangHsuBench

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
