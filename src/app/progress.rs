//! How far some long work has come, told by one thread and read by another.

use std::sync::Mutex;

/// Steps between two reports, so that counting costs next to nothing.
const STEPS_PER_REPORT: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    pub name: &'static str,
    /// Of the whole work, from 0 to 1.
    pub share: f32,
}

#[derive(Debug)]
pub struct Progress(Mutex<Stage>);

impl Default for Progress {
    fn default() -> Self {
        Self(Mutex::new(Stage { name: "Opening", share: 0.0 }))
    }
}

impl Progress {
    pub fn set(&self, name: &'static str, share: f32) {
        *self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner) = Stage { name, share };
    }

    pub fn get(&self) -> Stage {
        *self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    /// Going through `steps` takes the work from where it is to the share `end`.
    pub fn follow<Steps: ExactSizeIterator>(
        &self,
        name: &'static str,
        end: f32,
        steps: Steps,
    ) -> impl ExactSizeIterator<Item = Steps::Item> {
        let (start, count) = (self.get().share, steps.len() as f32);
        steps.enumerate().map(move |(done, step)| {
            if done % STEPS_PER_REPORT == 0 {
                self.set(name, start + (end - start) * done as f32 / count);
            }
            step
        })
    }
}
