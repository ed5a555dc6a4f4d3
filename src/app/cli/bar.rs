//! A progress bar on standard error, for work that keeps a person at a terminal waiting.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::progress::Progress;

/// Work that takes less than this shows no bar.
const QUICK: Duration = Duration::from_millis(300);
const INTERVAL: Duration = Duration::from_millis(80);
const STEPS: u64 = 1000;

/// The bar is gone when this returns, so nothing that is printed next mixes with it.
pub fn with_bar<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    if !io::stderr().is_terminal() {
        return work(progress);
    }
    std::thread::scope(|scope| {
        let (_until_done, done) = channel::<()>();
        scope.spawn(move || {
            let goes_on = |wait| done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if !goes_on(QUICK) {
                return;
            }
            let style = ProgressStyle::with_template("{msg:20} {wide_bar} {percent:>3}%");
            let bar = ProgressBar::new(STEPS)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            loop {
                let stage = progress.get();
                bar.set_message(stage.name);
                bar.set_position((stage.share * STEPS as f32) as u64);
                if !goes_on(INTERVAL) {
                    return bar.finish_and_clear();
                }
            }
        });
        work(progress)
    })
}
