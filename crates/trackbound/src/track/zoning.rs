//! A track's zones, baked so that those at a place are found in constant time.

use std::ops::{Range, RangeInclusive};

use arrayvec::ArrayVec;

use super::stations::Stations;
use super::{Conditions, Place, Side, Track, Warning, Zone};
use crate::Error;
use crate::error::at_most;

/// The most zones that a track may have.
pub const MAX_ZONES: usize = 100_000;
/// The most zones that may cover one distance.
pub const MAX_OVERLAP: usize = 16;

/// Ranges of offset.
pub(super) type OffsetRanges = ArrayVec<(f64, f64), { MAX_OVERLAP + 1 }>;

/// A track's zones, with an index of which cover each distance.
#[derive(Clone, Debug, Default)]
pub(super) struct Zoning {
    /// The author's zones, and then those that open barriers at junctions.
    pub zones: Vec<Zone>,
    /// How many of the zones are the author's.
    pub authored: usize,
    /// Where each zone starts, on the track, and where it ends, which on a circuit may be in the next lap.
    ranges: Vec<Range<f64>>,
    /// The track in cells, in each of which the same zones apply. `None` if there are no zones.
    stations: Option<Stations>,
    /// For each cell, its range of `members`.
    cells: Vec<Range<usize>>,
    members: Vec<Member>,
}

/// A zone's range of distance, or one half of it if it runs over the start.
#[derive(Clone, Copy, Debug)]
struct Member {
    zone: usize,
    from: f64,
    to: f64,
}

impl Zoning {
    pub fn new(track: &Track, zones: Vec<Zone>, authored: usize) -> Result<Self, Error> {
        at_most(MAX_ZONES, "zones", authored).map_err(|error| error.within("zones"))?;
        let in_zone = |index: usize| move |error: Error| error.within_item("zones", index);
        let range = |(index, zone)| range_of(track, zone).map_err(in_zone(index));
        let ranges: Vec<Range<f64>> = zones.iter().enumerate().map(range).collect::<Result<_, _>>()?;
        let length = track.length();
        let mut pending = Vec::new();
        for (zone, &Range { start: from, end: to }) in ranges.iter().enumerate() {
            // A zone that reaches the track's end holds the end itself.
            pending.push(Member { zone, from, to: if to >= length && to > from { f64::INFINITY } else { to } });
            if to > length {
                pending.push(Member { zone, from: 0.0, to: to - length });
            }
        }
        pending.sort_by(|a, b| b.from.total_cmp(&a.from));
        let mut starts: Vec<f64> = pending.iter().flat_map(|member| [member.from, member.to, 0.0]).collect();
        starts.retain(|start| start.is_finite());
        starts.sort_by(f64::total_cmp);
        starts.dedup();

        let mut cells = Vec::new();
        let mut members = Vec::new();
        let mut here = Vec::<Member>::new();
        for &start in &starts {
            here.retain(|member| member.to > start);
            while let Some(member) = pending.pop_if(|member| member.from <= start) {
                here.push(member);
                at_most(MAX_OVERLAP, "zones at one distance", here.len()).map_err(in_zone(member.zone))?;
            }
            here.sort_by_key(|member| member.zone);
            cells.push(members.len()..members.len() + here.len());
            members.extend(&here);
        }
        Ok(Self {
            stations: (!zones.is_empty()).then(|| Stations::new(starts)),
            zones,
            authored,
            ranges,
            cells,
            members,
        })
    }

    /// The zones that cover a distance on the track, in order, with their indices.
    #[inline]
    fn at(&self, distance: f64) -> impl Iterator<Item = (usize, &Zone)> {
        let cell = self.stations.as_ref().map_or(0..0, |stations| self.cells[stations.find(distance).0].clone());
        let members = self.members[cell].iter().filter(move |member| distance < member.to);
        members.map(|member| (member.zone, &self.zones[member.zone]))
    }

