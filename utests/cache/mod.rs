//! Runs with the driver's cache of compiled kernels switched on.
