//! Work on several threads: many jobs on a pool, or one large text on two.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, OnceLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use crate::error::Result;
use crate::reader::{Buffers, Pipeline, in_turn};

/// A text of this many stretches is worth a second thread.
const STRETCHES_FOR_TWO: usize = 8;
/// A block of this size comes zeroed from the system, and no page of it is touched until it is read into.
#[cfg(unix)]
pub const HUGE_FILE: usize = 32 << 20;
/// For each thread, how many results may wait to be taken.
const BACKLOG: usize = 64;

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// Runs `work` for each number below `count`, on up to `threads` threads. Gives `take` each number with its
/// result, in order and on this thread, until it breaks.
pub fn in_order<T: Send>(
    count: usize,
    threads: usize,
    work: impl Fn(usize) -> T + Sync,
    mut take: impl FnMut(usize, T) -> ControlFlow<()>,
) {
    let threads = threads.min(count);
    // If the system has no threads to spare, this one does it all.
    let pool = if threads > 1 {
        ThreadPoolBuilder::new().num_threads(threads).build().ok()
    } else {
        None
    };
    let Some(pool) = pool else {
        let _ = (0..count).try_for_each(|number| take(number, work(number)));
        return;
    };
    let _ = (0..count).step_by(BACKLOG * threads).try_for_each(|first| {
        let numbers = first..count.min(first + BACKLOG * threads);
        let results: Vec<T> =
            pool.install(|| numbers.into_par_iter().with_max_len(1).map(&work).collect());
        (first..)
            .zip(results)
            .try_for_each(|(number, result)| take(number, result))
    });
}

/// The schedule for one large text. Each of two threads takes a stretch through all three steps: speculating
/// needs no turn, and one can read while the other consumes.
///
/// A step takes some tens of microseconds, and its data must stay in one core's cache, which a pool's
/// queue of tasks doesn't see to.
pub fn on_two_threads(pipeline: Pipeline) -> Result<()> {
    if pipeline.stretches < STRETCHES_FOR_TWO || cores() == 1 {
        return in_turn(pipeline);
    }
    let read = Turns::new(pipeline.read);
    let consume = Turns::new(pipeline.consume);
    let claimed = AtomicUsize::new(0);
    let failure = OnceLock::new();
    twice_at_once(|| {
        let mut buffers = Buffers::default();
        while failure.get().is_none() {
            let number = claimed.fetch_add(1, Ordering::Relaxed);
            if number >= pipeline.stretches {
                break;
            }
            (pipeline.speculate)(number, &mut buffers);
            let outcome = read.take(number, |read| read(&mut buffers));
            consume.take(number, |consume| {
                if failure.get().is_none()
                    && let Err(error) = outcome.and_then(|()| consume(&mut buffers))
                {
                    failure.get_or_init(|| error);
                }
            });
        }
    });
    failure.into_inner().map_or(Ok(()), Err)
}

/// Reads a huge file. Half of the time goes on getting fresh memory, which two threads can share.
#[cfg(unix)]
pub fn read_on_two_threads(
    file: &std::fs::File,
    size: usize,
    bytes: &mut Vec<u8>,
) -> std::io::Result<()> {
    use std::os::unix::fs::FileExt;

    bytes.shrink_to_fit();
    *bytes = vec![0; size];
    let halves = Mutex::new(
        bytes
            .chunks_mut(size.div_ceil(2))
            .zip([0, size.div_ceil(2)]),
    );
    let next_half = || halves.lock().expect("taking one can't panic").next();
    let failure = OnceLock::new();
    twice_at_once(|| {
        while let Some((half, start)) = next_half() {
            if let Err(cause) = file.read_exact_at(half, start as u64) {
                failure.get_or_init(|| cause);
            }
        }
    });
    failure.into_inner().map_or(Ok(()), Err)
}

/// Runs `work` here and, if the system has a thread to spare, there as well.
fn twice_at_once(work: impl Fn() + Sync) {
    thread::scope(|scope| {
        let (starting, started) = mpsc::channel::<()>();
        let _ = thread::Builder::new().spawn_scoped(scope, || {
            drop(starting);
            work();
        });
        // A new thread may be queued behind this one for milliseconds. Sleeping lets it start, and this
        // one wakes on a free core.
        let _ = started.recv();
        work();
    });
}

/// A value that numbered jobs use one at a time, in order.
struct Turns<T> {
    due: AtomicUsize,
    value: Mutex<T>,
    sleepers: AtomicUsize,
    moved_on: Condvar,
}

impl<T> Turns<T> {
    /// Most waits are shorter than going to sleep and waking would be.
    const SPIN: Duration = Duration::from_micros(100);

    fn new(value: T) -> Self {
        Self {
            due: AtomicUsize::new(0),
            value: Mutex::new(value),
            sleepers: AtomicUsize::new(0),
            moved_on: Condvar::new(),
        }
    }

    /// Waits until every job before this one has had its turn.
    fn take<R>(&self, job: usize, act: impl FnOnce(&mut T) -> R) -> R {
        let is_early = || self.due.load(Ordering::Acquire) != job;
        let arrived = Instant::now();
        while is_early() && arrived.elapsed() < Self::SPIN {
            std::hint::spin_loop();
        }
        let mut value = self.value.lock().expect("an earlier job panicked");
        if is_early() {
            self.sleepers.fetch_add(1, Ordering::Relaxed);
            value = self
                .moved_on
                .wait_while(value, |_| is_early())
                .expect("an earlier job panicked");
            self.sleepers.fetch_sub(1, Ordering::Relaxed);
        }
        // These wait for the lock, so they go on once `act` is done, or learn that it panicked.
        if self.sleepers.load(Ordering::Relaxed) > 0 {
            self.moved_on.notify_all();
        }
        let result = act(&mut value);
        self.due.store(job + 1, Ordering::Release);
        result
    }
}
