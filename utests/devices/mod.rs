//! Sub-devices, and contexts of several devices.
