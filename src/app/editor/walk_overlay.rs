//! The walkable area, drawn in a colour for each storey.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::Editor;
use super::marks::faded;
use crate::Aabb;
use crate::app::document::Unit;
use crate::app::draw::{Mark, Rgba};
use crate::app::limits::OVERLAY_CELLS;
use crate::inspect::{self, Patch};
use crate::walk::{WalkArea, Walker};

/// From the lowest up, and then round again.
const STOREY_COLORS: [Rgba; 4] =
    [[70, 214, 255, 255], [255, 214, 80, 255], [240, 130, 255, 255], [130, 240, 130, 255]];

/// World units of an endless floor that are shown beyond everything else.
const PAST_THE_SCENE: f32 = 20.0;

#[derive(Clone, Debug, Default)]
pub struct WalkOverlay {
    is_on: bool,
    made_for: Option<(Walker, u64)>,
    /// The scene's when it was made. An endless floor is shown only around them.
    bounds: Option<Aabb>,
    marks: Arc<[Mark]>,
    /// The lowest floor of each, and its colour.
    pub storeys: Vec<(f32, Rgba)>,
    /// Why nothing, or not all, is shown.
    pub problem: Option<String>,
}

impl WalkOverlay {
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    /// Whose area it shows.
    pub fn walker(&self) -> Option<Walker> {
        self.made_for.map(|(walker, _)| walker)
    }

    pub(super) fn toggle(&mut self) {
        *self = Self { is_on: !self.is_on, ..Self::default() };
    }

    pub(super) fn marks(&self) -> Arc<[Mark]> {
        self.marks.clone()
    }

    fn of(area: &WalkArea, walker: Walker, bounds: Aabb) -> Self {
        let mut patches: Vec<_> = inspect::patches(area, bounds).take(OVERLAY_CELLS + 1).collect();
        let problem =
            (patches.len() > OVERLAY_CELLS).then(|| "it is too large to show whole".to_owned());
        patches.sort_by(|a, b| a.level.total_cmp(&b.level));
        let (mut marks, mut storeys) = (Vec::new(), Vec::<(f32, Rgba)>::new());
        for Patch { corners, walls, level } in patches {
            // A floor that the walker could stand under starts another storey.
            if storeys.last().is_none_or(|&(lowest, _)| level as f32 - lowest >= walker.height()) {
                storeys.push((level as f32, STOREY_COLORS[storeys.len() % STOREY_COLORS.len()]));
            }
            let color = storeys[storeys.len() - 1].1;
            let triangle =
                |pair: &[DVec3]| [corners[0], pair[0], pair[1]].map(|corner| corner.as_vec3());
            marks.extend(
                corners
                    .windows(2)
                    .skip(1)
                    .map(|pair| Mark::triangle(triangle(pair), faded(color, 70)).when_hidden(0.0)),
            );
            marks.extend(walls.iter().map(|[from, to]| {
                Mark::line(from.as_vec3(), to.as_vec3(), color, 1.5).when_hidden(0.25)
            }));
        }
        Self { marks: marks.into(), storeys, problem, ..Self::default() }
    }
}

impl Editor {
    pub fn walk_overlay(&self) -> &WalkOverlay {
        &self.walk_overlay
    }

    /// For the selected unit, or else the first, or else one of the default size.
    pub(super) fn refresh_walk_overlay(&mut self) {
        if !self.walk_overlay.is_on {
            return;
        }
        let first = || self.original().units().find_map(|unit| self.unit(unit.slot));
        let walker = self.active_unit().or_else(first).unwrap_or(Unit::at(Vec3::ZERO)).walker;
        let made_for = Some((walker, self.store.scenery()));
        let bounds = self.original().visible_bounds();
        // A unit on the move may widen them in every frame.
        let has_its_bounds =
            self.walk_overlay.bounds == bounds || self.is_moving() || self.is_dragging();
        if self.walk_overlay.made_for == made_for && has_its_bounds {
            return;
        }
        let [min, max] = bounds.map_or([Vec3::ZERO; 2], |bounds| [bounds.min(), bounds.max()]);
        let made = self.units.areas.get(&self.store, walker).and_then(|area| {
            let bounds = Aabb::new(min - PAST_THE_SCENE, max + PAST_THE_SCENE)
                .map_err(|error| error.to_string())?;
            Ok(WalkOverlay::of(&area, walker, bounds))
        });
        let made =
            made.unwrap_or_else(|cause| WalkOverlay { problem: Some(cause), ..Default::default() });
        self.walk_overlay = WalkOverlay { is_on: true, made_for, bounds, ..made };
    }
}
