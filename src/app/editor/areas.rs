//! Walkable areas, each made when it is first asked for and kept until the scenery changes.

use std::sync::Arc;

use super::store::Store;
use crate::walk::{WalkArea, Walker};

/// Sizes of unit that are kept at once.
const MAX_KEPT: usize = 8;

/// Or why there is none.
pub type Area = Result<Arc<WalkArea>, String>;

#[derive(Default)]
pub struct Areas {
    scenery: u64,
    kept: Vec<(Walker, Area)>,
    /// How many have been made in all.
    pub made: usize,
}

impl Areas {
    pub fn get(&mut self, store: &Store, walker: Walker) -> Area {
        if std::mem::replace(&mut self.scenery, store.scenery()) != store.scenery() {
            self.kept.clear();
        }
        if let Some((_, area)) = self.kept.iter().find(|(other, _)| *other == walker) {
            return area.clone();
        }
        let area = store.original().walk_area(walker).map(Arc::new);
        self.kept.insert(0, (walker, area.clone()));
        self.kept.truncate(MAX_KEPT);
        self.made += 1;
        area
    }
}
