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

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Style {
    /// A pencil mark. The page shows all of them or none.
    Pencil,
    /// Its fill is a tint of its paint, on which ink can be read.
    Pale,
}

/// The clicks that stand for buttons under the picture begin with these. A tool is chosen before a
/// shape is clicked, and a key is pressed after.
pub(crate) const TOOL: &str = "tool:";
pub(crate) const KEY: &str = "key:";

pub(crate) fn is_button(click: &str) -> bool {
    click.starts_with(TOOL) || click.starts_with(KEY)
}

/// The clicks that write a value in a cell, or that strike its pencil mark there.
pub(crate) fn cell_and_key(cell: String, value: impl std::fmt::Display, strikes: bool) -> Vec<String> {
    let tool = strikes.then(|| format!("{TOOL}strike"));
    tool.into_iter().chain([cell, format!("{KEY}{value}")]).collect()
}

/// The height of letters at which a text is about so wide, and at most `most`.
pub(crate) fn size_to_fit(text: &str, width: f32, most: f32) -> f32 {
    most.min(1.7 * width / text.chars().count() as f32)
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
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub(crate) style: Option<Style>,
}

impl Shape {
    fn of(form: Form) -> Self {
        Self { form, fill: None, stroke: None, label: None, tag: None, style: None }
    }

    pub(crate) fn style(self, style: Style) -> Self {
        Self { style: Some(style), ..self }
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
    /// Clicks pass through shapes that have no tag. Tags such as `3,4`, `r3c4` and `c4` also give
    /// the board its rulers.
    #[must_use]
    pub fn tag(mut self, tag: impl Into<String>) -> Self {
        self.tag = Some(tag.into());
        self
    }
}
