//! The clip that a model shows, and the time in it.

use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::json::{ParseError, Value};
use crate::app::text;
use crate::inspect;
use crate::model::{Clip, Model};

/// The clips that an error names.
const MAX_LISTED: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Animation {
    /// The clip's number in the model's file.
    pub clip: usize,
    /// Seconds. Past the clip's range, the pose is that of its nearer end.
    pub time: f64,
    /// Whether a scene file is to give the clip by its number, even if it has a name.
    pub is_numbered: bool,
}

/// A clip as a person asks for it.
#[derive(Clone, Debug)]
pub enum ClipName {
    Number(usize),
    /// A clip's name or, if none has that, its number.
    Text(String),
}

impl ClipName {
    /// Reads a scene file's `animation`: the clip, and the time.
    pub(super) fn read(value: &Value) -> Result<(Self, f64), ParseError> {
        let fields = value.fields()?;
        fields.allow(&[&["clip", "time"]])?;
        let clip = fields.require("clip")?;
        let number = clip.precise_number().ok().filter(|&it| f64::from(it as u32) == it);
        let name =
            number.map(|it| Self::Number(it as usize)).or(clip.string().ok().map(Self::Text));
        let name = name.ok_or_else(|| clip.expected("a clip's name, or its number from 0"))?;
        Ok((name, fields.optional("time", Value::precise_number)?.unwrap_or(0.0)))
    }

    /// The error lists the clips that there are.
    pub fn find(&self, model: &Model, time: f64) -> Result<Animation> {
        let all = inspect::model_clips(model);
        let (named, number, asked) = match self {
            Self::Number(number) => (None, Some(*number), number.to_string()),
            Self::Text(name) => {
                let named = all.iter().position(|clip| !name.is_empty() && clip.name() == name);
                (named, name.trim().parse().ok(), format!("\"{}\"", text::excerpt(name)))
            }
        };
        let problem = match named.or(number).and_then(|clip| Some((clip, &all.get(clip)?.fault))) {
            Some((clip, None)) => {
                return Ok(Animation { clip, time, is_numbered: named.is_none() });
            }
            Some((_, Some(fault))) => format!("the clip {asked} is broken ({fault})"),
            None => format!("there is no clip {asked}"),
        };
        let mut listed =
            Vec::from_iter(model.clips().take(MAX_LISTED).map(|(index, clip)| match clip.name() {
                "" => index.to_string(),
                name => format!("{index} \"{}\"", text::excerpt(name)),
            }));
        match model.clips().count() - listed.len() {
            0 if listed.is_empty() => bail!("{problem}: the model has none to play"),
            0 => {}
            more => listed.push(format!("and {more} more, which `raypick info` lists")),
        }
        bail!("{problem}; the model has {}", listed.join(", "))
    }
}

impl Animation {
    pub fn clip_of(self, model: &Model) -> &Clip {
        &inspect::model_clips(model)[self.clip]
    }

    /// The time, held to the clip's range.
    pub fn held_time(self, model: &Model) -> f64 {
        self.time.clamp(0.0, self.clip_of(model).duration().into())
    }

    /// The clip's name, if a scene file is to give that, and it leads back to this clip.
    pub(super) fn name_in(self, model: &Model) -> Option<&str> {
        let name = self.clip_of(model).name();
        let first = inspect::model_clips(model).iter().position(|clip| clip.name() == name);
        (!self.is_numbered && !name.is_empty() && first == Some(self.clip)).then_some(name)
    }
}

/// The model in the pose of an animation, or else in the default one.
pub(super) fn posed(model: &Model, animation: Option<Animation>) -> Result<Arc<Model>> {
    let at = animation.map(|it| (it.clip_of(model), it.held_time(model)));
    Ok(Arc::new(model.in_pose(at).context("cannot pose the model")?))
}
