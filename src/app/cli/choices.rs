//! The values that `--up`, `--surfaces` and `--proxy` take, each with its line of `--help`.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::app::document::{Surfaces, Up};
use crate::app::picking::Proxy;

impl ValueEnum for Up {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Y, Self::Z]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Y => PossibleValue::new("y").help("As in glTF"),
            Self::Z => PossibleValue::new("z").help("As in most CAD files"),
        })
    }
}

impl ValueEnum for Surfaces {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Drawn, Self::Solid]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let help = match self {
            Self::Drawn => {
                "As the file draws them: with its cut-outs, glass, one-sided faces and hidden nodes"
            }
            Self::Solid => "Every triangle, from both sides, opaque",
        };
        Some(PossibleValue::new(self.name()).help(help))
    }
}

impl ValueEnum for Proxy {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Triangles => PossibleValue::new("triangles").help("The triangles themselves"),
            Self::Obb => PossibleValue::new("obb").help("A turned box around each part"),
            Self::Aabb => PossibleValue::new("aabb").help("An axis-aligned box around each part"),
            Self::Sphere => PossibleValue::new("sphere").help("A sphere around each part"),
            Self::Capsule => PossibleValue::new("capsule").help("A capsule around each part"),
            Self::Joints => PossibleValue::new("joints")
                .help("The best volume of each joint of a skin, and of each other part"),
        })
    }
}
