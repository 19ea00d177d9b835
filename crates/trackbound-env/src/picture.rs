//! A vehicle and its road, seen from above its roof with its nose up.

use tiny_skia::{Color, FillRule, Paint, PathBuilder, Pixmap, Transform};
use trackbound::glam::{Vec2, Vec3, vec2};
use trackbound::sim::Racer;
use trackbound::track::{Network, Place, Side, Track};
use trackbound::vehicle::Body;

/// A picture is this many pixels wide and high.
pub const PICTURE_SIZE: usize = 320;

const PIXELS_PER_METRE: f32 = 4.0;
/// Where the vehicle is, as shares of the picture from its top left corner.
const VEHICLE_AT: Vec2 = vec2(0.5, 0.75);
/// The road is drawn in slabs of this many metres.
const SLAB: f64 = 2.0;
/// This many slabs are drawn on either side of the vehicle's own.
const SLABS_SEEN: i64 = 50;
/// The road changes its shade after this many slabs, so that it can be seen to pass.
const SLABS_PER_BAND: i64 = 4;
/// The line at an edge is this many metres wide.
const LINE_WIDTH: f64 = 0.6;

type Rgb = [u8; 3];

const LAND: Rgb = [92, 128, 84];
const ROAD: [Rgb; 2] = [[62, 65, 72], [70, 73, 80]];
const OPEN_EDGE: Rgb = [235, 235, 235];
const BARRIER: Rgb = [240, 190, 60];
const HULL: Rgb = [220, 50, 50];
const NOSE: Rgb = [255, 255, 255];

struct Canvas {
    pixels: Pixmap,
    /// The body that the view is fixed to.
    body: Body,
}

/// The picture of a `racer` on the first of some `tracks`, as red, green and blue bytes.
pub(crate) fn draw(racer: &Racer, tracks: &Network) -> Option<Vec<u8>> {
    let track = tracks.tracks().first()?;
    let mut canvas = Canvas { pixels: Pixmap::new(PICTURE_SIZE as u32, PICTURE_SIZE as u32)?, body: *racer.body() };
    canvas.pixels.fill(colour(LAND));

    let nearest = || track.project(racer.body().position.as_dvec3()).place;
    let own_slab = (racer.place(tracks).unwrap_or_else(nearest).distance / SLAB) as i64;
    // The nearest slabs come last, so that they cover any that pass over or under them.
    for away in (0..=SLABS_SEEN).rev() {
        canvas.draw_slab(track, own_slab + away);
        canvas.draw_slab(track, own_slab - away);
    }
    canvas.draw_vehicle(racer.vehicle().settings().hull_shape().size());
    Some(canvas.pixels.pixels().iter().flat_map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]).collect())
}

fn colour([red, green, blue]: Rgb) -> Color {
    Color::from_rgba8(red, green, blue, u8::MAX)
}

impl Canvas {
    fn draw_slab(&mut self, track: &Track, slab: i64) {
        let [from, to] = [slab, slab + 1].map(|slab| track.wrap(slab as f64 * SLAB));
        if track.conditions(Place::new(from, 0.0, 0.0)).gap {
            return;
        }
        let body = self.body;
        let point = |distance: f64, side: Side, inset: f64| {
            let section = track.section(distance);
            let width = if side == Side::Left { section.left } else { section.right };
            let position = track.surface(Place::new(distance, side.sign() * (width - inset), 0.0)).position;
            let own = body.rotation.conjugate() * (position.as_vec3() - body.position);
            vec2(own.x, own.z)
        };
        let [left, right] = [Side::Left, Side::Right];
        let shade = ROAD[slab.div_euclid(SLABS_PER_BAND).rem_euclid(2) as usize];
        self.fill(
            &[point(from, left, 0.0), point(to, left, 0.0), point(to, right, 0.0), point(from, right, 0.0)],
            shade,
        );
        for side in [left, right] {
            let line = [(from, 0.0), (to, 0.0), (to, LINE_WIDTH), (from, LINE_WIDTH)];
            let shade = if track.barrier(from, side) > 0.0 { BARRIER } else { OPEN_EDGE };
            self.fill(&line.map(|(distance, inset)| point(distance, side, inset)), shade);
        }
    }

    fn draw_vehicle(&mut self, size: Vec3) {
        let half = 0.5 * vec2(size.x, size.z);
        self.fill(
            &[vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)].map(|corner| corner * half),
            HULL,
        );
        self.fill(&[vec2(0.0, -1.0), vec2(0.8, -0.3), vec2(-0.8, -0.3)].map(|corner| corner * half), NOSE);
    }

    /// Fills a polygon whose `corners` are in metres to the right of the vehicle and behind it.
    fn fill(&mut self, corners: &[Vec2], shade: Rgb) {
        let mut outline = PathBuilder::new();
        for (index, corner) in corners.iter().enumerate() {
            let Vec2 { x, y } = VEHICLE_AT * PICTURE_SIZE as f32 + *corner * PIXELS_PER_METRE;
            if index == 0 { outline.move_to(x, y) } else { outline.line_to(x, y) }
        }
        // With smooth edges, the land would show between neighbouring slabs.
        let mut paint = Paint { anti_alias: false, ..Paint::default() };
        paint.set_color(colour(shade));
        if let Some(outline) = outline.finish() {
            self.pixels.fill_path(&outline, &paint, FillRule::Winding, Transform::identity(), None);
        }
    }
}
