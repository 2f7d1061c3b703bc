//! `cl_intel_unified_shared_memory`: memory that the host and devices reach by pointers.
