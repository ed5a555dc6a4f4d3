//! A bounding volume hierarchy (BVH): a tree of boxes with eight children to a node. It knows nothing of
//! what the boxes hold: an item is a number, which a traversal hands back.

mod bounds;
mod build;
mod node;
mod packet;
mod rebuild;
mod refit;
mod refit_all;
mod sah;
mod search;
mod simd;
mod traverse;
mod validate;

pub use bounds::Bounds;
pub use build::{Builder, set_max_threads};
pub use node::Child;
use node::Node;
pub use packet::{PACKET, PacketVisitor, RaySet};
pub use refit::DynamicBvh;
pub use sah::PrimRef;
pub use search::Branch;
pub use simd::{Kernel, Lanes, Portable, in_huge_pages, prefetch};
pub use traverse::{STOP, TraversalRay, Visitor};

/// Items are numbered below this, which leaves a `u32` three bits for other things.
pub const MAX_ITEMS: usize = 1 << 29;

/// The greatest depth of a node, which bounds every stack and recursion.
const MAX_DEPTH: usize = 48;

const ROOT: usize = 0;

/// An eight-wide BVH. One with no items may have no nodes.
#[derive(Clone, Debug, Default)]
pub struct Bvh {
    nodes: Vec<Node>,
}

impl Bvh {
    pub fn bounds(&self) -> Bounds {
        self.nodes.first().map_or(Bounds::EMPTY, Node::bounds)
    }
}
