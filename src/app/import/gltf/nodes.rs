//! The hierarchy: where each node is, which are in the default scene, and their instances.

use anyhow::{Context, Result, bail, ensure};
use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::data::Data;
use super::schema::{Instancing, Node, Root, item};
use crate::app::import::model::Draft;

#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub transform: DAffine3,
    pub is_in_scene: bool,
    /// Of the nearest node above it that has one.
    pub inherited_name: Option<&'a str>,
}

/// One for each node. Nothing recurses, so any depth will do.
pub fn place(root: &Root) -> Result<Vec<Placed<'_>>> {
    let nodes = &root.nodes;
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            item(nodes, "nodes", child).with_context(|| format!("nodes[{parent}].children"))?;
            if let Some(other) = parents[child].replace(parent) {
                bail!(
                    "nodes[{child}] is a child of both nodes[{other}] and nodes[{parent}], so the nodes form a cycle or no tree"
                );
            }
        }
    }
    // A file with no scenes is a library of nodes, which are all shown.
    let mut is_listed = vec![root.scenes.is_empty(); nodes.len()];
    if root.scene.is_some() || !root.scenes.is_empty() {
        let scene = root.scene.unwrap_or(0);
        for &node in &item(&root.scenes, "scenes", scene)?.nodes {
            item(nodes, "nodes", node).with_context(|| format!("scenes[{scene}].nodes"))?;
            is_listed[node] = true;
        }
    }

    let world = Placed { transform: DAffine3::IDENTITY, is_in_scene: false, inherited_name: None };
    let mut waiting: Vec<_> = (0..nodes.len())
        .filter(|&node| parents[node].is_none())
        .map(|node| (node, world))
        .collect();
    let mut placed = vec![None; nodes.len()];
    while let Some((index, above)) = waiting.pop() {
        let node = &nodes[index];
        let transform =
            above.transform * local_transform(node).with_context(|| format!("nodes[{index}]"))?;
        let here =
            Placed { transform, is_in_scene: above.is_in_scene || is_listed[index], ..above };
        placed[index] = Some(here);
        let inherited_name =
            node.name.as_deref().filter(|name| !name.is_empty()).or(above.inherited_name);
        waiting
            .extend(node.children.iter().map(|&child| (child, Placed { inherited_name, ..here })));
    }
    // What no root leads to is in a cycle, or below one.
    let reached = |(index, placed): (usize, Option<_>)| {
        placed.with_context(|| format!("the nodes form a cycle, at or above nodes[{index}]"))
    };
    placed.into_iter().enumerate().map(reached).collect()
}

fn local_transform(node: &Node) -> Result<DAffine3> {
    match &node.matrix {
        Some(matrix) => Ok(DAffine3::from_mat4(DMat4::from_cols_array(matrix))),
        None => compose(node.scale, node.rotation, node.translation),
    }
}

fn compose(
    scale: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    translation: Option<[f64; 3]>,
) -> Result<DAffine3> {
    // Some exporters write zeros for "not turned".
    let rotation = rotation.map(DVec4::from).filter(|&rotation| rotation != DVec4::ZERO);
    let rotation =
        rotation.unwrap_or(DVec4::W).try_normalize().context("its rotation is NaN or infinite")?;
    let (scale, translation) =
        (scale.map_or(DVec3::ONE, DVec3::from), translation.map_or(DVec3::ZERO, DVec3::from));
    Ok(DAffine3::from_scale_rotation_translation(scale, DQuat::from_vec4(rotation), translation))
}

impl Instancing {
    /// Within their node.
    pub fn transforms(&self, data: &Data) -> Result<Vec<DAffine3>> {
        let open =
            |name: &str| self.attributes.get(name).map(|&index| data.accessor(index)).transpose();
        let (scales, rotations, translations) =
            (open("SCALE")?, open("ROTATION")?, open("TRANSLATION")?);
        let mut counts = [&scales, &rotations, &translations]
            .into_iter()
            .flatten()
            .map(|accessor| accessor.count);
        let count = counts.next().unwrap_or(1);
        ensure!(counts.all(|other| other == count), "its instances' attributes differ in count");
        Draft::check_room(count)?;
        let transform = |index| {
            let [scale, translation] =
                [&scales, &translations].map(|list| list.as_ref().map(|list| list.get(index)));
            compose(scale, rotations.as_ref().map(|list| list.get(index)), translation)
                .with_context(|| format!("instance {index}"))
        };
        (0..count).map(transform).collect()
    }
}
