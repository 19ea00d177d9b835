//! Checks all that comes in from C, and keeps a panic from going out.

#![expect(unsafe_code, reason = "this is the boundary to other languages")]

#[macro_use]
mod declare;
mod argument;
mod callback;
mod failure;
mod flat;
mod handle;
mod pointer;

pub use argument::{Argument, Buffer, Character, New, Out, items};
pub use callback::{Callback, Locked, User};
pub use failure::{Failure, Outcome, guard, last_failure};
pub use flat::{Choice, Choices, Flag, Flat, FromJson, Reserved, Unchecked};
pub use handle::{Handle, HandleRef, Object, handle_count};
pub use macro_rules_attribute::apply;
pub use pointer::{Keep, LastingText, List, Ref, Text, c_string};
