//! Plain shapes to stand for vehicles and props. They have no normals, so they are drawn with flat faces.

use std::f32::consts::{FRAC_PI_4, PI, SQRT_2, TAU};

use trackbound::glam::{Vec3, vec3};
use trackbound::scene::Solid;
use trackbound::track::Mesh;

/// An endless plane is drawn this many metres out from its origin.
const FAR: f32 = 2000.0;

/// Rows and columns of cells, whose corners are `at` a row and a column.
fn sheet(rows: usize, columns: usize, at: impl Fn(usize, usize) -> Vec3) -> Mesh {
    let corners = (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column)));
    let index = |row: usize, column: usize| (row * (columns + 1) + column) as u32;
    let cell = |(row, column): (usize, usize)| {
        let [a, b, c, d] = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(down, on)| index(row + down, column + on));
        [[a, c, b], [b, c, d]]
    };
    let triangles = corners.clone().filter(|&(row, column)| row < rows && column < columns).flat_map(cell).collect();
    Mesh::new(corners.map(|(row, column)| at(row, column).to_array()).collect(), triangles).welded()
}

/// An outline of (x, radius), swept round the X axis in so many `sides`, and then `placed`.
fn turned(outline: &[(f32, f32)], sides: usize, placed: impl Fn(Vec3) -> Vec3) -> Mesh {
    sheet(outline.len() - 1, sides, |row, side| {
        let ((x, radius), (sin, cos)) =
            (outline[row], libm::sincosf(FRAC_PI_4 + TAU * (side % sides) as f32 / sides as f32));
        placed(vec3(x, radius * cos, -radius * sin))
    })
}

/// A drum that is 1 long and has this radius.
fn drum(radius: f32) -> [(f32, f32); 4] {
    [(-0.5, 0.0), (-0.5, radius), (0.5, radius), (0.5, 0.0)]
}

pub(super) fn block(centre: Vec3, size: Vec3) -> Mesh {
    turned(&drum(0.5 * SQRT_2), 4, |corner| centre + corner * size)
}

/// With so few sides that it can be seen to turn.
pub(super) fn wheel(radius: f32) -> Mesh {
    turned(&drum(radius), 12, |corner| corner * vec3(0.7 * radius, 1.0, 1.0))
}

pub(super) fn prop(solid: &Solid) -> Mesh {
    match solid {
        Solid::Plane => sheet(1, 1, |row, column| vec3(2.0 * column as f32 - 1.0, 0.0, 2.0 * row as f32 - 1.0) * FAR),
        Solid::Box(size) => block(Vec3::ZERO, *size),
        Solid::Ramp(size) => {
            turned(&drum(0.5 * SQRT_2), 4, |corner| corner.with_y((corner.y + 0.5) * (0.5 - corner.z)) * size)
        }
        Solid::Ball(radius) => {
            let outline =
                (0..=32_u8).map(|step| libm::sincosf(PI * f32::from(step) / 32.0)).map(|(sin, cos)| (-cos, sin));
            turned(&outline.collect::<Vec<_>>(), 64, |corner| corner * radius)
        }
        Solid::HeightField(size, heights) => {
            let (rows, columns) = (heights.len() - 1, heights[0].len() - 1);
            let share = |index: usize, of: usize| index as f32 / of as f32 - 0.5;
            sheet(rows, columns, |row, column| {
                vec3(share(column, columns) * size.x, heights[row][column], share(row, rows) * size.y)
            })
        }
        _ => Mesh::default(),
    }
}
