//! Lets a loose body give way under wheels and thrusters.
//!
//! Their solvers take all ground as immovable. A car's weight for one tick would send a 2 kg block off at 50 m/s, unless
//! what it rests on holds it. So this stage solves the body against its supports, and cuts each impulse to the share
//! that the body can take without outrunning the wheel. The host is given only what the supports leave over. A block that
//! they hold is not pushed at all, so it neither sinks into the ground nor rattles.

use arrayvec::ArrayVec;
use glam::{DVec3, Vec3};

use crate::vehicle::loose_body::{LooseBody, Response, Wrench};
use crate::vehicle::tick::Tick;
use crate::vehicle::{BodyId, MAX_WHEELS, Push, Request, World};

/// A body that rests on nothing is solved here if it has less than this share of the vehicle's mass. A heavier one may be
/// afloat on forces that only the game knows of, and is pushed in full.
const LIGHT_SHARE: f32 = 0.1;
/// A body that gains less than this many m/s has not given way.
const LEAST_YIELD: f64 = 0.005;
/// The share of an impulse that a body can take is found by this many halvings.
const HALVINGS: usize = 14;
/// A load is passed down through a stack of at most this many loose bodies.
const DEEPEST_STACK: usize = 3;
/// A body lower in a stack gives way by at most this many m/s in a tick.
const STACK_GIVE: f32 = 0.5;

/// What one wheel or thruster does to a loose body that does not give way, in world space.
#[derive(Clone, Copy, Debug)]
pub(in crate::vehicle) struct Press {
    /// The index of the wheel or the thruster.
    pub index: usize,
    pub body: BodyId,
    /// Where the body is touched.
    pub point: Vec3,
    /// The impulse on the body against the normal, in N·s.
    pub load: Vec3,
    /// The speed at which the body would have to retreat for the load to vanish, in m/s.
    pub give: f32,
    /// The impulse on the body along its surface, in N·s.
    pub traction: Vec3,
    /// The most speed that the traction may give the body, in m/s.
    pub most_slide: f32,
}

/// The presses of one tick.
pub(in crate::vehicle) type Presses = ArrayVec<Press, MAX_WHEELS>;

/// Whether a `body` is one for this stage to solve, under a vehicle of this `mass`.
pub(in crate::vehicle) fn gives_way(world: &World, body: BodyId, mass: f32) -> bool {
    let loose = world.surroundings.loose_body(body);
    loose.is_some_and(|loose| !loose.supports().is_empty() || loose.mass() < LIGHT_SHARE * mass)
}

/// Solves each loose body that is pressed, and asks the host to push it. `cut` is given the index of each press, and how
/// much of that the body bears.
#[cold]
pub(in crate::vehicle) fn give_way(
    tick: &Tick,
    presses: &[Press],
    request: &mut Request,
    mut cut: impl FnMut(usize, Shares),
) {
    for_each_body(presses, |id, presses| {
        let Some(loose) = tick.world.surroundings.loose_body(id) else { return };
        let shares = bear(tick, id, &loose, presses, 1, request);
        for press in presses {
            cut(press.index, shares);
        }
    });
}

/// Calls `visit` once for each body that is pressed, with all the `presses` on it.
fn for_each_body(presses: &[Press], mut visit: impl FnMut(BodyId, &[Press])) {
    for (index, press) in presses.iter().enumerate() {
        if presses[..index].iter().all(|earlier| earlier.body != press.body) {
            visit(press.body, &presses.iter().copied().filter(|other| other.body == press.body).collect::<Presses>());
        }
    }
}

/// How much of the presses on it a body bears.
#[derive(Clone, Copy)]
pub(in crate::vehicle) struct Shares {
    pub load: f32,
    /// This share is never greater than that of the load.
    pub traction: f32,
}

