//! Handles. C sees each as a pointer, but it is only a number, which is never used twice. So a stale or a wrong one is found out.

use std::any::Any;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use fnv::FnvHashMap;

use super::{Failure, Flat, Outcome};
use crate::api::library::Status;

/// Handles are this far apart, so that each looks like an aligned pointer to a language that cares.
const STRIDE: usize = 16;

/// Something that C has a handle to.
pub trait Object: Any + Send + Sync {
    /// The type's name, for messages.
    const NAME: &str;
}

#[derive(Default)]
struct Registry {
    /// Each object that has a handle, with the name of its type.
    objects: FnvHashMap<usize, (Arc<dyn Any + Send + Sync>, &'static str)>,
    /// The last handle that was made.
    last: usize,
}

static REGISTRY: LazyLock<RwLock<Registry>> = LazyLock::new(RwLock::default);

/// How many handles have been made and not freed.
pub fn handle_count() -> usize {
    REGISTRY.read().unwrap_or_else(PoisonError::into_inner).objects.len()
}

/// A handle as C has it, which has not been checked.
#[repr(transparent)]
pub struct HandleRef<T>(*mut c_void, PhantomData<T>);

// SAFETY: The pointer is only a number.
unsafe impl<T> Send for HandleRef<T> {}
unsafe impl<T> Sync for HandleRef<T> {}

impl<T> Clone for HandleRef<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for HandleRef<T> {}

impl<T: Object> Flat for HandleRef<T> {
    const ZERO: Self = Self(std::ptr::null_mut(), PhantomData);
}

impl<T: Object> HandleRef<T> {
    /// Makes a handle to an `object`.
    pub fn new(object: impl Into<Arc<T>>) -> Outcome<Self> {
        let mut registry = REGISTRY.write().unwrap_or_else(PoisonError::into_inner);
        let number = registry.last.checked_add(STRIDE);
        let number = number.ok_or_else(|| Failure::new(Status::Internal, "every handle has been used"))?;
        registry.last = number;
        registry.objects.insert(number, (object.into(), T::NAME));
        Ok(Self(std::ptr::without_provenance_mut(number), PhantomData))
    }

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// Finds the handle's object.
    #[inline]
    pub fn find(self) -> Outcome<Handle<T>> {
        let number = self.0.addr();
        let registry = REGISTRY.read().unwrap_or_else(PoisonError::into_inner);
        match registry.objects.get(&number) {
            Some((object, name)) => match object.clone().downcast() {
                Ok(object) => Ok(Handle { number, object }),
                Err(_) => Err(wrong_handle::<T>(&format!("a handle of the kind `{}`", name.to_lowercase()))),
            },
            None if number == 0 => Err(Failure::new(Status::Null, "this is null")),
            None if number <= registry.last && number.is_multiple_of(STRIDE) => Err(stale_handle()),
            None => Err(wrong_handle::<T>("no handle at all")),
        }
    }
}

fn wrong_handle<T: Object>(what: &str) -> Failure {
    Failure::new(Status::WrongHandle, format!("this is {what}, where `{}` is needed", T::NAME.to_lowercase()))
}

fn stale_handle() -> Failure {
    Failure::new(Status::StaleHandle, "this handle has been freed")
}

/// A handle that has been checked. It keeps its object alive, even if another thread frees it.
pub struct Handle<T> {
    number: usize,
    object: Arc<T>,
}

impl<T> Handle<T> {
    /// The object, to keep.
    pub fn share(&self) -> Arc<T> {
        self.object.clone()
    }

    /// Makes the handle stale. Its object is dropped once nothing else has it.
    pub fn free(self) -> Outcome {
        let removed = REGISTRY.write().unwrap_or_else(PoisonError::into_inner).objects.remove(&self.number);
        removed.map(drop).ok_or_else(stale_handle)
    }
}

impl<T> Deref for Handle<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.object
    }
}
