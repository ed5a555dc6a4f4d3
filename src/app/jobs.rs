//! Jobs, which keep slow work off the window's thread.
//!
//! A [`Job`] has a thread of its own, reports progress, and has exactly one outcome: a complete result or an error.
//! A panic in the job becomes such an error. The window polls jobs and never waits for one, whereas commands and
//! tests always wait.
//!
//! Cancelling is cooperative: dropping a job makes its next progress report fail. Work that reports no progress
//! therefore runs to its end.
//!
//! These are jobs: loads, saves, recovery, navmeshes, the search for why a unit cannot get somewhere, rectangle
//! selections, searches in the outliner, fits, diagnoses, live verification and large edits. `editor/store/queue.rs`
//! decides which edits are large.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use crate::progress::{Cancelled, Progress, ProgressReport};

/// A job that is done within this time gets no progress bar.
pub const QUICK: Duration = Duration::from_millis(200);

/// What the progress bar of a running job shows.
#[derive(Clone, Debug)]
pub struct Activity {
    pub title: String,
    pub stage: ProgressReport,
}

/// Work that is running on its own thread. Dropping the job cancels it.
pub struct Job<T> {
    title: String,
    began: Instant,
    progress: Progress,
    outcome: Receiver<Result<T>>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(
        title: impl Into<String>,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) -> Self {
        let progress = Progress::default();
        let (sender, outcome) = channel();
        let thread_progress = progress.clone();
        let thread_sender = sender.clone();
        let run = move || {
            // Sending fails only if the job has been dropped, and then nobody wants the outcome.
            _ = thread_sender.send(catching_panics(|| work(&thread_progress)));
        };
        if let Err(error) = thread::Builder::new().spawn(run) {
            _ = sender.send(Err(anyhow!("cannot start a thread: {error}")));
        }
        Self { title: title.into(), began: Instant::now(), progress, outcome }
    }

    /// Waits up to `timeout` for the job's outcome. Only one call ever returns it.
    pub fn wait(&self, timeout: Duration) -> Option<Result<T>> {
        self.outcome.recv_timeout(timeout).ok()
    }

    /// `None` until the job has run long enough to be worth showing.
    pub fn activity(&self) -> Option<Activity> {
        if self.began.elapsed() < QUICK {
            return None;
        }
        Some(Activity { title: self.title.clone(), stage: self.progress.get() })
    }

    /// Asks the job to stop. Unlike dropping it, this lets the caller wait and learn whether it did stop.
    pub fn cancel(&self) {
        self.progress.cancel();
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// A result that a job recomputes whenever its input changes. A key, such as a revision, identifies the input.
pub struct Latest<K, T> {
    running: Option<(K, Job<T>)>,
    done: Option<(K, Result<T>)>,
}

impl<K, T> Default for Latest<K, T> {
    fn default() -> Self {
        Self { running: None, done: None }
    }
}

impl<K: PartialEq, T: Send + 'static> Latest<K, T> {
    /// Starts a job for `key`, unless one is running or has finished. A job for any other key is cancelled.
    pub fn ask(&mut self, key: K, start: impl FnOnce() -> Job<T>) {
        self.running.take_if(|(running_key, _)| *running_key != key);
        let is_done = self.done.as_ref().is_some_and(|(done_key, _)| *done_key == key);
        if self.running.is_none() && !is_done {
            self.running = Some((key, start()));
        }
    }

    /// [`Self::ask`] and [`Self::wait`] for a key that may change in every frame. A job for an earlier key runs to its end
    /// first, so results keep coming.
    pub fn follow(&mut self, key: K, timeout: Duration, start: impl FnOnce() -> Job<T>) {
        self.wait(timeout);
        if !self.is_busy() {
            self.ask(key, start);
            self.wait(timeout);
        }
    }

    /// Waits up to `timeout` for the running job, and returns whether its result has just arrived.
    pub fn wait(&mut self, timeout: Duration) -> bool {
        let Some(outcome) = self.running.as_ref().and_then(|(_, job)| job.wait(timeout)) else {
            return false;
        };
        self.done = self.running.take().map(|(key, _)| (key, outcome));
        true
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_some()
    }

    /// The last result and its key. It is kept until the next result arrives.
    pub fn last(&self) -> Option<&(K, Result<T>)> {
        self.done.as_ref()
    }
}

/// Runs `work(core, cores)` on every core. A panic on any of them is passed on, so no result is missing.
pub fn on_all_cores<T: Send>(work: impl Fn(usize, usize) -> T + Sync) -> Vec<T> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let work = &work;
    thread::scope(|scope| {
        let threads = Vec::from_iter((0..cores).map(|core| scope.spawn(move || work(core, cores))));
        let results = threads.into_iter().map(|thread| thread.join());
        results.map(|result| result.unwrap_or_else(|panic| resume_unwind(panic))).collect()
    })
}

/// Maps some items on all cores, and keeps their order. `stage` names the work in the progress reports.
pub fn map_on_all_cores<Item: Sync, T: Send>(
    items: &[Item],
    stage: &'static str,
    progress: &Progress,
    map: impl Fn(&Item) -> T + Sync,
) -> Result<Vec<T>, Cancelled> {
    // Each core takes the next item when it is free, since one item may take as long as all the others.
    let next = AtomicUsize::new(0);
    let work = |_, _| {
        let mut mapped = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { return Ok(mapped) };
            progress.set(stage, index as f32 / items.len() as f32)?;
            mapped.push((index, map(item)));
        }
    };
    let per_core = if items.len() > 1 { on_all_cores(work) } else { vec![work(0, 1)] };
    let mut indexed = Vec::with_capacity(items.len());
    for mapped in per_core {
        indexed.extend(mapped?);
    }
    indexed.sort_by_key(|&(index, _)| index);
    Ok(indexed.into_iter().map(|(_, value)| value).collect())
}

/// Drops a large value on another thread, so that freeing it does not hold up this one.
pub fn discard(value: impl Send + 'static) {
    _ = thread::Builder::new().spawn(move || drop(value));
}

/// Runs `work`, and converts a panic in it into an error.
pub fn catching_panics<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let literal = panic.downcast_ref::<&str>().copied();
        let message = literal.or(panic.downcast_ref::<String>().map(String::as_str));
        Err(anyhow!("an internal fault: {}", message.unwrap_or_default()))
    })
}
