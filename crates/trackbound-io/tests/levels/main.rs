//! Levels from glTF, GLB and OBJ. Each test makes its own files.

mod compression;
mod gltf;
mod model;
mod obj;
mod refusals;
mod surfaces;

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use trackbound::glam::Vec3;
use trackbound::scene::{Level, Solid};
use trackbound_io::{Document, Error};

/// Reads a `scene` whose folder holds these `files`.
fn document(scene: &str, files: &[(&str, &[u8])]) -> Result<Document, Error> {
    Document::from_bytes("scene.toml", scene.as_bytes(), None, |path| {
        let file = files.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, bytes)| bytes.to_vec()).ok_or(ErrorKind::NotFound.into())
    })
}

/// The level of a mesh prop that has these `keys`, and names the first of the `files`.
fn level(keys: &str, files: &[(&str, &[u8])]) -> Result<Arc<Level>, Error> {
    let scene = format!("[[prop]]\nkind = 'mesh'\nfile = '{}'\n{keys}", files[0].0);
    match document(&scene, files)?.build()?.props.remove(0).solid {
        Solid::Mesh(level) => Ok(level),
        other => panic!("{other:?} is not a level"),
    }
}

/// Twice the area of each triangle of a `level`, as a vector along its normal.
fn normals(level: &Level) -> Vec<Vec3> {
    (0..level.mesh().triangles.len()).map(|index| level.corners(index)).map(|[a, b, c]| (b - a).cross(c - a)).collect()
}

/// Asserts that a `level` faces up everywhere, has this `area`, and fills the box between two `corners`.
#[track_caller]
fn assert_floor(level: &Level, area: f32, corners: [[f32; 3]; 2]) {
    let normals = normals(level);
    assert!(normals.iter().all(|normal| normal.y > 0.0), "a triangle faces down: {normals:?}");
    let found = 0.5 * normals.iter().map(|normal| normal.length()).sum::<f32>();
    assert!((found - area).abs() < 1e-3 * area, "the area is {found}, and not {area}");
    let is_near = |(found, expected): (&Vec3, [f32; 3])| found.abs_diff_eq(expected.into(), 1e-3);
    assert!(level.bounds().iter().zip(corners).all(is_near), "{:?} is not {corners:?}", level.bounds());
}
