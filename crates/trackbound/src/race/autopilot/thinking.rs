//! What a driver does ten times a second: it looks round, and chooses its path, its speed and its pace.

use super::drifting::{LEAST_SKILL, way_to_drift};
use super::path::Path;
use super::rival::{Rival, road_axes};
use super::tactics::choose;
use super::temperament::{Mistake, Pull};
use super::view::{STOPPED_SHARE, View};
use super::{Autopilot, Moment, Outlook, THINKING_INTERVAL};
use crate::race::plan::limits::FASTEST;
use crate::vehicle::World;

/// The driver's form follows its skill at this much a second.
const FORM_RATE: f32 = 0.5;
/// A driver who hesitates counts on this share of its grip.
const HESITANT_GRIP: f32 = 0.7;
/// A driver who hesitates loses speed at this many m/s².
const HESITANT_SLOWING: f32 = 1.5;
/// A driver who overdrives counts on this many times its grip.
const OVERDRIVEN_GRIP: f32 = 1.2;
/// A driver who is far behind on a rubber band counts on this many times its grip, which takes some of its reserve.
const CATCHING_UP_GRIP: f32 = 1.04;
/// A driver can save up no more than this many seconds of boost.
const MOST_BOOST: f32 = 3.0;
/// A driver begins a boost only once it has earned this many seconds.
const LEAST_BOOST: f32 = 0.5;
/// A vehicle that is this many metres off its path at full scale is taken to be where it is.
const ASTRAY: f32 = 0.8;
/// A driver counts on gaining speed for a jump at this many m/s².
const RUN_UP_ACCELERATION: f32 = 1.5;
/// The driver's pace is worked out again once the game's scales have changed it by about this share.
const PACE_TOLERANCE: f32 = 0.05;

/// A driver's mean speed over a lap by itself.
#[derive(Clone, Copy, Debug)]
pub(super) struct LapPace {
    /// The speeds with no skill and with the most, in m/s.
    speeds: [f32; 2],
    /// The product of the game's scales that those were worked out for.
    scales: f32,
}

impl Autopilot {
    /// Thinks about the road ahead.
    #[inline(never)]
    pub(super) fn think(&mut self, now: &Moment, world: &World, outlook: &Outlook) {
        self.state.is_waiting = false;
        let pull = self.plan.skill.map(|skill| self.temperament.pull(skill, outlook.lead));
        let is_catching_up = pull.as_ref().is_some_and(|pull| pull.is_catching_up);
        self.state.thoughts += 1;
        let own_limit = pull.map_or(f32::MAX, |pull| self.set_mood(now, &pull));
        let least_speed = self.least_speed(now, outlook);
        let pace = self.pace(now.vehicle);
        let course = self.plan.course.clone();
        let races = self.plan.skill.is_some();
        let state = &mut self.state;
        let line = state.path.line(&course, now.track, pace);
        if races {
            state.feelers.feel(now, world, &course, state.thoughts, |distance| line.at(distance).offset);
        }
        let spots = if races { outlook.spots } else { &[] };
        let feelers = state.feelers;
        let obstacles = || feelers.obstacles(course.brief.track);
        let is_alone = outlook.rivals.is_empty() && spots.is_empty() && obstacles().next().is_none();
        let mut traffic_limit = f32::MAX;
        let mut is_passing = false;
        let mut limit = own_limit.max(least_speed);
        self.state.signal = None;
        let own = Rival::over(course.brief.track, &now.foot, now.vehicle, now.body);
        if let Some(own) = own.filter(|_| !is_alone || self.state.path != Path::default()) {
            if (now.foot.place.offset as f32 - line.at(now.foot.place.distance).offset - self.state.path.aside).abs()
                > ASTRAY * now.vehicle.scale()
            {
                self.anchor(now);
            }
            let mut view = View::new(now, &course, pace, &self.state.path, self.temperament.aggression);
            for obstacle in obstacles() {
                view.add(&own, &obstacle, true);
            }
            for rival in outlook.rivals {
                view.add(&own, rival, false);
            }
            view.add_spots(spots);
            // Drivers who are catching up would only lose time by passing each other.
            let lap_pace = if is_catching_up { 0.0 } else { self.lap_pace(now) };
            let choice = choose(&view, lap_pace, &self.temperament, &mut self.state);
            traffic_limit = choice.trial.safe_speed;
            limit = limit.min(choice.courteous_speed.max(least_speed)).min(traffic_limit);
            is_passing = choice.is_passing;
            self.state.is_waiting |= traffic_limit < STOPPED_SHARE * view.creep && view.blockage().is_some();
            if !choice.trial.path.has_same_goal(&self.state.path) {
                self.state.path = choice.trial.path;
            }
            let aside = self.state.path.aside;
            self.state.turn_per_aside =
                if aside == 0.0 { 0.0 } else { view.turn_aside(view.offset - aside, aside) / aside };
            self.state.signal = Some(choice.signal(lap_pace, now.speed, limit.min(FASTEST as f32)));
        }

        let state = &mut self.state;
        state.speed_limit = limit.min(FASTEST as f32);
        let has_boost = state.boost_earned > if state.is_boosting { 0.0 } else { LEAST_BOOST };
        state.is_boosting = is_catching_up || (is_passing && has_boost);
        let is_free = traffic_limit == f32::MAX && own_limit > now.speed && state.path == Path::default();
        if state.drift == 0.0 && is_free && state.form >= Some(LEAST_SKILL) {
            state.drift = way_to_drift(now, &course, &course.own_line(pace.caution, pace.effort));
        }
    }