    /// The distances at which a gap or a barrier begins or ends.
    pub fn breaks(&self, length: f64) -> Vec<f64> {
        let shapes = |member: &&Member| self.zones[member.zone].gap || self.zones[member.zone].barriers != [None; 2];
        let mut breaks: Vec<f64> = self.members.iter().filter(shapes).flat_map(|m| [m.from, m.to]).collect();
        breaks.retain(|&distance| distance > 0.0 && distance < length);
        breaks.sort_by(f64::total_cmp);
        breaks.dedup();
        breaks
    }

    /// The offsets that are not in a gap at a distance on the track, edges aside.
    pub fn solid(&self, distance: f64) -> OffsetRanges {
        let mut gaps: OffsetRanges =
            self.at(distance).filter(|(_, zone)| zone.gap).map(|(_, zone)| zone.offsets.clone().into_inner()).collect();
        gaps.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut solid = OffsetRanges::new();
        let mut from = f64::NEG_INFINITY;
        for (start, end) in gaps.into_iter().chain([(f64::INFINITY, f64::INFINITY)]) {
            if start > from {
                solid.push((from, start));
            }
            from = from.max(end);
        }
        solid
    }

    /// The height that zones give the barrier at the offset `edge`.
    #[inline]
    pub fn barrier(&self, distance: f64, side: Side, edge: impl Fn() -> f64) -> Option<f64> {
        if self.at(distance).any(|(_, zone)| zone.gap && zone.offsets.contains(&edge())) {
            return Some(0.0);
        }
        self.at(distance).filter_map(|(_, zone)| zone.barrier(side)).last()
    }

    /// Calls `touch` for each member that meets the range `low..=high` of distance.
    fn touching(&self, low: f64, high: f64, mut touch: impl FnMut(&Member)) {
        let Some(stations) = &self.stations else { return };
        let first = stations.find(low).0;
        for cell in first..=stations.find(high).0 {
            let is_new = |member: &&Member| cell == first || member.from >= stations.starts()[cell];
            let members = self.members[self.cells[cell].clone()].iter().filter(is_new);
            members.filter(|member| member.to > low && member.zone < self.authored).for_each(&mut touch);
        }
    }
}

/// Checks a zone, and gives the distances that it covers. On a circuit, the end may be past the track's length.
fn range_of(track: &Track, zone: &Zone) -> Result<Range<f64>, Error> {
    zone.check()?;
    track.stretch_between("zone", &zone.from, &zone.to)
}

impl Track {
    /// The track's zones, in the order that they were given.
    pub fn zones(&self) -> &[Zone] {
        &self.zoning.zones[..self.zoning.authored]
    }

    /// A warning for each zone whose ends seem to have been swapped.
    pub(super) fn reversed_zones(&self) -> Vec<Warning> {
        /// A reversed zone that covers more than this share of a circuit is more likely a slip than meant.
        const MAX_SHARE: f64 = 0.85;

        let reversed = |(zone, ends): (usize, &Zone)| {
            let from = self.locate(&ends.from).ok()?;
            let to = self.locate(&ends.to).ok()?;
            (to < from && from - to < (1.0 - MAX_SHARE) * self.length()).then_some(Warning::Reversed { zone, from, to })
        };
        self.zones().iter().enumerate().filter_map(reversed).collect()
    }

    /// The distances that zone number `index` covers. On a circuit, the end may be past the track's length.
    pub fn zone_range(&self, index: usize) -> Option<Range<f64>> {
        self.zones().get(index).map(|_| self.zoning.ranges[index].clone())
    }

    /// The indices of the zones that hold a place, at any height.
    pub fn zones_at(&self, place: Place) -> impl Iterator<Item = usize> {
        let holds =
            move |(index, zone): &(usize, &Zone)| *index < self.zoning.authored && zone.offsets.contains(&place.offset);
        self.zoning.at(self.wrap(place.distance)).filter(holds).map(|(index, _)| index)
    }

    /// What the surface is like at a place.
    #[inline]
    pub fn conditions(&self, place: Place) -> Conditions {
        let plain = Conditions { magnet: self.magnet, grip: 1.0, boost: 0.0, gap: false, tagged: None, strip: None };
        if self.zoning.authored == 0 && self.roadside.is_none() {
            plain
        } else {
            self.with_strips_and_zones(plain, place)
        }
    }

