//! The colours of the default meshes.

use crate::scene::Solid;
use crate::track::StripKind;

/// A colour in linear RGB, as renderers and glTF take it. Each part is from 0 to 1, or more for something that glows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias = "color")]
pub struct Colour(pub [f32; 3]);

/// Ground with less grip than this is drawn as ice.
pub(super) const ICY_GRIP: f32 = 0.4;

pub(super) const DARK: u32 = 0x1d2026;
pub(super) const TRIM: u32 = 0xeceff2;

impl Colour {
    /// The colour that a screen shows for an sRGB `code`, written `0xRRGGBB`.
    pub fn hex(code: u32) -> Self {
        let [_, red, green, blue] = code.to_be_bytes();
        Self([red, green, blue].map(|byte| srgb_to_linear(f32::from(byte) / 255.0)))
    }

    /// The sRGB code that a screen shows the colour by, as `0xRRGGBB`.
    pub fn to_hex(self) -> u32 {
        let [red, green, blue] = self.0.map(|part| (255.0 * linear_to_srgb(part)).round() as u8);
        u32::from_be_bytes([0, red, green, blue])
    }

    /// The colour of an sRGB `code`, made too bright for a screen, so that it blooms.
    pub(super) fn glowing(code: u32) -> Self {
        const BRIGHTNESS: f32 = 3.0;

        Self(Self::hex(code).0.map(|part| part * BRIGHTNESS))
    }

    /// The paint for the vehicle that has this `index` in a field. The colours repeat after eight.
    pub fn livery(index: usize) -> Self {
        const LIVERIES: [u32; 8] = [0xe8412f, 0x2f7fe8, 0xf5b81f, 0x2fb86a, 0xb04fe0, 0xf07a22, 0x20c2c9, 0xe8e8e8];

        Self::hex(LIVERIES[index % LIVERIES.len()])
    }

    /// The colour of a strip of this `kind`: red for a kerb, grass for a verge and gravel for run-off.
    pub fn of_strip(kind: StripKind) -> Self {
        Self::hex(match kind {
            StripKind::Kerb => 0xd23a2e,
            StripKind::Verge => 0x5f9148,
            StripKind::RunOff => 0xc9b48a,
        })
    }

    /// The colour that tells what a prop is like to drive on, from its shape, its `grip` and its `magnet`.
    pub fn of_prop(solid: &Solid, grip: f32, magnet: bool) -> Self {
        /// A box whose sides are all shorter than this is drawn as a wooden crate, in metres.
        const LARGEST_CRATE: f32 = 2.5;

        Self::hex(match solid {
            _ if magnet => 0x5d7fb8,
            _ if grip < ICY_GRIP => 0xbfe3f2,
            Solid::Plane => 0x7c9a6a,
            Solid::HeightField(..) => 0xd2b47c,
            Solid::Box(size) if size.max_element() < LARGEST_CRATE => 0xc98f4a,
            _ => 0xb4b8c0,
        })
    }
}

/// The inverse of [`srgb_to_linear`].
fn linear_to_srgb(part: f32) -> f32 {
    if part <= 0.003_130_8 { part * 12.92 } else { 1.055 * libm::powf(part, 1.0 / 2.4) - 0.055 }
}

/// The sRGB transfer function, with the constants of IEC 61966-2-1.
fn srgb_to_linear(part: f32) -> f32 {
    if part <= 0.04045 { part / 12.92 } else { libm::powf((part + 0.055) / 1.055, 2.4) }
}
