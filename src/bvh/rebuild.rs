//! Rebuilding the parts of a tree that changes have worn.
//!
//! A node is looked at once it has seen half as many changes as it has items, so the changes have
//! paid for a rebuild before it happens. One that is as good as it was built is left alone.

use super::node::{Child, Node, WIDTH};
use super::refit::MAX_SWELLING;
use super::{Draft, DynamicTree, Entry, MAX_DEPTH, ROOT, Tree};

/// How many times its items a node may hold before it is divided anew.
const MAX_GROWTH: f32 = 1.5;

/// In doublings of area: children may become 23% larger than they were built.
const MAX_LOOSENING: f32 = 0.3;

/// Room for the first changes, which would otherwise have all the nodes copied to a larger vector.
const ITEMS_PER_SPARE_NODE: usize = 256;

impl DynamicTree {
    /// Counts changes against a node and all above it, and rebuilds the highest that is worn.
    pub(super) fn count_changes(&mut self, index: usize, changes: u32) {
        let (mut above, mut worn) = (Some(index), None);
        while let Some(index) = above {
            let Node { upkeep, parent, .. } = &mut self.tree.nodes[index];
            above = parent.get().map(|(index, _)| index);
            upkeep.changes += changes;
            if upkeep.changes > upkeep.len / 2 + WIDTH as u32 {
                upkeep.changes = 0;
                worn = Some(index).filter(|&index| self.is_worn(index)).or(worn);
            }
        }
        if let Some(index) = worn {
            self.rebuild(index, Vec::new());
        }
        // The last guard of the stacks. Reviews keep far below it, but promise no bound.
        if self.tree.nodes[ROOT].height as usize > MAX_DEPTH {
            self.rebuild(ROOT, Vec::new());
        }
    }

    /// Makes every node above this one higher than its child.
    pub(super) fn raise_heights(&mut self, mut index: usize) {
        while let Node { parent, height, .. } = self.tree.nodes[index]
            && let Some((parent, _)) = parent.get()
            && self.tree.nodes[parent].height <= height
        {
            self.tree.nodes[parent].height = height + 1;
            index = parent;
        }
    }

    fn is_worn(&self, index: usize) -> bool {
        let upkeep = self.tree.nodes[index].upkeep;
        // A node that holds only items has no better form.
        upkeep.len as usize > WIDTH
            && (upkeep.len as f32 > MAX_GROWTH * upkeep.len_when_built as f32
                || self.looseness(index) > upkeep.looseness_when_built + MAX_LOOSENING)
    }

    /// The mean, over the items below a node, of the logarithm of the area of their lane. A plain
    /// mean would see nothing but the largest box.
    fn looseness(&self, index: usize) -> f32 {
        let node = &self.tree.nodes[index];
        // A float's bits rise in step with its logarithm, closely enough, and are finite at zero.
        let log2 = |area: f64| area.to_bits() as i64 as f64 / (1u64 << 52) as f64;
        let weighted = |(lane, child)| log2(node.lane(lane).area()) * f64::from(self.len_of(child));
        (node.children().map(weighted).sum::<f64>() / f64::from(node.upkeep.len)) as f32
    }

    /// Builds all that is below a node anew. `entries` are added, which only the root can take.
    pub(super) fn rebuild(&mut self, top: usize, mut entries: Vec<Entry>) {
        self.dismantle(top, &mut entries);
        let depth = self.tree.node(top).depth;
        let spare_nodes = entries.len() / ITEMS_PER_SPARE_NODE;
        let built = Draft::<1>::new(entries, depth).finish(spare_nodes, |leaf| leaf[0].item());

        let homes: Vec<_> = if top == ROOT {
            (self.tree, self.free_nodes) = (built, Vec::new());

            (0..self.tree.nodes.len()).collect()
        } else {
            self.graft(top, built)
        };
        for index in homes {
            self.adopt_children(index);
            self.raise_heights(index);
            let looseness = self.looseness(index);
            let node = &mut self.tree.nodes[index];
            node.upkeep.looseness_when_built = looseness;
            node.upkeep.len_when_built = node.upkeep.len;
            node.upkeep.most_area = node.bounds().area() * MAX_SWELLING;
        }
    }

    /// Collects the items below a node, and frees the nodes between.
    fn dismantle(&mut self, index: usize, entries: &mut Vec<Entry>) {
        for (lane, child) in self.tree.nodes[index].children() {
            match child {
                Child::Item(item) => {
                    entries.push(Entry::new(item, self.tree.nodes[index].lane(lane)))
                }
                Child::Node(below) => {
                    self.dismantle(below, entries);
                    self.free_nodes.push(below);
                }
            }
        }
    }

    /// Puts a tree in the place of node `top`, and returns where its nodes went.
    fn graft(&mut self, top: usize, built: Tree) -> Vec<usize> {
        let home = |index| if index == ROOT { top } else { self.allocate() };
        let homes: Vec<_> = (0..built.nodes.len()).map(home).collect();
        let parent = self.tree.nodes[top].parent;
        for (mut node, &home) in built.nodes.into_iter().zip(&homes) {
            node.renumber(|index| homes[index]);
            self.tree.nodes[home] = node;
        }
        self.tree.nodes[top].parent = parent;
        homes
    }
}
