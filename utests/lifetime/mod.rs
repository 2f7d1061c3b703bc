//! When objects are destroyed, and that nothing of them stays behind.
