//! Keeps the hull out of the host's fixed scenery, and makes each wall of it a barrier.
//!
//! The host moves the hull as if that scenery were not there. This stage makes the move again, and slides along whatever
//! it meets. A wall then takes its share of the velocity as a track's barrier does. A floor or a ceiling only holds the
//! pose, and leaves the velocity to the next step's contact solver.

use glam::Vec3;

use super::barrier::{BarrierStage, EASE_OFF_SPEED};
use super::shell::{SKIN, Separation, Shell, SweepHit};
use super::stance::Stance;
use crate::math::rotation::{exp, log};
use crate::track::Side;
use crate::vehicle::Body;
use crate::vehicle::facets::Facet;

/// A move is cut into parts, in each of which the hull's turn swings no point of it further than this, in metres.
const MOST_SWING: f32 = 0.04;
/// A move is cut into no more parts than this.
const MOST_PARTS: f32 = 24.0;
/// One part of a move slides along no more facets than this. If it is still blocked, it ends there.
const MOST_SLIDES: usize = 16;
/// A hull is pushed out of no more facets than this at one pose.
const MOST_PUSHES: usize = 6;
/// A hull that is nearer to a facet than this is pushed back out, in metres.
const LEAST_GAP: f32 = 0.002;
/// A hull slips past a ledge that it overlaps by no more than this, in metres, such as a seam between two pieces of wall.
const SNAG_DEPTH: f32 = 0.06;
/// A slip must free this many metres of the way ahead.
const SNAG_CLEARANCE: f32 = 0.2;

/// What a slide through the scenery reads and writes, besides the body.
pub(in crate::vehicle) struct WallStage<'a, 'b> {
    pub barriers: &'a mut BarrierStage<'b>,
    pub facets: &'a [Facet],
    pub stance: Stance,
}

/// A move that is under way.
struct Slide<'a> {
    shell: Shell<'a>,
    /// The vector from the hull to where the whole move is to end.
    left: Vec3,
    /// How far the hull may still slip aside in this tick, in metres.
    slip_left: f32,
    /// Whether the scenery has changed the move.
    is_deflected: bool,
    has_met_ground: bool,
}

impl WallStage<'_, '_> {
    /// Takes a `body` that the host has moved `from` a pose, and puts it where the scenery lets it go. It says whether
    /// the hull met a floor or a ceiling.
    pub fn collide(&mut self, from: &Body, body: &mut Body) -> bool {
        let model = self.barriers.model;
        let turn = log(body.rotation * from.rotation.conjugate());
        let swing = turn.length() * model.chassis.radius;
        let shell = Shell::new(&model.chassis.hull, self.stance.floor, from.position, from.rotation);
        let left = body.position - from.position;
        if !self.facets.iter().any(|facet| shell.may_touch(facet, left, swing + SKIN)) {
            return false;
        }

        let mut slide = Slide { shell, left, slip_left: SNAG_DEPTH, is_deflected: false, has_met_ground: false };
        let parts = (swing / MOST_SWING).ceil().clamp(1.0, MOST_PARTS);
        // The hull is pushed out as far as its turn can have taken it in, and eased out of the rest.
        let most_push = (swing + EASE_OFF_SPEED * model.tuning.dt) / parts;
        for part in 0..parts as usize {
            slide.shell.turn_to(exp(turn * ((part + 1) as f32 / parts)) * from.rotation);
            self.push_out(&mut slide, most_push, body);
            self.advance(&mut slide, (parts - part as f32).recip(), body);
        }
        if slide.is_deflected {
            body.position = slide.shell.position;
        }
        slide.has_met_ground
    }

    /// Pushes the hull out of the facets that it is in, deepest first, by at most `most_push` metres.
    fn push_out(&mut self, slide: &mut Slide, mut most_push: f32, body: &mut Body) {
        for _ in 0..MOST_PUSHES {
            let Some(deepest) = self.deepest(&slide.shell).filter(|_| most_push > 0.0) else { return };
            let depth = (SKIN - deepest.gap).min(most_push);
            let shift = self.meet(deepest.normal, slide, body) * depth;
            slide.shell.position += shift;
            // What the move would have gained from the facet anyway is not gained twice.
            slide.left -= shift * (slide.left.dot(deepest.normal) / depth).clamp(0.0, 1.0);
            most_push -= depth;
        }
    }

