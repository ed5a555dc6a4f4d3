//! Moves units over the navmesh: to a point that was right-clicked, or as the arrow keys steer.

mod hindrance;
mod hindrance_report;
mod obstruction;
mod walk;

use std::collections::BTreeMap;

use glam::{DVec2, Vec3Swizzles};

use super::card::{Card, Label};
use super::context::Context;
use super::gesture::Target;
use super::input::Arrow;
use super::lines;
use super::navmeshes::CachedNavMesh;
use super::overlays::Overlay;
use crate::app::document::{Body, PieceId, Revision, Slot, Unit};
use crate::app::notice::Notice;
use crate::app::render::draw_list::OverlayShape;
use crate::app::text;
use crate::app::view::View;
use crate::{Hit, Ray};
use hindrance_report::HindranceReport;
use walk::PathFollower;
pub use walk::SPEED;

/// The longest time step for steering, in seconds. A longer gap between frames means that the
/// machine was asleep, not that a key was held for so long.
const MAX_STEERING_TIME: f64 = 5.0;

#[derive(Default)]
pub struct Agents {
    /// The units that have been sent somewhere and have not arrived yet.
    orders: BTreeMap<Slot, MoveOrder>,
    /// Why the unit that was last sent somewhere cannot get there.
    hindrance: Option<HindranceReport>,
    /// The numbering of the pieces at the last click. A hit from an older numbering may refer to
    /// a piece that is gone.
    click_numbering: Option<Revision>,
    /// The arrow keys that are down.
    pub held: Vec<Arrow>,
    /// A message that the user has not been shown yet.
    pub notice: Option<Notice>,
}

struct MoveOrder {
    /// The point that the unit was sent to. Its object is one of the document's own scene, and never a proxy.
    click: Hit,
    /// `None` until the navmesh for the unit's size is built.
    follower: Option<PathFollower>,
}

/// The units that clicks and keys apply to: the selected ones, or else the scene's only unit.
/// The error is advice for the user.
fn commanded_units(cx: &Context) -> Result<Vec<Slot>, &'static str> {
    let slots = cx.document().units().map(|unit| unit.slot);
    let visible = slots.filter(|&slot| cx.unit(slot).is_some());
    let (selected, unselected): (Vec<_>, Vec<_>) =
        visible.partition(|&slot| cx.selection().touches(cx.document(), slot));
    if !selected.is_empty() {
        return Ok(selected);
    }
    match unselected.len() {
        0 => Err("There is no unit to walk. The Add tool (A) makes one"),
        1 => Ok(unselected),
        _ => Err("Select the unit that is to walk"),
    }
}

/// The unit in `slot`, unless the user is holding it by a gizmo handle.
fn movable_unit(cx: &Context, slot: Slot) -> Option<Unit> {
    let is_held = cx.gesture.holds(Target::Handle) && cx.selection().touches(cx.document(), slot);
    if is_held { None } else { cx.unit(slot) }
}

impl Agents {
    pub fn is_moving(&self) -> bool {
        !self.orders.is_empty() || !self.held.is_empty()
    }

    /// Sends the commanded units to where the ray hits the scenery.
    pub fn send(&mut self, cx: &Context, ray: &Ray) {
        let Some(mut click) = cx.picker().pick_past_units(ray) else { return };
        click.object = cx.document().object_id(cx.picker().piece_id(click.object));
        self.hindrance = None;
        cx.navmeshes.borrow_mut().forget_cancelled();
        self.click_numbering = Some(cx.document().revisions().numbering);
        for slot in self.commanded_units_or_warn(cx) {
            self.orders.insert(slot, MoveOrder { click, follower: None });
            // A step of no time plans the path at once, so that it is drawn.
            self.follow_order(cx, slot, 0.0);
        }
    }

