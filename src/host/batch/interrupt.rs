//! Stopping on a signal, with no temporary file left behind.

use std::io;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError};

/// Two flags that a signal handler shares with the code that writes files.
///
/// The handler sets `signal`, and then ends the process if `is_idle`. Otherwise the writes that are under way
/// end or are undone, no other starts, and the caller ends the process once it has control again.
#[derive(Clone, Debug)]
pub struct Interrupt {
    /// The number of the signal that has come, or 0.
    pub signal: Arc<AtomicUsize>,
    /// Whether there is no temporary file.
    pub is_idle: Arc<AtomicBool>,
    guards: Arc<Mutex<usize>>,
}

/// Makes a signal wait while a temporary file exists.
pub(super) struct SignalGuard<'a>(&'a Interrupt);

impl Default for Interrupt {
    fn default() -> Self {
        Self {
            signal: Arc::default(),
            is_idle: Arc::new(true.into()),
            guards: Arc::default(),
        }
    }
}

impl Interrupt {
    pub(super) fn is_signalled(&self) -> bool {
        self.signal.load(SeqCst) != 0
    }

    /// Fails if a signal has come. It clears `is_idle` before it looks, so no signal can slip in between.
    pub(super) fn guard(&self) -> io::Result<SignalGuard<'_>> {
        self.count_guards(|guards| guards + 1);
        let guard = SignalGuard(self);
        if self.is_signalled() {
            Err(io::ErrorKind::Interrupted.into())
        } else {
            Ok(guard)
        }
    }

    fn count_guards(&self, change: impl Fn(usize) -> usize) {
        let mut guards = self.guards.lock().unwrap_or_else(PoisonError::into_inner);
        *guards = change(*guards);
        self.is_idle.store(*guards == 0, SeqCst);
    }
}

impl Drop for SignalGuard<'_> {
    fn drop(&mut self) {
        self.0.count_guards(|guards| guards - 1);
    }
}
