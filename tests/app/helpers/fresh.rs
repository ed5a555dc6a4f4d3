//! Checks that nothing in an editor is stale. The editor updates its BVH, draw list and overlays
//! incrementally, so they are compared with those of a fresh editor that opens a saved copy.

use std::fmt::Debug;
use std::path::Path;

use raypick::app::diagnose::InjectedMistake;
use raypick::app::document::{Document, Piece, Viewpoint};
use raypick::app::editor::overlays::{
    BoundsOverlay, BvhOverlay, FitOverlay, NavMeshOverlay, Overlay,
};
use raypick::app::editor::{Command, Editor, Event, Toggle};
use raypick::app::explain::{Explanation, IntersectionSteps};
use raypick::app::picking::{self, Pick, Picker};
use raypick::app::render::draw_list::{DrawList, Meshes, OverlayShape, Solids};
use raypick::app::scene_file;
use raypick::glam::Vec3;
use raypick::testing;

use crate::helpers::inside::Inside;
use crate::helpers::user::contents;
use crate::support::open;

/// The value's `Debug` text with every -0 as 0, which is how a save writes it.
fn debug_text(value: impl Debug) -> String {
    format!("{value:?}").replace("-0.0,", "0.0,").replace("-0.0)", "0.0)").replace("-0.0]", "0.0]")
}

fn sorted_texts(items: impl IntoIterator<Item = impl Debug>) -> Vec<String> {
    let mut texts: Vec<_> = items.into_iter().map(debug_text).collect();
    texts.sort_unstable();
    texts
}

/// Identifies a piece across a save: its object's kind and index in the file, and its part.
fn identity(piece: Piece) -> (&'static str, usize, Option<usize>) {
    (piece.object.kind.name(), piece.object.index, piece.part.map(|part| part.id.0))
}

/// The leaves of the scene's BVH. Its structure depends on the order of past edits, but its leaves
/// do not.
fn bvh_leaves(picker: Picker) -> Vec<String> {
    let boxes = testing::nearest_boxes(picker.scene(), Vec3::ZERO, usize::MAX);
    sorted_texts(boxes.filter_map(|node| {
        let piece = picker.piece_by_object_id(node.object?);
        Some((identity(piece), node.bounds))
    }))
}

/// The inspector's text for a pick, without the counts that depend on the structure of a BVH.
fn inspector_text(picker: Picker, pick: Pick, mistake: Option<InjectedMistake>) -> Option<String> {
    let document = picker.document;
    let mut explanation = Explanation::new(picker, pick, None)?.with_mistake(mistake);
    // An animated model's BVH is refitted, so it keeps the structure that it had in an earlier pose.
    for test in &mut explanation.tests {
        let has_clips =
            document.piece(test.piece).object.model.is_some_and(|model| model.has_clips());
        if has_clips && let IntersectionSteps::Mesh { visits, .. } = &mut test.steps {
            visits.nodes = 0;
            visits.blocks = 0;
        }
    }
    Some(Explanation { nodes_visited: 0, shapes_tested: 0, ..explanation }.text(picker))
}

/// The bits of each shape, sorted, and with every -0 as 0.
fn sorted_shapes(shapes: &[OverlayShape]) -> Vec<[u32; 14]> {
    let bits_of = |&shape: &OverlayShape| {
        bytemuck::cast::<OverlayShape, [u32; 14]>(shape)
            .map(|bits| if bits == (-0f32).to_bits() { 0 } else { bits })
    };
    let mut sorted: Vec<_> = shapes.iter().map(bits_of).collect();
    sorted.sort_unstable();
    sorted
}

fn overlay_shapes<T: Overlay>(editor: &Editor) -> Vec<[u32; 14]> {
    sorted_shapes(&editor.retained::<T>())
}

fn selected_pieces(editor: &Editor) -> Vec<String> {
    let ids = editor.selection().pieces().iter();
    sorted_texts(ids.map(|&id| identity(editor.document().piece(id))))
}

