//! Trackbound's nodes for Godot 4.
//!
//! | Module | Its job |
//! |---|---|
//! | `nodes`, `resources` | The classes that a game sees |
//! | `world` | The simulation behind the nodes of one physics space, and its tick |
//! | `mirror` | An exact copy of the game's colliders near the vehicles, for wheels and hulls to query |
//! | `editor` | Handles and faults in the 3D view |

#[macro_use]
mod generated {
    use crate::world::signals::{Kind, Signal};

    include!(concat!(env!("OUT_DIR"), "/classes.rs"));
}

/// Writes a class's first `impl`, which is where the accessors of its properties must be. It has some items, and then a
/// setter for each of some fields, which calls the class's method `invalidate`.
macro_rules! accessors {
    ($class:ident { $($item:tt)* } $($setter:ident($field:ident: $($kind:tt)+),)*) => {
        #[godot_api]
        impl $class {
            $($item)*
            $(
                #[func]
                pub fn $setter(&mut self, value: $($kind)+) {
                    self.$field = value;
                    self.invalidate();
                }
            )*
        }
    };
}

#[cfg(feature = "conformance")]
mod conformance;
mod convert;
mod editor;
mod files;
mod log;
mod look;
mod mirror;
mod nodes;
mod resources;
mod variant;
mod world;

#[expect(unsafe_code, reason = "this is the entry point that Godot calls")]
mod entry {
    use godot::init::{ExtensionLibrary, gdextension};

    struct Trackbound;

    // SAFETY: The library has no other entry point, and keeps no Godot object past the scene tree.
    #[gdextension(entry_symbol = trackbound_init)]
    unsafe impl ExtensionLibrary for Trackbound {}
}
