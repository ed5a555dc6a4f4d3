//! Finely meshed things as triangle soups, for tests and benchmarks: furniture, plants and rough ground.

use std::f32::consts::TAU;

use raypick::glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::soup::{Soup, between};

/// The side of a [`Soup::furnished`] room.
pub const ROOM: f32 = 8.0;

/// Points that are spread evenly over the unit cube, in no rows.
fn spread(index: u32) -> Vec3 {
    let steps = [0.819_172_513_4, 0.671_043_606_7, 0.549_700_477_9];
    steps.map(|step: f64| (0.5 + step * f64::from(index)).fract() as f32).into()
}

impl Soup {
    /// Adds a surface of `cells` squared quads, from a function over the unit square.
    pub fn surface(&mut self, cells: u32, point_at: impl Fn(Vec2) -> Vec3) {
        let corner = |x: u32, z: u32| point_at(vec2(x as f32, z as f32) / cells as f32);
        for (x, z) in (0..cells * cells).map(|cell| (cell % cells, cell / cells)) {
            self.quad([corner(x, z), corner(x, z + 1), corner(x + 1, z + 1), corner(x + 1, z)]);
        }
    }

    /// Adds a round rod, with no ends.
    pub fn rod(&mut self, from: Vec3, to: Vec3, radius: f32, cells: u32) {
        let (u, v) = (to - from).normalize().any_orthonormal_pair();
        self.surface(cells, |at| {
            let (sine, cosine) = (TAU * at.x).sin_cos();
            from.lerp(to, at.y) + (u * cosine + v * sine) * radius
        });
    }

    /// Adds a stool with splayed legs and a domed seat.
    pub fn stool(&mut self, foot: Vec3, cells: u32) {
        for leg in 0..3 {
            let outwards = Quat::from_rotation_y(foot.x + TAU * leg as f32 / 3.0) * Vec3::X;
            self.rod(foot + outwards * 0.3, foot + outwards * 0.12 + Vec3::Y * 0.7, 0.02, cells);
        }
        self.surface(cells, |at| {
            let offset = (at - 0.5) * 0.35;
            foot + vec3(offset.x, 0.75 - offset.length_squared(), offset.y)
        });
    }

    /// Adds a bush of loose leaves, from the ground up.
    pub fn bush(&mut self, foot: Vec3, radius: f32, leaves: u32) {
        for leaf in 0..leaves {
            let rotation = Quat::from_scaled_axis((spread(7 * leaf) - 0.5) * 6.0);
            let stem =
                foot + Vec3::Y * radius + (spread(leaf) * 2.0 - 1.0).clamp_length_max(1.0) * radius;
            self.0.push(
                [Vec3::ZERO, vec3(0.12, 0.0, 0.03), vec3(0.12, 0.0, -0.03)]
                    .map(|corner| stem + rotation * corner),
            );
        }
    }

    /// Rooms in a row from the origin, with no walls between them. Each has stools and bushes on a level floor.
    /// `detail` multiplies their triangles.
    pub fn furnished(rooms: u32, detail: u32) -> Self {
        let mut soup =
            Self::of_solids(&[between([0.0, -0.2, 0.0], [ROOM * rooms as f32, 0.0, ROOM])]);
        for thing in 0..12 * rooms {
            let in_room = (spread(thing) * (ROOM - 1.0) + 0.5).with_y(0.0);
            let foot = in_room + Vec3::X * ROOM * (thing / 12) as f32;
            if thing % 3 == 0 {
                soup.bush(foot, 0.3 + 0.3 * spread(thing).y, 400 * detail);
            } else {
                soup.stool(foot, (64 * detail).isqrt());
            }
        }
        soup
    }

    /// A round floor of long, thin triangles that meet at the origin.
    pub fn fan(count: u32) -> Self {
        let rim = |index: u32| {
            Quat::from_rotation_y(TAU * (index % count) as f32 / count as f32) * Vec3::X * 20.0
        };
        Self((0..count).map(|index| [Vec3::ZERO, rim(index), rim(index + 1)]).collect())
    }

    /// Slabs of 12 by 12 around the origin that are nearly in one place, with their tops at height 0.
    pub fn pile(count: u32) -> Self {
        let slab = |index: u32| {
            let offset = spread(index) - 0.5;
            let center = (offset * 0.2).with_y(-0.5);
            raypick::Obb::new(center, vec3(6.0, 0.5, 6.0), Quat::from_rotation_y(offset.y * 0.05))
                .unwrap()
        };
        Self::of_solids(&Vec::from_iter((0..count).map(slab)))
    }

    /// The same triangles with each corner moved by up to `jitter` on each axis, so that no two share one.
    pub fn jittered(mut self, jitter: f32) -> Self {
        for (index, corner) in (0..).zip(self.0.as_flattened_mut()) {
            *corner += (spread(index) * 2.0 - 1.0) * jitter;
        }
        self
    }
}
