//! How the weight of a tractor and its trailers is shared between their wheels, at rest.

use glam::Vec3;

use super::mount::wheel_shares;
use super::{AIR_DENSITY, Chassis};
use crate::vehicle::Settings;

/// What one unit of a tractor and its trailers needs to know of the others. The default is a vehicle on its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Coupling {
    /// For a trailer, the point of it that rests on the hitch ahead, from its centre of mass.
    pub rest: Option<Vec3>,
    /// The mass whose weight rests on the unit's own hitch, in kilograms.
    pub load: f32,
    /// All that is behind the unit.
    pub towed: Towing,
}

/// All the trailers behind a unit, as a driver must allow for them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Towing {
    /// The trailers' mass, in kilograms.
    pub mass: f32,
    /// The force of their brakes, in newtons.
    pub brakes: f32,
    /// The force of their drag, over the speed squared, in kg/m.
    pub drag: f32,
    /// The least sideways acceleration that would tip one of them, in g.
    pub tipping: Option<f32>,
}

impl Coupling {
    /// The couplings of a tractor and of each of its trailers, from the front.
    pub fn of_all(tractor: &Settings) -> Vec<Self> {
        let mut couplings = Vec::new();
        let mut next = Self::default();
        for (index, trailer) in tractor.trailers.iter().enumerate().rev() {
            let own = Self { rest: Some(trailer.coupling - trailer.centre_of_mass), ..next };
            let Some(settings) = tractor.trailer(index) else { continue };
            let on_wheels = settings.mass * wheel_shares(&settings, &own).iter().sum::<f32>();
            let tipping = Chassis::new(&settings, &own).tipping;
            next.load = settings.mass + own.load - on_wheels;
            next.towed.mass += settings.mass;
            next.towed.brakes += settings.brakes.force;
            next.towed.drag += 0.5 * AIR_DENSITY * settings.drag_area;
            next.towed.tipping = Some(tipping);
            couplings.push(own);
        }
        couplings.push(next);
        couplings.reverse();
        couplings
    }
}
