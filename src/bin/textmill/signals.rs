//! Ctrl-C and other fatal signals end the process at once, unless that would leave a temporary file or lose
//! what was typed.

use std::ffi::c_int;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGINT, SIGTERM, TERM_SIGNALS};
use signal_hook::flag;
use textmill::batch::Interrupt;

static INTERRUPT: OnceLock<Interrupt> = OnceLock::new();

/// Lets a signal cancel the writing of files cleanly. The first call installs the handlers.
pub fn interrupt() -> &'static Interrupt {
    INTERRUPT.get_or_init(|| {
        let interrupt = Interrupt::default();
        for signal in [SIGINT, SIGTERM].into_iter().chain(other_fatal_signals()) {
            // A signal that can't be caught ends the process as it always did.
            let _ = flag::register_usize(signal, interrupt.signal.clone(), signal as usize)
                .and_then(|_| {
                    flag::register_conditional_default(signal, interrupt.is_idle.clone())
                });
        }
        interrupt
    })
}

/// Ends the process by the signal that came during a write, if one did.
pub fn exit_if_signalled() {
    let signal = INTERRUPT.get().map(|it| it.signal.load(Ordering::SeqCst));
    if let Some(signal @ 1..) = signal {
        let _ = signal_hook::low_level::emulate_default_handler(signal as c_int);
    }
}

/// From now on, a fatal signal only sets the returned flag.
///
/// This is for a command that must still save its work, which [`interrupt`] would cancel.
pub fn catch() -> io::Result<Arc<AtomicBool>> {
    let is_signalled = Arc::new(AtomicBool::new(false));
    #[cfg(unix)]
    for signal in [libc::SIGHUP, libc::SIGXCPU] {
        flag::register(signal, is_signalled.clone())?;
    }
    for &signal in TERM_SIGNALS {
        flag::register(signal, is_signalled.clone())?;
    }
    Ok(is_signalled)
}

/// Makes a write past `ulimit -f` fail as on a full disk. By default, it would end the process on the spot.
#[cfg(unix)]
pub fn survive_file_size_limit() {
    // SAFETY: this installs no function.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

/// A closed terminal, Ctrl-\ and a limit on processor time, less those that `nohup` or a shell has had ignored.
#[cfg(unix)]
fn other_fatal_signals() -> Vec<c_int> {
    let mut signals = vec![libc::SIGHUP, libc::SIGQUIT, libc::SIGXCPU];
    // SAFETY: neither call installs a function, and the second puts back what the first found.
    signals.retain(|&signal| unsafe {
        let disposition = libc::signal(signal, libc::SIG_IGN);
        libc::signal(signal, disposition);
        disposition != libc::SIG_IGN
    });
    signals
}

#[cfg(not(unix))]
fn other_fatal_signals() -> Vec<c_int> {
    Vec::new()
}
