//! The pointers in C's structs.
//!
//! Rust code gets one in only two ways: from a caller, once it is checked, or from a [`Keep`]. It reads only the first kind, and
//! only during the call. So the methods that read are safe.

use std::any::Any;
use std::ffi::{CStr, CString, c_char};

use super::{Failure, Flat, Outcome};
use crate::api::library::Status;

/// The most items in any list. A larger count is a mistake, such as a negative number.
const MOST_ITEMS: usize = 1 << 30;

/// Refuses a `pointer` to so many items that plainly cannot be followed.
pub(super) fn check_pointer<T>(pointer: *const T, count: usize) -> Outcome {
    if count > MOST_ITEMS || count > isize::MAX as usize / size_of::<T>() {
        Err(Failure::invalid(format!("a count of {count} is past the limit of {MOST_ITEMS}")))
    } else if count > 0 && pointer.is_null() {
        Err(Failure::new(Status::Null, "this is null"))
    } else if !pointer.is_aligned() {
        Err(Failure::invalid("this pointer is not aligned for its type"))
    } else {
        Ok(())
    }
}

/// Text in UTF-8 that ends with a zero, or null for none.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

/// Text that lasts as long as the library, so another language may keep its own copy by the pointer.
pub type LastingText = Text;

/// A pointer and a count, which are two fields in C.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct List<T> {
    items: *const T,
    count: usize,
}

/// A pointer to one struct of the library's, or null.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Ref<T>(*const T);

// SAFETY: Nothing is ever written through these pointers.
unsafe impl Send for Text {}
unsafe impl Sync for Text {}
unsafe impl<T: Sync> Send for List<T> {}
unsafe impl<T: Sync> Sync for List<T> {}
unsafe impl<T: Sync> Send for Ref<T> {}
unsafe impl<T: Sync> Sync for Ref<T> {}

impl Text {
    /// Text that lasts as long as the program.
    pub const fn of(text: &'static CStr) -> Self {
        Self(text.as_ptr())
    }

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// The text of a caller's.
    pub fn get(&self) -> Option<&str> {
        // SAFETY: The text has been checked, and lasts for the call.
        unsafe { self.read() }.ok().flatten()
    }

    /// # Safety
    /// The pointer must be null, or lead to a zero byte. The bytes must last for `'a`.
    pub(super) unsafe fn read<'a>(self) -> Outcome<Option<&'a str>> {
        let text = (!self.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_str());
        text.transpose().map_err(|error| Failure::invalid(format!("this text is not UTF-8: {error}")))
    }
}

impl Flat for Text {
    const ZERO: Self = Self(std::ptr::null());

    unsafe fn check(&self) -> Outcome {
        unsafe { self.read() }.map(drop)
    }
}

impl<T: Flat> List<T> {
    /// The items of a caller's.
    pub fn get(&self) -> &[T] {
        // SAFETY: The list has been checked, and lasts for the call.
        unsafe { self.read() }
    }

    /// # Safety
    /// The pointer must lead to so many items, which last for `'a`.
    pub(super) unsafe fn read<'a>(self) -> &'a [T] {
        if self.count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(self.items, self.count) } }
    }

    pub(super) fn new(items: *const T, count: usize) -> Self {
        Self { items, count }
    }

    /// The pointer to the first item, and the count.
    pub fn parts(self) -> (Ref<T>, usize) {
        (Ref(self.items), self.count)
    }
}

impl<T: Flat> Flat for List<T> {
    const ZERO: Self = Self { items: std::ptr::null(), count: 0 };

    unsafe fn check(&self) -> Outcome {
        check_pointer(self.items, self.count)?;
        let mut items = unsafe { self.read() }.iter().enumerate();
        items.try_for_each(|(index, item)| unsafe { item.check() }.map_err(|failure| failure.within_item(index)))
    }
}

impl<T: Flat> Flat for Ref<T> {
    const ZERO: Self = Self(std::ptr::null());
}

/// Owns what the pointers lead to that the library hands out.
pub struct Keep(Vec<Box<dyn Any + Send + Sync>>);

impl Keep {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn list<T: Flat>(&mut self, items: impl IntoIterator<Item = T>) -> List<T> {
        let items: Vec<T> = items.into_iter().collect();
        let list = if items.is_empty() { List::ZERO } else { List::new(items.as_ptr(), items.len()) };
        self.0.push(Box::new(items));
        list
    }

    pub fn one<T: Flat>(&mut self, item: T) -> Ref<T> {
        self.list([item]).parts().0
    }

    pub fn text(&mut self, text: &str) -> Text {
        Text(self.list(c_string(text).into_bytes_with_nul()).items.cast())
    }

    pub fn optional_text(&mut self, text: Option<&str>) -> Text {
        text.map_or(Text::ZERO, |text| self.text(text))
    }
}

/// A `text` as C has it. A zero within it would cut it short, and is replaced.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}
