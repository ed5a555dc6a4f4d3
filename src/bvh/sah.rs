//! Dividing a run of boxes in two, by the surface area heuristic over bins of their centres.

use glam::{Vec3A, Vec4};

use super::Bounds;

/// A long run is judged by about this many of its entries.
const SAMPLE: usize = 4096;

/// An item and its box, in two SIMD registers.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// The fourth lane holds the bits of the item's number.
    min: Vec4,
    max: Vec4,
}

impl Entry {
    /// Makes the number's bits a normal float. Arithmetic on a subnormal lane is slow.
    const NORMAL: u32 = 1 << 30;

    #[inline]
    pub fn new(item: usize, bounds: Bounds) -> Self {
        let number = f32::from_bits(item as u32 | Self::NORMAL);
        Self { min: bounds.min.extend(number), max: bounds.max.extend(0.0) }
    }

    #[inline]
    pub fn item(&self) -> usize {
        (self.min.w.to_bits() & !Self::NORMAL) as usize
    }

    #[inline]
    pub(super) fn bounds(&self) -> Bounds {
        Bounds { min: Vec3A::from_vec4(self.min), max: Vec3A::from_vec4(self.max) }
    }

    /// At half scale, where the difference of any two is finite.
    #[inline]
    fn center(&self) -> Vec3A {
        Vec3A::from_vec4(self.min * 0.25 + self.max * 0.25)
    }
}

/// Entries that lie together, and the box around them.
pub struct Run<'a> {
    pub entries: &'a mut [Entry],
    /// Where they begin among all the entries.
    pub start: usize,
    pub bounds: Bounds,
}

impl<'a> Run<'a> {
    pub fn new(entries: &'a mut [Entry], start: usize) -> Self {
        let bounds = entries.iter().fold(Bounds::EMPTY, |all, entry| all.union(entry.bounds()));
        Self { entries, start, bounds }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The cheapest division. Entries are counted in whole `batch`es, a power of two, which favours
    /// sides that fill their leaves.
    pub fn split(self, batch: usize) -> [Self; 2] {
        match self.len() {
            ..=16 => self.split_in_bins::<8>(batch),
            17..=128 => self.split_in_bins::<16>(batch),
            _ => self.split_in_bins::<32>(batch),
        }
    }

    /// The division that always makes progress: equal halves along the longest axis.
    pub fn halve(self) -> [Self; 2] {
        let centers = centers(self.entries.iter());
        let (axis, middle) = ((centers.max - centers.min).max_position(), self.len() / 2);
        self.entries
            .select_nth_unstable_by(middle, |a, b| a.center()[axis].total_cmp(&b.center()[axis]));
        self.cut_at(middle)
    }

    fn split_in_bins<const BINS: usize>(self, batch: usize) -> [Self; 2] {
        // Odd, so that it does not keep to one phase of an input that repeats in twos or fours.
        let stride = (self.len() / SAMPLE) | 1;
        let sample = self.entries.iter().step_by(stride);
        let grid = Grid::<BINS>::new(centers(sample.clone()));
        let mut bins = [[Bin::EMPTY; BINS]; 3];
        for entry in sample {
            for (bins, bin) in bins.iter_mut().zip(grid.bins_of(entry)) {
                bins[bin] = bins[bin].with(Bin { bounds: entry.bounds(), len: 1 });
            }
        }
        let Some(cut) = cheapest_cut(&bins, batch) else { return self.halve() };
        let (axis, mut middle) = (1 << cut.axis, 0);
        let border = Vec3A::splat(cut.first_right_bin as f32);
        // Swapping every entry costs less than a branch that cannot be predicted.
        for at in 0..self.len() {
            let goes_left = grid.position(&self.entries[at]).cmplt(border).bitmask() & axis != 0;
            self.entries.swap(at, middle);
            middle += usize::from(goes_left);
        }
        // Only rounding at the border can have emptied a side.
        if middle == 0 || middle == self.len() {
            return self.halve();
        }
        self.cut_at(middle)
    }

    fn cut_at(self, middle: usize) -> [Self; 2] {
        let (left, right) = self.entries.split_at_mut(middle);
        [Self::new(left, self.start), Self::new(right, self.start + middle)]
    }
}

fn centers<'a>(entries: impl Iterator<Item = &'a Entry>) -> Bounds {
    entries.map(|entry| Bounds::point(entry.center())).fold(Bounds::EMPTY, Bounds::union)
}

/// Evenly spaced bins along each axis.
struct Grid<const BINS: usize> {
    corner: Vec3A,
    bins_per_unit: Vec3A,
}

impl<const BINS: usize> Grid<BINS> {
    fn new(centers: Bounds) -> Self {
        /// In world units: the bins in a unit of this length are still a finite number.
        const MIN_SIDE: f32 = 1e-36;
        /// In bins, so that the last centre falls inside the last bin.
        const END_GAP: f32 = 0.01;
        let sides = (centers.max - centers.min).max(Vec3A::splat(MIN_SIDE));
        Self { corner: centers.min, bins_per_unit: (BINS as f32 - END_GAP) / sides }
    }

    /// In bins, along each axis.
    #[inline]
    fn position(&self, entry: &Entry) -> Vec3A {
        (entry.center() - self.corner) * self.bins_per_unit
    }

    #[inline]
    fn bins_of(&self, entry: &Entry) -> [usize; 3] {
        /// Floats this large are whole numbers, so adding it leaves the bin in the lowest bits.
        const ROUNDER: f32 = (3 << 22) as f32;
        (self.position(entry) - 0.5 + ROUNDER)
            .to_array()
            .map(|rounded| rounded.to_bits() as usize % BINS)
    }
}

#[derive(Clone, Copy)]
struct Bin {
    bounds: Bounds,
    len: u32,
}

impl Bin {
    const EMPTY: Self = Self { bounds: Bounds::EMPTY, len: 0 };

    #[inline]
    fn with(self, other: Self) -> Self {
        Self { bounds: self.bounds.union(other.bounds), len: self.len + other.len }
    }
}

struct Cut {
    axis: usize,
    first_right_bin: usize,
}

/// `None` if all the entries share one bin on every axis.
fn cheapest_cut<const BINS: usize>(bins: &[[Bin; BINS]; 3], batch: usize) -> Option<Cut> {
    let (round_up, shift) = (batch as u32 - 1, batch.trailing_zeros());
    // A ray that enters a side visits far from all of it. With the root of the count rather than the
    // count, rays visit up to 5% fewer nodes.
    let cost = |side: Bin| {
        side.bounds.area() * f64::from((((side.len + round_up) >> shift) as f32).sqrt())
    };
    let (mut least, mut cheapest) = (f64::INFINITY, (0, 0));
    for (axis, bins) in bins.iter().enumerate() {
        let (mut right, mut right_costs) = (Bin::EMPTY, [0.0; BINS]);
        for bin in (1..BINS).rev() {
            right = right.with(bins[bin]);
            right_costs[bin] = cost(right);
        }
        let mut left = Bin::EMPTY;
        for bin in 1..BINS {
            left = left.with(bins[bin - 1]);
            // An empty side costs infinity times zero, and NaN is never less.
            let total = cost(left) + right_costs[bin];
            (least, cheapest) = std::hint::select_unpredictable(
                total < least,
                (total, (axis, bin)),
                (least, cheapest),
            );
        }
    }
    let (axis, first_right_bin) = cheapest;
    least.is_finite().then_some(Cut { axis, first_right_bin })
}
