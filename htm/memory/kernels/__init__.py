"""The compiled engine. Kernels trust their input: `TemporalMemory` checks it first."""
