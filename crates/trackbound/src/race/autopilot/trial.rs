//! Tries one path in the mind's eye: how far it gets in the next few seconds, and what it meets on the way.

use super::path::Path;
use super::rival::{MOMENTS, SECONDS};
use super::view::{Neighbour, View};
use crate::race::plan::line::Blend;

/// The speed at the end of a trial is worth the metres that it would cover in this many seconds.
const SPEED_WORTH: f32 = 0.7;
/// Each metre beyond the room costs this many seconds, at each moment.
const OFF_ROAD_COST: f32 = 1.5;
/// Running into a hazard a second from now costs this many seconds.
const HAZARD_COST: f32 = 6.0;
/// Sharing a place with a vehicle that is alongside costs this many seconds, at a moment that is a second away.
const SCRAPE_COST: f32 = 3.0;
/// Coming into a lane at twice the speed that it can be held at costs this many seconds.
const OVERSPEED_COST: f32 = 20.0;
/// The driver's own line is clear of hazards if the driver is within this many metres of it, at full scale.
const LINE_TOLERANCE: f32 = 0.4;
/// A gap that is too short, or a stray from the path, is made good over this many seconds.
const GAP_RESTORING: f32 = 1.3;
/// To give way to a vehicle that is alongside, the driver slows to this share of that one's speed.
const GIVE_WAY: f32 = 0.88;
/// The driver gives way or slows for a hazard only if it would meet that within this many seconds.
const SOON: f32 = 2.0;

/// What would come of one path.
pub(super) struct Trial {
    pub path: Path,
    /// The offset at each moment, in metres.
    pub offsets: [f32; MOMENTS],
    /// How far the vehicle has gone at each moment with nothing in its way, in metres.
    pub advance: [f32; MOMENTS],
    /// The greatest speed that is safe now, in m/s.
    pub safe_speed: f32,
    /// The seconds that are lost to anything but the path's own length and speed.
    pub trouble: f32,
    /// The least metres of path for each metre of distance, over the first few moments.
    stretch: f32,
    /// The seconds that the path gains by its length and its speed.
    gain: f32,
}

impl Trial {
    /// Tries the way from where the driver is to where a `goal` leads, as if the road were empty.
    pub fn new(view: &View, goal: Path) -> Self {
        Self::along(view, goal, &goal.line(view.course, view.track, view.pace))
    }

    /// Adds what the path meets on the way: the neighbours, and the spots.
    pub fn add_traffic(&mut self, view: &View) {
        let mut held = 0.0_f32;
        for neighbour in &view.neighbours {
            held = held.max(self.meet(view, neighbour));
        }
        self.trouble += held / view.reference_speed;
        for spot in &view.spots {
            if (self.offset_at(spot.ahead) - spot.offset).abs() < spot.reach {
                self.trouble -= spot.worth;
            }
        }
    }

    /// The seconds by which the path is worse than standing still.
    pub fn cost(&self) -> f32 {
        self.trouble - self.gain
    }

    /// Runs along a `line` on an empty road.
    fn along(view: &View, goal: Path, line: &Blend) -> Self {
        let lane = goal.lane;
        let here = line.at(view.distance);
        let path = Path {
            aside: view.offset - here.offset,
            swerving: view.side_speed - here.offset_slope * view.speed,
            ..goal
        };
        let limit = Blend { effort: view.utmost, ..*line }.glimpse(view.stations[0]).speed;
        let mut trial = Self {
            path,
            offsets: [view.offset; MOMENTS],
            advance: [0.0; MOMENTS],
            safe_speed: f32::MAX,
            trouble: if lane == view.path.lane { 0.0 } else { OVERSPEED_COST * (view.speed / limit - 1.0).max(0.0) },
            stretch: 1.0,
            gain: 0.0,
        };
        let mut swerve = path;
        let mut speed = view.speed.max(0.0);
        for moment in 1..MOMENTS {
            let dt = SECONDS[moment] - SECONDS[moment - 1];
            let glimpse = line.glimpse(view.stations[moment]);
            let next_speed = view.speed_after(speed, dt).min(glimpse.speed);
            let aside_before = swerve.aside;
            if swerve.is_swerving() {
                swerve.advance(next_speed, view.agility, dt);
            }
            let offset = glimpse.offset + swerve.aside;
            trial.offsets[moment] = offset;
            trial.advance[moment] = trial.advance[moment - 1] + 0.5 * (speed + next_speed) * dt / glimpse.stretch;
            speed = next_speed;
            if SECONDS[moment] < GAP_RESTORING {
                trial.stretch = trial.stretch.min(glimpse.stretch);
            }

            let [left, right] = view.room[moment];
            let meant = glimpse.offset + goal.squeeze;
            trial.trouble += OFF_ROAD_COST * (left.min(meant) - offset).max(offset - right.max(meant)).max(0.0);
            let is_on_own_line = lane.is_none() && aside_before.abs() < LINE_TOLERANCE * view.scale;
            if !is_on_own_line && view.is_closed(moment, [trial.offsets[moment - 1], offset]) {
                trial.trouble += HAZARD_COST / SECONDS[moment];
                if SECONDS[moment] < SOON {
                    let before = view.speed_to_cover(trial.advance[moment - 1], SECONDS[moment]);
                    trial.safe_speed = trial.safe_speed.min(before.max(2.0 * view.creep));
                }
            }
        }
        trial.gain = (trial.advance[MOMENTS - 1] + SPEED_WORTH * speed) / view.reference_speed;
        trial
    }

