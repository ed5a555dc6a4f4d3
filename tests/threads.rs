//! The limit on threads. It holds for a whole process, so this test has one to itself.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use raypick::{Mesh, Ray, Scene, Sphere};

/// The threads that have ever asked for as much memory as a BVH's node takes, aligned as that is.
static BUILDERS: AtomicUsize = AtomicUsize::new(0);

struct CountingThreads;

#[global_allocator]
static ALLOCATOR: CountingThreads = CountingThreads;

// SAFETY: every call goes to `System` unchanged.
unsafe impl GlobalAlloc for CountingThreads {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        thread_local!(static IS_COUNTED: Cell<bool> = const { Cell::new(false) });
        if layout.align() == 64 && layout.size() >= 256 && !IS_COUNTED.replace(true) {
            BUILDERS.fetch_add(1, Relaxed);
        }
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
fn with_a_limit_of_one_all_is_built_on_the_calling_thread_and_picks_the_same() {
    let place = |nth: u32| [nth % 53, nth % 59, nth % 61].map(|at| at as f32);
    let picks = || {
        let mut scene = Scene::new();
        scene.insert_all((0..60_000).map(|nth| Sphere::new(place(nth), 0.1).unwrap()));
        scene.insert(
            Mesh::from_buffers((0..90_000).map(place), &Vec::from_iter(0..90_000u32)).unwrap(),
        );
        Vec::from_iter(
            (0..99).map(|nth| scene.pick(&Ray::new([-9.0; 3], place(nth * 97 + 1)).unwrap())),
        )
    };
    raypick::set_max_threads(1);
    let alone = picks();
    assert_eq!(BUILDERS.load(Relaxed), 1);
    assert!(alone.iter().flatten().count() > 20);

    raypick::set_max_threads(usize::MAX);
    let has_cores = std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
    // On a busy machine the calling thread may finish before another gets a turn.
    let is_shared = (0..20).any(|_| {
        assert_eq!(picks(), alone);
        BUILDERS.load(Relaxed) > 1
    });
    assert_eq!(is_shared, has_cores);
}