fn save_and_reopen(original: &Document, path: &Path) -> Document {
    scene_file::save(original, path, original.camera, &Default::default()).unwrap();
    let mut reopened = open(path);
    // A scene whose objects have all been moved far away is reopened with another world origin.
    // Saving a camera at the old origin prevents that.
    if reopened.world_origin != original.world_origin {
        scene_file::save(original, path, Some(Viewpoint::DEFAULT), &Default::default()).unwrap();
        reopened = open(path);
        reopened.camera = original.camera;
    }
    reopened
}

/// Asserts that `editor` is in the state that a fresh editor would be in. No gizmo handle may be
/// held. `title` is the scene's expected title, `path` is a scratch file, and `when` is added to
/// the failure messages.
pub fn assert_as_if_fresh(editor: &mut Editor, title: &str, path: &Path, when: &str) {
    let original = editor.document().clone();
    let list = editor.draw_list();
    let mut fresh = Editor::new(save_and_reopen(&original, path));
    assert_eq!(contents(fresh.document()), contents(&original), "the file, {when}");
    fresh.take_over(editor);
    fresh.handle(Event::Layout(editor.views().layout));

    assert_eq!(selected_pieces(&fresh), selected_pieces(editor), "the selection, {when}");
    assert_eq!(bvh_leaves(editor.picker()), bvh_leaves(fresh.picker()), "the BVH, {when}");
    assert_same_draw_list(&list, &original, &fresh, when);
    assert_same_overlays(editor, &fresh, when);
    assert_same_inspector(editor, &fresh, when);

    let star = if editor.is_unsaved() { "*" } else { "" };
    assert_eq!(editor.title(), format!("{star}{title} - raypick"), "the window's title, {when}");
    assert_eq!(&*editor.document().title, title, "the scene's title, {when}");

    assert_bvh_overlay_is_current(editor, when);
}

fn assert_same_draw_list(list: &DrawList, document: &Document, fresh: &Editor, when: &str) {
    assert!(list.solids.pages() == Solids::new(document.pieces()).pages(), "the solids, {when}");
    let fresh_instances = Meshes::new(document.pieces()).instances;
    assert_eq!(list.meshes.instances, fresh_instances, "the meshes, {when}");
    let fresh_bounds = fresh.draw_list().bounds;
    assert_eq!(debug_text(list.bounds), debug_text(fresh_bounds), "the bounds, {when}");
}

fn assert_same_overlays(editor: &Editor, fresh: &Editor, when: &str) {
    assert!(
        overlay_shapes::<BoundsOverlay>(editor) == overlay_shapes::<BoundsOverlay>(fresh),
        "the volumes, {when}"
    );
    assert!(
        overlay_shapes::<NavMeshOverlay>(editor) == overlay_shapes::<NavMeshOverlay>(fresh),
        "the navmesh, {when}"
    );
    let table = |editor: &Editor| debug_text(editor.find().and_then(FitOverlay::table));
    assert_eq!(table(editor), table(fresh), "the table of volumes, {when}");
    assert_eq!(editor.navmesh().problem(), fresh.navmesh().problem(), "the navmesh, {when}");
}

fn assert_same_inspector(editor: &Editor, fresh: &Editor, when: &str) {
    let Some((_, inspected)) = editor.inspected() else { return };
    let Pick { view, cursor, .. } = inspected.pick;
    let fresh_pick = match inspected.mistake {
        None => picking::pick(fresh.picker(), view, cursor),
        Some(mistake) => mistake.in_view(view).pick(fresh.picker(), cursor),
    };
    assert_eq!(
        inspector_text(editor.picker(), inspected.pick, inspected.mistake),
        inspector_text(fresh.picker(), fresh_pick.unwrap(), inspected.mistake),
        "the inspector, {when}"
    );
}

/// A fresh editor's BVH has another structure, so the overlay is compared with itself after it has
/// been toggled twice, which rebuilds it.
fn assert_bvh_overlay_is_current(editor: &mut Editor, when: &str) {
    let deepest = editor.bvh().deepest;
    let boxes = overlay_shapes::<BvhOverlay>(editor);
    for _ in 0..2 {
        editor.handle(Event::Command(Command::Toggle(Toggle::Bvh)));
    }
    assert_eq!(deepest, editor.bvh().deepest, "the BVH's depth, {when}");
    assert!(boxes == overlay_shapes::<BvhOverlay>(editor), "the BVH's overlay, {when}");
}