    /// Sets the form and the mistakes of a driver who races, under the `pull` of any rubber band.
    /// It returns the greatest speed that its mood allows.
    fn set_mood(&mut self, now: &Moment, pull: &Pull) -> f32 {
        let state = &mut self.state;
        let step = FORM_RATE * THINKING_INTERVAL;
        state.form = Some(state.form.map_or(pull.skill, |form| pull.skill.clamp(form - step, form + step)));
        state.is_waiting = pull.speed < now.speed.max(0.0) + 1.0;
        state.boost_earned =
            (state.boost_earned + self.temperament.boost * THINKING_INTERVAL / 60.0).clamp(0.0, MOST_BOOST);

        let mistake = self.temperament.mistake(self.number, state.thoughts as f64 * f64::from(THINKING_INTERVAL));
        state.misjudgement = match mistake {
            Some(Mistake::Hesitation) => HESITANT_GRIP,
            Some(Mistake::Overdriving) => OVERDRIVEN_GRIP,
            None if pull.is_catching_up && pull.skill == 1.0 => CATCHING_UP_GRIP,
            None => 1.0,
        };
        let hesitant_speed = (now.speed - HESITANT_SLOWING * super::reflex::BRAKE_AHEAD).max(super::reflex::CRAWL);
        if mistake == Some(Mistake::Hesitation) { pull.speed.min(hesitant_speed) } else { pull.speed }
    }

    /// The least speed from which the vehicle can still clear the next jump, in m/s.
    fn least_speed(&self, now: &Moment, outlook: &Outlook) -> f32 {
        let course = &self.plan.course;
        let step = now.track.length() / course.steps() as f64;
        let lips = course.lips.iter().map(|lip| {
            (now.track.ahead(now.foot.place.distance, step * (lip.station + 1) as f64) as f32, lip.speeds[0] as f32)
        });
        let exit = outlook.exit.map(|exit| (exit.metres, exit.speeds[0]));
        let squares = lips
            .chain(exit)
            .filter(|&(metres, _)| metres >= 0.0)
            .map(|(metres, speed)| speed * speed - 2.0 * RUN_UP_ACCELERATION * metres);
        squares.fold(0.0, f32::max).sqrt()
    }

    /// Has the driver's path begin from where the vehicle really is.
    pub(super) fn anchor(&mut self, now: &Moment) {
        let pace = self.pace(now.vehicle);
        let path = &mut self.state.path;
        let here = path.line(&self.plan.course, now.track, pace).at(now.foot.place.distance);
        let [_, across] = road_axes(&now.foot);
        path.aside = now.foot.place.offset as f32 - here.offset;
        path.swerving = now.body.velocity.dot(across) - here.offset_slope * now.speed;
    }

    /// The driver's mean speed over a lap by itself, in m/s. It is 0 unless the driver races.
    fn lap_pace(&mut self, now: &Moment) -> f32 {
        let Some(form) = self.state.form else { return 0.0 };
        let scales = now.vehicle.scales();
        let scales = scales.grip.sqrt() * scales.power.sqrt() * scales.speed;
        self.lap_pace = self.lap_pace.filter(|pace| (pace.scales - scales).abs() <= PACE_TOLERANCE * scales);
        let LapPace { speeds: [least, most], .. } = *self.lap_pace.get_or_insert_with(|| {
            let speed = |skill: f32| {
                let plan = crate::race::SpeedPlan { skill: Some(skill), course: self.plan.course.clone() };
                let flying = plan.speed(0.0).min(now.vehicle.chassis().top_speed);
                (now.track.length() / plan.time_between(now.track, [0.0, now.track.length()], now.vehicle, flying))
                    as f32
            };
            LapPace { speeds: [0.0, 1.0].map(speed), scales }
        });
        least + (most - least) * form
    }
}
