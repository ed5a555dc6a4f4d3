//! From buffers through their views to accessors. Only what is used is read or unpacked.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use percent_encoding::percent_decode_str;

use super::accessor::{Accessor, Layout};
use super::codecs;
use super::schema::{self, Root, item};
use crate::app::import::reader::Reader;
use crate::app::text;

/// Elements with no data take no room in a file, and are of use only beside others that do, as in
/// sparse morph targets. A model may have this many for each of its bytes.
const ZEROS_PER_BYTE: u64 = 8;

pub struct Data<'a> {
    pub root: &'a Root,
    pub reader: &'a Reader<'a>,
    binary_chunk: Option<&'a [u8]>,
    buffers: Vec<OnceCell<Rc<Vec<u8>>>>,
    unpacked_views: Vec<OnceCell<Vec<u8>>>,
    zeros: Cell<u64>,
}

fn get_or_make<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(known) => Ok(known),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

/// `read` is given a file's name. Not every exporter escapes it, so it is tried as it stands too.
pub fn resolve(uri: &str, read: impl Fn(&str) -> Result<Rc<Vec<u8>>>) -> Result<Rc<Vec<u8>>> {
    if uri.starts_with("data:") {
        return codecs::data_uri(uri).map(Rc::new);
    }
    read(&percent_decode_str(uri).decode_utf8_lossy()).or_else(|error| read(uri).map_err(|_| error))
}

impl<'a> Data<'a> {
    pub fn new(root: &'a Root, binary_chunk: Option<&'a [u8]>, reader: &'a Reader<'a>) -> Self {
        let buffers = vec![OnceCell::new(); root.buffers.len()];
        Self {
            root,
            reader,
            binary_chunk,
            buffers,
            zeros: Cell::new(0),
            unpacked_views: vec![OnceCell::new(); root.buffer_views.len()],
        }
    }

    fn buffer(&self, index: usize) -> Result<&[u8]> {
        let buffer = item(&self.root.buffers, "buffers", index)?;
        let place = || match buffer.uri.as_deref().filter(|uri| !uri.starts_with("data:")) {
            Some(uri) => format!("buffers[{index}], {}", text::quoted_name(uri)),
            None => format!("buffers[{index}]"),
        };
        let bytes: &[u8] = match (&buffer.uri, self.binary_chunk) {
            (Some(uri), _) => {
                get_or_make(&self.buffers[index], || resolve(uri, |name| self.reader.file(name)))
                    .with_context(place)?
            }
            (None, Some(chunk)) if index == 0 => chunk,
            (None, _) => bail!("{} has no uri", place()),
        };
        let [said, found] = [buffer.byte_length, bytes.len()].map(text::grouped);
        bytes.get(..buffer.byte_length).with_context(|| {
            format!("{}: it is cut short: its byteLength is {said}, and it has {found}", place())
        })
    }

    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = item(&self.root.buffer_views, "bufferViews", index)?;
        let slice = |buffer, offset: usize, length| {
            let bytes = self.buffer(buffer)?.get(offset..).and_then(|rest| rest.get(..length));
            bytes.with_context(|| {
                format!("bufferViews[{index}] reaches past the end of buffers[{buffer}]")
            })
        };
        let Some(meshopt) = &view.extensions.meshopt else {
            return slice(view.buffer, view.byte_offset, view.byte_length);
        };
        let packed = slice(meshopt.buffer, meshopt.byte_offset, meshopt.byte_length)?;
        let unpack = || {
            self.reader.add_bytes(meshopt.unpacked_bytes()? as u64)?;
            meshopt.unpack(packed)
        };
        Ok(get_or_make(&self.unpacked_views[index], unpack)
            .with_context(|| format!("bufferViews[{index}]"))?)
    }

    pub fn accessor(&self, index: usize) -> Result<Accessor<'_>> {
        let accessor = item(&self.root.accessors, "accessors", index)?;
        self.open(accessor).with_context(|| format!("accessors[{index}]"))
    }

    fn open(&self, accessor: &schema::Accessor) -> Result<Accessor<'_>> {
        let width = match &*accessor.shape {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            other => bail!("the type \"{}\" does not belong here", text::excerpt(other)),
        };
        let (layout, count) =
            (Layout::new(accessor.component_type, width, accessor.normalized)?, accessor.count);
        let within = |view, offset, count, layout| {
            let bytes = self.view(view)?;
            Accessor::within(bytes, offset, self.root.buffer_views[view].byte_stride, count, layout)
        };
        let dense = match accessor.buffer_view {
            Some(view) => within(view, accessor.byte_offset, count, layout)?,
            None => Accessor::zeros(count, layout),
        };
        let whole = match &accessor.sparse {
            Some(schema::Sparse { count, indices, values }) => {
                let places = within(
                    indices.buffer_view,
                    indices.byte_offset,
                    *count,
                    Layout::new(indices.component_type, 1, false)?,
                )?;
                dense.with_replaced(
                    &places,
                    within(values.buffer_view, values.byte_offset, *count, layout)?,
                )?
            }
            None => dense,
        };
        if accessor.buffer_view.is_none() {
            self.zeros.set(self.zeros.get().saturating_add(count as u64));
            ensure!(
                self.zeros.get() <= ZEROS_PER_BYTE * self.reader.bytes(),
                "it has no bufferView, and takes the elements with none far past the model's size"
            );
        }
        Ok(whole)
    }
}
