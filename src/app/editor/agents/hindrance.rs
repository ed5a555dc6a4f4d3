//! Explains why a unit cannot reach the point that it was sent to.
//!
//! The clicked point itself may show the cause. If it does not, the path is searched for again under other rules:
//! with every object walkable, with some of the unit's limits relaxed, and with the obstacles left out. The first
//! change that lets the search succeed is the cause, and the path that it finds leads to the place.

use std::collections::BTreeSet;

use anyhow::Result;
use glam::{Vec3, Vec3Swizzles};

use super::obstruction::{self, Stop};
use crate::Hit;
use crate::app::document::{Document, Piece, PieceId, Unit};
use crate::app::text;
use crate::progress::Progress;
use crate::walk::{Role, WalkArea, Walker};

/// Why a unit cannot get to a goal.
pub struct Hindrance {
    /// The end of a sentence.
    pub cause: String,
    /// The point at which the unit is stopped, and a few words to show there.
    pub place: Option<(Vec3, &'static str)>,
    /// The pieces to light up, ascending.
    pub pieces: Vec<PieceId>,
}

impl Hindrance {
    pub fn nowhere(cause: String) -> Self {
        Self { cause, place: None, pieces: Vec::new() }
    }
}

const NOT_WALKABLE: &str = "not walkable";

/// In walker radii. If a path ends within this distance of the goal, the cause is a wall or a drop
/// beside the goal. It covers a square corner, which a walker stays √2 radii away from.
const NEAR_GOAL_DISTANCE: f32 = 1.5;

/// A property of a walker that can keep it from a goal.
#[derive(Clone, Copy, PartialEq)]
enum WalkerLimit {
    Step,
    Radius,
    Slope,
    Height,
}

impl WalkerLimit {
    /// In the order in which they are ruled out: the least common cause comes first.
    const ALL: [Self; 4] = [Self::Step, Self::Radius, Self::Slope, Self::Height];

    fn label(self) -> &'static str {
        match self {
            Self::Step => "too high a step",
            Self::Radius => "too narrow",
            Self::Slope => "too steep",
            Self::Height => "too low",
        }
    }

    /// What is wrong with a path or a face that exceeds this limit, as the end of a sentence.
    fn describe(self, walker: Walker) -> String {
        let (fault, limit, value) = match self {
            Self::Step => ("has a step that is too high", "step", walker.step()),
            Self::Radius => ("is too narrow", "radius", walker.radius()),
            Self::Slope => ("is too steep", "slope", walker.slope()),
            Self::Height => ("is too low", "height", walker.height()),
        };
        format!("{fault} for its {limit} of {}", text::number(value, Unit::DIGITS))
    }
}

/// A copy of `walker` with the given limits relaxed. The step is raised only to the walker's
/// height, because a higher one would join every storey to the next.
fn relax(limits: &[WalkerLimit], walker: Walker) -> Result<Walker> {
    let choose = |limit, original: f32, relaxed: f32| {
        if limits.contains(&limit) { relaxed } else { original }
    };
    let radius = choose(WalkerLimit::Radius, walker.radius(), 0.0);
    let height = choose(WalkerLimit::Height, walker.height(), f32::MIN_POSITIVE);
    let step = choose(WalkerLimit::Step, walker.step(), walker.step().max(walker.height()));
    let slope = choose(WalkerLimit::Slope, walker.slope(), 90.0);
    Ok(Walker::new(radius, height)?.with_step(step)?.with_slope(slope)?)
}

