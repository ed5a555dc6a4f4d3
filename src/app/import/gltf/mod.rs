//! glTF 2 and GLB. Each node of the default scene that has triangles is a part, or one for each of
//! its instances, in the order of `nodes`.

mod accessor;
mod codecs;
mod data;
mod materials;
mod nodes;
mod pose;
mod primitive;
mod schema;

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DVec3};

use super::model::Draft;
use super::reader::Reader;
use super::{Geometry, Part, lines};
use crate::inspect;
use data::Data;
use materials::Materials;
use nodes::Placed;
use pose::Pose;
use schema::{Mesh, Node, Root, item};

/// The volume between a transform's axes, as a share of what it would be with them at right angles.
/// Below this, `f32` has too little left to undo it with.
const FLATTENED: f64 = 1e-5;

/// Nodes that agree in all this share their triangles.
#[derive(PartialEq, Eq, Hash)]
struct Posed {
    mesh: usize,
    skin: Option<usize>,
    /// As bits, and only where a node has its own.
    morph_weights: Option<Vec<u32>>,
}

/// Flattened copies of geometries, by the original and the bits of the matrix. Animated files hide
/// many nodes by a scale of zero.
type Flats = HashMap<(usize, [u64; 9]), usize>;

/// A node that has a mesh, and which of the distinct ones that is.
struct Use<'a> {
    index: usize,
    node: &'a Node,
    mesh: &'a Mesh,
    distinct: usize,
    is_skinned: bool,
}

pub fn read(bytes: &[u8], reader: &Reader) -> Result<Draft> {
    let (json, binary_chunk) = codecs::split_container(bytes)?;
    let root = Root::parse(lines::decode(json, None).0.trim_end_matches('\0'))?;
    let (data, placed) = (Data::new(&root, binary_chunk, reader), nodes::place(&root)?);
    let (uses, triangles) = list_uses(&root, &placed, reader)?;

    let (mut draft, mut materials) = (Draft::default(), Materials::default());
    // For each distinct mesh: its place among the geometries, unless it has no triangles.
    let (mut surfaces, mut done, mut flats) = (Vec::new(), 0, Flats::new());
    for used in &uses {
        if used.distinct == surfaces.len() {
            reader.progress.set("Reading", done as f32 / triangles.max(1) as f32)?;
            let (geometry, unbaked) = geometry(used, &data, &placed, &mut materials)?;
            done += geometry.triangle_count();
            surfaces.push((geometry.triangle_count() > 0).then(|| {
                draft.geometries.push(geometry);
                (draft.geometries.len() - 1, unbaked)
            }));
        }
        if let Some((surface, unbaked)) = surfaces[used.distinct] {
            let placed = Placed {
                transform: unbaked.unwrap_or(placed[used.index].transform),
                ..placed[used.index]
            };
            add_parts(&mut draft, used, surface, &placed, &data, &mut flats)
                .with_context(|| format!("nodes[{}]", used.index))?;
        }
    }
    Ok(draft)
}

/// Also counts the distinct triangles that they declare.
fn list_uses<'a>(
    root: &'a Root,
    placed: &[Placed],
    reader: &Reader,
) -> Result<(Vec<Use<'a>>, usize)> {
    let (mut uses, mut distinct, mut triangles) = (Vec::new(), HashMap::new(), 0);
    for (index, node) in
        root.nodes.iter().enumerate().filter(|&(index, _)| placed[index].is_in_scene)
    {
        let Some(number) = node.mesh else { continue };
        let mesh =
            item(&root.meshes, "meshes", number).with_context(|| format!("nodes[{index}]"))?;
        let has_joints = || {
            mesh.primitives.iter().any(|primitive| primitive.attributes.contains_key("JOINTS_0"))
        };
        let skin = node.skin.filter(|_| has_joints());
        let bits = |weights: &Vec<f32>| weights.iter().map(|weight| weight.to_bits()).collect();
        let (key, next) = (
            Posed { mesh: number, skin, morph_weights: node.weights.as_ref().map(bits) },
            distinct.len(),
        );
        let distinct = *distinct.entry(key).or_insert(next);
        for primitive in mesh.primitives.iter().filter(|_| distinct == next) {
            reader.add_triangles(primitive.declared_triangles(root))?;
            triangles += primitive.declared_triangles(root);
        }
        uses.push(Use { index, node, mesh, distinct, is_skinned: skin.is_some() });
    }
    Ok((uses, triangles))
}

