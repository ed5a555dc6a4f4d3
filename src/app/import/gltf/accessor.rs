//! A list of vectors in some bytes, read where it lies.

use std::borrow::Cow;

use anyhow::{Result, bail, ensure};

use crate::app::import::scalar::Scalar;
use crate::app::text;

#[derive(Clone, Copy)]
pub struct Layout {
    pub scalar: Scalar,
    /// Numbers in each element.
    pub width: usize,
    pub normalized: bool,
}

impl Layout {
    pub fn new(component_type: u32, width: usize, normalized: bool) -> Result<Self> {
        let scalar = match component_type {
            5120 => Scalar::I8,
            5121 => Scalar::U8,
            5122 => Scalar::I16,
            5123 => Scalar::U16,
            5124 => Scalar::I32,
            5125 => Scalar::U32,
            5126 => Scalar::F32,
            _ => bail!("componentType {component_type} is not known"),
        };
        ensure!(width > 0, "its elements are empty");
        Ok(Self { scalar, width, normalized })
    }

    fn bytes(&self) -> usize {
        self.scalar.bytes() * self.width
    }
}

pub struct Accessor<'a> {
    /// Enough for every element, or none if they are all zero.
    bytes: Cow<'a, [u8]>,
    stride: usize,
    pub count: usize,
    pub layout: Layout,
    /// Ascending places, and the elements that stand there instead.
    replaced: Option<(Vec<u32>, Box<Accessor<'a>>)>,
}

impl<'a> Accessor<'a> {
    /// A stride of 0 leaves no gaps.
    pub fn within(
        view: &'a [u8],
        offset: usize,
        stride: usize,
        count: usize,
        layout: Layout,
    ) -> Result<Self> {
        let stride = if stride == 0 { layout.bytes() } else { stride };
        ensure!(
            stride >= layout.bytes(),
            "its byteStride is {stride}, but an element takes {}",
            layout.bytes()
        );
        let length = count
            .checked_sub(1)
            .map_or(0, |last| last.saturating_mul(stride).saturating_add(layout.bytes()));
        let Some(bytes) = view.get(offset..).and_then(|rest| rest.get(..length)) else {
            bail!(
                "its {} do not fit in the {} of its buffer view",
                text::count(count, "element"),
                text::count(view.len(), "byte")
            );
        };
        Ok(Self { bytes: bytes.into(), stride, count, layout, replaced: None })
    }

    pub fn zeros(count: usize, layout: Layout) -> Self {
        Self { bytes: Cow::default(), stride: 0, count, layout, replaced: None }
    }

    pub fn packed(
        bytes: Vec<u8>,
        component_type: u32,
        width: usize,
        normalized: bool,
    ) -> Result<Self> {
        let layout = Layout::new(component_type, width, normalized)?;
        let (stride, count) = (layout.bytes(), bytes.len() / layout.bytes());
        Ok(Self { bytes: bytes.into(), stride, count, layout, replaced: None })
    }

    pub fn with_replaced(self, places: &Accessor, values: Self) -> Result<Self> {
        let places = places.indices(self.count)?;
        ensure!(places.is_sorted_by(|a, b| a < b), "its sparse indices do not ascend");
        Ok(Self { replaced: Some((places, Box::new(values))), ..self })
    }

    /// `index` is below its count. Past its width, the numbers are zero.
    #[inline]
    pub fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        if let Some((places, values)) = &self.replaced
            && let Ok(place) = places.binary_search(&(index as u32))
        {
            return values.get(place);
        }
        let Layout { scalar, width, normalized } = self.layout;
        let element = self.bytes.get(index * self.stride..).unwrap_or_default();
        std::array::from_fn(|part| {
            let bytes = element.get(part * scalar.bytes()..).filter(|_| part < width);
            let number = bytes.and_then(|bytes| scalar.read(bytes, false)).unwrap_or(0.0);
            if normalized && scalar != Scalar::F32 {
                (number / scalar.unit()).max(-1.0)
            } else {
                number
            }
        })
    }

    /// All of it, as indices into a list of this length.
    pub fn indices(&self, length: usize) -> Result<Vec<u32>> {
        let Layout { scalar, width, normalized } = self.layout;
        ensure!(
            width == 1 && scalar != Scalar::F32 && !normalized,
            "its indices are not whole numbers"
        );
        let mut indices = Vec::with_capacity(self.count);
        for place in 0..self.count {
            let [index] = self.get(place);
            ensure!(
                (0.0..length as f64).contains(&index),
                "it has the index {index} into a list of {}",
                text::grouped(length)
            );
            indices.push(index as u32);
        }
        Ok(indices)
    }
}
