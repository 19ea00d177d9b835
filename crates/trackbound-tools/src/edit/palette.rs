//! What an editor offers to add to a track.

use trackbound::track::Kind;

/// A zone, a strip or a ride section that can be laid along a track.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StretchTool {
    /// What a button calls the tool.
    pub name: &'static str,
    /// The kind of track that the tool is for.
    pub kind: Kind,
    /// The track's key for the list that the stretch goes in.
    pub(super) list: &'static str,
    /// The keys of the stretch, besides where it is.
    pub(super) keys: &'static str,
}

impl StretchTool {
    const fn zone(name: &'static str, keys: &'static str) -> Self {
        Self { name, kind: Kind::Road, list: "zones", keys }
    }

    const fn strip(name: &'static str, keys: &'static str) -> Self {
        Self { name, kind: Kind::Road, list: "strips", keys }
    }

    const fn machinery(name: &'static str, keys: &'static str) -> Self {
        Self { name, kind: Kind::Coaster, list: "ride", keys }
    }
}

/// The tools that an editor offers for laying a stretch.
pub const STRETCH_TOOLS: [StretchTool; 16] = [
    StretchTool::zone("Boost", "boost = 15"),
    StretchTool::zone("Ice", "grip = 0.2"),
    StretchTool::zone("Magnet", "magnet = true"),
    StretchTool::zone("Gap", "gap = true"),
    StretchTool::strip("Left kerb", r#"kind = "kerb", side = "left""#),
    StretchTool::strip("Right kerb", r#"kind = "kerb", side = "right""#),
    StretchTool::strip("Left verge", r#"kind = "verge", side = "left""#),
    StretchTool::strip("Right verge", r#"kind = "verge", side = "right""#),
    StretchTool::strip("Left run-off", r#"kind = "run_off", side = "left""#),
    StretchTool::strip("Right run-off", r#"kind = "run_off", side = "right""#),
    StretchTool::machinery("Station", r#"kind = "station", dwell = 10"#),
    StretchTool::machinery("Lift", r#"kind = "lift", speed = 4"#),
    StretchTool::machinery("Launch", r#"kind = "launch", speed = 25"#),
    StretchTool::machinery("Brake", r#"kind = "trim", speed = 8"#),
    StretchTool::machinery("Block brake", r#"kind = "block_brake", speed = 5"#),
    StretchTool::machinery("Tyres", r#"kind = "tyres", speed = 4"#),
];

/// A piece that can be added to a layout, with numbers to start from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NewPiece {
    /// What a menu calls the piece.
    pub name: &'static str,
    /// The keys of the piece.
    pub(super) keys: &'static str,
    is_only_for_coasters: bool,
}

impl NewPiece {
    const fn plain(name: &'static str, keys: &'static str) -> Self {
        Self { name, keys, is_only_for_coasters: false }
    }

    const fn of_coaster(name: &'static str, keys: &'static str) -> Self {
        Self { name, keys, is_only_for_coasters: true }
    }

    /// Whether to offer the piece for a track of this `kind`.
    pub fn suits(&self, kind: Kind) -> bool {
        kind == Kind::Coaster || !self.is_only_for_coasters
    }
}

/// The pieces that an editor offers.
pub const NEW_PIECES: [NewPiece; 20] = [
    NewPiece::plain("straight", "straight = 40"),
    NewPiece::plain("turn", "turn = 90, radius = 50, bank = 20"),
    NewPiece::plain("helix", "helix = 1, radius = 40, bank = 30, rise = -8"),
    NewPiece::plain("pitch", "pitch = 15, radius = 60"),
    NewPiece::plain("hill", "hill = 6, length = 80"),
    NewPiece::plain("dip", "dip = 4, length = 80"),
    NewPiece::plain("loop", "loop = 12, shift = 4"),
    NewPiece::plain("corkscrew", "corkscrew = 1, length = 90, radius = 2.5"),
    NewPiece::plain("roll", "roll = 90, length = 60"),
    NewPiece::plain("level", "level = 60"),
    NewPiece::plain("close", "close = 25"),
    NewPiece::plain("forces", r#"forces = "time", vertical = [{ to = 2, over = 1 }, { to = 1, over = 1 }]"#),
    NewPiece::of_coaster(
        "drop",
        r#"forces = "time", aim = { rise = -30 }, vertical = [
    { to = 0, over = 1.2 },
    { over = "free" },
    { to = 3.5, over = 1 },
    { until = { pitch = 0 } },
  ]"#,
    ),
    NewPiece::of_coaster("airtime hill", r#"element = "airtime_hill", g = 3.5, top_g = -0.5"#),
    NewPiece::of_coaster("teardrop loop", r#"element = "teardrop_loop", g = 3.5, top_g = 1"#),
    NewPiece::of_coaster("zero-g roll", r#"element = "zero_g_roll", g = 3.5"#),
    NewPiece::of_coaster("Immelmann", r#"element = "immelmann", g = 3.5, top_g = 1, angle = 150"#),
    NewPiece::of_coaster("dive loop", r#"element = "dive_loop", g = 3.5, angle = 150"#),
    NewPiece::of_coaster("cobra roll", r#"element = "cobra_roll", g = 3.5"#),
    NewPiece::of_coaster("overbanked turn", r#"element = "overbanked_turn", g = 3, bank = 110, angle = 180"#),
];
