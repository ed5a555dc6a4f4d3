//! The place tool: a drag slides the selection over the surfaces under the cursor.

use glam::{DVec3, Vec2};

use super::{Grab, Tool, select};
use crate::app::document::{Kind, Motion, Slot};
use crate::app::editor::card::{Card, CardRow};
use crate::app::editor::context::Context;
use crate::app::editor::controls::DROP;
use crate::app::editor::gesture::Target;
use crate::app::editor::hover::ViewPick;
use crate::app::editor::overlays::Overlay;
use crate::app::editor::resting::{Footing, Hull};
use crate::app::editor::store::Edit;
use crate::app::picking::Picker;

#[derive(Default)]
pub struct PlaceTool {
    grabbed: Option<GrabbedObjects>,
}

struct GrabbedObjects {
    /// The pick at the press.
    view_pick: ViewPick,
    /// Sorted.
    slots: Vec<Slot>,
    /// The shapes of the objects as they were at the press.
    hull: Hull,
    /// The offset that the drag last returned.
    last_offset: Option<DVec3>,
}

impl Overlay for PlaceTool {
    fn update(&mut self, cx: &Context) {
        if !cx.gesture.holds(Target::Handle) {
            self.grabbed = None;
        }
    }

    fn card(&self, _: &Context) -> Option<Card> {
        let note = "Drag an object: it rests on what is under the cursor. A floor has to be selected first.";
        Some(Card { title: "Place", rows: vec![CardRow::note(note), CardRow::Buttons(&[DROP])] })
    }
}

impl Tool for PlaceTool {
    fn click(&mut self, cx: &Context, view_pick: &ViewPick) -> Option<Edit> {
        select::select_hit(cx, view_pick)
    }

    fn grab(&mut self, cx: &Context, view_pick: &ViewPick, _: Vec2) -> Option<Grab> {
        // An edit that is still running may move the objects.
        if cx.edits.is_busy() {
            return None;
        }
        let document = cx.document();
        let piece = cx.picker().piece_of(&view_pick.pick.hit?);
        let is_selected = cx.selection().touches(document, piece.object.slot);
        // Floors fill the view, so a drag on one has to orbit the camera unless it is selected.
        if piece.object.kind == Kind::Plane || (!is_selected && piece.is_floor()) {
            return None;
        }
        let slots =
            if is_selected { cx.selection().slots(document) } else { vec![piece.object.slot] };
        let hull = Hull::of_objects(document, &slots)?;
        self.grabbed =
            Some(GrabbedObjects { view_pick: *view_pick, slots, hull, last_offset: None });
        Some(if is_selected { Grab::Handle } else { Grab::Piece(piece.id) })
    }

    /// With nothing under the cursor, not even the ground, the objects stay where they last were.
    fn drag(&mut self, cx: &Context, cursor: Vec2) -> Option<Motion> {
        let GrabbedObjects { view_pick, slots, hull, last_offset } = self.grabbed.as_mut()?;
        let view = view_pick.pick.view;
        let picker = Picker::new(cx.document());
        let ray = view.camera.drag_ray(cursor, view.viewport)?;
        let is_not_dragged = |slot| slots.binary_search(&slot).is_err();
        let hit = picker.clip(&ray).and_then(|ray| picker.pick_scenery(&ray, &is_not_dragged));
        let footing = match hit {
            Some(hit) => Footing::at_hit(&hit),
            None => Footing::on_ground(&ray, view_pick.reach())?,
        };
        // Rounding the offset, rather than the point under the cursor, lets an object whose
        // position has few digits keep few.
        let offset = footing.round_along(hull.offset_onto(footing), &view);
        if *last_offset == Some(offset) {
            return None;
        }
        *last_offset = Some(offset);
        Some(Motion::Move(offset))
    }
}
