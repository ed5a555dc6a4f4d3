//! The pool of triangles, laid out in pages as `shaders/meshes.wgsl` reads them.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::app::draw::Meshes;
use crate::app::render::Gpu;
use crate::model::{Geometry, Material, Vertex, material::modulate};

/// The side of a page, in triangles. A page is a texture of 6 MiB, which every adapter can make.
const PAGE_SIDE: usize = 256;
pub const PAGE: usize = PAGE_SIDE * PAGE_SIDE;
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

const HAS_COLOR: u8 = 1;
const HAS_NORMAL: u8 = 2;
const NORMAL_POINTS_DOWN: u8 = 4;

/// One triangle: three corners, each with a part of the plane's normal; then each corner's UV, normal and colour.
type Texels = [[u32; 4]; 6];

pub fn upload(gpu: &Gpu, meshes: &Meshes, page: usize) -> wgpu::BindGroup {
    let (start, end) = (page * PAGE, meshes.pooled_triangles().min((page + 1) * PAGE));
    let mut texels = Vec::with_capacity((end - start).next_multiple_of(PAGE_SIDE));
    let rest = &meshes.pool[meshes.pool.partition_point(|pooled| pooled.triangles.end <= start)..];
    for pooled in rest.iter().take_while(|pooled| pooled.triangles.start < end) {
        let Range { start: first, end: last } = pooled.triangles;
        let within = first.max(start) - first..last.min(end) - first;
        texels.extend(within.map(|triangle| pack(&pooled.surface.geometry, triangle)));
    }
    let rows = texels.len().div_ceil(PAGE_SIDE);
    texels.resize(rows * PAGE_SIDE, Texels::default());
    let size = UVec2::new((PAGE_SIDE * Texels::default().len()) as u32, rows as u32);
    let texture = gpu.texture(size, FORMAT, &[bytemuck::cast_slice(&texels)]);
    gpu.bind_textures(&[texture], Default::default())
}

fn pack(geometry: &Geometry, triangle: usize) -> Texels {
    let (vertices, material) = (geometry.vertices(triangle), geometry.material_of(triangle));
    // The normal is worked out in `f64`, or a sliver's would be mostly rounding.
    let [a, b, c] = vertices.map(|vertex| vertex.position.as_dvec3());
    let normal = (b - a).cross(c - a).normalize_or_zero().as_vec3();
    std::array::from_fn(|texel| match texel {
        0..3 => vertices[texel].position.extend(normal[texel]).to_array().map(f32::to_bits),
        _ => pack_attributes(vertices[texel - 3], material),
    })
}

fn pack_attributes(vertex: Vertex, material: Option<&Material>) -> [u32; 4] {
    let texture_map = material.and_then(|material| material.texture_map.as_ref());
    let uv = vertex.uv.unwrap_or_default();
    let in_picture = texture_map.map_or(Vec2::ZERO, |map| map.uv_transform.transform_point2(uv));
    let color = modulate(material.and_then(|material| material.color), vertex.color);
    let color = color.or(texture_map.map(|_| [u8::MAX; 3]));

    let normal = vertex.normal.unwrap_or(Vec3::Y);
    let points_down = normal.y < 0.0;
    let on_octahedron =
        normal.xz() / normal.abs().element_sum() * if points_down { -1.0 } else { 1.0 };
    let [x, z] =
        on_octahedron.to_array().map(|part| (part * f32::from(i16::MAX)).round() as i16 as u16);

    let flags = HAS_COLOR * u8::from(color.is_some())
        + HAS_NORMAL * u8::from(vertex.normal.is_some())
        + NORMAL_POINTS_DOWN * u8::from(points_down);
    let [r, g, b] = color.unwrap_or_default();
    let [u, v] = in_picture.to_array().map(f32::to_bits);
    [u, v, u32::from(x) | u32::from(z) << 16, u32::from_le_bytes([r, g, b, flags])]
}
