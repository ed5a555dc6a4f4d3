//! Groups items whose ranges of height overlap or nearly do. Steps 2 and 8 of the build part storeys with it.

pub struct HeightGroup<T> {
    /// The range that covers the heights of all the items.
    pub heights: [f64; 2],
    pub items: Vec<T>,
}

/// Splits items wherever their heights leave a gap of more than `max_gap`. The highest group comes first.
pub fn group_by_height<T>(
    mut items: Vec<T>,
    heights_of: impl Fn(&T) -> [f64; 2],
    max_gap: f64,
) -> Vec<HeightGroup<T>> {
    struct GroupStart {
        first_item: usize,
        bottom: f64,
        top: f64,
    }
    items.sort_by(|a, b| heights_of(a)[0].total_cmp(&heights_of(b)[0]));
    let mut starts = Vec::<GroupStart>::new();
    for (index, [bottom, top]) in items.iter().map(heights_of).enumerate() {
        match starts.last_mut() {
            Some(group) if bottom - group.top <= max_gap => group.top = group.top.max(top),
            _ => starts.push(GroupStart { first_item: index, bottom, top }),
        }
    }
    let take_group = |GroupStart { first_item, bottom, top }| {
        // The lowest group takes over the allocation, so a single group is never copied.
        let items = match first_item {
            0 => std::mem::take(&mut items),
            _ => items.split_off(first_item),
        };
        HeightGroup { heights: [bottom, top], items }
    };
    starts.into_iter().rev().map(take_group).collect()
}
