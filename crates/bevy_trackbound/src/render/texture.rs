//! The markings of roads, barriers and the ground.

use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;

use super::mesh::hex;

/// The width and the height of each image, in pixels.
const SIDE: usize = 256;

/// Asphalt with edge lines, a broken centre line and faint bands across, which show the speed.
pub fn road() -> Image {
    tiling_image(|across, along| {
        let out = (across - 0.5).abs();
        let is_line = (0.455..0.472).contains(&out) || (out < 0.006 && along % 0.5 < 0.22);
        let asphalt = if along < 0.5 { 0x4a4e57 } else { 0x454952 };
        if is_line { hex(0xe8e8e2) } else { hex(asphalt) * (0.93 + 0.14 * grain(across, along)) }
    })
}

/// Light and dark blocks under a rail. Across is upwards.
pub fn barrier() -> Image {
    tiling_image(|rise, along| match (rise, along) {
        (0.86.., _) | (..0.1, _) => hex(0x30343c),
        (_, 0.5..) => hex(0xe6e6e6),
        _ => hex(0x8f98a6),
    })
}

/// White with a faint grid, to be tinted.
pub fn grid() -> Image {
    tiling_image(|x, y| {
        let shade = if x.min(y) < 0.012 {
            0.72
        } else if (x < 0.5) == (y < 0.5) {
            0.93
        } else {
            0.87
        };
        LinearRgba::WHITE * (shade + 0.06 * grain(x, y))
    })
}

/// Noise from 0 to 1, made by hashing a position.
fn grain(x: f32, y: f32) -> f32 {
    let seed =
        x.to_bits().wrapping_mul(0x9e37_79b9).rotate_left(13) ^ y.to_bits().wrapping_mul(0x85eb_ca6b).rotate_left(5);
    ((seed ^ seed >> 15).wrapping_mul(0xc2b2_ae35) >> 24) as f32 / 255.0
}

/// An image that repeats, with all its mipmaps: without those, a road shimmers.
fn tiling_image(colour: impl Fn(f32, f32) -> LinearRgba) -> Image {
    let share = |index: usize| (index as f32 + 0.5) / SIDE as f32;
    let mut level: Vec<_> = (0..SIDE * SIDE).map(|index| colour(share(index % SIDE), share(index / SIDE))).collect();
    let mut image = Image::default();
    let mut bytes = Vec::new();
    for side in (0..=SIDE.ilog2()).map(|halvings| SIDE >> halvings) {
        bytes.extend(level.iter().flat_map(|&colour| Srgba::from(colour.with_alpha(1.0)).to_u8_array()));
        let block = |index: usize| {
            [0, 1, side, side + 1].map(|on| level[index / (side / 2) * 2 * side + index % (side / 2) * 2 + on])
        };
        level = (0..(side / 2).pow(2))
            .map(|index| block(index).into_iter().fold(LinearRgba::NONE, |sum, it| sum + it * 0.25))
            .collect();
    }
    let descriptor = &mut image.texture_descriptor;
    descriptor.size.width = SIDE as u32;
    descriptor.size.height = SIDE as u32;
    descriptor.mip_level_count = SIDE.ilog2() + 1;
    image.data = Some(bytes);
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u: ImageAddressMode::Repeat,
        address_mode_v: ImageAddressMode::Repeat,
        ..ImageSamplerDescriptor::linear()
    });
    image
}
