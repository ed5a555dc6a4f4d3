//! Numbers that the user types into the properties panel.
//!
//! An object stores some fields in another form than they are typed in: a normal at length 1, and a
//! rotation as a quaternion, which many sets of angles give. If the panel showed the stored form,
//! typing one component would change the others. So the typed numbers are remembered, and are shown
//! for as long as the object keeps the value that they gave it.

use std::collections::HashMap;

use anyhow::Result;
use glam::DVec3;

use super::Store;
use crate::app::document::{ObjectState, Slot, TypedNumber};
use crate::app::notice::Notice;
use crate::app::{arithmetic, text};
use crate::progress::Progress;

/// World units. The user is warned if storing a typed number changes it by more than this.
const MAX_SILENT_ROUNDING: f64 = 1e-3;
/// The keys of the fields that an object stores in another form.
const CONVERTED_FIELDS: [&str; 2] = ["normal", "rotation"];

/// What was last typed into one of the [`CONVERTED_FIELDS`].
#[derive(Clone)]
pub struct TypedField {
    typed: Vec<f64>,
    /// The numbers that the object made of the typed ones.
    stored: Vec<f64>,
}

/// By object and key.
pub type TypedFields = HashMap<(Slot, &'static str), TypedField>;

/// The numbers of the field `key`, if there is such a field and it has the component `axis`.
fn find_field(fields: Vec<(&str, Vec<f64>)>, key: &str, axis: usize) -> Option<Vec<f64>> {
    fields
        .into_iter()
        .find(|(field_key, numbers)| *field_key == key && axis < numbers.len())
        .map(|(_, numbers)| numbers)
}

impl Store {
    /// The keys and numbers of an object's fields, as the panel should show them.
    pub fn fields(&self, slot: Slot) -> Vec<(&'static str, Vec<f64>)> {
        let mut fields = self.document.state(slot).body.fields(self.document.world_origin);
        for (key, numbers) in &mut fields {
            if let Some(field) = self.typed_fields.get(&(slot, *key))
                && field.stored == *numbers
            {
                numbers.clone_from(&field.typed);
            }
        }
        fields
    }

    /// Sets one component of a field, in each of the objects that has the field, as one step of the
    /// history. If any object refuses the number, none changes.
    pub(super) fn enter_number(
        &mut self,
        slots: &[Slot],
        key: &'static str,
        axis: usize,
        text: &str,
        progress: &Progress,
    ) -> Result<Option<Notice>> {
        let value = arithmetic::evaluate(text)?;
        let world_origin = self.document.world_origin;
        let is_converted = CONVERTED_FIELDS.contains(&key);
        let mut states = Vec::new();
        let mut typed_fields = Vec::new();
        let mut rounded_value = None;
        for &slot in slots {
            progress.check()?;
            let Some(mut shown) = find_field(self.fields(slot), key, axis) else { continue };
            if shown[axis] == value {
                continue;
            }
            let state = self.document.state(slot);
            let earlier = is_converted.then(|| DVec3::from_slice(&shown).as_vec3());
            let typed = TypedNumber { key, axis, value, earlier };
            let body = match state.body.with_typed(typed, world_origin) {
                Ok(body) => body,
                // With several objects, the error has to say which one refused.
                Err(error) if slots.len() > 1 => {
                    return Err(error.context(text::excerpt(&self.document.object(slot).label())));
                }
                Err(error) => return Err(error),
            };
            let stored = find_field(body.fields(world_origin), key, axis).unwrap_or_default();
            states.push((slot, ObjectState { body, ..state }));
            if is_converted {
                shown[axis] = value;
                typed_fields.push(((slot, key), TypedField { typed: shown, stored }));
            } else if let Some(&stored_value) = stored.get(axis)
                && (stored_value - value).abs() > MAX_SILENT_ROUNDING
            {
                rounded_value = Some(stored_value);
            }
        }
        self.commit_states(states, progress)?;
        self.typed_fields.extend(typed_fields);

        let Some(rounded) = rounded_value else { return Ok(None) };
        let warning = format!("Rounded to {rounded}: a scene keeps its millimetres across 10 km");
        Ok(Some(Notice::warning(warning)))
    }
}
