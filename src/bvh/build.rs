//! Building from the top down: a node's entries are split until they fill its lanes.

use std::sync::Mutex;

use super::node::{Child, Link, Node, Place, WIDTH};
use super::sah::{Entry, Run};
use super::{ROOT, Tree, in_huge_pages};

/// The heuristic can peel off one entry at a time. Below this depth runs are halved instead, so no
/// input makes the tree deep or the build quadratic.
const HEURISTIC_DEPTH: usize = 16;

/// Fewer entries are built in less time than starting threads saves.
const MIN_FOR_THREADS: usize = 8192;

/// The most entries that a leaf can be given.
const MAX_IN_LEAF: usize = 4;

/// A tree whose leaves are still runs of up to `IN_LEAF` entries.
pub struct Draft<const IN_LEAF: usize> {
    nodes: Vec<Node>,
    entries: Vec<Entry>,
}

impl<const IN_LEAF: usize> Draft<IN_LEAF> {
    /// Uses all cores. `depth` is where it is to hang, if in another tree.
    pub fn new(mut entries: Vec<Entry>, depth: usize) -> Self {
        const { assert!(IN_LEAF <= MAX_IN_LEAF) };
        let threads = match entries.len() {
            ..MIN_FOR_THREADS => 1,
            _ => std::thread::available_parallelism().map_or(1, usize::from),
        };
        Self { nodes: subtree::<IN_LEAF>(Run::new(&mut entries, 0), depth, threads), entries }
    }

    pub fn leaf_count(&self) -> usize {
        self.nodes.iter().flat_map(Node::children).count() + 1 - self.nodes.len()
    }

    /// `make_item` is given each leaf, and returns the number that traversals will know it by.
    pub fn finish(self, spare_nodes: usize, mut make_item: impl FnMut(&[Entry]) -> usize) -> Tree {
        let mut nodes = in_huge_pages(self.nodes.len() + spare_nodes);
        nodes.extend(self.nodes.into_iter().map(|mut node| {
            for (lane, child) in node.children() {
                if let Child::Item(packed) = child {
                    let leaf = &self.entries[packed / MAX_IN_LEAF..][..packed % MAX_IN_LEAF + 1];
                    node.links[lane] = Link::to(Child::Item(make_item(leaf)));
                }
            }
            node
        }));
        Tree { nodes }
    }
}

/// Each leaf is where its entries start and how many they are, packed into one number.
fn subtree<const IN_LEAF: usize>(run: Run, depth: usize, threads: usize) -> Vec<Node> {
    let mut nodes = Vec::with_capacity(run.len() / (3 * IN_LEAF) + 1);
    add_node::<IN_LEAF>(&mut nodes, Place::NOWHERE, run, depth, threads);
    nodes
}

fn add_node<const IN_LEAF: usize>(
    nodes: &mut Vec<Node>,
    parent: Place,
    run: Run,
    depth: usize,
    threads: usize,
) {
    let (index, shares_work) = (nodes.len(), threads > 1 && run.len() >= MIN_FOR_THREADS);
    nodes.push(Node::empty(parent));
    nodes[index].upkeep.len = run.len() as u32;
    let mut for_threads = Vec::new();
    for (lane, run) in divide::<IN_LEAF>(run, depth).into_iter().flatten().enumerate() {
        nodes[index].set_lane(lane, run.bounds);
        if run.len() <= IN_LEAF {
            let packed = run.start * MAX_IN_LEAF + run.len() - 1;
            nodes[index].links[lane] = Link::to(Child::Item(packed));
        } else if shares_work {
            for_threads.push((lane, run));
        } else {
            nodes[index].links[lane] = Link::to(Child::Node(nodes.len()));
            add_node::<IN_LEAF>(nodes, Place::new(index, lane), run, depth + 1, 1);
        }
    }
    if shares_work {
        let total: usize = for_threads.iter().map(|(_, run)| run.len()).sum();
        // The largest go first, so that no thread is left with one at the end.
        for_threads.sort_by_key(|(_, run)| std::cmp::Reverse(run.len()));
        let build = |(lane, run): (usize, Run)| {
            let share = (threads * run.len()).div_ceil(total);
            (lane, subtree::<IN_LEAF>(run, depth + 1, share))
        };
        for (lane, built) in in_parallel(for_threads, threads, build) {
            nodes[index].links[lane] = Link::to(Child::Node(nodes.len()));
            append(nodes, built, Place::new(index, lane));
        }
    }
}

/// The runs for the lanes of one node.
fn divide<const IN_LEAF: usize>(run: Run, depth: usize) -> [Option<Run>; WIDTH] {
    let by_heuristic = depth < HEURISTIC_DEPTH;
    let (mut lanes, mut used) = ([const { None }; WIDTH], 1);
    lanes[0] = Some(run).filter(|run| run.len() > 0);
    while used < WIDTH {
        // A run that fits one node, but not the lanes left here, goes last: it would become two nodes.
        let urgency = |run: &Run| {
            let leaves = run.len().div_ceil(IN_LEAF);
            let size = if by_heuristic { run.bounds.area() } else { run.len() as f64 };
            (leaves > 1).then_some((leaves > WIDTH || leaves <= WIDTH - used + 1, size))
        };
        let open = (0..used).filter_map(|lane| Some((urgency(lanes[lane].as_ref()?)?, lane)));
        let most_urgent = open.reduce(|best, other| if other.0 > best.0 { other } else { best });
        let Some((lane, run)) = most_urgent.and_then(|(_, lane)| Some((lane, lanes[lane].take()?)))
        else {
            break;
        };
        if IN_LEAF == 1 && run.len() <= WIDTH - used + 1 {
            let places = [lane].into_iter().chain(used..);
            used += run.len() - 1;
            for ((entry, start), lane) in run.entries.chunks_mut(1).zip(run.start..).zip(places) {
                lanes[lane] = Some(Run::new(entry, start));
            }
        } else {
            [lanes[lane], lanes[used]] =
                if by_heuristic { run.split(IN_LEAF) } else { run.halve() }.map(Some);
            used += 1;
        }
    }
    lanes
}

/// Moves a subtree that was built on its own to the end of `nodes`.
fn append(nodes: &mut Vec<Node>, built: Vec<Node>, parent: Place) {
    let offset = nodes.len();
    nodes.extend(built.into_iter().map(|mut node| {
        node.renumber(|index| index + offset);
        node
    }));
    nodes[offset + ROOT].parent = parent;
}

/// The results are in the order of the tasks, whichever thread did each.
fn in_parallel<Task: Send, Done: Send>(
    tasks: Vec<Task>,
    threads: usize,
    work: impl Fn(Task) -> Done + Sync,
) -> impl Iterator<Item = Done> {
    let helpers = threads.min(tasks.len()).saturating_sub(1);
    let mut results: Vec<_> = tasks.iter().map(|_| None).collect();
    let queue = Mutex::new(tasks.into_iter().zip(&mut results));
    let next = || queue.lock().ok()?.next();
    let drain = || {
        while let Some((task, result)) = next() {
            *result = Some(work(task));
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..helpers {
            // If a thread cannot be started, the others do its share.
            _ = std::thread::Builder::new().spawn_scoped(scope, drain);
        }
        drain();
    });
    drop(queue);
    results.into_iter().flatten()
}
