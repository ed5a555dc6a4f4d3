//! A hit and a material in words, as the inspector lists them.

use crate::app::document::{Kind, Volume};
use crate::app::picking::Picker;
use crate::app::text;
use crate::model::{AlphaMode, MapKind, Material, PrimitiveCounts};
use crate::{Element, Hit, Shape};

/// The properties of a hit, as one line for each: a name, and then its value.
pub fn facts(picker: Picker, hit: &Hit, digits: usize) -> Vec<String> {
    let piece = picker.piece_of(hit);
    let mut lines = Vec::new();
    let mut row = |name: &str, value: String| lines.push(format!("{name:<9}{value}"));
    if let Some(part) = piece.part {
        let geometry = &part.placed.surface.geometry;
        row("part", format!("{}, {}", part.id.0, text::excerpt(part.name)));
        if let Some(triangle) = hit.triangle {
            let count = text::grouped(geometry.triangle_count());
            let uv = part.placed.uv_at(triangle);
            row("triangle", format!("{} of {count}", triangle.index));
            row("weights", text::vector(triangle.barycentric, digits));
            row("uv", uv.map_or("none".to_owned(), |uv| text::pair(uv, digits)));
        } else if let Some(element) = hit.element {
            let (noun, index) = text::element(element);
            let PrimitiveCounts { points, segments, .. } = geometry.counts();
            let count = if matches!(element, Element::Vertex(_)) { points } else { segments };
            row(noun, format!("{index} of {}", text::grouped(count)));
        } else {
            if let Some(joint) = piece.joint {
                row("joint", format!("{}, {}", joint.index, text::excerpt(&joint.name)));
            }
            row("proxy", format!("its {}, not its triangles", Kind::of(piece.shape).name()));
        }
    } else {
        let mut shape = piece.object.kind.name().to_owned();
        if let Some(fraction) = filled_fraction_of_bounds(piece.shape) {
            shape += &format!(", fills {:.0}% of its world AABB", fraction * 100.0);
        }
        row("shape", shape);
    }
    let side = if hit.front { "front" } else { "back" };
    row("distance", text::number(hit.distance, digits));
    row("point", picker.document.world_origin.text(hit.point, digits));
    row("normal", format!("{}, {side}", text::vector(hit.normal, digits)));
    lines
}

/// The fraction of its world AABB that a shape fills; `None` if either has no finite volume.
fn filled_fraction_of_bounds(shape: &Shape) -> Option<f64> {
    let volume = Volume::of(shape)?.primitive().enclosed_volume()?;
    let bounds = shape.bounds()?;
    let bounds_volume = (bounds.max().as_dvec3() - bounds.min().as_dvec3()).element_product();
    let fraction = volume / bounds_volume;
    fraction.is_finite().then_some(fraction)
}

/// A material's name, and the properties that decide how it is drawn and picked.
pub fn material_in_words(material: &Material) -> String {
    let alpha = match material.alpha_mode {
        _ if material.transmission > 0.0 => "glass".to_owned(),
        AlphaMode::Opaque => "opaque".to_owned(),
        AlphaMode::Mask(cutoff) => format!("cut out below {}", text::number(cutoff, 3)),
        AlphaMode::Blend => format!("blended, alpha {}", text::number(material.alpha, 3)),
    };
    let sides = if material.is_one_sided { "one side" } else { "two sides" };
    let texture = if material.map(MapKind::BaseColor).is_some() { ", textured" } else { "" };
    let name =
        if material.name.is_empty() { "unnamed".to_owned() } else { text::excerpt(&material.name) };
    format!("{name}: {alpha}, {sides}{texture}")
}
