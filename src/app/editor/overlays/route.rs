//! The path that the selected unit would take to the cursor, and its line of sight.

use glam::Vec3;

use super::Overlay;
use crate::app::document::{Revision, Unit};
use crate::app::editor::card::{Card, CardRow, DIGITS};
use crate::app::editor::commands::ToolKind;
use crate::app::editor::context::Context;
use crate::app::editor::lines::{self, KEYLINE, PATH_COLOR, SHORT_PATH_COLOR, WHITE, faded};
use crate::app::render::draw_list::{OverlayShape, Rgba, overlay};
use crate::app::text;
use crate::app::view::View;
use crate::walk::{Path, Sight, WalkArea, WalkError};

/// World units: how much of a blocking edge is drawn on each side of the line of sight.
const MAX_EDGE_LENGTH: f32 = 6.0;
/// World units: a shorter path is only the rounding of where the unit stands.
const MIN_SHOWN_LENGTH: f32 = 1e-3;
const BLOCKED_COLOR: Rgba = [255, 92, 92, 255];

#[derive(Default)]
pub struct RouteOverlay(pub Option<Route>);

/// What a route depends on.
#[derive(PartialEq)]
struct RouteQuery {
    unit: Unit,
    goal: Vec3,
    scenery: Revision,
}

pub struct Route {
    query: RouteQuery,
    /// Whether there is a navmesh, but the unit is not on it.
    has_bad_start: bool,
    /// The path and the line of sight, or the reason why the unit cannot walk.
    pub path_and_sight: Result<(Path, Sight), String>,
}

impl RouteQuery {
    /// `None` unless a unit is selected and the cursor is free to point at a goal.
    fn at_cursor(cx: &Context) -> Option<Self> {
        let tool_selects = matches!(
            cx.settings.tool,
            ToolKind::Select
                | ToolKind::Move
                | ToolKind::Rotate
                | ToolKind::Scale
                | ToolKind::Place
        );
        if !tool_selects || cx.gesture.is_dragging() || cx.is_over_handle {
            return None;
        }
        let unit = cx.active_unit()?;
        let goal = cx.picker().pick_past_units(&cx.picks.hover?.pick.ray)?.point;
        Some(Self { unit, goal, scenery: cx.document().revisions().scenery })
    }

    fn solve(&self, area: &WalkArea) -> Result<(Path, Sight), WalkError> {
        let start = self.unit.position;
        Ok((area.path(start, self.goal)?, area.sight(start, self.goal)?))
    }
}

impl Route {
    /// `None` while the navmesh is being built.
    fn find(cx: &Context, query: RouteQuery) -> Option<Self> {
        let navmesh = cx.navmesh(query.unit.walker)?;
        let has_navmesh = navmesh.area.is_ok();
        let found = navmesh.area.and_then(|area| {
            let Unit { position, walker, .. } = query.unit;
            query
                .solve(&area)
                .map_err(|error| cx.document().explain_walk_error(error, position, walker))
        });
        Some(Self { query, has_bad_start: has_navmesh && found.is_err(), path_and_sight: found })
    }
}

/// Draws the edge that blocks the line of sight, and the point where the line crosses it.
fn draw_blocking_edge(list: &mut Vec<OverlayShape>, crossing: Vec3, edge: [Vec3; 2]) {
    let [from, to] = edge.map(|end| crossing + (end - crossing).clamp_length_max(MAX_EDGE_LENGTH));
    for (color, width) in [(KEYLINE, 6.0), (BLOCKED_COLOR, 4.0)] {
        list.push(overlay::line(from, to, color, width).when_hidden(0.6));
        list.push(overlay::point(crossing, color, width + 6.0).when_hidden(0.6));
    }
}

fn legend(color: Rgba, meaning: &str) -> CardRow {
    CardRow::Legend(color, meaning.into(), "")
}

fn path_legend(path: &Path) -> CardRow {
    let has_length = path.length >= MIN_SHOWN_LENGTH;
    let length = text::number(if has_length { path.length } else { 0.0 }, DIGITS);
    if path.reached {
        legend(PATH_COLOR, &format!("path of {length}"))
    } else if has_length {
        legend(SHORT_PATH_COLOR, &format!("no way: stops after {length}"))
    } else {
        legend(SHORT_PATH_COLOR, "no way: as near as it gets")
    }
}

fn sight_legend(sight: &Sight) -> CardRow {
    match sight {
        Sight::Clear => legend(WHITE, "in sight: no search"),
        Sight::Blocked { .. } => legend(BLOCKED_COLOR, "sight crosses this edge"),
        Sight::OtherStorey { .. } => legend(BLOCKED_COLOR, "sight ends on another storey"),
    }
}

impl Overlay for RouteOverlay {
    fn update(&mut self, cx: &Context) {
        let Some(query) = RouteQuery::at_cursor(cx) else {
            self.0 = None;
            return;
        };
        // Why a unit cannot start does not depend on its goal, and takes a while to find out.
        let is_answered = |route: &Route| {
            let has_same_start =
                route.query.unit == query.unit && route.query.scenery == query.scenery;
            route.query == query || has_same_start && route.has_bad_start
        };
        if !self.0.as_ref().is_some_and(is_answered) {
            self.0 = Route::find(cx, query);
        }
    }

    fn draw(&self, _: &Context, _: &View, list: &mut Vec<OverlayShape>) {
        let Some(Route { query, path_and_sight: Ok((path, sight)), .. }) = &self.0 else { return };
        let dashed =
            |from, to, color| overlay::line(from, to, color, 1.6).dashed().when_hidden(0.5);
        // An interrupted line of sight is drawn under the path, and a clear one over it.
        match *sight {
            Sight::Blocked { point, edge, .. } => {
                list.push(dashed(path.points[0], point, WHITE));
                list.push(dashed(point, query.goal, faded(BLOCKED_COLOR, 200)));
                draw_blocking_edge(list, point, edge);
            }
            Sight::OtherStorey { point, .. } => {
                list.push(dashed(path.points[0], point, WHITE));
                list.push(dashed(point, query.goal, BLOCKED_COLOR));
            }
            Sight::Clear => {}
        }
        lines::path(list, &path.points, path.reached, 3.0);
        if *sight == Sight::Clear {
            list.extend(path.points.windows(2).map(|leg| dashed(leg[0], leg[1], WHITE)));
        }
    }

    /// The card has the same rows with or without a route, so that it does not grow under the
    /// cursor.
    fn card(&self, cx: &Context) -> Option<Card> {
        cx.active_unit()?;
        let hint = CardRow::note("Right-click to send it. Arrow keys steer.");
        let rows = match self.0.as_ref().map(|route| &route.path_and_sight) {
            None => {
                vec![legend(PATH_COLOR, "path to the cursor"), legend(WHITE, "line of sight"), hint]
            }
            Some(Ok((path, sight))) => vec![path_legend(path), sight_legend(sight), hint],
            Some(Err(cause)) => vec![CardRow::Note(format!("It cannot walk: {cause}."))],
        };
        Some(Card { title: "Walking", rows })
    }
}
