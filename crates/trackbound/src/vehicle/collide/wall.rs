//! Keeps the hull out of the host's fixed scenery, and makes each wall of it a barrier.
//!
//! The host moves the hull as if that scenery were not there. This stage makes the move again, and slides along whatever
//! it meets. A wall then takes its share of the velocity as a track's barrier does. A floor or a ceiling only holds the
//! pose, and leaves the velocity to the next step's contact solver.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::barrier::BarrierStage;
use super::floor::DEEPEST;
use super::shell::{SKIN, Separation, Shell, SweepHit};
use super::skirt;
use super::stance::Stance;
use crate::math::rotation::{exp, log};
use crate::track::Side;
use crate::vehicle::Body;
use crate::vehicle::kernel::barrier::EASE_OFF_SPEED;
use crate::vehicle::model::Chassis;
use crate::vehicle::nearby::Nearby;
use crate::vehicle::nearby::facet::{BEFORE_RISER, Facet};
use crate::vehicle::sense::nearby::turn_between;

/// A move is cut into parts, in each of which the hull's turn swings no point of it further than this, in metres.
const MOST_SWING: f32 = 0.04;
/// A move is cut into no more parts than this.
const MOST_PARTS: f32 = 24.0;
/// One part of a move slides along no more facets than this. If it is still blocked, it ends there.
const MOST_SLIDES: usize = 16;
/// A hull is pushed out of no more facets than this at one pose.
const MOST_PUSHES: usize = 6;
/// A hull looks for one way out of no more facets than this.
const MOST_PIERCED: usize = 32;
/// A hull that is nearer to a facet than this is pushed back out, in metres.
const LEAST_GAP: f32 = 0.002;
/// A hull slips past a ledge that it overlaps by no more than this, in metres, such as a seam between two pieces of wall.
const SNAG_DEPTH: f32 = 0.06;
/// A slip must free this many metres of the way ahead.
const SNAG_CLEARANCE: f32 = 0.2;
/// A slip is upward if it is within this cosine of the ground's normal.
const UPWARD_COSINE: f32 = 0.9;
/// So many lifts are tried to clear a step.
const LIFTS: u8 = 12;

