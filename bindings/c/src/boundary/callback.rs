//! Calls back into C, and keeps such a call from waiting for a lock that its own thread holds.

use std::cell::Cell;
use std::ffi::c_void;
use std::sync::{Mutex, MutexGuard};

use super::{Failure, Flag, Flat, Outcome};
use crate::api::engine::{CanBumpCallback, CastCallback, Collider, Engine, Hit, Overlap, OverlapCallback, Probe};
use crate::api::library::Status;
use crate::api::math::BodyId;

thread_local! {
    /// Whether the thread is in a callback.
    static IS_IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

/// Something that one thread at a time may use.
pub struct Locked<T>(Mutex<T>);

impl<T> Locked<T> {
    pub fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    /// Waits for the thread's turn.
    #[inline]
    pub fn lock(&self) -> Outcome<MutexGuard<'_, T>> {
        if IS_IN_CALLBACK.get() {
            return Err(Failure::new(Status::InCallback, "a callback may not use a simulation or a grinder"));
        }
        self.0.lock().map_err(|_| Failure::new(Status::Internal, "an earlier fault has broken this, so free it"))
    }
}

/// A pointer of the caller's, which is only handed back.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct User(*mut c_void);

// SAFETY: The pointer is never followed, and is handed back only on the thread that gave it.
unsafe impl Send for User {}
unsafe impl Sync for User {}

impl Flat for User {
    const ZERO: Self = Self(std::ptr::null_mut());
}

/// A pointer to one of the caller's functions, or null.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Callback<F>(Option<F>);

impl<F: Copy + Send + Sync + 'static> Flat for Callback<F> {
    const ZERO: Self = Self(None);
}

impl<F> Callback<F> {
    /// The function of a test's, which may use a simulation.
    #[cfg(feature = "testing")]
    pub fn unchecked(self) -> F {
        self.0.expect("a test gives every function")
    }

    /// Has `call` call the function, if there is one.
    fn call<R>(self, call: impl FnOnce(F) -> R) -> Option<R> {
        let function = self.0?;
        IS_IN_CALLBACK.set(true);
        let answer = call(function);
        IS_IN_CALLBACK.set(false);
        Some(answer)
    }
}

/// Each of these is safe since the header says what an engine's callbacks must be.
impl Engine {
    /// Asks for the colliders in a box, and gives how many there are. As many as fit are written to the `room`.
    pub fn ask_overlap(&self, query: &Overlap, room: &mut [Collider]) -> usize {
        let ask = |overlap: OverlapCallback| unsafe { overlap(self.user, query, room.as_mut_ptr(), room.len()) };
        self.overlap.call(ask).unwrap_or(0)
    }

    /// Asks where a `probe` meets its collider.
    pub fn ask_cast(&self, probe: &Probe) -> Option<Hit> {
        let mut hit = Hit::ZERO;
        self.cast.call(|cast: CastCallback| unsafe { cast(self.user, probe, &mut hit) })?.get().then_some(hit)
    }

    /// Asks whether two vehicles may bump.
    pub fn ask_can_bump(&self, first: BodyId, second: BodyId) -> bool {
        let ask = |can_bump: CanBumpCallback| unsafe { can_bump(self.user, first, second) };
        self.can_bump.call(ask).is_none_or(Flag::get)
    }
}

impl Collider {
    /// Refuses a collider that makes no sense.
    pub fn check_answer(&self) -> Outcome {
        // SAFETY: A collider has no pointer that is followed.
        unsafe { self.check() }
    }
}

impl Hit {
    /// Refuses a hit that makes no sense.
    pub fn check_answer(&self) -> Outcome {
        // SAFETY: A hit has no pointer.
        unsafe { self.check() }
    }
}
