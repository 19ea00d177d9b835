//! The numbers of a glTF accessor: packed or strided, dense or sparse, as floats or quantised.

use gltf_json::Accessor;
use gltf_json::accessor::ComponentType;
use gltf_json::validation::Checked;

use super::buffers::Buffers;
use super::{item, size};

/// A run of items in a buffer view.
struct Run {
    /// The index of the buffer view.
    view: usize,
    /// The byte of the view at which the first item starts.
    start: usize,
    count: usize,
    component: ComponentType,
}

/// The type of an `accessor`'s components.
fn component_type(accessor: &Accessor) -> Result<ComponentType, String> {
    match accessor.component_type {
        Checked::Valid(component) => Ok(component.0),
        Checked::Invalid => Err("its `componentType` is not one of glTF's".to_owned()),
    }
}

/// The value of the `component` that `bytes` start with. An `f64` holds any of them exactly.
fn component_value(component: ComponentType, bytes: &[u8]) -> f64 {
    match component {
        ComponentType::I8 => bytes[0].cast_signed().into(),
        ComponentType::U8 => bytes[0].into(),
        ComponentType::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
        ComponentType::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
        ComponentType::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        ComponentType::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
    }
}

/// A function from one of an `accessor`'s stored numbers to its value. A normalised integer stands for a share of 1.
pub(super) fn normaliser(accessor: &Accessor) -> impl Fn(f64) -> f32 + Copy {
    let full_scale = match component_type(accessor) {
        _ if !accessor.normalized => None,
        Ok(ComponentType::I8) => Some(f64::from(i8::MAX)),
        Ok(ComponentType::U8) => Some(f64::from(u8::MAX)),
        Ok(ComponentType::I16) => Some(f64::from(i16::MAX)),
        Ok(ComponentType::U16) => Some(f64::from(u16::MAX)),
        _ => None,
    };
    move |stored: f64| full_scale.map_or(stored, |full_scale| (stored / full_scale).max(-1.0)) as f32
}

impl Buffers<'_, '_> {
    /// The number of items in the accessor with this `index`.
    pub fn count(&self, index: usize) -> Result<usize, String> {
        item(&self.root().accessors, index, "accessor").map(|accessor| size(accessor.count))
    }

    /// The vectors of the accessor with this `index`.
    pub fn vectors<const N: usize>(&mut self, index: usize) -> Result<Vec<[f32; N]>, String> {
        let accessor = item(&self.root().accessors, index, "accessor")?;
        self.items(accessor, normaliser(accessor)).map_err(|cause| format!("accessor {index}: {cause}"))
    }

    /// The indices of vertices in the accessor with this `index`.
    pub fn indices(&mut self, index: usize) -> Result<Vec<u32>, String> {
        let accessor = item(&self.root().accessors, index, "accessor")?;
        let items = match component_type(accessor) {
            Ok(ComponentType::U8 | ComponentType::U16 | ComponentType::U32) => {
                self.items::<_, 1>(accessor, |i| i as u32)
            }
            _ => Err("indices must be unsigned integers".to_owned()),
        };
        items.map(Vec::into_flattened).map_err(|cause| format!("accessor {index}: {cause}"))
    }

    /// The items of an `accessor`, each of `N` numbers that have been through `convert`.
    fn items<T: Copy + Default, const N: usize>(
        &mut self,
        accessor: &Accessor,
        convert: impl Fn(f64) -> T + Copy,
    ) -> Result<Vec<[T; N]>, String> {
        if !matches!(accessor.type_, Checked::Valid(shape) if shape.multiplicity() == N) {
            return Err(format!("its `type` is wrong: each item must have {N} numbers"));
        }
        let component = component_type(accessor)?;
        let count = size(accessor.count);
        self.spend(count.saturating_mul(size_of::<[T; N]>()))?;
        let mut items = match accessor.buffer_view {
            Some(view) => {
                let start = accessor.byte_offset.map_or(0, size);
                self.read(&Run { view: view.value(), start, count, component }, convert)?
            }
            None => vec![[T::default(); N]; count],
        };
        let Some(sparse) = &accessor.sparse else { return Ok(items) };

        let Checked::Valid(index_type) = sparse.indices.component_type else {
            return Err("its sparse indices must be unsigned integers".to_owned());
        };
        if size(sparse.count) > count {
            return Err(format!("it has {} sparse values, and only {count} items", sparse.count.0));
        }
        let count = size(sparse.count);
        let indices = &sparse.indices;
        let values = &sparse.values;
        let indices =
            Run { view: indices.buffer_view.value(), start: size(indices.byte_offset), count, component: index_type.0 };
        let values = Run { view: values.buffer_view.value(), start: size(values.byte_offset), count, component };
        for ([index], value) in
            self.read(&indices, |index| index as usize)?.into_iter().zip(self.read(&values, convert)?)
        {
            *items.get_mut(index).ok_or_else(|| format!("its sparse index {index} is past its end"))? = value;
        }
        Ok(items)
    }

    /// The items of a `run`, each of `N` numbers that have been through `convert`.
    fn read<T, const N: usize>(&mut self, run: &Run, convert: impl Fn(f64) -> T) -> Result<Vec<[T; N]>, String> {
        let (bytes, stride) = self.view(run.view)?;
        let width = run.component.size();
        let stride = stride.filter(|&stride| stride > 0).unwrap_or(N * width);
        if stride < N * width {
            return Err(format!("buffer view {} has a stride of {stride} bytes, which is less than an item", run.view));
        }
        let Some(last) = run.count.checked_sub(1) else { return Ok(Vec::new()) };
        let end = last.saturating_mul(stride).saturating_add(run.start).saturating_add(N * width);
        let bytes = bytes.get(run.start..end).ok_or_else(|| {
            format!("its {} items end at byte {end}, and buffer view {} has only {}", run.count, run.view, bytes.len())
        })?;
        let item =
            |item: &[u8]| std::array::from_fn(|part| convert(component_value(run.component, &item[part * width..])));
        Ok(bytes.chunks(stride).map(item).collect())
    }
}