    /// Records that an arrow key went down or up.
    pub fn steer(&mut self, cx: &Context, arrow: Arrow, is_down: bool) {
        self.held.retain(|&held| held != arrow);
        if is_down && !self.commanded_units_or_warn(cx).is_empty() {
            cx.navmeshes.borrow_mut().forget_cancelled();
            self.held.push(arrow);
        }
    }

    /// Advances by `seconds`, and returns the new bodies of the units that moved. Units wait while
    /// an edit is running, because the edit may move them.
    pub fn pass_time(&mut self, cx: &Context, seconds: f64) -> Vec<(Slot, Body)> {
        if !self.is_moving() || cx.edits.is_busy() {
            return Vec::new();
        }
        let mut moved = self.follow_keys(cx, seconds.min(MAX_STEERING_TIME));
        for slot in Vec::from_iter(self.orders.keys().copied()) {
            if let Some(unit) = self.follow_order(cx, slot, seconds) {
                moved.push((slot, unit));
            }
        }
        moved.retain(|&(slot, unit)| Some(unit) != cx.unit(slot));
        let with_body = |(slot, unit)| Some((slot, Body::of_unit(unit).ok()?));
        moved.into_iter().filter_map(with_body).collect()
    }

    fn commanded_units_or_warn(&mut self, cx: &Context) -> Vec<Slot> {
        match commanded_units(cx) {
            Ok(slots) => slots,
            Err(advice) => {
                self.notice = Some(Notice::warning(advice));
                Vec::new()
            }
        }
    }

    /// Leaves a warning that is the unit's name followed by `problem`.
    fn warn_about(&mut self, cx: &Context, slot: Slot, problem: &str) {
        let name = cx.document().object(slot).name();
        self.notice = Some(Notice::warning(format!("{} {problem}", text::excerpt(&name))));
    }

    /// Warns that a unit's path stops short of the click, and starts a job to find the cause.
    fn report_unreachable(
        &mut self,
        cx: &Context,
        slot: Slot,
        unit: Unit,
        click: Hit,
        follower: &PathFollower,
        navmesh: CachedNavMesh,
    ) {
        self.warn_about(cx, slot, "cannot get there, and goes as near as it can");
        let is_click_current = self.click_numbering == Some(cx.document().revisions().numbering);
        // When several units were sent together, only the first that fails gets an explanation.
        if !is_click_current || self.hindrance.is_some() {
            return;
        }
        let path_end = follower.points().last().unwrap_or(unit.position);
        self.hindrance =
            Some(HindranceReport::start(cx, slot, unit, click, path_end, navmesh.area.ok()));
    }

    /// The pieces that keep a unit from its goal and are to be lit up, ascending.
    pub fn pieces_in_the_way(&self) -> &[PieceId] {
        self.hindrance.as_ref().map_or(&[], HindranceReport::pieces)
    }

    /// Stops showing why a unit cannot get to its goal, and returns whether that was shown.
    pub fn dismiss_hindrance(&mut self) -> bool {
        self.hindrance.take().is_some()
    }

    /// The unit direction in the XZ plane that the held arrows point in, as seen in the active
    /// view. It is zero if no key is held, or the keys cancel out.
    fn steering_direction(&self, cx: &Context) -> DVec2 {
        let Some(view) = cx.views.view(cx.views.active) else { return DVec2::ZERO };
        let right = view.camera.world_from_view().x_axis.xz().normalize_or(DVec2::X);
        let direction_of = |arrow: &Arrow| match arrow {
            Arrow::Up => -right.perp(),
            Arrow::Down => right.perp(),
            Arrow::Left => -right,
            Arrow::Right => right,
        };
        self.held.iter().map(direction_of).sum::<DVec2>().normalize_or_zero()
    }

