//! A patch of a road that differs from the rest.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use trackbound::Error;
use trackbound::scene::ZoneEntry;
use trackbound::track::{Track, Zone};

use super::track::invalidate_track;
use super::{log_in_game, warning_unless_on_track};
use crate::variant::Keys;

/// A patch of the [TrackboundTrack3D] that is its parent: ice, a boost pad, a magnet, a gap, or just a place to be told of.
///
/// Its place is [member from] and [member to], and its own transform does nothing.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct TrackboundZone3D {
    /// Where the zone begins along the track.
    #[export(range = (0.0, 1000.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    from: f64,
    /// Where the zone ends. If that is where it begins, the zone is a line to cross.
    #[export(range = (0.0, 1000.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 10.0)]
    to: f64,
    /// The zone's width. With 0, it runs from edge to edge.
    #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    width: f64,
    /// How far the middle of a zone that has a [member width] is to the right of the road's.
    #[export(range = (-15.0, 15.0, 0.01, or_less, or_greater, suffix = "m"))]
    #[var(set)]
    offset: f64,
    /// The factor that scales the friction of tyres.
    #[export(range = (0.0, 2.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    grip: f32,
    /// An acceleration along the track.
    #[export(range = (-50.0, 50.0, 0.1, or_less, or_greater, suffix = "m/s²"))]
    #[var(set)]
    boost: f32,
    /// Whether the road's magnet is `on` or `off` here. With `track`, it is as on the rest.
    #[export]
    #[var(set, hint = ENUM, hint_string = "track,on,off")]
    #[init(val = "track".into())]
    magnet: GString,
    /// Whether the road is missing here.
    #[export]
    #[var(set)]
    gap: bool,
    /// The word that wheels report while they are in the zone.
    #[export]
    #[var(set)]
    tag: GString,
    /// Any other keys that a zone of a scene's file may have, such as `{"barriers": false}`.
    #[export]
    #[var(set)]
    keys: VarDictionary,
    base: Base<Node3D>,
}

accessors! {
    TrackboundZone3D {
        /// A `vehicle` came into the zone. No zone is too short to be noticed, at any speed.
        #[signal]
        fn vehicle_entered(vehicle: Gd<Node3D>);

        /// A `vehicle` left the zone.
        #[signal]
        fn vehicle_exited(vehicle: Gd<Node3D>);
    }

    set_from(from: f64),
    set_to(to: f64),
    set_width(width: f64),
    set_offset(offset: f64),
    set_grip(grip: f32),
    set_boost(boost: f32),
    set_magnet(magnet: GString),
    set_gap(gap: bool),
    set_tag(tag: GString),
    set_keys(keys: VarDictionary),
}

#[godot_api]
impl INode3D for TrackboundZone3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::READY {
            log_in_game(&self.to_gd().upcast(), &self.get_configuration_warnings());
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warning_unless_on_track(&self.base())
    }
}

impl TrackboundZone3D {
    /// A node that stands for the zone at an `index` of a `track` of a scene's file.
    pub fn of_zone(track: &Track, index: usize, zone: &Zone) -> Gd<Self> {
        let mut node = Self::new_alloc();
        node.set_name("Zone");
        let mut own = node.bind_mut();
        let range = track.zone_range(index).unwrap_or_default();
        own.from = range.start;
        own.to = range.end;
        own.grip = zone.grip.unwrap_or(own.grip);
        own.boost = zone.boost.unwrap_or_default();
        own.gap = zone.gap;
        own.tag = zone.tag.as_deref().unwrap_or_default().into();
        drop(own);
        node
    }

    pub fn entry(&self) -> Result<ZoneEntry, Error> {
        let magnet = self.magnet.to_string();
        if !["track", "on", "off"].contains(&magnet.as_str()) {
            return Err(Error::unknown("choice", &magnet, ["track", "on", "off"]).within("magnet"));
        }
        let edges = varray![self.offset - 0.5 * self.width, self.offset + 0.5 * self.width];
        let mut keys = Keys::default();
        keys.set("from", self.from);
        keys.set("to", self.to);
        keys.set_if(self.width != 0.0, "offsets", edges);
        keys.set_if(self.grip != 1.0, "grip", self.grip);
        keys.set_if(self.boost != 0.0, "boost", self.boost);
        keys.set_if(magnet != "track", "magnet", magnet == "on");
        keys.set_if(self.gap, "gap", true);
        keys.set_if(!self.tag.is_empty(), "tag", self.tag.clone());
        keys.into_entry(&self.keys)
    }

    fn invalidate(&mut self) {
        invalidate_track(&self.base());
    }
}
