#include "jolt_shapes.h"

#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>

#include <algorithm>
#include <array>
#include <vector>

using namespace JPH;

namespace {

/// Jolt's plane reaches this many metres each way.
constexpr float plane_extent = 5000;

RefConst<Shape> create(const ShapeSettings &settings) {
    const Shape::ShapeResult result = settings.Create();
    if (result.HasError()) throw std::runtime_error(result.GetError().c_str());
    return result.Get();
}

RefConst<Shape> make_convex(const tb_geometry &geometry) {
    // Jolt rounds a hull inwards, so the points are first spread by the radius.
    Array<Vec3> points;
    for (std::size_t index = 0; index < geometry.point_count; index++) {
        for (const Vec3 axis : {Vec3::sAxisX(), Vec3::sAxisY(), Vec3::sAxisZ()}) {
            points.push_back(to_jolt(geometry.points[index]) + axis * geometry.radius);
            points.push_back(to_jolt(geometry.points[index]) - axis * geometry.radius);
        }
    }
    return create(ConvexHullShapeSettings(points, geometry.radius));
}

/// Jolt collides only with the front of a triangle, so a mesh is made twice, once facing each way.
RefConst<Shape> make_mesh(const tb_geometry &geometry) {
    VertexList points;
    IndexedTriangleList fronts;
    IndexedTriangleList backs;
    for (std::size_t index = 0; index < geometry.point_count; index++) {
        const tb_vec3 point = geometry.points[index];
        points.emplace_back(point.x, point.y, point.z);
    }
    for (std::size_t index = 0; index < geometry.triangle_count; index++) {
        const tb_triangle corners = geometry.triangles[index];
        fronts.emplace_back(corners.a, corners.b, corners.c, 0);
        backs.emplace_back(corners.a, corners.c, corners.b, 0);
    }
    StaticCompoundShapeSettings both;
    both.AddShape(Vec3::sZero(), Quat::sIdentity(), create(MeshShapeSettings(points, std::move(fronts))));
    both.AddShape(Vec3::sZero(), Quat::sIdentity(), create(MeshShapeSettings(points, std::move(backs))));
    return create(both);
}

RefConst<Shape> make_geometry(const tb_geometry &geometry) {
    switch (geometry.kind) {
    case TB_GEOMETRY_BOX: return new BoxShape(0.5F * to_jolt(geometry.size), geometry.radius);
    case TB_GEOMETRY_SPHERE: return new SphereShape(geometry.radius);
    case TB_GEOMETRY_CONVEX: return make_convex(geometry);
    case TB_GEOMETRY_MESH: return make_mesh(geometry);
    default: return new PlaneShape(Plane(Vec3::sAxisY(), 0), nullptr, plane_extent);
    }
}

/// The corners of all the triangles of a shape at a scale, about its centre of mass.
std::vector<tb_vec3> corners_of(const Shape &shape, Vec3Arg scale) {
    constexpr int batch = Shape::cGetTrianglesMinTrianglesRequested;
    Shape::GetTrianglesContext context;
    shape.GetTrianglesStart(context, AABox::sBiggest(), Vec3::sZero(), Quat::sIdentity(), scale);
    std::vector<tb_vec3> corners;
    std::array<Float3, std::size_t{3} * batch> found{};
    while (const int count = shape.GetTrianglesNext(context, batch, found.data())) {
        for (int index = 0; index < 3 * count; index++) corners.push_back(to_tb(Vec3(found[index])));
    }
    return corners;
}

tb_shape *make_copy(const Shape &shape, Vec3Arg scale, const tb_ground &ground) {
    tb_shape_def def{};
    def.grounds = &ground;
    def.ground_count = 1;
    const Vec3 size = shape.GetLocalBounds().GetSize() * scale.Abs();
    std::vector<tb_vec3> corners;
    std::vector<tb_triangle> triangles;
    if (shape.GetSubType() == EShapeSubType::Box) {
        def.geometry.kind = TB_GEOMETRY_BOX;
        def.geometry.size = to_tb(size);
    } else if (shape.GetSubType() == EShapeSubType::Sphere) {
        def.geometry.kind = TB_GEOMETRY_SPHERE;
        def.geometry.radius = 0.5F * size.GetX();
    } else {
        corners = corners_of(shape, scale);
        for (uint32_t first = 0; first < corners.size(); first += 3) triangles.push_back({first, first + 1, first + 2});
        def.geometry.kind = shape.GetType() == EShapeType::Convex ? TB_GEOMETRY_CONVEX : TB_GEOMETRY_MESH;
        def.geometry.points = corners.data();
        def.geometry.point_count = corners.size();
        def.geometry.triangles = triangles.data();
        def.geometry.triangle_count = triangles.size();
    }
    tb_shape *copy = nullptr;
    return tb_shape_create(&def, &copy) == TB_OK ? copy : nullptr;
}

} // namespace

RefConst<Shape> make_jolt_shape(const tb_body_def &def) {
    RefConst<Shape> shape = make_geometry(def.geometry);
    if (def.role != TB_ROLE_VEHICLE) return shape;
    shape = new RotatedTranslatedShape(to_jolt(def.offset), Quat::sIdentity(), shape);
    return new OffsetCenterOfMassShape(shape, -shape->GetCenterOfMass());
}

ShapeCopies::~ShapeCopies() {
    for (const auto &[key, copy] : copies) tb_shape_free(copy.shape);
}

tb_shape *ShapeCopies::find(const TransformedShape &leaf) {
    const Float3 scale = leaf.mShapeScale;
    auto [place, is_new] = copies.try_emplace({leaf.mShape.GetPtr(), scale.x, scale.y, scale.z});
    if (is_new) {
        tb_ground ground{};
        ground.grip = 1;
        place->second = {leaf.mShape, make_copy(*leaf.mShape, Vec3(scale), ground_of ? ground_of(*leaf.mShape) : ground)};
    }
    return place->second.shape;
}

void ShapeCopies::forget_unused() {
    for (auto place = copies.begin(); place != copies.end();) {
        const Shape *original = place->second.original;
        const auto is_of_original = [&](const auto &other) { return other.second.original == original; };
        // The copies of one shape at several scales lie side by side.
        const auto end = std::find_if_not(place, copies.end(), is_of_original);
        const bool is_unused = original->GetRefCount() == std::distance(place, end);
        for (auto copy = place; is_unused && copy != end; ++copy) tb_shape_free(copy->second.shape);
        place = is_unused ? copies.erase(place, end) : end;
    }
}