    /// Slides the commanded units over the navmesh as the arrow keys say, and returns their new
    /// states. Steering a unit cancels its move order.
    fn follow_keys(&mut self, cx: &Context, seconds: f64) -> Vec<(Slot, Unit)> {
        let direction = self.steering_direction(cx);
        if direction == DVec2::ZERO {
            return Vec::new();
        }
        let motion = (direction * SPEED * seconds).extend(0.0).xzy().as_vec3();
        let mut moved = Vec::new();
        for slot in commanded_units(cx).unwrap_or_default() {
            let Some(unit) = movable_unit(cx, slot) else { continue };
            self.orders.remove(&slot);
            let Some(navmesh) = cx.navmesh(unit.walker) else { continue };
            let destination = navmesh.area.and_then(|area| {
                area.slide(unit.position, motion).map_err(|error| {
                    cx.document().explain_walk_error(error, unit.position, unit.walker)
                })
            });
            match destination {
                Ok(position) => {
                    let facing = walk::rotate_towards(unit.facing, direction, seconds);
                    moved.push((slot, Unit { position, facing, ..unit }));
                }
                Err(cause) => self.warn_about(cx, slot, &format!("cannot walk: {cause}")),
            }
        }
        moved
    }

    /// Walks a unit along its path, and returns its new state; `None` if it waits or has stopped.
    /// The path is planned again whenever the scenery or the unit's size has changed.
    fn follow_order(&mut self, cx: &Context, slot: Slot, seconds: f64) -> Option<Unit> {
        // The order is put back at the end, so every early return cancels it.
        let MoveOrder { click, mut follower } = self.orders.remove(&slot)?;
        let unit = movable_unit(cx, slot)?;
        if let Some(follower) = &follower
            && follower.points().next() != Some(unit.position)
        {
            // Something else, such as an edit, has moved the unit off its path.
            return None;
        }

        let planned_on = follower.as_ref().map(|follower| follower.navmesh_key);
        let mut may_walk = planned_on == Some((unit.walker, cx.document().revisions().scenery));
        if !may_walk && let Some(navmesh) = cx.navmesh(unit.walker) {
            // During a drag the newest navmesh lags the scenery, so it may be the one in use.
            let plan = match follower.take_if(|follower| follower.navmesh_key == navmesh.key) {
                Some(unchanged) => Ok(unchanged),
                None => PathFollower::new(cx.document(), &navmesh, unit, click.point),
            };
            match plan {
                Ok(planned) => {
                    if planned_on.is_none() && !planned.reaches_goal {
                        self.report_unreachable(cx, slot, unit, click, &planned, navmesh);
                    }
                    follower = Some(planned);
                    may_walk = true;
                }
                // An obstacle that is dragged over the unit is likely to move on, so wait.
                Err(_) if cx.gesture.holds(Target::Handle) => {}
                Err(cause) => {
                    self.warn_about(cx, slot, &format!("cannot walk: {cause}"));
                    return None;
                }
            }
        }

        let moved = match &mut follower {
            Some(follower) if may_walk => Some(follower.advance(unit, seconds)),
            _ => None,
        };
        if !follower.as_ref().is_some_and(PathFollower::has_arrived) {
            self.orders.insert(slot, MoveOrder { click, follower });
        }
        moved
    }
}

impl Overlay for Agents {
    fn update(&mut self, cx: &Context) {
        self.hindrance.take_if(|report| !report.holds(cx));
        if let Some(news) = self.hindrance.as_mut().and_then(|report| report.wait(cx)) {
            self.notice = Some(Notice::warning(news));
        }
    }

    fn is_busy(&self) -> bool {
        self.hindrance.as_ref().is_some_and(HindranceReport::is_busy)
    }

    fn card(&self, _: &Context) -> Option<Card> {
        self.hindrance.as_ref().map(HindranceReport::card)
    }

    fn labels(&self, _: &Context) -> Vec<Label> {
        self.hindrance.iter().filter_map(HindranceReport::label).collect()
    }

    fn draw(&self, _: &Context, _: &View, list: &mut Vec<OverlayShape>) {
        for follower in self.orders.values().filter_map(|order| order.follower.as_ref()) {
            lines::path(list, &Vec::from_iter(follower.points()), follower.reaches_goal, 1.8);
        }
    }
}
