//! Rays from inside a closed mesh that hit nothing.

use crate::contestants::Entry;
use crate::geometry::Mesh;
use crate::table::header;
use crate::workloads;

const ORIGINS: usize = 20;

pub fn print(entries: &[Entry<Mesh>], name: &str, mesh: &Mesh) -> Result<(), &'static str> {
    let (mut at_vertices, mut at_edges) = (Vec::new(), Vec::new());
    for origin in workloads::interior_points(mesh, ORIGINS) {
        let [vertices, edges] = workloads::leak_rays(mesh, origin)?;
        at_vertices.extend(vertices);
        at_edges.extend(edges);
    }
    if at_vertices.is_empty() {
        return Err("no point inside the mesh was found");
    }
    println!("\n### Leaks from {name}\n");
    header(&[
        &format!("of {} rays at vertices", at_vertices.len()),
        &format!("of {} at edges", at_edges.len()),
    ]);
    for (name, new) in entries {
        let scene = new(mesh);
        let [vertices, edges] =
            [&at_vertices, &at_edges].map(|rays| rays.len() - scene.count_hits(rays));
        println!("| {name} | {vertices} | {edges} |");
    }
    Ok(())
}