/// Works out how much of its `presses` a `loose` body bears, and pushes it and what it rests on. It is the `depth`-th
/// body of a stack.
fn bear(tick: &Tick, id: BodyId, loose: &LooseBody, presses: &[Press], depth: usize, request: &mut Request) -> Shares {
    let respond = |shares: Shares| {
        let impulse = |press: &Press| (press.load * shares.load + press.traction * shares.traction).as_dvec3();
        let push = presses.iter().fold(Wrench::default(), |sum, press| sum + loose.wrench(press.point, impulse(press)));
        loose.respond(push, tick.world.gravity * tick.dt)
    };
    let unpressed = respond(Shares { load: 0.0, traction: 0.0 });
    let gain = |press: &Press, net: Wrench, before: &Response| loose.gain_at(press.point, net + before.net * -1.0);
    let speed_along = |gain: DVec3, impulse: Vec3| gain.dot(impulse.as_dvec3().normalize_or_zero()) - LEAST_YIELD;

    let load = largest_share(1.0, |load| {
        let net = respond(Shares { load, traction: 0.0 }).net;
        let is_behind =
            |press: &Press| speed_along(gain(press, net, &unpressed), press.load) <= (press.give * (1.0 - load)).into();
        presses.iter().all(is_behind)
    });
    let loaded = respond(Shares { load, traction: 0.0 });
    let traction = largest_share(load, |traction| {
        let net = respond(Shares { load, traction }).net;
        presses.iter().all(|press| speed_along(gain(press, net, &loaded), press.traction) <= press.most_slide.into())
    });

    let shares = Shares { load, traction };
    let pressed = respond(shares);
    let moves = |point: Vec3| loose.gain_at(point, pressed.net + unpressed.net * -1.0).length() > LEAST_YIELD;
    let points = presses.iter().map(|press| press.point).chain([loose.centre()]);
    if loose.supports().is_empty() || points.into_iter().any(moves) {
        push(id, loose.centre(), pressed.net + unpressed.net * -1.0, request);
    }
    if depth < DEEPEST_STACK {
        pass_down(tick, loose, &pressed, &unpressed, depth, request);
    }
    shares
}

/// The largest share up to `most` that `is_borne`. A share of 0 always is.
fn largest_share(most: f32, is_borne: impl Fn(f32) -> bool) -> f32 {
    if is_borne(most) {
        return most;
    }
    let mut borne = 0.0;
    let mut step = most;
    for _ in 0..HALVINGS {
        step *= 0.5;
        if is_borne(borne + step) {
            borne += step;
        }
    }
    borne
}

/// Presses the loose bodies that a `loose` one rests on, by as much as its being `pressed` adds to their reactions.
fn pass_down(
    tick: &Tick,
    loose: &LooseBody,
    pressed: &Response,
    unpressed: &Response,
    depth: usize,
    request: &mut Request,
) {
    let added = pressed.reactions.iter().zip(&unpressed.reactions).map(|(with, without)| (*without - *with).as_vec3());
    let on_loose_bodies = loose.supports().iter().zip(added).filter_map(|(support, impulse)| {
        let load = impulse.project_onto_normalized(support.normal);
        let traction = impulse - load;
        Some(Press {
            index: 0,
            body: support.body?,
            point: support.point,
            load,
            give: STACK_GIVE,
            traction,
            most_slide: STACK_GIVE,
        })
    });
    for_each_body(&on_loose_bodies.collect::<Presses>(), |id, presses| {
        if let Some(lower) = tick.world.surroundings.loose_body(id) {
            bear(tick, id, &lower, presses, depth + 1, request);
        }
    });
}

/// Asks the host for a `wrench` about a body's `centre`, as one push there and another a metre away.
fn push(body: BodyId, centre: Vec3, wrench: Wrench, request: &mut Request) {
    let lever = wrench.angular.normalize_or(DVec3::Y).any_orthonormal_vector();
    let turning = wrench.angular.cross(lever);
    let pushes = [
        Push { body, point: centre, impulse: (wrench.linear - turning).as_vec3() },
        Push { body, point: centre + lever.as_vec3(), impulse: turning.as_vec3() },
    ];
    request.add_pushes(pushes);
}
