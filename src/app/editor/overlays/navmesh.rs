//! The overlay of the navmesh, with a colour for each storey. A job makes its triangles and lines.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use glam::Vec3;

use super::Overlay;
use crate::Aabb;
use crate::app::document::{Revision, Unit};
use crate::app::editor::card::{Card, CardRow, DIGITS};
use crate::app::editor::commands::Toggle;
use crate::app::editor::context::Context;
use crate::app::editor::lines::faded;
use crate::app::editor::navmeshes::CachedNavMesh;
use crate::app::jobs::{Job, Latest};
use crate::app::limits::OVERLAY_CELLS;
use crate::app::render::draw_list::{OverlayShape, Rgba, overlay};
use crate::app::text;
use crate::walk::Walker;
use crate::walk::patches::Patch;

/// The storeys' colours from the lowest up. They repeat if there are more storeys.
const STOREY_COLORS: [Rgba; 4] =
    [[70, 214, 255, 255], [255, 214, 80, 255], [240, 130, 255, 255], [130, 240, 130, 255]];
/// All storeys are drawn, but only this many are in the legend, which would otherwise fill the
/// view.
const MAX_STOREYS_LISTED: usize = 6;
/// World units: how far an infinite floor is shown beyond the bounds of everything else.
const INFINITE_FLOOR_MARGIN: f32 = 20.0;

/// What a drawing of the navmesh depends on.
#[derive(PartialEq)]
struct DrawingKey {
    /// A build that was cancelled may succeed later, for the same walker and scenery.
    is_built: bool,
    walker: Walker,
    scenery: Revision,
    scene_bounds: Option<Aabb>,
}

#[derive(Default)]
pub struct NavMeshOverlay {
    /// The bounds around which an infinite floor is shown.
    scene_bounds: Option<Aabb>,
    drawing: Latest<DrawingKey, NavMeshDrawing>,
}

#[derive(Clone, Copy, Debug)]
pub struct Storey {
    /// The height of the storey's lowest floor.
    height: f32,
    color: Rgba,
}

struct NavMeshDrawing {
    shapes: Arc<[OverlayShape]>,
    /// From the lowest up.
    storeys: Vec<Storey>,
    /// False if the navmesh has more patches than are drawn.
    is_complete: bool,
}

impl NavMeshDrawing {
    fn new(navmesh: CachedNavMesh, scene_bounds: Option<Aabb>) -> Result<Self> {
        let (walker, _) = navmesh.key;
        let area = navmesh.area.map_err(|cause| anyhow!(cause))?;
        let min = scene_bounds.map_or(Vec3::ZERO, |bounds| bounds.min());
        let max = scene_bounds.map_or(Vec3::ZERO, |bounds| bounds.max());
        let region = Aabb::new(min - INFINITE_FLOOR_MARGIN, max + INFINITE_FLOOR_MARGIN)?;
        let mut patches: Vec<_> = area.patches(region).take(OVERLAY_CELLS + 1).collect();
        let is_complete = patches.len() <= OVERLAY_CELLS;
        patches.sort_by(|a, b| a.level.total_cmp(&b.level));

        let mut shapes = Vec::new();
        let mut storeys = Vec::<Storey>::new();
        for patch in patches {
            // A floor that the walker could stand under starts another storey.
            let height = patch.level as f32;
            if storeys.last().is_none_or(|storey| height - storey.height >= walker.height()) {
                let color = STOREY_COLORS[storeys.len() % STOREY_COLORS.len()];
                storeys.push(Storey { height, color });
            }
            draw_patch(&mut shapes, &patch, storeys[storeys.len() - 1].color);
        }
        Ok(Self { shapes: shapes.into(), storeys, is_complete })
    }
}

