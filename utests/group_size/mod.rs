//! Work-group sizes that do not suit the hardware's own widths.

mod unaligned;
