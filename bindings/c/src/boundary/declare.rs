//! The attributes by which `api` declares its functions and its types. Each is used as `#[apply(name)]`.

/// Exports a function to C. Its arguments are checked before its body runs, and it returns a status.
///
/// A slice is two of C's parameters: a pointer and a count. A `Buffer` is three: a pointer, a capacity and a count to write.
macro_rules! export {
    ($(#[$doc:meta])* fn $name:ident($($parameters:tt)*) -> Outcome $body:block) => {
        export!(@ [$(#[$doc])* $name $body] [] [] $($parameters)*);
    };
    (@ $function:tt [$($raw:tt)*] [$($checks:tt)*] $name:ident: &[$item:ty] $(, $($rest:tt)*)?) => {
        export!(@ $function
            [$($raw)* $name: *const $item, count: usize,]
            [$($checks)* let $name = unsafe { $crate::boundary::items($name, count, stringify!($name)) }?;]
            $($($rest)*)?
        );
    };
    (@ $function:tt [$($raw:tt)*] [$($checks:tt)*] $name:ident: Buffer<$item:ty> $(, $($rest:tt)*)?) => {
        export!(@ $function
            [$($raw)* $name: *mut $item, capacity: usize, count: *mut usize,]
            [$($checks)* let $name = unsafe { Buffer::from_c($name, capacity, count, stringify!($name)) }?;]
            $($($rest)*)?
        );
    };
    (@ $function:tt [$($raw:tt)*] [$($checks:tt)*] $name:ident: $type:ty $(, $($rest:tt)*)?) => {
        export!(@ $function
            [$($raw)* $name: <$type as $crate::boundary::Argument>::Raw,]
            [$($checks)* let $name = unsafe { <$type as $crate::boundary::Argument>::from_c($name, stringify!($name)) }?;]
            $($($rest)*)?
        );
    };
    (@ [$(#[$doc:meta])* $name:ident $body:block] [$($raw:tt)*] [$($checks:tt)*]) => {
        $(#[$doc])*
        #[allow(unsafe_code, reason = "the header says what each pointer must be")]
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($raw)*) -> i32 {
            $crate::boundary::guard(stringify!($name), || {
                $($checks)*
                $body
            })
        }
    };
}

/// Declares a struct that C reads and writes.
macro_rules! flat {
    ($(#[$doc:meta])* pub struct $name:ident { $($(#[$field_doc:meta])* pub $field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        #[repr(C)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
        }

        #[allow(unsafe_code, reason = "each field checks its own pointer")]
        impl $crate::boundary::Flat for $name {
            const ZERO: Self = Self { $($field: $crate::boundary::Flat::ZERO,)* };

            #[inline]
            unsafe fn check(&self) -> $crate::boundary::Outcome {
                $(unsafe { $crate::boundary::Flat::check(&self.$field) }.map_err(|it| it.within(stringify!($field)))?;)*
                Ok(())
            }
        }
    };
}

/// Declares a [`flat`] struct that is filled from an event's JSON, each field from the key of its name.
macro_rules! event {
    ($(#[$doc:meta])* pub struct $name:ident { $($(#[$field_doc:meta])* pub $field:ident: $type:ty,)* }) => {
        flat! { $(#[$doc])* pub struct $name { $($(#[$field_doc])* pub $field: $type,)* } }

        impl $name {
            pub fn of(event: &impl serde::Serialize) -> Self {
                let mut json = serde_json::to_value(event).unwrap_or_default();
                json["kind"] = json["type"].take();
                Self { $($field: $crate::boundary::FromJson::from_json(&json[stringify!($field)]),)* }
            }
        }
    };
}

/// Declares an enum that C reads and writes. Its values are numbered from 0, so a new one goes last.
macro_rules! choice {
    ($(#[$doc:meta])* pub enum $name:ident { $($(#[$value_doc:meta])* $value:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(clippy::enum_variant_names, reason = "an event's kinds have the names that every language gives them")]
        pub enum $name {
            $($(#[$value_doc])* $value,)*
        }

        impl $crate::boundary::Choices for $name {
            const ALL: &[(Self, &str)] = &[$((Self::$value, stringify!($value)),)*];

            fn number(self) -> i32 {
                self as i32
            }
        }
    };
}

/// Declares a struct that C has only a handle to.
macro_rules! handle {
    ($(#[$doc:meta])* pub struct $name:ident $($rest:tt)*) => {
        $(#[$doc])*
        pub struct $name $($rest)*

        impl $crate::boundary::Object for $name {
            const NAME: &str = stringify!($name);
        }
    };
}