    /// The plain road's conditions `here`, with the strip and the zones at a `place` applied.
    fn with_strips_and_zones(&self, mut here: Conditions, place: Place) -> Conditions {
        if let Some(roadside) = &self.roadside
            && let Some(span) = self.span_at(place)
        {
            here.strip = Some(span.strip);
            here.grip = roadside.strips[span.strip].grip;
        }
        for index in self.zones_at(place) {
            let zone = &self.zoning.zones[index];
            here.magnet = zone.magnet.unwrap_or(here.magnet);
            here.gap |= zone.gap;
            // A strip keeps its own surface, unless the zone's offsets were chosen to reach it.
            if here.strip.is_none() || !zone.is_full_width() {
                here.grip = zone.grip.unwrap_or(here.grip);
                here.boost = zone.boost.unwrap_or(here.boost);
                here.tagged = zone.tag.as_ref().map(|_| index).or(here.tagged);
            }
        }
        here
    }

    /// Calls `cross` with each zone that a straight move between two places meets, and the part of the move, from 0
    /// to 1, that is in it. A zone that runs over a circuit's start may come in two parts.
    pub(crate) fn crossings(&self, from: Place, to: Place, mut cross: impl FnMut(usize, RangeInclusive<f64>)) {
        let start = self.wrap(from.distance);
        let step = self.ahead(from.distance, to.distance);
        let aside = to.offset - from.offset;
        // A move that changes sides round the back of a pipe did not cross the middle.
        let wraps = self.profile.is_pipe(start) && aside.abs() > 0.5 * self.section(start).width();
        let (offset, aside) = if wraps { (to.offset, 0.0) } else { (from.offset, aside) };
        // This gives the first and the last share of the move at which one coordinate is from `low` to `high`.
        let within = |origin: f64, rate: f64, low: f64, high: f64| {
            if rate == 0.0 {
                return if (low..=high).contains(&origin) { (0.0, 1.0) } else { (1.0, 0.0) };
            }
            let at_low = (low - origin) / rate;
            let at_high = (high - origin) / rate;
            (at_low.min(at_high).max(0.0), at_low.max(at_high).min(1.0))
        };
        let lapped = if self.is_closed() { Some(start - self.length().copysign(step)) } else { None };
        for origin in [Some(start), lapped].into_iter().flatten() {
            let low = origin.min(origin + step);
            let high = origin.max(origin + step);
            if high < 0.0 || (low >= self.length() && self.is_closed()) {
                continue;
            }
            self.zoning.touching(low, high, |member| {
                let offsets = &self.zoning.zones[member.zone].offsets;
                let along = within(origin, step, member.from, member.to.min(self.length()));
                let across = within(offset, aside, *offsets.start(), *offsets.end());
                let part = along.0.max(across.0)..=along.1.min(across.1);
                if !part.is_empty() {
                    cross(member.zone, part);
                }
            });
        }
    }

    /// The mean boost over a straight move, in m/s². A short pad gives its due to a vehicle that crosses it in a tick.
    pub(crate) fn mean_boost(&self, from: Place, to: Place) -> f32 {
        if self.zoning.authored == 0 {
            return 0.0;
        }
        let mut cuts = ArrayVec::<f64, { 4 * MAX_OVERLAP }>::new();
        self.crossings(from, to, |zone, part| {
            if self.zoning.zones[zone].boost.is_some() {
                _ = cuts.try_extend_from_slice(&[*part.start(), *part.end()]);
            }
        });
        cuts.sort_by(f64::total_cmp);
        let step = self.ahead(from.distance, to.distance);
        let aside = to.offset - from.offset;
        let boost_at =
            |t: f64| self.conditions(Place::new(from.distance + step * t, from.offset + aside * t, 0.0)).boost;
        cuts.windows(2).map(|part| (part[1] - part[0]) as f32 * boost_at(0.5 * (part[0] + part[1]))).sum()
    }
}
