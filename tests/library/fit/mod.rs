//! Bounding volumes: that they hold their points, that they are tight, and their false hits.

mod clouds;
mod containment;
mod false_hits;
mod reference;
mod tightness;
