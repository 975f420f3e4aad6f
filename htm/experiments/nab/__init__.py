"""The Numenta Anomaly Benchmark: its files, its scoring, and any detector run over them."""

from htm.experiments.nab.corpus import File, files
from htm.experiments.nab.running import ledgers, report
from htm.experiments.nab.scoring import PROFILES, Ledger, Profile, Score

__all__ = ["PROFILES", "File", "Ledger", "Profile", "Score", "files", "ledgers", "report"]
