"""What detectors inherit: the interface, the four kinds of input, and ways of learning online."""
