//! The way that the selected unit would take to the cursor, and the ways that units are taking.

use glam::Vec3;

use super::marks::{KEYLINE, WHITE, circle, faded};
use super::{Editor, Tool};
use crate::app::document::Unit;
use crate::app::draw::{Mark, Rgba};
use crate::walk::{Path, Sight};

/// World units. No more of a wall's edge is drawn than this on either side of the line of sight.
const EDGE_REACH: f32 = 6.0;
const GOAL_RADIUS: f32 = 0.3;

#[derive(Clone, Debug)]
pub struct Route {
    unit: Unit,
    goal: Vec3,
    scenery: u64,
    /// Or why there is no walking.
    pub found: Result<(Path, Sight), String>,
}

impl Route {
    pub const PATH_COLOR: Rgba = [110, 231, 160, 255];
    pub const SHORT_COLOR: Rgba = [255, 184, 92, 255];
    pub const SIGHT_COLOR: Rgba = WHITE;
    pub const BLOCKED_COLOR: Rgba = [255, 92, 92, 255];

    fn draw(&self, list: &mut Vec<Mark>) {
        let Ok((path, sight)) = &self.found else { return };
        let (start, dashed) = (path.points[0], |from, to, color| {
            Mark::line(from, to, color, 1.6).dashed().when_hidden(0.5)
        });
        match *sight {
            Sight::Blocked { point, edge, .. } => {
                let [a, b] = edge.map(|end| point + (end - point).clamp_length_max(EDGE_REACH));
                list.extend([
                    dashed(start, point, Self::SIGHT_COLOR),
                    dashed(point, self.goal, faded(Self::BLOCKED_COLOR, 200)),
                ]);
                for (color, width) in [(KEYLINE, 6.0), (Self::BLOCKED_COLOR, 4.0)] {
                    list.extend(
                        [Mark::line(a, b, color, width), Mark::dot(point, color, width + 6.0)]
                            .map(|mark| mark.when_hidden(0.6)),
                    );
                }
            }
            Sight::OtherStorey { point, .. } => list.extend([
                dashed(start, point, Self::SIGHT_COLOR),
                dashed(point, self.goal, Self::BLOCKED_COLOR),
            ]),
            Sight::Clear => {}
        }
        draw_way(list, &path.points, path.reached, 3.0);
        if *sight == Sight::Clear {
            list.extend(
                path.points.windows(2).map(|leg| dashed(leg[0], leg[1], Self::SIGHT_COLOR)),
            );
        }
    }
}

fn draw_way(list: &mut Vec<Mark>, points: &[Vec3], reaches: bool, width: f32) {
    let color = if reaches { Route::PATH_COLOR } else { Route::SHORT_COLOR };
    let ring = points
        .last()
        .into_iter()
        .flat_map(|&end| circle(end, (Vec3::X * GOAL_RADIUS, Vec3::Z * GOAL_RADIUS), 24));
    let lines: Vec<_> = points.windows(2).map(|leg| (leg[0], leg[1])).chain(ring).collect();
    for (color, width) in [(KEYLINE, width + 2.0), (color, width)] {
        list.extend(
            lines.iter().map(|&(from, to)| Mark::line(from, to, color, width).when_hidden(0.35)),
        );
    }
}

impl Editor {
    pub fn route_to_cursor(&self) -> Option<&Route> {
        self.route.as_ref()
    }

    pub(super) fn find_route_to_cursor(&mut self) -> Option<Route> {
        let is_free = !self.is_dragging()
            && self.lit_handle.is_none()
            && !matches!(self.tool, Tool::Add | Tool::Measure);
        let unit = self.active_unit().filter(|_| is_free)?;
        let (goal, scenery) =
            (self.document().pick_past_units(&self.hover?.pick.ray)?.point, self.store.scenery());
        let same = self
            .route
            .take()
            .filter(|old| (old.unit, old.goal, old.scenery) == (unit, goal, scenery));
        same.or_else(|| {
            let found = self.units.areas.get(&self.store, unit.walker).and_then(|area| {
                let both = area
                    .path(unit.position, goal)
                    .and_then(|path| Ok((path, area.sight(unit.position, goal)?)));
                both.map_err(|error| error.to_string())
            });
            Some(Route { unit, goal, scenery, found })
        })
    }

    pub(super) fn draw_routes(&self, list: &mut Vec<Mark>) {
        for walk in self.units.walks.values() {
            draw_way(list, &Vec::from_iter(walk.points()), walk.reaches, 1.8);
        }
        self.route.iter().for_each(|route| route.draw(list));
    }
}
