//! The icons, as strokes on a grid of 16 by 16 with y down, so that they are sharp at any scale.

use egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};

use IconShape::{Disc, Fill, Line, Loop, Ring};

type Points = &'static [[f32; 2]];

pub enum IconShape {
    Line(Points),
    Loop(Points),
    /// A convex polygon.
    Fill(Points),
    /// A centre and a radius.
    Ring([f32; 2], f32),
    Disc([f32; 2], f32),
}

pub type Icon = &'static [IconShape];

/// Logical pixels.
const LINE_WIDTH: f32 = 1.3;

pub fn paint(painter: &Painter, icon: Icon, center: Pos2, color: Color32) {
    let to_screen = |&[x, y]: &[f32; 2]| center + vec2(x - 8.0, y - 8.0);
    let stroke = Stroke::new(LINE_WIDTH, color);
    let path = |points: Points| Vec::from_iter(points.iter().map(to_screen));
    painter.extend(icon.iter().map(|shape| match *shape {
        Line(points) => Shape::line(path(points), stroke),
        Loop(points) => Shape::closed_line(path(points), stroke),
        Fill(points) => Shape::convex_polygon(path(points), color, Stroke::NONE),
        Ring(middle, radius) => Shape::circle_stroke(to_screen(&middle), radius, stroke),
        Disc(middle, radius) => Shape::circle_filled(to_screen(&middle), radius, color),
    }));
}

const WINDOW_FRAME: IconShape = Loop(&[[1., 2.], [15., 2.], [15., 14.], [1., 14.]]);
const EYELIDS: IconShape = Loop(&[
    [1.5, 8.],
    [4.5, 5.],
    [8., 4.],
    [11.5, 5.],
    [14.5, 8.],
    [11.5, 11.],
    [8., 12.],
    [4.5, 11.],
]);

pub struct ToolbarButton {
    /// The shortcut key of its control.
    pub key: &'static str,
    /// The word beside its icon, which may be empty.
    pub word: &'static str,
    pub icon: Icon,
}

/// The toolbar's groups of buttons. It has what a newcomer needs, and the menus have the rest.
#[rustfmt::skip]
pub const TOOLBAR: &[&[ToolbarButton]] = &[
    &[
        ToolbarButton { key: "B", word: "Bounds", icon: &[Loop(&[[1.5, 1.5], [14.5, 1.5], [14.5, 14.5], [1.5, 14.5]]), Disc([8., 8.], 4.2)] },
        ToolbarButton { key: "V", word: "Verify", icon: &[Ring([8., 8.], 7.), Line(&[[4.5, 8.3], [7., 10.8], [11.5, 5.5]])] },
        ToolbarButton { key: "Space", word: "Freeze", icon: &[Disc([2.5, 13.5], 2.), Line(&[[2.5, 13.5], [15.5, 0.5]]), Ring([10., 6.], 3.6)] },
        ToolbarButton { key: "G", word: "Mistake", icon: &[Loop(&[[8., 1.5], [15., 14.3], [1., 14.3]]), Line(&[[8., 6.], [8., 10.]]), Disc([8., 12.], 0.9)] },
    ],
    &[
        ToolbarButton { key: "Q", word: "", icon: &[Loop(&[[3.5, 1.], [13., 9.5], [8.8, 10.], [10.8, 14.3], [8.7, 15.2], [6.7, 10.9], [3.5, 13.5]])] },
        ToolbarButton { key: "W", word: "", icon: &[
            Line(&[[8., 2.], [8., 14.]]), Line(&[[2., 8.], [14., 8.]]),
            Fill(&[[8., 0.], [10.5, 3.2], [5.5, 3.2]]), Fill(&[[8., 16.], [5.5, 12.8], [10.5, 12.8]]),
            Fill(&[[0., 8.], [3.2, 5.5], [3.2, 10.5]]), Fill(&[[16., 8.], [12.8, 10.5], [12.8, 5.5]]),
        ] },
        ToolbarButton { key: "E", word: "", icon: &[
            Line(&[[13.8, 9.6], [12.6, 12.], [10.3, 13.6], [7.5, 14.], [4.8, 13.1], [2.8, 11.], [2., 8.], [2.8, 5.],
                [4.8, 2.9], [7.5, 2.], [10.3, 2.4], [12.6, 4.]]),
            Fill(&[[15., 1.5], [15., 6.8], [9.8, 6.8]]),
        ] },
        ToolbarButton { key: "R", word: "", icon: &[
            Loop(&[[1.5, 8.5], [7.5, 8.5], [7.5, 14.5], [1.5, 14.5]]), Line(&[[7.5, 8.5], [13., 3.]]),
            Fill(&[[15., 1.], [15., 6.5], [9.5, 1.]]),
        ] },
    ],
    &[
        ToolbarButton { key: "F", word: "", icon: &[
            Line(&[[1.5, 5.5], [1.5, 1.5], [5.5, 1.5]]), Line(&[[10.5, 1.5], [14.5, 1.5], [14.5, 5.5]]),
            Line(&[[14.5, 10.5], [14.5, 14.5], [10.5, 14.5]]), Line(&[[5.5, 14.5], [1.5, 14.5], [1.5, 10.5]]), Disc([8., 8.], 2.),
        ] },
        ToolbarButton { key: "Tab", word: "", icon: &[WINDOW_FRAME, Fill(&[[1., 2.], [6., 2.], [6., 14.], [1., 14.]])] },
    ],
];

pub const EYE: Icon = &[EYELIDS, Disc([8., 8.], 2.)];
pub const EYE_SHUT: Icon = &[Line(&[[1.5, 7.], [4.5, 10.], [8., 11.], [11.5, 10.], [14.5, 7.]])];
pub const FOLDED: Icon = &[Fill(&[[5.5, 4.], [11.5, 8.], [5.5, 12.]])];
pub const UNFOLDED: Icon = &[Fill(&[[4., 5.5], [12., 5.5], [8., 11.5]])];
pub const TICK: Icon = &[Line(&[[3.5, 8.3], [6.5, 11.3], [12.5, 4.8]])];
