//! The heap: huge pages, and an error in place of a crash when it runs out.
//!
//! Taking fresh memory 4 KB at a time is a quarter of a typical run.

use std::alloc::{GlobalAlloc, Layout, System};

const HUGE_PAGE: usize = 2 << 20;
/// The most that glibc lets one block of its heap be. It maps a larger one by itself.
const HEAP_BLOCK: usize = 32 << 20;

/// The system's allocator, with huge pages for large blocks.
struct HugePages;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

/// Takes the system allocator's result, which is null if memory has run out, and returns it.
fn after_allocating(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() {
        report_next_abort();
    } else if size >= HUGE_PAGE {
        ask_for_huge_pages(block, size);
    }
    block
}

fn ask_for_huge_pages(block: *mut u8, size: usize) {
    // SAFETY: asking for the page size has no conditions, and this advice changes no memory's contents.
    unsafe {
        let lead = block.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
        libc::madvise(
            block.wrapping_sub(lead).cast(),
            lead + size,
            libc::MADV_HUGEPAGE,
        );
    }
}

/// Rust aborts unless the caller handles the lack of memory. This turns that abort into a message and status 1.
#[cold]
fn report_next_abort() {
    extern "C" fn fail(_signal: libc::c_int) {
        const MESSAGE: &str =
            "error: there is not enough memory for this; no output file was left half written\n";
        // SAFETY: both calls may be made in a signal's handler, and the message lasts.
        unsafe {
            libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
            libc::_exit(1);
        }
    }
    // SAFETY: the handler has the signature that `signal` wants, and allocates nothing.
    unsafe { libc::signal(libc::SIGABRT, fail as *const () as libc::sighandler_t) };
}

// SAFETY: each method hands its arguments, and so its caller's promises, to `System`, and returns its result.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        after_allocating(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        after_allocating(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        after_allocating(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Starts the heap with a region of huge pages, so that small blocks come from them too.
pub fn prepare() {
    // SAFETY: no other thread runs yet, and these only tune the allocator.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, HEAP_BLOCK as i32);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * HEAP_BLOCK as i32);
    }
    let region: Vec<u8> = std::hint::black_box(Vec::with_capacity(HEAP_BLOCK - HUGE_PAGE));
    // What lies before the first huge page's boundary would come in small pages, so it is never used.
    let lead = region.as_ptr().align_offset(HUGE_PAGE);
    drop(region);
    std::hint::black_box(Vec::<u8>::with_capacity(lead)).leak();
    // Past that region, a large block is mapped by itself, so that it grows with no copy and leaves no hole.
    // SAFETY: as above.
    unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, 2 * HUGE_PAGE as i32) };
}

/// Has every thread use that region. This suits one file's two threads, and not a pool's, which would wait for each other.
pub fn share() {
    // SAFETY: this only tunes the allocator.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
}