/// A skin's joints put it in the world, so for one it also returns what takes the place of its node's
/// transform: nothing, or a mirror, which is left out of the vertices to keep their outside outside.
fn geometry(
    used: &Use,
    data: &Data,
    placed: &[Placed],
    materials: &mut Materials,
) -> Result<(Geometry, Option<DAffine3>)> {
    let Use { index, node, mesh, .. } = *used;
    let skin = node.skin.filter(|_| used.is_skinned);
    let mut joints = skin
        .map(|skin| pose::joints_of(skin, data, placed))
        .transpose()
        .with_context(|| format!("nodes[{index}]"))?;
    let unbaked = joints.as_mut().map(|joints| {
        let mirrors = joints.first().is_some_and(|first| first.matrix3.determinant() < 0.0);
        let mirror = DAffine3::from_scale(DVec3::ONE.with_x(if mirrors { -1.0 } else { 1.0 }));
        joints.iter_mut().for_each(|joint| *joint = mirror * *joint);
        mirror
    });
    let pose = Pose {
        morph_weights: node.weights.as_ref().unwrap_or(&mesh.weights),
        joints: joints.as_deref().unwrap_or_default(),
    };
    let mut geometry = Geometry::default();
    for (place, primitive) in mesh.primitives.iter().enumerate() {
        primitive.add_to(&mut geometry, &pose, materials, data).with_context(|| {
            format!("meshes[{}].primitives[{place}]", node.mesh.unwrap_or_default())
        })?;
    }
    Ok((geometry, unbaked))
}

fn add_parts(
    draft: &mut Draft,
    used: &Use,
    surface: usize,
    placed: &Placed,
    data: &Data,
    flats: &mut Flats,
) -> Result<()> {
    let names = [used.node.name.as_deref(), used.mesh.name.as_deref(), placed.inherited_name];
    let name = Draft::name(names.into_iter().flatten().find(|name| !name.is_empty()).unwrap_or(""));

    let instances =
        used.node.extensions.instancing.as_ref().map(|instancing| instancing.transforms(data));
    let instances = instances.unwrap_or_else(|| Ok(vec![DAffine3::IDENTITY]))?;
    Draft::check_room(draft.parts.len() + instances.len())?;
    for instance in instances {
        let mut part = Part { name: name.clone(), surface, transform: placed.transform * instance };
        ensure!(part.transform.as_affine3a().is_finite(), "its transform is NaN or infinite");
        if flattens(part.transform) {
            let DAffine3 { matrix3, translation } = part.transform;
            let key = (surface, matrix3.to_cols_array().map(|entry| (entry + 0.0).to_bits()));
            part.surface = *flats.entry(key).or_insert(draft.geometries.len());
            part.transform = DAffine3::from_translation(translation);
            if part.surface == draft.geometries.len() {
                data.reader.add_triangles(draft.geometries[surface].triangle_count())?;
                draft
                    .geometries
                    .push(draft.geometries[surface].transformed(DAffine3::from_mat3(matrix3)));
            }
        }
        draft.parts.push(part);
    }
    Ok(())
}

/// A ray cannot be carried back through such a transform, so the triangles go forwards instead.
fn flattens(transform: DAffine3) -> bool {
    let matrix = transform.matrix3;
    let square = matrix.x_axis.length() * matrix.y_axis.length() * matrix.z_axis.length();
    matrix.determinant().abs() <= FLATTENED * square || !inspect::can_place(transform.as_affine3a())
}
