//! The plain values that C's structs are made of.

use std::marker::PhantomData;

use serde_json::Value;

use super::{Failure, Outcome};
use crate::api::library::Status;

/// A value that has C's layout, and for which any bits are safe until a pointer among them is followed.
pub trait Flat: Copy + Send + Sync + 'static {
    /// The value whose bits are all zero.
    const ZERO: Self;

    /// Refuses a value from C that makes no sense.
    ///
    /// # Safety
    /// Each pointer in the value must be null, or be as the header says.
    unsafe fn check(&self) -> Outcome {
        Ok(())
    }
}

/// An event's field, as it is read from JSON. One that the event lacks is zero.
pub trait FromJson {
    fn from_json(json: &Value) -> Self;
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Flat for $type {
            const ZERO: Self = 0;
        }
    )*};
}
integers!(u8 u16 u32 u64 i32 usize);

macro_rules! reals {
    ($($type:ty)*) => {$(
        impl Flat for $type {
            const ZERO: Self = 0.0;

            #[inline]
            unsafe fn check(&self) -> Outcome {
                if self.is_finite() { Ok(()) } else { Err(not_finite((*self).into())) }
            }
        }

        impl FromJson for $type {
            fn from_json(json: &Value) -> Self {
                json.as_f64().unwrap_or_default() as Self
            }
        }
    )*};
}
reals!(f32 f64);

#[cold]
fn not_finite(value: f64) -> Failure {
    Failure::new(Status::NotFinite, format!("{value} is not a finite number"))
}

impl FromJson for i32 {
    fn from_json(json: &Value) -> Self {
        json.as_i64().unwrap_or_default() as Self
    }
}

/// C's `bool`. Unlike Rust's, it may hold any bits.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Flag(u8);

impl Flag {
    pub fn get(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Flag {
    fn from(flag: bool) -> Self {
        Self(flag.into())
    }
}

impl Flat for Flag {
    const ZERO: Self = Self(0);
}

impl FromJson for Flag {
    fn from_json(json: &Value) -> Self {
        json.as_bool().unwrap_or_default().into()
    }
}

/// An enum whose values are numbered from 0.
pub trait Choices: Copy + Send + Sync + 'static {
    /// Each value with its name, in order.
    const ALL: &[(Self, &str)];

    fn number(self) -> i32;
}

/// C's form of the enum `E`, which may hold any number.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Choice<E>(i32, PhantomData<E>);

impl<E: Choices> Choice<E> {
    /// The value, which has been checked.
    pub fn get(self) -> E {
        E::ALL[self.0 as usize].0
    }
}

impl<E: Choices> From<E> for Choice<E> {
    fn from(value: E) -> Self {
        Self(value.number(), PhantomData)
    }
}

impl<E: Choices> Flat for Choice<E> {
    const ZERO: Self = Self(0, PhantomData);

    unsafe fn check(&self) -> Outcome {
        if (0..E::ALL.len() as i32).contains(&self.0) {
            return Ok(());
        }
        Err(Failure::invalid(format!("{} is not one of the enum's values", self.0)))
    }
}

impl<E: Choices> FromJson for Choice<E> {
    fn from_json(json: &Value) -> Self {
        let word = json.as_str().unwrap_or_default().replace('_', "");
        E::ALL.iter().find(|(_, name)| name.eq_ignore_ascii_case(&word)).map_or(Self::ZERO, |&(value, _)| value.into())
    }
}

/// The room at the end of a struct that later releases take their new fields from.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Reserved<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Flat for Reserved<WORDS> {
    const ZERO: Self = Self([0; WORDS]);

    #[inline]
    unsafe fn check(&self) -> Outcome {
        if self.0 == [0; WORDS] {
            return Ok(());
        }
        Err(Failure::invalid("this is not zero; begin the struct with `= {0}`, and use the header of this library"))
    }
}

impl<const WORDS: usize> FromJson for Reserved<WORDS> {
    fn from_json(_: &Value) -> Self {
        Self::ZERO
    }
}

/// A value with no pointer in it, which its function checks for itself.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Unchecked<T>(pub T);

impl<T: Flat> Flat for Unchecked<T> {
    const ZERO: Self = Self(T::ZERO);
}
