//! The search for the box or the capsule of least area.
//!
//! The area has many local minima, so the search is a tournament: many candidates each go a little way downhill, and the
//! better ones go further. All of that is on the working set, around which a volume is never larger than around all points.
//! So once the leader is as small around all points as on the set, no other candidate can beat it.

use super::{Points, WorkingSet};

/// How much larger, as a fraction, the result's area around all points may be than the least on the working set.
const AREA_TOLERANCE: f64 = 5e-4;
/// The most passes over all points. Only round shapes use them up, and around those all candidates are about as good.
const MAX_PASSES: usize = 16;

/// What decides a volume, once it is made just large enough: a box's rotation, or a capsule's axis. It is in the working
/// set's local space, and so are the areas.
pub trait Candidate: Copy {
    /// The rounds of the tournament.
    const ROUNDS: &[Round];
    /// How a candidate is improved after the working set has grown.
    const CORRECTION: Descent;

    /// The volume's area around the working set.
    fn area(&self, set: &WorkingSet) -> f64;

    /// The volume's area around all points. Those that the volume touches are added to the working set.
    fn area_around_all(&self, points: &Points, set: &mut WorkingSet) -> f64;

    /// A nearby candidate whose area is no larger.
    fn descend(&self, set: &WorkingSet, descent: Descent) -> Self;
}

/// One run of the Nelder-Mead method.
#[derive(Clone, Copy)]
pub struct Descent {
    /// The first step, as a fraction of the volume's thickness.
    pub step: f64,
    pub iterations: usize,
}

/// A round of the tournament: how many candidates are left in it, and how far each goes.
pub struct Round {
    entrants: usize,
    descent: Descent,
}

impl Round {
    pub const fn new(entrants: usize, step: f64, iterations: usize) -> Self {
        Self { entrants, descent: Descent { step, iterations } }
    }
}

/// The best candidate that the tournament reaches from some starts, of which there has to be one. `effort` multiplies the
/// entrants of every round.
pub fn least_area<C: Candidate>(
    starts: Vec<C>,
    effort: usize,
    points: &Points,
    set: &mut WorkingSet,
) -> C {
    let mut field = starts;
    for round in C::ROUNDS {
        rank(&mut field, set);
        field.truncate(round.entrants * effort);
        for candidate in &mut field {
            *candidate = candidate.descend(set, round.descent);
        }
    }

    let mut winner = field[0];
    let mut least_area = f64::INFINITY;
    for _ in 0..MAX_PASSES {
        rank(&mut field, set);
        let leader = &mut field[0];
        let lower_bound = leader.area(set);
        let set_size = set.points().len();
        let area = leader.area_around_all(points, set);
        if area < least_area {
            winner = *leader;
            least_area = area;
        }
        if least_area <= lower_bound * (1.0 + AREA_TOLERANCE) || set.points().len() == set_size {
            break;
        }
        *leader = leader.descend(set, C::CORRECTION);
    }
    winner
}

/// Sorts candidates by their area. Equal ones keep their order.
fn rank(field: &mut [impl Candidate], set: &WorkingSet) {
    // An area is never negative, so its bits sort as it does.
    field.sort_by_cached_key(|candidate| candidate.area(set).to_bits());
}
