//! How much a vehicle can gain speed in a corner before its front tyres let go.

use crate::math::{Real, lanewise};
use crate::vehicle::Settings;

lanewise! {
    /// How gaining speed takes from the grip that the front tyres have for cornering.
    pub(crate) struct FrontAxle<R> {
        /// The share of their load that they lose for each g of acceleration.
        unloading: R,
        /// Their share of the drive, over their share of the weight.
        drive: R,
    }
}

impl FrontAxle<f32> {
    pub fn new(settings: &Settings, wheelbase: f32, pivot: f32, ride_height: f32) -> Self {
        let front = || settings.wheels.iter().filter(|wheel| wheel.position.z < settings.centre_of_mass.z);
        let all_drive: f32 = settings.wheels.iter().map(|wheel| wheel.drive).sum();
        let to_rear = pivot.max(0.1 * wheelbase.abs()).max(1e-3);
        let weight_share = (to_rear / wheelbase.abs()).min(1.0);
        Self {
            unloading: ride_height / to_rear,
            drive: front().map(|wheel| wheel.drive).sum::<f32>() / (all_drive * weight_share).max(1e-3),
        }
    }
}

impl<R: Real> FrontAxle<R> {
    /// The acceleration that some `cornering` leaves of a `grip`, all in m/s². That is the least of what the friction circle
    /// of the whole vehicle leaves, and what that of the front tyres does as they unload.
    #[inline(always)]
    pub fn spare(&self, friction: R, grip: R, cornering: R) -> R {
        let spare_squared = (grip * grip - cornering * cornering).max_scalar(0.0);
        let lost = self.unloading * friction;
        let root = (self.drive * self.drive * spare_squared + lost * lost * cornering * cornering).sqrt();
        (spare_squared / (grip * lost + root).max_scalar(1e-6)).min(spare_squared.sqrt())
    }
}
