//! Chooses cases, and takes them through worker processes to their results.

mod bodies;
mod catalog;
pub mod devices;
mod driver;
mod environment;
mod executor;
mod in_process;
mod output;
mod pool;
mod process;
mod protocol;
mod quick;
mod routes;
mod scheduler;
pub mod scratch;
pub mod selection;
mod signals;
mod sink;
mod suite;
mod supervisor;
mod usage;
pub mod worker;

pub use catalog::{Catalog, Entry, Origin};
pub use environment::{DRIVER_VARIABLES, Environment, Wishes, set_own_variable, use_cold_caches};
pub use in_process::InProcess;
pub use protocol::Identity;
pub use quick::QuickList;
pub use scheduler::PROBE_RUN;
pub use sink::{Ended, KnownHang, Pass, Runner, Sink, try_out};
pub use suite::Suite;
pub use supervisor::{Limits, Supervisor};
