//! Minimises a function of a few numbers, by Nelder and Mead, "A Simplex Method for Function Minimization", 1965. It
//! needs no gradient, which suits the area of a bounding volume: that has a crease wherever another point takes over.

/// A corner of the simplex, and the function's value there.
#[derive(Clone, Copy)]
struct Corner<const N: usize> {
    position: [f64; N],
    value: f64,
}

/// Starts at the origin, with a step of 1 along each axis, and returns the best position after some iterations. That is
/// never worse than the origin.
pub fn minimize<const N: usize>(function: impl Fn([f64; N]) -> f64, iterations: usize) -> [f64; N] {
    let corner_at = |position| Corner { position, value: function(position) };
    let mut simplex = vec![corner_at([0.0; N])];
    for axis in 0..N {
        let mut position = [0.0; N];
        position[axis] = 1.0;
        simplex.push(corner_at(position));
    }

    let by_value = |a: &Corner<N>, b: &Corner<N>| a.value.total_cmp(&b.value);
    simplex.sort_by(by_value);
    for _ in 0..iterations {
        // The worst corner moves along the line through the centroid of the others.
        let best = simplex[0];
        let worst = simplex[N];
        let centroid = std::array::from_fn(|axis| {
            simplex[..N].iter().map(|corner| corner.position[axis]).sum::<f64>() / N as f64
        });
        let past_centroid = |t: f64| corner_at(lerp(centroid, worst.position, -t));

        let reflected = past_centroid(1.0);
        if reflected.value < best.value {
            let expanded = past_centroid(2.0);
            simplex[N] = if expanded.value < reflected.value { expanded } else { reflected };
        } else if reflected.value < simplex[N - 1].value {
            simplex[N] = reflected;
        } else {
            let contracted = past_centroid(if reflected.value < worst.value { 0.5 } else { -0.5 });
            if contracted.value < worst.value.min(reflected.value) {
                simplex[N] = contracted;
            } else {
                for corner in &mut simplex[1..] {
                    *corner = corner_at(lerp(best.position, corner.position, 0.5));
                }
            }
        }
        simplex.sort_by(by_value);
    }
    simplex[0].position
}

fn lerp<const N: usize>(from: [f64; N], to: [f64; N], t: f64) -> [f64; N] {
    std::array::from_fn(|axis| from[axis] + (to[axis] - from[axis]) * t)
}
