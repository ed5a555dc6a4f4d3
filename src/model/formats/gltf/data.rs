//! From buffers through their views to accessors. Only what is used is read or decompressed.

use std::cell::{Cell, OnceCell};

use percent_encoding::percent_decode_str;

use super::accessor::{Accessor, Layout, slice};
use super::codecs;
use super::schema::{self, Image, Root, item, parse_item};
use crate::model::loader::{File, Loader};
use crate::model::{Context, FileKind, Result};
use crate::text;

/// Elements with no data take no room in a file, and are of use only beside others that do, as in
/// sparse morph targets. A model may have this many for each of its bytes.
const ZEROS_PER_BYTE: u64 = 8;

pub struct Data<'a> {
    pub root: &'a Root,
    pub loader: &'a Loader<'a>,
    binary_chunk: Option<&'a [u8]>,
    buffers: Vec<OnceCell<File>>,
    decoded_views: Vec<OnceCell<Vec<u8>>>,
    zeros: Cell<u64>,
}

fn get_or_make<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(known) => Ok(known),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

/// `read` is given a file's name. Not every exporter escapes it, so it is tried as it stands too.
pub fn resolve(uri: &str, read: impl Fn(&str) -> Result<File>) -> Result<File> {
    if uri.starts_with("data:") {
        return codecs::data_uri(uri).map(File::new);
    }
    read(&percent_decode_str(uri).decode_utf8_lossy()).or_else(|error| read(uri).map_err(|_| error))
}

impl<'a> Data<'a> {
    pub fn new(root: &'a Root, binary_chunk: Option<&'a [u8]>, loader: &'a Loader<'a>) -> Self {
        let buffers = vec![OnceCell::new(); root.buffers.len()];
        let decoded_views = vec![OnceCell::new(); root.buffer_views.len()];
        Self { root, loader, binary_chunk, buffers, decoded_views, zeros: Cell::new(0) }
    }

    /// Lists the files of all images and buffers among the model's, whether or not they are used.
    pub fn note_files(&self) {
        let Root { images, buffers, .. } = self.root;
        let of_image = |index| parse_item::<Image>(images, "images", index).ok()?.uri;
        let of_images = Vec::from_iter((0..images.len()).filter_map(of_image));
        let of_buffers = buffers.iter().filter_map(|buffer| buffer.uri.as_ref());
        for uri in of_images.iter().chain(of_buffers).filter(|uri| !uri.starts_with("data:")) {
            self.loader.note_file(&percent_decode_str(uri).decode_utf8_lossy());
            self.loader.note_file(uri);
        }
    }

    fn buffer(&self, index: usize) -> Result<&[u8]> {
        let buffer = item(&self.root.buffers, "buffers", index)?;
        let file = buffer.uri.as_deref().filter(|uri| !uri.starts_with("data:"));
        let place = std::fmt::from_fn(|f| match file {
            Some(uri) => write!(f, "buffers[{index}], {}", text::quoted_name(uri)),
            None => write!(f, "buffers[{index}]"),
        });
        let read = |uri| resolve(uri, |name| self.loader.file(name, FileKind::Buffer));
        let bytes: &[u8] = match (&buffer.uri, self.binary_chunk) {
            (Some(uri), _) => get_or_make(&self.buffers[index], || read(uri)).context(&place)?,
            (None, Some(chunk)) if index == 0 => chunk,
            (None, _) => bail!("{place} has no uri"),
        };
        bytes.get(..buffer.byte_length).ok_or_else(|| {
            let [said, found] = [buffer.byte_length, bytes.len()].map(text::grouped);
            error!("{place}: it is cut short: its byteLength is {said}, and it has {found}")
        })
    }

    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = item(&self.root.buffer_views, "bufferViews", index)?;
        let part_of = |buffer, offset, length| {
            slice(self.buffer(buffer)?, offset, length).context(format_args!(
                "bufferViews[{index}] reaches past the end of buffers[{buffer}]"
            ))
        };
        let Some(meshopt) = &view.extensions.meshopt else {
            return part_of(view.buffer, view.byte_offset, view.byte_length);
        };
        let packed = part_of(meshopt.buffer, meshopt.byte_offset, meshopt.byte_length)?;
        let decoded =
            get_or_make(&self.decoded_views[index], || meshopt.decode(packed, self.loader));
        Ok(decoded.context(format_args!("bufferViews[{index}]"))?)
    }

    pub fn accessor(&self, index: usize) -> Result<Accessor<'_>> {
        let accessor = item(&self.root.accessors, "accessors", index)?;
        self.open(accessor).context(format_args!("accessors[{index}]"))
    }

    pub fn optional_accessor(&self, index: Option<usize>) -> Result<Option<Accessor<'_>>> {
        index.map(|index| self.accessor(index)).transpose()
    }

    fn open(&self, accessor: &schema::Accessor) -> Result<Accessor<'_>> {
        let width = match &*accessor.r#type {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            other => bail!("the type \"{}\" does not belong here", text::excerpt(other)),
        };
        let schema::Accessor { count, normalized, .. } = *accessor;
        let layout = Layout { normalized, ..Layout::new(accessor.component_type, width)? };
        let within = |view, offset, count, layout| {
            let bytes = self.view(view)?;
            Accessor::within(bytes, offset, self.root.buffer_views[view].byte_stride, count, layout)
        };
        let mut whole = match accessor.buffer_view {
            Some(view) => within(view, accessor.byte_offset, count, layout)?,
            None => Accessor::zeros(count, layout),
        };
        if let Some(schema::Sparse { count, indices, values }) = &accessor.sparse {
            let index_layout = Layout::new(indices.component_type, 1)?;
            let indices = within(indices.buffer_view, indices.byte_offset, *count, index_layout)?;
            let values = within(values.buffer_view, values.byte_offset, *count, layout)?;
            whole = whole.with_sparse(&indices, values)?;
        }
        if accessor.buffer_view.is_none() {
            self.zeros.update(|zeros| zeros.saturating_add(count as u64));
            ensure!(
                self.zeros.get() <= ZEROS_PER_BYTE * self.loader.bytes(),
                "it has no bufferView, and takes the elements with none far past the model's size"
            );
        }
        Ok(whole)
    }
}
