//! Triangles stored in textures.
//!
//! A fragment finds its depth from the true plane of its triangle, so every vertex has to read its whole triangle. A
//! vertex buffer cannot give it that, and OpenGL 3.3 has no storage buffers. So the triangles lie in integer textures,
//! from which `shaders/meshes.wgsl` pulls them by vertex index.
//!
//! Each surface is stored once, however many parts show it. The triangles of all surfaces are numbered in one *pool*,
//! which is cut into *pages* of 65,536. A page is one texture, with 256 triangles in a row, and is uploaded when it is
//! first drawn. A new pose uploads only the pages that its surface is in.
//!
//! | Texel of a triangle | Holds |
//! | --- | --- |
//! | 0, 1, 2 | A corner's position, and the x, y or z of the plane's normal |
//! | 3, 4, 5 | A corner's UV, its packed normal, and its colour with flags |
//! | 6, 7 | The corners' second UVs and alphas, only in a page where some surface has those |

use glam::{UVec2, Vec3, Vec3Swizzles};

use super::hard_edges::{face_normal, hardened};
use crate::app::render::Gpu;
use crate::app::render::draw_list::Meshes;
use crate::model::{Geometry, MapKind, Material, Vertex, material::modulate};

/// The side of a page, in triangles. A page is a texture of 6 or 8 MiB, which every adapter can make.
const PAGE_SIDE: usize = 256;
/// The triangles in a page.
pub const PAGE: usize = PAGE_SIDE * PAGE_SIDE;
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

// The flags of a vertex, as in `shaders/instances.wgsl`.
pub const HAS_COLOR: u8 = 1;
const HAS_NORMAL: u8 = 2;
const NORMAL_POINTS_DOWN: u8 = 4;

/// The texels that every triangle has.
const PLAIN_TEXELS: usize = 6;
/// The texels for second UVs and alphas.
const EXTRA_TEXELS: usize = 2;

/// Packs one page of the pool into a texture.
pub fn upload(gpu: &Gpu, meshes: &Meshes, page: usize) -> wgpu::BindGroup {
    let start = page * PAGE;
    let end = meshes.pooled_triangles().min((page + 1) * PAGE);
    let first_surface = meshes.pool.partition_point(|pooled| pooled.triangles.end <= start);
    let surfaces =
        || meshes.pool[first_surface..].iter().take_while(|pooled| pooled.triangles.start < end);
    let has_extra_texels =
        surfaces().any(|pooled| pooled.surface.geometry.has_second_uvs_or_alphas());
    let texels_per_triangle = PLAIN_TEXELS + if has_extra_texels { EXTRA_TEXELS } else { 0 };
    let width = PAGE_SIDE * texels_per_triangle;
    let rows = (end - start).div_ceil(PAGE_SIDE);

    let mut texels = Vec::with_capacity(width * rows);
    for pooled in surfaces() {
        let geometry = &pooled.surface.geometry;
        for in_pool in pooled.triangles.start.max(start)..pooled.triangles.end.min(end) {
            let triangle = in_pool - pooled.triangles.start;
            texels.extend(pack_triangle(geometry, triangle));
            if has_extra_texels {
                texels.extend(pack_second_uvs_and_alphas(geometry.vertices(triangle)));
            }
        }
    }
    texels.resize(width * rows, [0; 4]);
    let size = UVec2::new(width as u32, rows as u32);
    let texture = gpu.texture(size, FORMAT, &[bytemuck::cast_slice(&texels)]);
    gpu.bind_textures(&[texture], Default::default())
}

fn pack_second_uvs_and_alphas(vertices: [Vertex; 3]) -> [[u32; 4]; EXTRA_TEXELS] {
    let [a, b, c] =
        vertices.map(|vertex| vertex.second_uv.unwrap_or_default().to_array().map(f32::to_bits));
    let alphas = vertices.map(|vertex| u32::from(vertex.alpha.unwrap_or(u16::MAX)));
    [[a[0], a[1], b[0], b[1]], [c[0], c[1], alphas[0] | alphas[1] << 16, alphas[2]]]
}

fn pack_triangle(geometry: &Geometry, triangle: usize) -> [[u32; 4]; PLAIN_TEXELS] {
    let vertices = geometry.vertices(triangle);
    let material = geometry.material_of(triangle);
    let normal = face_normal(&vertices);
    std::array::from_fn(|texel| match texel {
        0..3 => {
            vertices[texel].position.as_vec3().extend(normal[texel]).to_array().map(f32::to_bits)
        }
        _ => {
            let corner = vertices[texel - 3];
            pack_attributes(hardened(corner, normal, material).unwrap_or(corner), material)
        }
    })
}

/// A vertex's u, v, packed normal, and colour with flags. The material's base colour is multiplied in here.
pub fn pack_attributes(vertex: Vertex, material: Option<&Material>) -> [u32; 4] {
    let texture_map = material.and_then(|material| material.map(MapKind::BaseColor));
    let color = modulate(material.and_then(|material| material.color), vertex.color);
    // A textured vertex with no colour is white. Otherwise the part's colour would tint the texture.
    let color = color.or(texture_map.map(|_| [u8::MAX; 3]));

    // The normal has the hemi-octahedral encoding of `shaders/packing.wgsl`, and a flag says if it was flipped to fit.
    let normal = vertex.normal.unwrap_or(Vec3::Y);
    let points_down = normal.y < 0.0;
    let on_octahedron =
        normal.xz() / normal.abs().element_sum() * if points_down { -1.0 } else { 1.0 };
    let [x, z] = on_octahedron
        .to_array()
        .map(|component| (component * f32::from(i16::MAX)).round() as i16 as u16);

    let flags = HAS_COLOR * u8::from(color.is_some())
        + HAS_NORMAL * u8::from(vertex.normal.is_some())
        + NORMAL_POINTS_DOWN * u8::from(points_down);
    let [r, g, b] = color.unwrap_or_default();
    let [u, v] = vertex.uv.unwrap_or_default().to_array().map(f32::to_bits);
    [u, v, u32::from(x) | u32::from(z) << 16, u32::from_le_bytes([r, g, b, flags])]
}
