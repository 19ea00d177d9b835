//! What a step leaves for settling to finish, while the host moves the body.

use glam::Vec3;

use super::Body;
use super::assists::grinding::RailMove;
use super::forces::hover::attitude::Bearing;
use super::integrate::rounding::ExactMove;
use super::integrate::transport::Transport;
use super::laws::row::Motion;

/// The move that the host is making.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pending {
    /// The body that the host was given.
    pub start: Body,
    /// The part of the step's change of velocity that settling is to add, in m/s.
    pub deferred_velocity: Vec3,
    /// The velocity that a bump or a hitch has given the body for this move only, in m/s.
    pub displacement: Vec3,
    /// How the step bent the velocities round a magnetic surface, if it did.
    pub transport: Option<Transport>,
    /// The move of a vehicle that hovers.
    pub hover: Option<HoverMove>,
    /// The move of a vehicle that grinds. It is kept until the next step, which compares the body with it.
    pub rail: Option<RailMove>,
    /// What the vehicle's hitches are to add to its motion in the next step, in world space.
    pub pull: Option<Motion>,
}

/// What settling needs to know of a hovering vehicle's move.
#[derive(Clone, Copy, Debug)]
pub(super) struct HoverMove {
    pub exact: ExactMove,
    /// Where the nose pointed, unless the vehicle was too far over to have a heading.
    pub bearing: Option<Bearing>,
}
