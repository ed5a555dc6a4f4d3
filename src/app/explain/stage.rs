//! The stages from the cursor to the ray, each of which has a picture. A stage is one or two steps of the chain.

use std::ops::Range;

use super::Explanation;
use crate::app::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Pixel,
    Ndc,
    ViewSpace,
    World,
}

impl Stage {
    pub const ALL: [Self; 4] = [Self::Pixel, Self::Ndc, Self::ViewSpace, Self::World];

    pub fn title(self) -> &'static str {
        match self {
            Self::Pixel => "Pixel in the viewport",
            Self::Ndc => "NDC, from -1 to 1",
            Self::ViewSpace => "View space, from the side",
            Self::World => "World ray, from above",
        }
    }

    /// The indices of its steps in [`Explanation::chain`].
    pub fn steps(self) -> Range<usize> {
        match self {
            Self::Pixel => 0..2,
            Self::Ndc => 2..3,
            Self::ViewSpace => 3..4,
            Self::World => 4..6,
        }
    }
}

impl Explanation {
    /// What a stage comes to, without its arithmetic, in one or two lines.
    pub fn result_of(&self, stage: Stage, digits: usize) -> Vec<String> {
        let view = &self.pick.view;
        let unprojection = &self.unprojection;
        match stage {
            Stage::Pixel => vec![
                text::pair(self.pick.cursor, text::FULL_DIGITS),
                format!(
                    "in {} at {}",
                    text::size(view.viewport.size().into(), text::FULL_DIGITS),
                    text::pair(view.viewport.top_left(), text::FULL_DIGITS)
                ),
            ],
            Stage::Ndc => vec![text::pair(unprojection.ndc, digits)],
            Stage::ViewSpace if view.is_orthographic() => {
                vec![format!("from {}", text::vector(unprojection.view_origin, digits))]
            }
            Stage::ViewSpace => {
                vec![format!("along {}", text::vector(unprojection.view_direction, digits))]
            }
            Stage::World => vec![
                format!("from  {}", self.world_origin.text(unprojection.ray.origin(), digits)),
                format!("along {}", text::vector(unprojection.ray.direction(), digits)),
            ],
        }
    }
}
