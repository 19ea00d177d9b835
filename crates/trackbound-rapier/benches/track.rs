//! The cost of a track's queries and of baking it, beside the same queries on its mesh in Rapier's geometry library.

mod timing;

use std::f64::consts::TAU;
use std::hint::black_box;

use peak_alloc::PeakAlloc;
use trackbound::Error;
use trackbound::curve::Spline;
use trackbound::glam::{DVec3, Vec3, dvec3};
use trackbound::layout::{Layout, Piece};
use trackbound::track::{Mark, Network, Place, Track};
use trackbound_rapier::rapier3d::parry::query::{PointQuery, Ray, RayCast};
use trackbound_rapier::rapier3d::parry::shape::TriMesh;

use timing::{nanoseconds, spread};

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const ROUNDS: usize = 15;
const QUERIES: usize = 100_000;

/// A circuit of about `kilometres`, with a banked bend and a hill every few hundred metres and a point every 25.
fn drawn(kilometres: u32) -> Result<Track, Error> {
    let count = 40 * kilometres;
    let radius = 0.92 * f64::from(kilometres) * 1000.0 / TAU;
    let phase = |index: u32, waves_a_kilometre: f64| TAU * f64::from(index) / 40.0 * waves_a_kilometre;
    let point = |index: u32| {
        let (sin, cos) = (TAU * f64::from(index) / f64::from(count)).sin_cos();
        let radius = radius + 35.0 * phase(index, 2.0).sin() + 8.0 * phase(index, 4.7).sin();
        dvec3(radius * cos, 12.0 * phase(index, 3.1).sin(), radius * sin)
    };
    let marks = (0..count).map(|index| Mark::at(index.into()).with_bank(0.4 * phase(index, 2.0).sin()));
    Track::builder(&Spline::new(&(0..count).map(point).collect::<Vec<_>>(), true)?).with_marks(marks).build()
}

/// A circuit of about 10 km of turns, hills, loops and corkscrews.
fn laid() -> Result<Track, Error> {
    let lap = [
        Piece::straight(200.0),
        Piece::vertical_loop(20.0),
        Piece::turn(1.5, 100.0).with_bank(0.6),
        Piece::hill(15.0, 200.0),
        Piece::turn(-0.9, 100.0).with_bank(-0.6),
        Piece::corkscrew(1.0, 160.0, 6.0),
    ];
    let pieces: Vec<Piece> = lap.iter().cycle().take(9 * lap.len()).cloned().chain([Piece::close(100.0)]).collect();
    Layout::new(&pieces)?.builder().build()
}

/// Points half a metre over the road, each with its distance. They are `step` metres apart along the track.
fn points(track: &Track, step: f64) -> Vec<(f64, DVec3)> {
    let point = |index: usize| {
        let place = Place::new(track.wrap(step * index as f64), 5.0 * (0.01 * index as f64).sin(), 0.5);
        (place.distance, track.surface(place).position)
    };
    (0..QUERIES).map(point).collect()
}

fn each<T>(points: &[(f64, DVec3)], query: impl Fn(f64, DVec3) -> T) -> f64 {
    nanoseconds(|| points.iter().for_each(|&(distance, point)| _ = black_box(&query(distance, point)))) / QUERIES as f64
}

fn report(name: &str, mut ours: impl FnMut() -> f64, peer: Option<&dyn Fn() -> f64>) {
    let rounds: Vec<(f64, Option<f64>)> = (0..ROUNDS).map(|_| (ours(), peer.map(|peer| peer()))).collect();
    let ratio = || {
        format!("; the mesh takes {} times as long", spread(rounds.iter().filter_map(|r| Some(r.1? / r.0)), 1).trim())
    };
    println!(
        "{name:44} {}{}",
        spread(rounds.iter().map(|round| round.0), 1),
        peer.map(|_| ratio()).unwrap_or_default()
    );
}

fn queries(track: &Track) -> Result<(), Error> {
    let tracks = Network::new([track.clone()]);
    let mesh = track.road_mesh(0.02)?;
    println!("A circuit of {:.0} m, and its mesh of {} triangles", track.length(), mesh.triangles.len());
    let mesh = TriMesh::new(mesh.positions.into_iter().map(Vec3::from_array).collect(), mesh.triangles);
    let mesh = mesh.map_err(|error| Error::invalid(error.to_string()))?;
    // The golden ratio scatters them evenly.
    let along = points(track, 0.5);
    let scattered = points(track, 0.618_033_988_75 * track.length());

    report("position, moving along (ns)", || each(&along, |distance, _| track.position(distance)), None);
    report("frame, moving along (ns)", || each(&along, |distance, _| track.frame(distance)), None);
    report("frame, anywhere (ns)", || each(&scattered, |distance, _| track.frame(distance)), None);
    let on_mesh = |points| each(points, |_, point| mesh.project_local_point(point.as_vec3(), false));
    for miss in [0.0, 0.5] {
        let place = || each(&along, |distance, point| track.place_near(point, distance - miss));
        report(&format!("place, hinted {miss} m off (ns)"), place, Some(&|| on_mesh(&along)));
        let hinted = || each(&along, |distance, point| track.project_near(point, distance - miss));
        report(&format!("projection, hinted {miss} m off (ns)"), hinted, Some(&|| on_mesh(&along)));
    }
    report(
        "projection, unhinted (ns)",
        || each(&scattered, |_, point| track.project(point)),
        Some(&|| on_mesh(&scattered)),
    );
    let down = || each(&scattered, |_, point| tracks.cast_ray(point, DVec3::NEG_Y, 10.0));
    let down_at_mesh = || {
        each(&scattered, |_, point| {
            mesh.cast_local_ray_and_get_normal(&Ray::new(point.as_vec3(), Vec3::NEG_Y), 10.0, false)
        })
    };
    report("ray (ns)", down, Some(&down_at_mesh));
    Ok(())
}

/// The most memory that baking takes, and what the track keeps, in MB.
fn megabytes(kilometres: u32) -> Result<[f64; 2], Error> {
    let before = MEMORY.current_usage();
    MEMORY.reset_peak_usage();
    let _track = drawn(kilometres)?;
    Ok([MEMORY.peak_usage(), MEMORY.current_usage()].map(|bytes| (bytes - before) as f64 / 1e6))
}

fn main() -> Result<(), Error> {
    println!("Median and range of {ROUNDS} rounds");
    queries(&drawn(10)?)?;
    let bake = |kilometres: u32| nanoseconds(|| _ = black_box(drawn(kilometres))) / 1e6;
    report("baking 10 km of points (ms)", || bake(10), None);
    report(
        &format!("baking {:.1} km of pieces (ms)", laid()?.length() / 1000.0),
        || nanoseconds(|| _ = black_box(laid())) / 1e6,
        None,
    );
    report("baking 100 km over 10 km (times)", || bake(100) / bake(10), None);
    // A small track that is baked again reuses the last one's memory, and a large one waits for fresh pages.
    let mut kept = Vec::new();
    let mut bake_and_keep = |kilometres: u32| nanoseconds(|| kept.push(drawn(kilometres)));
    let ratio = || bake_and_keep(100) / (0..10).map(|_| 0.1 * bake_and_keep(10)).sum::<f64>();
    report("the same, with every track kept (times)", ratio, None);
    let small = megabytes(10)?;
    let large = megabytes(100)?;
    for (index, name) in ["peak memory", "kept memory"].into_iter().enumerate() {
        println!(
            "{name}: {:.2} MB for 10 km, and {:.1} times that for 100 km",
            small[index],
            large[index] / small[index]
        );
    }
    Ok(())
}
