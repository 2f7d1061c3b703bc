//! Verdicts and reports, through `run_utests --report` on result files written here. No driver is needed.

mod baselines;
mod comparing;
mod coverage;
mod describe;
mod details;
mod folder;
mod groups;
mod html;
mod names;
mod outputs;
mod released;
mod snapshots;