    /// The facet that a `shell` is furthest into, if it is too near any.
    fn deepest(&self, shell: &Shell) -> Option<Separation> {
        let near = self.facets.iter().filter(|facet| shell.may_touch(facet, Vec3::ZERO, LEAST_GAP));
        let too_near = near.map(|facet| shell.separation(facet)).filter(|separation| separation.gap < LEAST_GAP);
        too_near.min_by(|a, b| a.gap.total_cmp(&b.gap))
    }

    /// Makes a `share` of the move that is left, and slides along each facet that is in its way.
    fn advance(&mut self, slide: &mut Slide, share: f32, body: &mut Body) {
        let mut travel = slide.left * share;
        slide.left -= travel;
        for _ in 0..MOST_SLIDES {
            let Some(hit) = slide.shell.sweep(self.facets, travel) else {
                slide.shell.position += travel;
                return;
            };
            slide.shell.position += travel * hit.share;
            travel *= 1.0 - hit.share;
            if let Some(slip) = self.slip_past(slide, &hit, travel) {
                slide.shell.position += slip;
                slide.slip_left -= slip.length();
                slide.is_deflected = true;
                continue;
            }
            let Separation { gap, normal, .. } = hit.separation;
            let way_out = self.meet(normal, slide, body);
            travel += way_out * (SKIN - gap.max(0.0) - travel.dot(normal)).max(0.0);
            slide.left += way_out * (-slide.left.dot(normal)).max(0.0);
        }
    }

    /// Lets the body meet a surface that has this `normal`. It returns the shift that takes the hull a metre out of that.
    fn meet(&mut self, normal: Vec3, slide: &mut Slide, body: &mut Body) -> Vec3 {
        slide.is_deflected = true;
        if !self.stance.uprights.is_wall(normal) {
            slide.has_met_ground = true;
            return normal;
        }
        // On the ground, a wall that leans acts as an upright one, so that the vehicle does not climb it.
        let level = self.stance.ground.map(|ground| normal.reject_from_normalized(ground));
        let upright = level.filter(|level| level.length_squared() > 0.25).map_or(normal, Vec3::normalize);
        let side = Side::of((-upright.dot(body.rotation * Vec3::X)).into());
        self.barriers.hit(side, upright, self.stance.up(), body);
        upright / upright.dot(normal)
    }

    /// The small shift that takes the hull past the facet of a `hit`, if that is only a snag on its `travel`.
    ///
    /// The shift is along the normal of a nearby facet that the hull is not running into, such as the wall that it scrapes.
    fn slip_past(&self, slide: &Slide, hit: &SweepHit, travel: Vec3) -> Option<Vec3> {
        let shell = &slide.shell;
        let approach = -travel.dot(hit.separation.normal);
        let near = self.facets.iter().filter(|facet| shell.may_touch(facet, Vec3::ZERO, SNAG_DEPTH));
        let ways = near.flat_map(|facet| [facet.normal, -facet.normal]);
        let glancing = ways.filter(|&way| way != Vec3::ZERO && -travel.dot(way) < 0.5 * approach);
        let slips = glancing.map(|way| (way, SKIN - shell.gap_along(hit.facet, way)));
        let (way, depth) = slips.min_by(|a, b| a.1.total_cmp(&b.1))?;
        if !(0.0..=slide.slip_left).contains(&depth) {
            return None;
        }
        let mut slipped = shell.clone();
        slipped.position += way * depth;
        let ahead = travel.reject_from_normalized(way).normalize_or_zero() * SNAG_CLEARANCE;
        let is_clear = self.deepest(&slipped).is_none_or(|deepest| deepest.gap > 0.0);
        (is_clear && slipped.sweep(self.facets, ahead).is_none()).then_some(way * depth)
    }
}