/// Fills a patch with a fan of triangles, and draws its walls as lines.
fn draw_patch(list: &mut Vec<OverlayShape>, Patch { corners, walls, .. }: &Patch, color: Rgba) {
    for edge in corners.windows(2).skip(1) {
        let triangle = [corners[0], edge[0], edge[1]].map(|corner| corner.as_vec3());
        list.push(overlay::triangle(triangle, faded(color, 70)).when_hidden(0.0));
    }
    for [from, to] in walls {
        list.push(overlay::line(from.as_vec3(), to.as_vec3(), color, 1.5).when_hidden(0.25));
    }
}

/// The walker whose navmesh is shown: that of the selected unit, or else of the first unit, or else
/// one of the default size.
fn shown_walker(cx: &Context) -> Walker {
    let first_unit = || cx.document().units().find_map(|unit| cx.unit(unit.slot));
    cx.active_unit().or_else(first_unit).unwrap_or(Unit::at(Vec3::ZERO)).walker
}

impl NavMeshOverlay {
    fn last_drawing(&self) -> Option<&NavMeshDrawing> {
        let (_, drawing) = self.drawing.last()?;
        drawing.as_ref().ok()
    }

    pub fn storeys(&self) -> &[Storey] {
        self.last_drawing().map_or(&[], |drawing| &drawing.storeys)
    }

    /// The reason why the navmesh is not shown, or is shown only in part.
    pub fn problem(&self) -> Option<String> {
        let (_, drawing) = self.drawing.last()?;
        match drawing {
            Ok(drawing) if drawing.is_complete => None,
            Ok(_) => Some("it is too large to show whole".to_owned()),
            Err(error) => Some(format!("{error:#}")),
        }
    }

    fn status_note(&self) -> String {
        if let Some(problem) = self.problem() {
            return format!("Not shown: {problem}.");
        }
        let Some((key, _)) = self.drawing.last() else { return "It is being built…".to_owned() };
        let radius = text::number(key.walker.radius(), DIGITS);
        let height = text::number(key.walker.height(), DIGITS);
        format!("Where the middle of a unit of radius {radius} and height {height} can be.")
    }
}

impl Overlay for NavMeshOverlay {
    fn update(&mut self, cx: &Context) {
        if !cx.settings.is_on(Toggle::NavMesh) {
            *self = Self::default();
            return;
        }
        // A moving object may widen the bounds in every frame, which would restart the job each
        // time.
        if cx.document().is_settled() || self.scene_bounds.is_none() {
            self.scene_bounds = cx.document().visible_bounds();
        }
        self.drawing.wait(cx.timeout);

        let Some(navmesh) = cx.navmesh(shown_walker(cx)) else { return };
        let (walker, scenery) = navmesh.key;
        let scene_bounds = self.scene_bounds;
        let is_built = navmesh.area.is_ok();
        self.drawing.ask(DrawingKey { is_built, walker, scenery, scene_bounds }, || {
            Job::start("Drawing the navmesh", move |_| NavMeshDrawing::new(navmesh, scene_bounds))
        });
        self.drawing.wait(cx.timeout);
    }

    fn is_busy(&self) -> bool {
        self.drawing.is_busy()
    }

    fn retained(&self) -> Option<Arc<[OverlayShape]>> {
        Some(self.last_drawing()?.shapes.clone())
    }

    fn card(&self, cx: &Context) -> Option<Card> {
        if !cx.settings.is_on(Toggle::NavMesh) {
            return None;
        }
        let storeys = self.storeys();
        let mut rows = Vec::new();
        for storey in storeys.iter().take(MAX_STOREYS_LISTED) {
            let height = cx.document().world_origin.coordinate(1, storey.height.into(), DIGITS);
            rows.push(CardRow::Legend(storey.color, format!("floors from height {height}"), ""));
        }
        if storeys.len() > MAX_STOREYS_LISTED {
            let unlisted = storeys.len() - MAX_STOREYS_LISTED;
            rows.push(CardRow::Note(format!("And {unlisted} more, in those colours again.")));
        }
        rows.push(CardRow::Note(self.status_note()));
        Some(Card { title: "Walkable area (navmesh)", rows })
    }
}
