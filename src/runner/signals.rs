//! The signals that end a run in good order.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// Gives a flag that is set once one has come.
pub fn watch() -> std::io::Result<Arc<AtomicBool>> {
    let interrupted = Arc::new(AtomicBool::new(false));
    // Under `nohup`, a hang-up is to change nothing.
    let hang_up = Some(libc::SIGHUP).filter(|&signal| !is_ignored(signal));
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGQUIT].into_iter().chain(hang_up) {
        signal_hook::flag::register(signal, Arc::clone(&interrupted))?;
    }
    Ok(interrupted)
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: with no new action given, the call only fills in the plain struct.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
