//! This file is generated from the core's controls and events by `cargo run -p trackbound-c-generator`.

use trackbound::vehicle;

use super::math::*;
use crate::boundary::*;

#[apply(flat)]
pub struct Controls {
    pub throttle: f32,
    pub brake: f32,
    pub steer: f32,
    pub handbrake: f32,
    pub boost: f32,
    pub pitch: f32,
    pub roll: f32,
    pub strafe: f32,
    pub left_brake: f32,
    pub right_brake: f32,
    pub clutch: f32,
    pub shift: i32,
    pub jump: Flag,
    pub fly: Flag,
    pub hover: Flag,
    pub grind: Flag,
    pub neutral: Flag,
    pub attack: Flag,
    pub reserved: Reserved<10>,
}

impl Controls {
    pub fn get(&self) -> vehicle::Controls {
        let mut controls = vehicle::Controls::default();
        controls.throttle = self.throttle;
        controls.brake = self.brake;
        controls.steer = self.steer;
        controls.handbrake = self.handbrake;
        controls.boost = self.boost;
        controls.pitch = self.pitch;
        controls.roll = self.roll;
        controls.strafe = self.strafe;
        controls.left_brake = self.left_brake;
        controls.right_brake = self.right_brake;
        controls.clutch = self.clutch;
        controls.shift = self.shift.signum() as i8;
        controls.jump = self.jump.get();
        controls.fly = self.fly.get();
        controls.hover = self.hover.get();
        controls.grind = self.grind.get();
        controls.neutral = self.neutral.get();
        controls.attack = self.attack.get();
        controls
    }

    pub fn of(controls: vehicle::Controls) -> Self {
        Self {
            throttle: controls.throttle,
            brake: controls.brake,
            steer: controls.steer,
            handbrake: controls.handbrake,
            boost: controls.boost,
            pitch: controls.pitch,
            roll: controls.roll,
            strafe: controls.strafe,
            left_brake: controls.left_brake,
            right_brake: controls.right_brake,
            clutch: controls.clutch,
            shift: controls.shift.into(),
            jump: controls.jump.into(),
            fly: controls.fly.into(),
            hover: controls.hover.into(),
            grind: controls.grind.into(),
            neutral: controls.neutral.into(),
            attack: controls.attack.into(),
            ..Flat::ZERO
        }
    }
}

#[apply(choice)]
pub enum EventInput {
    Controls,
    Body,
    Scales,
}

#[apply(choice)]
pub enum EventSide {
    Left,
    Right,
}

#[apply(choice)]
pub enum EventRelease {
    End,
    Corner,
    Jump,
    Game,
    Gone,
}

#[apply(choice)]
pub enum VehicleEventKind {
    Bump,
    Lap,
    Respawn,
    Start,
    Sector,
    Finish,
    WrongWay,
    ShortCut,
    Refused,
    HullStrike,
    BarrierHit,
    Attached,
    Detached,
    Landed,
    Shift,
    ShiftRefused,
    Jumped,
    DriftStarted,
    DriftEnded,
    DriftCharged,
    BoostStarted,
    BoostEnded,
    SpunOut,
    Fell,
    Recovered,
    Attacked,
    ZoneEntered,
    ZoneExited,
    RailCaught,
    RailTransferred,
    RailLanded,
    RailReleased,
}

#[apply(event)]
pub struct VehicleEvent {
    pub kind: Choice<VehicleEventKind>,
    pub vehicle: VehicleId,
    pub other: i32,
    pub point: Vec3,
    pub impulse: Vec3,
    pub speed: f32,
    pub is_attacked: Flag,
    pub time: f64,
    pub index: i32,
    pub is_wrong_way: Flag,
    pub input: Choice<EventInput>,
    pub side: Choice<EventSide>,
    pub air_time: f32,
    pub gear: i32,
    pub tier: i32,
    pub seconds: f32,
    pub track: i32,
    pub distance: f64,
    pub impact: f64,
    pub hop: Flag,
    pub cause: Choice<EventRelease>,
    pub reserved: Reserved<18>,
}

#[apply(choice)]
pub enum TrainEventKind {
    Entered,
    Exited,
    Arrived,
    Dispatched,
    Paused,
    Released,
    RolledBack,
    Overran,
    Bumped,
    Collided,
    Lap,
}

#[apply(event)]
pub struct TrainEvent {
    pub kind: Choice<TrainEventKind>,
    pub train: TrainId,
    pub section: i32,
    pub speed: f64,
    pub other: i32,
    pub time: f64,
    pub reserved: Reserved<14>,
}

#[apply(choice)]
pub enum GrinderEventKind {
    RailCaught,
    RailTransferred,
    RailLanded,
    RailReleased,
}

#[apply(event)]
pub struct GrinderEvent {
    pub kind: Choice<GrinderEventKind>,
    pub track: i32,
    pub distance: f64,
    pub impact: f64,
    pub hop: Flag,
    pub cause: Choice<EventRelease>,
    pub reserved: Reserved<16>,
}
