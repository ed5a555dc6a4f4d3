//! Work on a thread of its own, which is cancelled when nobody waits for it any more.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::app::progress::{Progress, Stage};

pub struct Task<T> {
    progress: Progress,
    outcome: Receiver<Result<T>>,
}

impl<T: Send + 'static> Task<T> {
    pub fn start(work: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Result<Self> {
        let (progress, (sender, outcome)) = (Progress::default(), channel());
        let told = progress.clone();
        let work = move || _ = sender.send(work(&told));
        std::thread::Builder::new().spawn(work).context("cannot start a thread")?;
        Ok(Self { progress, outcome })
    }

    pub fn stage(&self) -> Stage {
        self.progress.get()
    }

    /// `None` if it takes longer than that.
    pub fn wait(&self, patience: Duration) -> Result<Option<T>> {
        match self.outcome.recv_timeout(patience) {
            Ok(outcome) => outcome.map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => bail!("the work stopped early"),
        }
    }

    pub fn poll(&self) -> Result<Option<T>> {
        self.wait(Duration::ZERO)
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
