//! The shortest way between two convex sets of points, by the algorithm of Gilbert, Johnson and Keerthi (GJK).

use arrayvec::ArrayVec;
use glam::DVec3;

/// The search ends once a step would shorten the squared distance by less than this share.
const TOLERANCE: f64 = 1e-10;
/// Two sets overlap if the square of their distance is less than this, in m².
const OVERLAP: f64 = 1e-14;
/// The search takes no more steps than this.
const MOST_STEPS: usize = 32;

/// The shortest way from the second of two sets to the first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Closest {
    /// The vector from the second set's nearest point to the first's.
    pub between: DVec3,
    /// The second set's nearest point.
    pub on_second: DVec3,
}

/// The shortest way between the convex hulls of two sets of points, or `None` if they overlap. Neither may be empty.
pub(crate) fn closest(first: &[DVec3], second: &[DVec3]) -> Option<Closest> {
    let mut best = Closest { between: first[0] - second[0], on_second: second[0] };
    let mut simplex = ArrayVec::<Closest, 4>::from_iter([best]);
    for _ in 0..MOST_STEPS {
        let square = best.between.length_squared();
        if square < OVERLAP {
            return None;
        }
        let on_second = furthest(second, best.between);
        let between = furthest(first, -best.between) - on_second;
        if square - between.dot(best.between) <= TOLERANCE * square {
            break;
        }
        simplex.push(Closest { between, on_second });
        let next = reduce(&mut simplex)?;
        if next.between.length_squared() >= square {
            break;
        }
        best = next;
    }
    Some(best)
}

/// The one of the `points` that is furthest along a `direction`.
pub(crate) fn furthest(points: &[DVec3], direction: DVec3) -> DVec3 {
    let further = |best: DVec3, &point: &DVec3| if point.dot(direction) > best.dot(direction) { point } else { best };
    points[1..].iter().fold(points[0], further)
}

/// Finds the point of a `simplex` that is nearest to the origin, and drops the corners that it does not need. It returns
/// `None` if the simplex holds the origin.
///
/// The newest corner is the last, and is always needed.
fn reduce(simplex: &mut ArrayVec<Closest, 4>) -> Option<Closest> {
    if let [a, b, c, d] = simplex.as_slice()
        && holds_origin([a, b, c, d].map(|corner| corner.between))
    {
        return None;
    }
    let (&newest, older) = simplex.split_last()?;
    let mut best = newest;
    let mut kept = ArrayVec::<Closest, 4>::new();
    let mut offer = |point: Option<Closest>, corners: &[Closest]| {
        if let Some(point) = point.filter(|point| point.between.length_squared() < best.between.length_squared()) {
            best = point;
            kept = corners.iter().copied().collect();
        }
    };
    for (index, &one) in older.iter().enumerate() {
        offer(within_edge(newest, one), &[one]);
        for &other in &older[index + 1..] {
            offer(within_face(newest, one, other), &[one, other]);
        }
    }
    kept.push(newest);
    *simplex = kept;
    Some(best)
}

/// The point of a line that is nearest to the origin, if that is between its two ends.
fn within_edge(from: Closest, to: Closest) -> Option<Closest> {
    let along = to.between - from.between;
    let share = -from.between.dot(along) / along.length_squared();
    (0.0..=1.0)
        .contains(&share)
        .then(|| Closest { between: from.between + along * share, on_second: from.on_second.lerp(to.on_second, share) })
}

/// The point of a plane that is nearest to the origin, if that is between three corners.
fn within_face(a: Closest, b: Closest, c: Closest) -> Option<Closest> {
    let normal = (b.between - a.between).cross(c.between - a.between);
    let weight = |one: Closest, other: Closest| one.between.cross(other.between).dot(normal) / normal.length_squared();
    let weights = DVec3::new(weight(b, c), weight(c, a), weight(a, b));
    weights.cmpge(DVec3::ZERO).all().then(|| Closest {
        between: normal * (normal.dot(a.between) / normal.length_squared()),
        on_second: a.on_second * weights.x + b.on_second * weights.y + c.on_second * weights.z,
    })
}

/// Whether the origin is strictly inside a tetrahedron.
fn holds_origin([a, b, c, d]: [DVec3; 4]) -> bool {
    let volume = |x: DVec3, y: DVec3, z: DVec3| x.dot(y.cross(z));
    let volumes = [volume(b, c, d), -volume(a, c, d), volume(a, b, d), -volume(a, b, c)];
    volumes.iter().all(|&volume| volume > 0.0) || volumes.iter().all(|&volume| volume < 0.0)
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;

    /// The corners of a cube of side 2 about the origin.
    fn cube() -> Vec<DVec3> {
        (0..8).map(|i| dvec3([-1.0, 1.0][i % 2], [-1.0, 1.0][i / 2 % 2], [-1.0, 1.0][i / 4])).collect()
    }

    #[test]
    fn a_point_is_as_far_from_a_cube_as_it_is_outside_each_side() {
        let places = [-3.0, -1.001, -0.4, 0.0, 0.9, 1.0001, 2.5];
        for index in 0..places.len().pow(3) {
            let point = DVec3::from_array([1, 7, 49].map(|stride| places[index / stride % 7]));
            let expected = point.clamp(DVec3::NEG_ONE, DVec3::ONE) - point;
            let found = closest(&cube(), &[point]).map_or(DVec3::ZERO, |closest| closest.between);
            assert!(found.abs_diff_eq(expected, 1e-9), "{found} from {point}");
        }
    }

    #[test]
    fn a_cube_a_millimetre_over_a_huge_triangle_has_its_normal() {
        let floor = [dvec3(-2e3, -1.001, 1e3), dvec3(2e3, -1.001, 1e3), dvec3(0.0, -1.001, -3e3)];
        let found = closest(&cube(), &floor).unwrap();
        assert!(found.between.abs_diff_eq(DVec3::Y * 0.001, 1e-9), "{found:?}");
        assert!(closest(&cube(), &floor.map(|corner| corner + DVec3::Y * 0.002)).is_none());
    }
}
