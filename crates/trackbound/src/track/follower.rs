//! Moves a camera or a prop along tracks, with no physics.

use glam::DVec3;

use super::{Frame, Junction, Network, Place, TrackId};

/// What a [`Follower`] does at an end that leads nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AtEnd {
    /// The follower waits at the end.
    #[default]
    Stop,
    /// The follower starts again from the track's other end.
    Restart,
    /// The follower turns round and comes back.
    Bounce,
}

/// Something that just moves along a track. Change any field at any time.
///
/// ```
/// use trackbound::layout::{Layout, Piece};
/// use trackbound::track::{Follower, Network, TrackId};
///
/// let tracks = Network::new([Layout::new(&[Piece::straight(100.0)])?.builder().build()?]);
/// let mut camera = Follower::new(TrackId(0), 20.0);
/// camera.place.height = 3.0;
/// camera.advance(&tracks, 2.0);
/// let position = camera.frame(&tracks).unwrap().position;
/// assert!(position.abs_diff_eq([0.0, 3.0, -40.0].into(), 1e-9));
/// # Ok::<(), trackbound::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "path follow", alias = "dolly")]
pub struct Follower {
    /// The track that the follower is on.
    pub track: TrackId,
    /// The follower's place on its track. It keeps its offset and its height as it moves.
    pub place: Place,
    /// The speed along the centre line, in m/s. Negative goes backwards.
    pub speed: f64,
    /// What the follower does at an open end.
    pub at_end: AtEnd,
    /// Whether the follower's frame keeps the horizon level, however the track banks.
    pub upright: bool,
}

impl Follower {
    /// A follower at the start of `track`, moving at `speed` m/s.
    pub fn new(track: TrackId, speed: f64) -> Self {
        Self { track, place: Place::default(), speed, at_end: AtEnd::Stop, upright: false }
    }

    /// Where the follower is and which way it faces, or `None` if there is no such track.
    pub fn frame(&self, tracks: &Network) -> Option<Frame> {
        let frame = tracks.get(self.track)?.surface(self.place);
        if self.upright
            && let Some(right) = frame.forward.cross(DVec3::Y).try_normalize()
        {
            return Some(Frame { right, up: right.cross(frame.forward), ..frame });
        }
        Some(frame)
    }

    /// Moves for `dt` seconds. The follower passes every split, and follows a track that ends onto the one that it
    /// joins.
    pub fn advance(&mut self, tracks: &Network, dt: f64) {
        self.advance_choosing(tracks, dt, |_| false);
    }

    /// Moves for `dt` seconds, and asks `takes` at each junction that it could either take or pass.
    pub fn advance_choosing(&mut self, tracks: &Network, dt: f64, mut takes: impl FnMut(&Junction) -> bool) {
        /// One move passes no more junctions and ends than this.
        const MAX_LEGS: usize = 1000;

        let mut remaining = self.speed * dt;
        for _ in 0..MAX_LEGS {
            let Some(track) = tracks.get(self.track) else { return };
            if !remaining.is_finite() || remaining == 0.0 {
                return;
            }
            let here = track.wrap(self.place.distance);
            let direction = remaining.signum();
            let to_end = if track.is_closed() {
                f64::INFINITY
            } else if direction > 0.0 {
                track.length() - here
            } else {
                here
            };
            let sides = |junction: &Junction| {
                if direction > 0.0 { (junction.from, junction.to) } else { (junction.to, junction.from) }
            };
            let gap_to = |junction: &Junction| {
                let gap = (sides(junction).0.1 - here) * direction;
                if track.is_closed() && gap <= 0.0 { gap + track.length() } else { gap }
            };
            let leaving = || tracks.junctions().iter().filter(|junction| sides(junction).0.0 == self.track);
            let next = leaving().map(gap_to).filter(|&gap| gap > 0.0).fold(to_end, f64::min);
            if next > remaining.abs() {
                self.place.distance = track.wrap(here + remaining);
                return;
            }
            let reached = || leaving().filter(|junction| gap_to(junction) == next);
            let must_leave = next == to_end;
            let is_choice = !must_leave || reached().count() > 1;
            let taken = reached().find(|junction| is_choice && takes(junction)).or(reached().find(|_| must_leave));
            let passed = reached().next().map(|junction| sides(junction).0.1);
            remaining -= next * direction;
            match (taken, passed.filter(|_| !must_leave), self.at_end) {
                (Some(junction), ..) => (self.track, self.place.distance) = sides(junction).1,
                (None, Some(passed), _) => self.place.distance = passed,
                (None, None, AtEnd::Stop) => {
                    self.place.distance = track.wrap(here + to_end * direction + direction);
                    remaining = 0.0;
                }
                (None, None, AtEnd::Restart) => {
                    self.place.distance = if direction > 0.0 { 0.0 } else { track.length() }
                }
                (None, None, AtEnd::Bounce) => {
                    self.place.distance = track.wrap(here + to_end * direction + direction);
                    self.speed = -self.speed;
                    remaining = -remaining;
                }
            }
        }
    }
}
