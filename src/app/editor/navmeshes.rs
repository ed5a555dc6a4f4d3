//! A cache with one navmesh for each size of unit. A job builds a navmesh when it is first asked
//! for, and updates it when it is asked for again after the scenery has changed.

use std::sync::Arc;
use std::time::Duration;

use anyhow::anyhow;

use crate::app::document::{Document, Revision};
use crate::app::jobs::{self, Activity, Job};
use crate::walk::{WalkArea, Walker};

/// The most unit sizes whose navmeshes are cached at once.
const MAX_CACHED: usize = 32;

/// What is cached for a build that the user has cancelled, so that the overlays do not start it again.
const CANCELLED: &str = "building its navmesh was cancelled";

/// The result of one build.
#[derive(Clone)]
pub struct CachedNavMesh {
    /// The walker and the revision of the scenery that the navmesh was built for.
    pub key: (Walker, Revision),
    /// The navmesh, or the reason why it could not be built.
    pub area: Result<Arc<WalkArea>, String>,
}

impl CachedNavMesh {
    fn is_for(&self, walker: Walker) -> bool {
        let (built_for, _) = self.key;
        built_for == walker
    }
}

struct RunningBuild {
    key: (Walker, Revision),
    job: Job<WalkArea>,
}

#[derive(Default)]
pub struct NavMeshes {
    /// The newest navmesh comes first.
    cached: Vec<CachedNavMesh>,
    /// One build runs at a time, and only the user cancels it. Otherwise a scene that keeps changing
    /// would never get a navmesh.
    running: Option<RunningBuild>,
    /// How many builds have finished so far.
    pub builds: usize,
}

impl NavMeshes {
    /// The walker's newest navmesh, which may be out of date. If it is missing or out of date,
    /// and no build is running, this starts one and waits up to `timeout` for it.
    pub fn get(
        &mut self,
        document: &Arc<Document>,
        walker: Walker,
        timeout: Duration,
    ) -> Option<CachedNavMesh> {
        let key = (walker, document.revisions().scenery);
        if self.running.is_none() && self.cached.iter().all(|navmesh| navmesh.key != key) {
            let document = document.clone();
            let older = self.newest(walker).and_then(|navmesh| navmesh.area.ok());
            let job = Job::start("Building the navmesh", move |progress| {
                document
                    .walk_area(walker, older.as_deref(), progress)
                    .map_err(|cause| anyhow!(cause))
            });
            self.running = Some(RunningBuild { key, job });
            self.wait(timeout);
        }
        self.newest(walker)
    }

    fn newest(&self, walker: Walker) -> Option<CachedNavMesh> {
        self.cached.iter().find(|navmesh| navmesh.is_for(walker)).cloned()
    }

    /// Waits up to `timeout` for the running build. Its result replaces the walker's old navmesh.
    pub fn wait(&mut self, timeout: Duration) {
        let Some(build) = &self.running else { return };
        let Some(result) = build.job.wait(timeout) else { return };
        self.finish(build.key, result.map(Arc::new).map_err(|error| format!("{error:#}")));
        self.builds += 1;
    }

    fn finish(
        &mut self,
        key @ (walker, _): (Walker, Revision),
        area: Result<Arc<WalkArea>, String>,
    ) {
        for replaced in self.cached.extract_if(.., |navmesh| navmesh.is_for(walker)) {
            jobs::discard(replaced);
        }
        self.cached.insert(0, CachedNavMesh { key, area });
        self.cached.truncate(MAX_CACHED);
        self.running = None;
    }

    /// The progress of a build that has run long enough to be shown to the user.
    pub fn activity(&self) -> Option<Activity> {
        self.running.as_ref()?.job.activity()
    }

    /// Cancels the running build, and returns whether there was one. It starts again when the scenery changes, or
    /// after [`Self::forget_cancelled`].
    pub fn cancel(&mut self) -> bool {
        let Some(build) = &self.running else { return false };
        self.finish(build.key, Err(CANCELLED.to_owned()));
        true
    }

    pub fn forget_cancelled(&mut self) {
        self.cached
            .retain(|navmesh| navmesh.area.as_ref().err().is_none_or(|cause| cause != CANCELLED));
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_some()
    }
}