    /// Notes what the path and a `neighbour` do to each other. It returns the metres by which the vehicle is held up.
    fn meet(&mut self, view: &View, neighbour: &Neighbour) -> f32 {
        let beside: [f32; MOMENTS] = std::array::from_fn(|moment| {
            let stray = view.stray * (1.0 - SECONDS[moment] / GAP_RESTORING).max(0.0);
            self.offsets[moment] + stray - neighbour.offsets[moment]
        });
        let width = neighbour.clear + view.side_gap;
        let spacing = (neighbour.reach + neighbour.gap) / self.stretch;
        let mut lead = neighbour.along[0];
        // It is for one who follows in line to keep its distance.
        if lead < -0.5 * neighbour.reach && beside[0].abs() < neighbour.clear {
            return 0.0;
        }
        let shortfall = (spacing - lead).max(0.0);
        let mut is_following = lead > neighbour.reach || beside[0].abs() < 0.8 * neighbour.clear && lead > 0.0;
        let mut held = 0.0;
        for moment in 1..MOMENTS {
            let seconds = SECONDS[moment];
            let last_lead = lead;
            lead = neighbour.along[moment] - self.advance[moment] + held;
            let apart = if last_lead > 0.0 && lead < -neighbour.reach {
                // The two pass each other between one moment and the next.
                beside[moment - 1]
                    + (beside[moment] - beside[moment - 1]) * (last_lead - neighbour.reach).max(0.0)
                        / (last_lead - lead)
            } else if lead < spacing && (is_following || lead > -neighbour.reach - 0.5 * neighbour.gap) {
                beside[moment]
            } else {
                is_following |= lead > spacing;
                continue;
            };
            let overlap = 1.0 - apart.abs() / width;
            if overlap <= 0.0 {
                is_following = lead > neighbour.reach;
            } else if is_following {
                held += spacing - lead;
                lead = spacing;
                let room = neighbour.along[moment] - spacing + shortfall * (1.0 - seconds / GAP_RESTORING).max(0.0);
                // The driver must keep moving to steer round something, or to push it aside.
                let clear = if self.path.squeeze == 0.0 { neighbour.clear } else { neighbour.clear_if_straight };
                let may_creep = neighbour.is_loose || beside[MOMENTS - 1].abs() > clear;
                let least = if may_creep { view.creep } else { 0.0 };
                self.safe_speed = self.safe_speed.min(view.speed_to_cover(room * self.stretch, seconds).max(least));
            } else {
                self.trouble += SCRAPE_COST * overlap / (0.5 + 0.5 * seconds);
                if neighbour.along[0] > 0.0 && seconds < SOON && apart.abs() < neighbour.clear + 0.3 * view.side_gap {
                    self.safe_speed = self.safe_speed.min((GIVE_WAY * neighbour.speed).max(view.creep));
                }
            }
        }
        held
    }

    /// The offset once the vehicle has gone so many metres `ahead`.
    fn offset_at(&self, ahead: f32) -> f32 {
        let next = self.advance[1..MOMENTS - 1].iter().filter(|&&advance| advance < ahead).count() + 1;
        let share = (ahead - self.advance[next - 1]) / (self.advance[next] - self.advance[next - 1]).max(1e-3);
        self.offsets[next - 1] + (self.offsets[next] - self.offsets[next - 1]) * share.clamp(0.0, 1.0)
    }

    /// How much of the time the path ends up in line with a `neighbour`, from 0 to 1.
    pub fn share_in_line(&self, view: &View, neighbour: &Neighbour) -> f32 {
        /// The moments from this one on count.
        const FIRST: usize = 3;

        let width = neighbour.clear + view.side_gap;
        let overlap = |moment: usize| {
            (3.0 * (1.0 - (self.offsets[moment] - neighbour.offsets[moment]).abs() / width)).clamp(0.0, 1.0)
        };
        (FIRST..MOMENTS).map(overlap).sum::<f32>() / (MOMENTS - FIRST) as f32
    }
}