/// Finds why a unit cannot get to a click. `path_end` is the nearest point that it can reach. Each attempt builds a
/// navmesh, so this runs in a job.
pub fn find(
    document: &Document,
    unit: Unit,
    click: &Hit,
    path_end: Vec3,
    cached_area: Option<&WalkArea>,
    progress: &Progress,
) -> Result<Hindrance> {
    if let Some(hindrance) = at_goal(document, unit.walker, click, path_end) {
        return Ok(hindrance);
    }
    // During a drag the cached navmesh may lag the document, so it is updated rather than used as it is.
    let area =
        document.walk_area(unit.walker, cached_area, progress).map_err(anyhow::Error::msg)?;
    let search = HindranceSearch { document, unit, click, area, progress };
    for attempt in
        [HindranceSearch::unwalkable_pieces, HindranceSearch::limits, HindranceSearch::obstacle]
    {
        if let Some(hindrance) = attempt(&search)? {
            return Ok(hindrance);
        }
    }
    let cause = "that floor is not joined to the one that it stands on".to_owned();
    Ok(Hindrance { cause, place: Some((click.point, "not joined")), pieces: Vec::new() })
}

/// The cause, if the clicked point shows it: the surface is not walkable, is too steep, or is too
/// near a wall or a drop.
fn at_goal(document: &Document, walker: Walker, click: &Hit, path_end: Vec3) -> Option<Hindrance> {
    let piece = document.piece_by_object_id(click.object);
    let at_click = |cause, label, piece: Option<PieceId>| {
        Some(Hindrance { cause, place: Some((click.point, label)), pieces: Vec::from_iter(piece) })
    };
    if !piece.is_floor() {
        return at_click(
            format!("{} is not walkable", name_of(&piece)),
            NOT_WALKABLE,
            Some(piece.id),
        );
    }

    let degrees = click.normal.y.abs().min(1.0).acos().to_degrees();
    if degrees > walker.slope() {
        let fault = WalkerLimit::Slope.describe(walker);
        return at_click(
            format!("at {degrees:.0} degrees that face {fault}"),
            WalkerLimit::Slope.label(),
            None,
        );
    }

    let horizontal_gap = path_end.xz().distance(click.point.xz());
    let vertical_gap = (path_end.y - click.point.y).abs();
    if horizontal_gap <= NEAR_GOAL_DISTANCE * walker.radius() && vertical_gap <= walker.step() {
        let radius = text::number(walker.radius(), Unit::DIGITS);
        let cause = format!("that is too near a wall or a drop for its radius of {radius}");
        return at_click(cause, "too near an edge", None);
    }
    None
}

fn name_of(piece: &Piece) -> String {
    text::excerpt(&piece.name())
}

/// The search for a cause that lies between the unit and the goal.
struct HindranceSearch<'a> {
    document: &'a Document,
    unit: Unit,
    click: &'a Hit,
    /// The unit's own navmesh.
    area: WalkArea,
    progress: &'a Progress,
}

