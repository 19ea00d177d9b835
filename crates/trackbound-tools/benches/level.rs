//! What it costs to load a level: from its file on the disk to the first tick of a simulation with a car on it.

use std::fmt::Write;
use std::path::Path;
use std::time::Instant;

use peak_alloc::PeakAlloc;
use trackbound::glam::Vec3;
use trackbound::scene::{Level, Prop};
use trackbound::sim::Simulation;
use trackbound::track::Mesh;
use trackbound_io::{Document, Format, Recorder, Recording, Verdict};
use trackbound_rapier::RapierHost;

#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;

/// A time is the least of this many.
const ROUNDS: usize = 3;
/// Square grids of this many cells a side have 100,000 and 1,000,000 triangles, to within 0.4%.
const SIDES: [u32; 2] = [224, 708];
const HZ: f64 = 60.0;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// Rolling ground of so many cells of 1 m to each `side`.
fn hills(side: u32) -> Mesh {
    let position = |row: u32, column: u32| {
        let [x, z] = [column, row].map(|step| step as f32 - 0.5 * side as f32);
        [x, 3.0 * (0.05 * x).sin() * (0.07 * z).sin(), z]
    };
    let cell = |row: u32, column: u32| {
        let near = row * (side + 1) + column;
        let far = near + side + 1;
        [[near, far, near + 1], [near + 1, far, far + 1]]
    };
    Mesh::new(
        (0..=side).flat_map(|row| (0..=side).map(move |column| position(row, column))).collect(),
        (0..side).flat_map(|row| (0..side).flat_map(move |column| cell(row, column))).collect(),
    )
}

/// A `mesh` as OBJ, with a normal and a UV for each vertex, as Blender writes it.
fn obj(mesh: &Mesh) -> Outcome<Vec<u8>> {
    let mut text = String::from("o Hills\n");
    for [x, y, z] in &mesh.positions {
        writeln!(text, "v {x:.6} {y:.6} {z:.6}\nvn 0.0000 1.0000 0.0000\nvt 0.500000 0.500000")?;
    }
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|corner| corner + 1);
        writeln!(text, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}")?;
    }
    Ok(text.into_bytes())
}

/// What `work` gives, and the seconds that it takes. On Linux those are of this thread's processor time, which other
/// programs do not add to.
fn timed<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<(T, f64)> {
    let processor_time = || {
        let nanoseconds = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
        Some(nanoseconds.split(' ').next()?.parse::<f64>().ok()? * 1e-9)
    };
    let started = Instant::now();
    let before = processor_time();
    let result = work()?;
    let spent = processor_time().zip(before).map(|(after, before)| after - before).filter(|&spent| spent > 0.0);
    Ok((result, spent.unwrap_or(started.elapsed().as_secs_f64())))
}

fn load(scene: &Path) -> Outcome<(Document, Simulation<RapierHost>)> {
    let document = Document::read(scene)?;
    let mut sim = Simulation::new(RapierHost::new(), document.build()?, HZ)?;
    sim.tick();
    Ok((document, sim))
}

/// Prints what it takes to record a second of a `scene`, and to replay that.
fn record(scene: &Path) -> Outcome<()> {
    let document = Document::read(scene)?;
    let mut sim = Simulation::new(RapierHost::new(), document.build()?, HZ)?;
    let (bytes, recording) = timed(|| {
        let mut recorder = Recorder::new(document.scene(), &sim)?;
        while sim.time() < 1.0 {
            sim.tick();
            recorder.record(&sim);
        }
        Ok(recorder.finish()?)
    })?;
    let (verdict, replaying) =
        timed(|| Ok(Recording::from_bytes("a.rec", &bytes)?.replay(RapierHost::new(), |_| {})?))?;
    assert_eq!(verdict, Verdict::Same);
    println!(
        "  a recording of {:.1} MB: {recording:.2} s to make, {replaying:.2} s to replay",
        bytes.len() as f64 * 1e-6
    );
    Ok(())
}

fn main() -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    let scene = folder.path().join("scene.toml");
    for mesh in SIDES.map(hills) {
        println!("{} triangles", mesh.triangles.len());
        let glb = Format::Gltf.write_with_props(&[], &[Prop::new(Level::from_mesh(&mesh)?.into(), Vec3::ZERO)])?;
        for (name, bytes) in [("level.glb", glb), ("level.obj", obj(&mesh)?)] {
            std::fs::write(folder.path().join(name), &bytes)?;
            std::fs::write(
                &scene,
                format!("[[prop]]\nkind = 'mesh'\nfile = '{name}'\n[[vehicle]]\nposition = [0, 1, 0]"),
            )?;
            let before = ALLOCATOR.current_usage();
            ALLOCATOR.reset_peak_usage();
            let mut least = f64::MAX;
            for _ in 0..ROUNDS {
                least = least.min(timed(|| load(&scene))?.1);
            }
            let [size, peak] = [bytes.len(), ALLOCATOR.peak_usage() - before].map(|bytes| bytes as f64 * 1e-6);
            println!("  {name} of {size:.1} MB: {least:.3} s, and at most {peak:.0} MB of memory");
        }
        record(&scene)?;
    }
    Ok(())
}
