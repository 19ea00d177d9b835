//! Why a call failed, and the last failure of each thread.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use trackbound_parry::OutOfOrder;
use trackbound_tools::Error;

use super::{Choices, Flat, Keep};
use crate::api::library::{ErrorInfo, Status};

pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a call failed. It is boxed, so that an outcome is small.
#[derive(Debug)]
pub struct Failure(Box<Details>);

#[derive(Debug)]
struct Details {
    status: Status,
    /// The argument that is at fault, and the fields within it, with the outermost last.
    path: Vec<String>,
    message: String,
    cause: String,
    file: Option<String>,
    line: Option<usize>,
}

thread_local! {
    /// The thread's last failure, with the owner of its text.
    static LAST: RefCell<(ErrorInfo, Keep)> = const { RefCell::new((ErrorInfo::ZERO, Keep::new())) };
}

impl Failure {
    #[cold]
    pub fn new(status: Status, cause: impl ToString) -> Self {
        let cause = cause.to_string();
        Self(Details { status, path: Vec::new(), message: cause.clone(), cause, file: None, line: None }.into())
    }

    /// The failure for a value that is refused, for this `cause`.
    pub fn invalid(cause: impl ToString) -> Self {
        Self::new(Status::Invalid, cause)
    }

    /// The failure for an `id` that names no `thing`.
    pub fn no_such(thing: &str, id: i32) -> Self {
        Self::new(Status::NoSuchId, format!("there is no {thing} {id}")).within(thing)
    }

    /// This failure, in the argument or the field that has this `name`.
    #[cold]
    pub fn within(mut self, name: &str) -> Self {
        self.0.path.push(name.to_owned());
        self
    }

    /// This failure, in the item of a list that has this `index`.
    pub fn within_item(self, index: usize) -> Self {
        self.within(&format!("[{index}]"))
    }

    /// This failure with another `status`.
    pub fn with_status(mut self, status: Status) -> Self {
        self.0.status = status;
        self
    }

    /// Keeps the failure of a `function` for the thread to read.
    fn keep(self, function: &str) {
        let Details { status, mut path, message, cause, file, line } = *self.0;
        path.reverse();
        let place = path.join(".").replace(".[", "[");
        let parts = [function, &place, &message];
        let message = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ");
        let mut keep = Keep::new();
        let info = ErrorInfo {
            message: keep.text(&message),
            cause: keep.text(&cause),
            file: keep.optional_text(file.as_deref()),
            line: line.map_or(0, |line| line as u32),
            status: status.into(),
            ..Flat::ZERO
        };
        // A thread that is ending may have lost its variables, and then has only the status.
        _ = LAST.try_with(|last| last.replace((info, keep)));
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let file = error.file().map(|path| path.to_string_lossy().into_owned());
        let status = if file.is_some() { Status::BadFile } else { Status::Invalid };
        let message = error.to_string();
        Self(Details { status, path: Vec::new(), message, cause: error.cause(), file, line: error.line() }.into())
    }
}

impl From<trackbound::Error> for Failure {
    fn from(error: trackbound::Error) -> Self {
        Error::from(error).into()
    }
}

impl From<trackbound_io::Error> for Failure {
    fn from(error: trackbound_io::Error) -> Self {
        Error::from(error).into()
    }
}

impl From<OutOfOrder> for Failure {
    fn from(error: OutOfOrder) -> Self {
        Self::new(Status::OutOfOrder, error)
    }
}

/// Gives the calling thread's last failure.
pub fn last_failure() -> ErrorInfo {
    LAST.try_with(|last| last.borrow().0).unwrap_or(ErrorInfo::ZERO)
}

/// Runs the `body` of a `function`, and gives its status. A failure is kept for the thread to read.
#[inline]
pub fn guard(function: &str, body: impl FnOnce() -> Outcome) -> i32 {
    // A panic poisons the lock of whatever was being changed, so nothing that is half done is used again.
    let failure = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return Status::Ok.number(),
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Failure::new(Status::Internal, format!("this is a fault in Trackbound: {}", text.unwrap_or("a panic")))
        }
    };
    let status = failure.0.status.number();
    failure.keep(function);
    status
}