/// Whether a hull may have met any of the `nearby` scenery, on its way `from` one pose `to` another. This is a quick test.
#[inline]
pub(in crate::vehicle) fn may_have_met(chassis: &Chassis, nearby: &Nearby, from: &Body, to: &Body) -> bool {
    /// A turn's angle is no more than this many times its chord.
    const ARC_PER_CHORD: f32 = std::f32::consts::FRAC_PI_2;

    !nearby.list().is_empty()
        && nearby.may_have_met_hull(ARC_PER_CHORD * turn_between(from, to) * chassis.radius + SKIN)
}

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
        let chassis = &self.barriers.model.chassis;
        let turn = log(body.rotation * from.rotation.conjugate());
        if let Some(hem) = self.stance.hem {
            let shell = Shell::with_skirt(&chassis.hull, hem, from.position, from.rotation);
            let walls = skirt::walls_in_way(&shell, &self.stance, self.facets, body, turn.length() * chassis.radius);
            WallStage { barriers: self.barriers, facets: &walls, stance: self.stance }.slide(shell, from, turn, body);
        }
        self.slide(Shell::new(&chassis.hull, self.stance.floor, from.position, from.rotation), from, turn, body)
    }

    /// Moves a `shell` `from` a pose to the body's, with a `turn` on the way. It says whether that met a floor or a ceiling.
    fn slide(&mut self, shell: Shell, from: &Body, turn: Vec3, body: &mut Body) -> bool {
        let model = self.barriers.model;
        let swing = turn.length() * model.chassis.radius;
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
            let Some((facet, deepest)) = self.deepest(&slide.shell).filter(|_| most_push > 0.0) else { return };
            if self.step_over(slide, facet, deepest, body) {
                continue;
            }
            if deepest.gap < -DEEPEST {
                // The contact solver does not hold up a hull that is so far in.
                stop_along(-deepest.normal, body);
            }
            let depth = (SKIN - deepest.gap).min(most_push);
            let shift = self.meet(deepest.normal, slide, body) * depth;
            slide.shell.position += shift;
            // What the move would have gained from the facet anyway is not gained twice.
            slide.left -= shift * (slide.left.dot(deepest.normal) / depth).clamp(0.0, 1.0);
            most_push -= depth;
        }
    }

    /// The facet that a `shell` is furthest into, and how it stands to that, if it is too near any.
    ///
    /// A hull that passes through a mesh could leave each facet by its edge, but only into the next. So it takes the
    /// shortest way that leaves them all.
    fn deepest(&self, shell: &Shell) -> Option<(&Facet, Separation)> {
        let near = self.facets.iter().filter(|facet| shell.may_touch(facet, Vec3::ZERO, LEAST_GAP));
        let measured = near.map(|facet| (facet, shell.separation(facet)));
        let too_near = measured.filter(|(_, separation)| separation.gap < LEAST_GAP);
        let (facet, deepest) = too_near.clone().min_by(|a, b| a.1.gap.total_cmp(&b.1.gap))?;
        if deepest.gap > -DEEPEST {
            return Some((facet, deepest));
        }
        let pierced: ArrayVec<&Facet, MOST_PIERCED> = too_near
            .filter(|(_, separation)| separation.gap < 0.0)
            .map(|(facet, _)| facet)
            .take(MOST_PIERCED)
            .collect();
        let faces =
            pierced.iter().filter_map(|facet| facet.normal_along(shell.centre() - facet.corners[0]).try_normalize());
        let leave_all = |normal: Vec3| {
            let gap = pierced.iter().map(|facet| shell.gap_along(facet, normal)).fold(0.0, f32::min);
            Separation { gap, normal, ..deepest }
        };
        Some((facet, faces.chain([deepest.normal]).map(leave_all).max_by(|a, b| a.gap.total_cmp(&b.gap))?))
    }

    /// Makes a `share` of the move that is left, and slides along each facet that is in its way.
    fn advance(&mut self, slide: &mut Slide, share: f32, body: &mut Body) {
        let mut travel = slide.left * share;
        slide.left -= travel;
        let wanted_end = slide.shell.position + travel;
        for _ in 0..MOST_SLIDES {
            let Some(hit) = slide.shell.sweep(self.facets, travel) else {
                slide.shell.position += travel;
                return;
            };
            slide.shell.position += travel * hit.share;
            travel *= 1.0 - hit.share;
            if self.step_over(slide, hit.facet, hit.separation, body) {
                continue;
            }
            if let Some(slip) = self.slip_past(slide, &hit, travel) {
                slide.shell.position += slip;
                slide.slip_left -= slip.length();
                slide.is_deflected = true;
                continue;
            }
            let Separation { gap, normal, .. } = hit.separation;
            let way_out = self.meet(normal, slide, body);
            travel += way_out * (SKIN - gap.max(0.0) - travel.dot(normal)).max(0.0);
        }
        // The hull is wedged. It must not gather speed for as long as it goes nowhere.
        stop_along((wanted_end - slide.shell.position).normalize_or_zero(), body);
    }

    /// Lets the body meet a surface that has this `normal`. It returns the shift that takes the hull a metre out of that.
    fn meet(&mut self, normal: Vec3, slide: &mut Slide, body: &mut Body) -> Vec3 {
        slide.is_deflected = true;
        if let Some(up) = self.stance.cushion_over(normal) {
            return up / up.dot(normal);
        }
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
        // Wheels that are on the ground rise only over a step.
        let is_climb = |way: Vec3| {
            self.stance.step > 0.0 && self.stance.ground.is_some_and(|ground| way.dot(ground) > UPWARD_COSINE)
        };
        let glancing = ways.filter(|&way| way != Vec3::ZERO && -travel.dot(way) < 0.5 * approach && !is_climb(way));
        let slips = glancing.map(|way| (way, SKIN - shell.gap_along(hit.facet, way)));
        let (way, depth) = slips.min_by(|a, b| a.1.total_cmp(&b.1))?;
        ((0.0..=slide.slip_left).contains(&depth) && self.is_freed_by(way * depth, shell, travel))
            .then_some(way * depth)
    }

    /// Lifts the hull over a `facet` that it has met, if that is the riser of a step which the wheels could take, and says
    /// whether it did. At speed, the nose reaches the stairs ahead before the springs have raised it.
    fn step_over(&self, slide: &mut Slide, facet: &Facet, separation: Separation, body: &mut Body) -> bool {
        let Stance { step, uprights, weight, .. } = self.stance;
        if step == 0.0 || !uprights.is_wall(separation.normal) {
            return false;
        }
        let up = uprights.sky;
        let before = slide.shell.position + separation.arm + separation.normal * BEFORE_RISER;
        let top = before + up * facet.corners.iter().map(|&corner| (corner - before).dot(up)).fold(0.0, f32::max);
        if !self.facets.iter().any(|facet| facet.is_tread(top, up, 0.0..=step)) {
            return false;
        }
        let mut lifts = (1..=LIFTS).map(|count| step * f32::from(count) / f32::from(LIFTS));
        let Some(lift) = lifts.find(|&lift| self.is_freed_by(up * lift, &slide.shell, body.velocity)) else {
            return false;
        };
        slide.shell.position += up * lift;
        slide.is_deflected = true;
        // The energy of the lift comes out of the speed.
        let speed = (body.velocity.length_squared() - 2.0 * weight * lift).max(0.0).sqrt();
        body.velocity = body.velocity.clamp_length_max(speed);
        true
    }

    /// Whether a `shift` leaves a `shell` clear of the scenery, with room to go on along its `travel`.
    fn is_freed_by(&self, shift: Vec3, shell: &Shell, travel: Vec3) -> bool {
        let mut shifted = shell.clone();
        shifted.position += shift;
        let ahead = travel.reject_from_normalized(shift.normalize_or_zero()).normalize_or_zero() * SNAG_CLEARANCE;
        self.deepest(&shifted).is_none_or(|(_, deepest)| deepest.gap > 0.0)
            && shifted.sweep(self.facets, ahead).is_none()
    }
}

/// Takes away any speed that a `body` has along a unit `direction`.
fn stop_along(direction: Vec3, body: &mut Body) {
    body.velocity -= direction * body.velocity.dot(direction).max(0.0);
}
