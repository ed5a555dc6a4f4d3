//! Sending and steering units. Like a move of the camera, that is no edit: it is not undone and does not
//! make the scene unsaved, but a save writes where they stand.

use std::collections::BTreeMap;

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::areas::Areas;
use super::walk::{self, SPEED, Walk};
use super::{Arrow, Editor};
use crate::Ray;
use crate::app::document::{Kind, Object, State, Unit};
use crate::app::text;
use crate::inspect::ext::*;

/// Seconds. A longer gap is a sleep of the machine, which no key was held through.
const LONGEST_STEERING: f64 = 5.0;

#[derive(Default)]
pub struct Units {
    pub areas: Areas,
    /// By slot.
    pub walks: BTreeMap<usize, Walk>,
    /// The arrows that are down.
    held: Vec<Arrow>,
}

impl Editor {
    /// `None` if it is no unit, or is hidden or deleted.
    pub(super) fn unit(&self, slot: usize) -> Option<Unit> {
        let piece = self.original().piece(self.original().pieces_of(slot).start);
        piece.object.model.filter(|_| !piece.is_hidden)?.unit()
    }

    fn is_selected(&self, slot: usize) -> bool {
        self.selection.contains(self.original().pieces_of(slot).start)
    }

    /// The selected units, or else the only one.
    pub(super) fn commanded(&self) -> Result<Vec<usize>, &'static str> {
        let slot = |unit: Object| Some(unit.slot).filter(|&slot| self.unit(slot).is_some());
        let all: Vec<_> = self.original().units().filter_map(slot).collect();
        let selected: Vec<_> = all.iter().copied().filter(|&slot| self.is_selected(slot)).collect();
        match (selected.len(), all.len()) {
            (1.., _) => Ok(selected),
            (0, 1) => Ok(all),
            (0, 0) => Err("There is no unit to walk. The Add tool (A) makes one"),
            _ => Err("Select the unit that is to walk"),
        }
    }

    /// The unit that was selected last, if that was one.
    pub fn active_unit(&self) -> Option<Unit> {
        let piece = self.original().piece(self.selection.active()?);
        (piece.object.kind == Kind::Unit).then(|| self.unit(piece.object.slot))?
    }

    /// Whether it wants to hear of time passing.
    pub fn is_moving(&self) -> bool {
        !self.units.walks.is_empty() || !self.units.held.is_empty()
    }

    /// How many walkable areas have been made.
    pub fn areas_made(&self) -> usize {
        self.units.areas.made
    }

    pub(super) fn send_units(&mut self, ray: &Ray) {
        let Some(hit) = self.document().pick_past_units(ray) else { return };
        for slot in self.commanded_or_notice() {
            self.route(slot, hit.point);
            if self.units.walks.get(&slot).is_some_and(|walk| !walk.reaches) {
                self.tell_of(slot, "cannot get there, and goes as near as it can");
            }
        }
    }

    fn commanded_or_notice(&mut self) -> Vec<usize> {
        self.commanded().unwrap_or_else(|advice| {
            self.notice = Some(advice.to_owned());
            Vec::new()
        })
    }

    fn tell_of(&mut self, slot: usize, what: &str) {
        self.notice =
            Some(format!("{} {what}", text::excerpt(&self.original().object(slot).name())));
    }

    fn plan(&mut self, unit: Unit, goal: Vec3) -> Result<Walk, String> {
        let area = self.units.areas.get(&self.store, unit.walker)?;
        Walk::new(&area, self.store.scenery(), unit, goal).map_err(|error| error.to_string())
    }

    fn route(&mut self, slot: usize, goal: Vec3) {
        self.units.walks.remove(&slot);
        let Some(unit) = self.unit(slot) else { return };
        match self.plan(unit, goal) {
            Ok(walk) => _ = self.units.walks.insert(slot, walk),
            Err(cause) => self.tell_of(slot, &format!("cannot walk: {cause}")),
        }
    }

    pub(super) fn steer(&mut self, arrow: Arrow, is_down: bool) {
        let was_moving = self.is_moving();
        self.units.held.retain(|&other| other != arrow);
        if is_down && !self.commanded_or_notice().is_empty() {
            self.units.held.push(arrow);
        }
        self.settle_if_at_rest(was_moving);
    }

    pub(super) fn release_arrows(&mut self) {
        for arrow in self.units.held.clone() {
            self.steer(arrow, false);
        }
    }

    /// In plan, as the arrows look in the view.
    fn heading(&self) -> DVec2 {
        let Some(view) = self.views.view(self.active_view) else { return DVec2::ZERO };
        let right = view.camera.world_from_view().x_axis.xz().normalize_or(DVec2::X);
        let way = |arrow: &Arrow| match arrow {
            Arrow::Up => -right.perp(),
            Arrow::Down => right.perp(),
            Arrow::Left => -right,
            Arrow::Right => right,
        };
        self.units.held.iter().map(way).sum::<DVec2>().normalize_or_zero()
    }

    pub(super) fn pass_time(&mut self, seconds: f64) {
        if !self.is_moving() {
            return;
        }
        let mut moved = self.steered(seconds.min(LONGEST_STEERING));
        for slot in Vec::from_iter(self.units.walks.keys().copied()) {
            moved.extend(self.walked(slot, seconds).map(|unit| (slot, unit)));
        }
        let placed = |(slot, unit): (usize, Unit)| {
            let body = unit.body().ok().filter(|_| Some(unit) != self.unit(slot))?;
            Some((slot, State { body, ..self.original().state(slot) }))
        };
        let change: Vec<_> = moved.into_iter().filter_map(placed).collect();
        if !change.is_empty() {
            // It would be cast again, and mark the floor where the unit stood.
            let clicked = self
                .last_click
                .and_then(|probe| probe.pick.hit)
                .map(|hit| self.document().piece_of(&hit).object.slot);
            self.last_click.take_if(|_| change.iter().any(|&(slot, _)| Some(slot) == clicked));
            self.store.show(&change);
            self.store.land();
            if change.iter().any(|&(slot, _)| self.is_selected(slot)) {
                self.selection = self.selection.measured(self.original());
            }
            self.forget_picks();
        }
        self.settle_if_at_rest(true);
    }

    fn settle_if_at_rest(&mut self, was_moving: bool) {
        if was_moving && !self.is_moving() {
            self.store.commit(Vec::new());
        }
    }

    /// Unless the gizmo has it.
    fn free_unit(&self, slot: usize) -> Option<Unit> {
        self.unit(slot).filter(|_| !(self.holds_handle() && self.is_selected(slot)))
    }

    fn steered(&mut self, seconds: f64) -> Vec<(usize, Unit)> {
        let heading = self.heading();
        let motion = (heading * SPEED * seconds).extend(0.0).xzy().as_vec3();
        let slots = self.commanded().ok().filter(|_| heading != DVec2::ZERO).unwrap_or_default();
        let step = |slot: usize| {
            let unit = self.free_unit(slot)?;
            self.units.walks.remove(&slot);
            let slid = self.units.areas.get(&self.store, unit.walker).and_then(|area| {
                area.slide(unit.position, motion).map_err(|error| error.to_string())
            });
            let position = slid
                .inspect_err(|cause| self.tell_of(slot, &format!("cannot walk: {cause}")))
                .ok()?;
            Some((
                slot,
                Unit { position, facing: walk::turned(unit.facing, heading, seconds), ..unit },
            ))
        };
        slots.into_iter().filter_map(step).collect()
    }

    /// A unit that something else has moved stops. If its way may have changed, it finds a new one.
    fn walked(&mut self, slot: usize, seconds: f64) -> Option<Unit> {
        let mut walk = self.units.walks.remove(&slot)?;
        let unit =
            self.free_unit(slot).filter(|unit| walk.points().next() == Some(unit.position))?;
        if walk.planned_for != (unit.walker, self.store.scenery()) {
            match self.plan(unit, walk.goal) {
                Ok(new) => walk = new,
                // What is dragged over it may well be dragged on.
                Err(_) if self.holds_handle() => {
                    self.units.walks.insert(slot, walk);
                    return None;
                }
                Err(cause) => {
                    self.tell_of(slot, &format!("cannot walk: {cause}"));
                    return None;
                }
            }
        }
        let unit = walk.advance(unit, seconds);
        if !walk.is_over() {
            self.units.walks.insert(slot, walk);
        }
        Some(unit)
    }
}