impl HindranceSearch<'_> {
    /// The waypoints to the goal, if a walker gets there when the obstacles have some role.
    fn path_for(&self, walker: Walker, role_of_obstacles: Role) -> Result<Option<Vec<Vec3>>> {
        let role = |id| match self.document.role(id) {
            Role::Obstacle => role_of_obstacles,
            role => role,
        };
        let older = (walker == self.unit.walker).then_some(&self.area);
        let area =
            WalkArea::with_progress(older, self.document.scene(), walker, role, self.progress);
        self.progress.check()?;
        let path = area.ok().and_then(|area| area.path(self.unit.position, self.click.point).ok());
        Ok(path.filter(|path| path.reached).map(|path| path.points))
    }

    /// A hindrance on a piece. The piece that was clicked may be the whole level, and is not lit up.
    fn on(&self, piece: &Piece, point: Vec3, label: &'static str, cause: String) -> Hindrance {
        let is_clicked = piece.id == self.document.piece_by_object_id(self.click.object).id;
        Hindrance {
            cause,
            place: Some((point, label)),
            pieces: if is_clicked { Vec::new() } else { vec![piece.id] },
        }
    }

    /// Pieces that would lead to the goal if they were walkable, as stairs do.
    fn unwalkable_pieces(&self) -> Result<Option<Hindrance>> {
        let Some(points) = self.path_for(self.unit.walker, Role::Floor)? else { return Ok(None) };
        let under = obstruction::unwalkable_under(self.document, &points, self.unit, &self.area);
        let Some((first, point)) = under.first() else { return Ok(None) };
        let pieces = Vec::from_iter(BTreeSet::from_iter(under.iter().map(|(piece, _)| piece.id)));
        let cause = match pieces.len() - 1 {
            0 => format!("the way is over {}, which is not walkable", name_of(first)),
            more => format!(
                "the way is over {} and {more} more, which are not walkable",
                name_of(first)
            ),
        };
        Ok(Some(Hindrance { cause, place: Some((*point, NOT_WALKABLE)), pieces }))
    }

    /// A minimal set of limits that have to be relaxed together.
    fn limits(&self) -> Result<Option<Hindrance>> {
        let walker = self.unit.walker;
        let mut relaxed = Vec::from(WalkerLimit::ALL);
        let Some(mut points) = self.path_for(relax(&relaxed, walker)?, Role::Obstacle)? else {
            return Ok(None);
        };

        // Restore the limits one at a time. A limit is not a cause if the goal is still reached.
        for restored in WalkerLimit::ALL {
            let remaining =
                Vec::from_iter(relaxed.iter().copied().filter(|&limit| limit != restored));
            if !remaining.is_empty()
                && let Some(path) = self.path_for(relax(&remaining, walker)?, Role::Obstacle)?
            {
                relaxed = remaining;
                points = path;
            }
        }
        let mut advice = String::new();
        if relaxed == [WalkerLimit::Step] {
            let path_for = |walker| self.path_for(walker, Role::Obstacle);
            if let Some((step, path)) = lowest_sufficient_step(walker, path_for)? {
                advice = format!("; {} would do", text::number(step, Unit::DIGITS));
                points = path;
            }
        }

        let faults =
            Vec::from_iter(relaxed.iter().map(|limit| limit.describe(walker))).join(", and ");
        let label = relaxed[0].label();
        let stop = Stop::on_path(&points, self.unit, &self.area);
        Ok(Some(match stop.piece(self.document, walker) {
            Some((piece, point)) => self.on(
                &piece,
                point,
                label,
                format!("at {}, the way {faults}{advice}", name_of(&piece)),
            ),
            None => Hindrance {
                cause: format!("the way {faults}{advice}"),
                place: Some((stop.point, label)),
                pieces: Vec::new(),
            },
        }))
    }

    /// An obstacle that stops any walker, as a shut door does.
    fn obstacle(&self) -> Result<Option<Hindrance>> {
        let Some(points) = self.path_for(self.unit.walker, Role::Ignored)? else { return Ok(None) };
        let found =
            Stop::on_path(&points, self.unit, &self.area).piece(self.document, self.unit.walker);
        Ok(found.map(|(piece, point)| {
            self.on(&piece, point, "in the way", format!("{} is in the way", name_of(&piece)))
        }))
    }
}

/// The lowest round step height that reaches the goal, found by bisection, and its path. It is suggested to the
/// user, who cannot easily see a level's scale and so could not guess it.
fn lowest_sufficient_step(
    walker: Walker,
    path_for: impl Fn(Walker) -> Result<Option<Vec<Vec3>>>,
) -> Result<Option<(f32, Vec<Vec3>)>> {
    // The candidates are the multiples of a power of ten near a tenth of the walker's height.
    let spacing = 10f64.powf(f64::from(walker.height()).log10().round() - 1.0);
    let multiples_in = |size: f32| (f64::from(size) / spacing).floor() as u32;

    // Both ends are exclusive, so the highest candidate is the first one above the height.
    let mut too_low = multiples_in(walker.step());
    let mut high_enough = multiples_in(walker.height()) + 2;
    let mut lowest_step = None;
    while too_low + 1 < high_enough {
        let middle = too_low.midpoint(high_enough);
        let step = (f64::from(middle) * spacing) as f32;
        if let Some(path) = path_for(walker.with_step(step)?)? {
            high_enough = middle;
            lowest_step = Some((step, path));
        } else {
            too_low = middle;
        }
    }
    Ok(lowest_step)
}
