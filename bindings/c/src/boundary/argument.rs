//! The types of a function's arguments.

use std::sync::Arc;

use super::pointer::check_pointer;
use super::{Choice, Choices, Failure, Flag, Flat, Handle, HandleRef, List, Object, Outcome, Text, c_string};
use crate::api::library::Status;
use crate::api::math::Vec3;

/// What a function's body is given for one of C's arguments.
pub trait Argument: Sized {
    /// The argument as C passes it.
    type Raw;

    /// Checks the argument.
    ///
    /// # Safety
    /// A pointer must be null, or be as the header says until the call returns.
    unsafe fn checked(raw: Self::Raw) -> Outcome<Self>;

    /// Checks the argument, which a failure calls by its `name`.
    ///
    /// # Safety
    /// As for [`checked`](Self::checked).
    #[inline]
    unsafe fn from_c(raw: Self::Raw, name: &str) -> Outcome<Self> {
        unsafe { Self::checked(raw) }.map_err(|failure| failure.within(name))
    }
}

macro_rules! by_value {
    ($($type:ty)*) => {$(
        impl Argument for $type {
            type Raw = Self;

            unsafe fn checked(raw: Self) -> Outcome<Self> {
                unsafe { raw.check() }.map(|()| raw)
            }
        }
    )*};
}
by_value!(f32 f64 i32 u32 Vec3);

impl Argument for bool {
    type Raw = Flag;

    unsafe fn checked(raw: Flag) -> Outcome<Self> {
        Ok(raw.get())
    }
}

impl<E: Choices> Argument for Choice<E> {
    type Raw = Self;

    unsafe fn checked(raw: Self) -> Outcome<Self> {
        unsafe { raw.check() }.map(|()| raw)
    }
}

impl Argument for Option<&str> {
    type Raw = Text;

    unsafe fn checked(raw: Text) -> Outcome<Self> {
        unsafe { raw.read() }
    }
}

impl Argument for &str {
    type Raw = Text;

    unsafe fn checked(raw: Text) -> Outcome<Self> {
        unsafe { raw.read() }?.ok_or_else(|| Failure::new(Status::Null, "this is null"))
    }
}

impl<T: Flat> Argument for &T {
    type Raw = *const T;

    unsafe fn checked(raw: *const T) -> Outcome<Self> {
        check_pointer(raw, 1)?;
        unsafe { (*raw).check().map(|()| &*raw) }
    }
}

impl<T: Object> Argument for Handle<T> {
    type Raw = HandleRef<T>;

    unsafe fn checked(raw: HandleRef<T>) -> Outcome<Self> {
        raw.find()
    }
}

/// Checks so many items that a `pointer` leads to, which a failure calls by a `name`.
///
/// # Safety
/// The pointer must be null, or lead to so many items for `'a`.
pub unsafe fn items<'a, T: Flat>(pointer: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    let list = List::new(pointer, count);
    unsafe { list.check().map(|()| list.read()) }.map_err(|failure| failure.within(name))
}

/// The place for one result.
pub struct Out<T>(*mut T);

impl<T: Flat> Argument for Out<T> {
    type Raw = *mut T;

    unsafe fn checked(raw: *mut T) -> Outcome<Self> {
        check_pointer(raw, 1).map(|()| Self(raw))
    }
}

impl<T> Out<T> {
    /// Writes the result. This cannot fail, and is an outcome so that it can end a function.
    pub fn write(self, value: impl Into<T>) -> Outcome {
        // SAFETY: The pointer has been checked, and lasts for the call.
        unsafe { self.0.write(value.into()) };
        Ok(())
    }
}

/// The place for a new handle.
pub struct New<T>(Out<HandleRef<T>>);

impl<T: Object> Argument for New<T> {
    type Raw = *mut HandleRef<T>;

    unsafe fn checked(raw: Self::Raw) -> Outcome<Self> {
        unsafe { Out::checked(raw) }.map(Self)
    }
}

impl<T: Object> New<T> {
    /// Writes a new handle to an `object`.
    pub fn write(self, object: impl Into<Arc<T>>) -> Outcome {
        self.0.write(HandleRef::new(object)?)
    }
}

/// C's `char`, in a buffer for text.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Character(u8);

/// The room for a list of results, and the place for their count.
pub struct Buffer<T> {
    items: *mut T,
    capacity: usize,
    count: Out<usize>,
    name: &'static str,
}

impl<T> Buffer<T> {
    /// Checks a buffer, which a failure calls by its `name`.
    ///
    /// # Safety
    /// Each pointer must be null, or be as the header says until the call returns.
    pub unsafe fn from_c(items: *mut T, capacity: usize, count: *mut usize, name: &'static str) -> Outcome<Self> {
        check_pointer(items, capacity).map_err(|failure| failure.within(name))?;
        Ok(Self { items, capacity, count: unsafe { Out::from_c(count, "count") }?, name })
    }

    /// Whether the buffer is given, and has room for so many items.
    pub fn holds(&self, count: usize) -> bool {
        !self.items.is_null() && count <= self.capacity
    }

    /// Writes as many `items` as fit, and the count of all. With no buffer, the caller only wants that count.
    pub fn fill(self, items: impl IntoIterator<Item = T>) -> Outcome {
        self.fill_by(|push| items.into_iter().for_each(|item| push.push(item)))
    }

    /// Does as [`fill`](Self::fill) does, with the items that `visit` pushes.
    #[inline]
    pub fn fill_by(self, visit: impl FnOnce(&mut Filling<T>)) -> Outcome {
        let mut filling = Filling { items: self.items, capacity: self.capacity, count: 0 };
        visit(&mut filling);
        self.report(filling.count)
    }

    /// Writes only the `count` of the items, and fails if a buffer was given that is too short for them.
    pub fn report(self, count: usize) -> Outcome {
        let is_short = !self.items.is_null() && !self.holds(count);
        self.count.write(count)?;
        if is_short {
            let cause = format!("this has room for {}, and {count} are needed", self.capacity);
            return Err(Failure::new(Status::ShortBuffer, cause).within(self.name));
        }
        Ok(())
    }
}

impl Buffer<Character> {
    /// Writes a `text` with its final zero. One that does not fit is not written at all.
    pub fn write_text(self, text: &str) -> Outcome {
        let bytes = c_string(text).into_bytes_with_nul();
        if self.holds(bytes.len()) { self.fill(bytes.into_iter().map(Character)) } else { self.report(bytes.len()) }
    }
}

/// A buffer that is being filled.
pub struct Filling<T> {
    items: *mut T,
    capacity: usize,
    count: usize,
}

impl<T> Filling<T> {
    /// Counts an `item`, and writes it if there is room.
    #[inline]
    pub fn push(&mut self, item: T) {
        if self.count < self.capacity {
            // SAFETY: The buffer has been checked, and has room for its capacity.
            unsafe { self.items.add(self.count).write(item) };
        }
        self.count += 1;
    }
}
