//! The source of a function that describes Parry's shapes as facets. It is a macro, since each engine has its own Parry.

/// Writes `fn add_collider(id, layers, shape, pose, facets)`, which gives [`Facets`](crate::host::Facets) the part of a Parry
/// shape that they want. Its argument is the name by which your module knows Parry, of any version from 0.27 to 0.31.
#[macro_export]
macro_rules! parry_facets {
    ($parry:ident) => {
        /// Gives the `facets` a fixed collider that has this `id`, is in these `layers`, and has a `shape` at a `pose`.
        pub fn add_collider(
            id: u64,
            layers: u32,
            shape: &$parry::shape::SharedShape,
            pose: &$parry::math::Pose,
            facets: &mut $crate::host::Facets,
        ) {
            let collider = $crate::host::FixedCollider {
                id,
                layers,
                position: $crate::glam::Vec3::from_array(pose.translation.to_array()),
                rotation: $crate::glam::Quat::from_array(pose.rotation.to_array()),
                // Parry copies a shape that is shared before it changes that.
                shape: shape.0.clone(),
            };
            facets.add_collider(collider, |facets| add_facets(&**shape, pose, facets));
        }

        /// Gives the `facets` the part of a `shape` that is in their box.
        fn add_facets(shape: &dyn $parry::shape::Shape, pose: &$parry::math::Pose, facets: &mut $crate::host::Facets) {
            use $crate::glam::{Mat3, Quat, Vec3};
            use $parry::bounding_volume::Aabb;
            use $parry::math::Vector;
            use $parry::shape::{ConvexPolyhedron, Triangle, TypedShape};

            let to_parry = |vector: Vec3| Vector::new(vector.x, vector.y, vector.z);
            let to_core = |vector: Vector| Vec3::from_array(vector.to_array());
            let position = to_core(pose.translation);
            let rotation = Quat::from_array(pose.rotation.to_array());
            let axes = Mat3::from_quat(rotation);
            let in_world = |point: Vector| position + axes * to_core(point);
            let corners = |triangle: &Triangle| [in_world(triangle.a), in_world(triangle.b), in_world(triangle.c)];
            let region = *facets.region();
            let wanted = || {
                let [min, max] = region.seen_from(position, rotation).bounds().map(to_parry);
                Aabb::new(min, max)
            };
            let hull_centre = pose.inverse_transform_point(to_parry(facets.hull_centre()));

            let is_solid = shape.is_convex() || shape.as_voxels().is_some();
            if is_solid
                && shape.compute_local_aabb().contains_local_point(hull_centre)
                && shape.contains_local_point(hull_centre)
            {
                return facets.bury();
            }

            let add_polyhedron = |facets: &mut $crate::host::Facets, solid: &ConvexPolyhedron, radius: f32| {
                for face in solid.faces() {
                    let vertices = &solid.vertices_adj_to_face()[face.first_vertex_or_edge as usize..];
                    let corner = |index: usize| in_world(solid.points()[vertices[index] as usize]);
                    for index in 2..face.num_vertices_or_edges as usize {
                        facets.add_triangle([0, index - 1, index].map(corner), radius);
                    }
                }
            };
            let (core, radius) = match shape.as_typed_shape() {
                TypedShape::RoundCuboid(round) => (TypedShape::Cuboid(&round.inner_shape), round.border_radius),
                TypedShape::RoundTriangle(round) => (TypedShape::Triangle(&round.inner_shape), round.border_radius),
                TypedShape::RoundCylinder(round) => (TypedShape::Cylinder(&round.inner_shape), round.border_radius),
                TypedShape::RoundCone(round) => (TypedShape::Cone(&round.inner_shape), round.border_radius),
                TypedShape::RoundConvexPolyhedron(round) => {
                    (TypedShape::ConvexPolyhedron(&round.inner_shape), round.border_radius)
                }
                sharp => (sharp, 0.0),
            };
            match core {
                TypedShape::HalfSpace(half_space) => facets.add_plane(position, rotation * to_core(half_space.normal)),
                TypedShape::Ball(ball) => facets.add_triangle([position; 3], ball.radius),
                TypedShape::Capsule(capsule) => {
                    let ends = capsule.segment;
                    facets.add_triangle([ends.a, ends.b, ends.b].map(in_world), capsule.radius);
                }
                TypedShape::Triangle(triangle) => facets.add_triangle(corners(triangle), radius),
                TypedShape::Cuboid(cuboid) => facets.add_box(position, rotation, to_core(cuboid.half_extents), radius),
                TypedShape::Cylinder(cylinder) => {
                    facets.add_cone(position, rotation, cylinder.half_height, [cylinder.radius; 2], radius);
                }
                TypedShape::Cone(cone) => {
                    facets.add_cone(position, rotation, cone.half_height, [cone.radius, 0.0], radius);
                }
                TypedShape::ConvexPolyhedron(solid) => add_polyhedron(facets, solid, radius),
                TypedShape::TriMesh(mesh) => {
                    let region = region.seen_from(position, rotation);
                    for index in mesh.bvh().leaves(|node| region.may_meet(to_core(node.mins()), to_core(node.maxs()))) {
                        facets.add_mesh_triangle(corners(&mesh.triangle(index)), index);
                    }
                }
                TypedShape::HeightField(field) => {
                    field.map_elements_in_local_aabb(&wanted(), &mut |index, triangle| {
                        facets.add_mesh_triangle(corners(triangle), index);
                    })
                }
                TypedShape::Voxels(voxels) => {
                    let half = 0.5 * to_core(voxels.voxel_size());
                    for voxel in voxels.voxels_intersecting_local_aabb(&wanted()) {
                        if !voxel.state.is_empty() {
                            facets.add_box(in_world(voxel.center), rotation, half, 0.0);
                        }
                    }
                }
                TypedShape::Compound(compound) => {
                    for index in compound.bvh().intersect_aabb(&wanted()) {
                        let (part_pose, part) = &compound.shapes()[index as usize];
                        add_facets(&**part, &(*pose * *part_pose), facets);
                    }
                }
                _ => facets.leave_to_host(),
            }
        }
    };
}
