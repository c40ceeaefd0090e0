"""The two engines: the driver, the containers, and the bridge to Numba."""
