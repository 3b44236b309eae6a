//! A state as a few shapes, which the report and the studio draw in light or dark.
//!
//! Draw a cell or a piece about one unit wide, with `y` growing downwards. Shapes are painted in
//! order. Label every coloured piece, so that nothing rests on colour alone.

use serde::{Deserialize, Serialize};

/// A drawing of one state.
///
/// ```
/// use winnable::game::picture::{Paint, Picture, Shape};
/// let mut picture = Picture::new(2.0, 1.0);
/// picture.add(Shape::rect(0.0, 0.0, 2.0, 1.0, 0.1).fill(Paint::Board));
/// // A move whose `clicks` are ["frog"] is made by clicking this.
/// picture.add(Shape::circle(0.5, 0.5, 0.4).fill(Paint::Piece(2)).label("F").tag("frog"));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Picture {
    pub(crate) width: f32,
    pub(crate) height: f32,
    pub(crate) shapes: Vec<Shape>,
}

impl Picture {
    /// An empty picture of this size.
    pub fn new(width: f32, height: f32) -> Self {
        Self { width, height, shapes: Vec::new() }
    }

    /// Paints a shape over those before it.
    pub fn add(&mut self, shape: Shape) {
        self.shapes.push(shape);
    }
}

/// A colour, named by its role so that each theme can choose its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Paint {
    /// The colour of text.
    Ink,
    /// Faint lines and secondary text.
    Muted,
    /// A board's surface.
    Board,
    /// An open cell, lighter than the board.
    Paper,
    /// What should catch the eye.
    Accent,
    /// One of 26 colours for pieces; higher numbers wrap round.
    #[serde(untagged)]
    Piece(u8),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Form {
    /// Left, top, width, height and the corners' radius.
    Rect([f32; 5]),
    /// Centre and radius.
    Circle([f32; 3]),
    Polygon(Vec<[f32; 2]>),
    /// Two ends and a width.
    Line([f32; 5]),
    /// Centre and the letters' height; the words are the label.
    Text([f32; 3]),
}

/// One shape in a [`Picture`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    #[serde(flatten)]
    pub(crate) form: Form,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) fill: Option<Paint>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) stroke: Option<Paint>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) label: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) tag: Option<String>,
}

impl Shape {
    fn of(form: Form) -> Self {
        Self { form, fill: None, stroke: None, label: None, tag: None }
    }

    /// A rectangle from its top left, with corners rounded by `radius`.
    pub fn rect(x: f32, y: f32, width: f32, height: f32, radius: f32) -> Self {
        Self::of(Form::Rect([x, y, width, height, radius]))
    }

    /// A circle round its centre.
    pub fn circle(x: f32, y: f32, radius: f32) -> Self {
        Self::of(Form::Circle([x, y, radius]))
    }

    /// A closed polygon.
    pub fn polygon(points: impl IntoIterator<Item = [f32; 2]>) -> Self {
        Self::of(Form::Polygon(points.into_iter().collect()))
    }

    /// A straight line, in ink unless it is given a stroke.
    pub fn line(from: [f32; 2], to: [f32; 2], width: f32) -> Self {
        Self::of(Form::Line([from[0], from[1], to[0], to[1], width]))
    }

    /// Words centred on a point, in ink unless they are given a fill.
    pub fn text(x: f32, y: f32, size: f32, words: impl Into<String>) -> Self {
        Self::of(Form::Text([x, y, size])).label(words)
    }

    /// Fills the shape.
    #[must_use]
    pub fn fill(mut self, paint: Paint) -> Self {
        self.fill = Some(paint);
        self
    }

    /// Outlines the shape.
    #[must_use]
    pub fn stroke(mut self, paint: Paint) -> Self {
        self.stroke = Some(paint);
        self
    }

    /// Writes a letter or two in the middle of the shape, in a colour that stands out from it.
    #[must_use]
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(label.into());
        self
    }

    /// Makes the shape clickable under a name that [`Rules::clicks`](super::Rules::clicks) uses.
    /// Clicks pass through shapes that have no tag.
    #[must_use]
    pub fn tag(mut self, tag: impl Into<String>) -> Self {
        self.tag = Some(tag.into());
        self
    }
}
