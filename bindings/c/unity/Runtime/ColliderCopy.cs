#nullable enable
using System;
using System.Linq;
using UnityEngine;

namespace Trackbound.Unity
{
    /// <summary>The library's copy of one collider's shape, which is made again whenever that changes.</summary>
    internal sealed class ColliderCopy : IDisposable
    {
        /// <summary>The scale of something that turns is rounded anew each time, by less than this part of itself.</summary>
        private const float ScaleRounding = 1e-5f;

        private readonly Collider collider;
        private readonly TrackboundGround? ground;
        private Shape? shape;
        private (Vector3 Scale, Vector3 Size, UnityEngine.Object? Source) madeOf;
        private (float Grip, float RollingDrag, bool IsMagnetic, string? Tag) madeOn;

        public ColliderCopy(Collider collider)
        {
            this.collider = collider;
            ground = collider.GetComponentInParent<TrackboundGround>();
        }

        /// <summary>Fills in the shape and the pose of a collider's description.</summary>
        public void Describe(ref ColliderInfo info)
        {
            var transform = collider.transform;
            var (centre, size, source) = Measure();
            var scale = transform.lossyScale;
            var isRescaled = (scale - madeOf.Scale).sqrMagnitude > ScaleRounding * ScaleRounding * scale.sqrMagnitude;
            var of = (isRescaled ? scale : madeOf.Scale, size, source);
            var on = ground == null ? (1f, 0f, false, null) : (ground.grip, ground.rollingDrag, ground.isMagnetic, (string?)ground.wheelTag);
            if (shape == null || of != madeOf || on != madeOn)
            {
                Dispose();
                (madeOf, madeOn) = (of, on);
                shape = MakeShape();
            }
            info.SetShape(shape);
            // A terrain is neither turned nor scaled by its transform.
            var isTerrain = collider is TerrainCollider;
            var position = isTerrain ? transform.position + centre : transform.TransformPoint(centre);
            var rotation = isTerrain ? Quaternion.identity : transform.rotation;
            var body = collider.attachedRigidbody;
            if (body != null && !isTerrain)
            {
                // A transform lags behind a rigid body that is interpolated, or that a script has placed since the last step.
                var turn = body.rotation * Quaternion.Inverse(body.transform.rotation);
                position = body.position + turn * (position - body.transform.position);
                rotation = turn * rotation;
            }
            info.Pose.Position = position.ToNumerics();
            info.Pose.Rotation = rotation.ToNumerics();
        }

        public void Dispose()
        {
            shape?.Dispose();
            shape = null;
        }

        /// <summary>The middle of the collider in its own frame, the numbers that its shape depends on, and its asset.</summary>
        private (Vector3 Centre, Vector3 Size, UnityEngine.Object? Source) Measure() => collider switch
        {
            BoxCollider box => (box.center, box.size, null),
            SphereCollider sphere => (sphere.center, new Vector3(sphere.radius, 0, 0), null),
            CapsuleCollider capsule => (capsule.center, new Vector3(capsule.radius, capsule.height, capsule.direction), null),
            MeshCollider mesh when mesh.sharedMesh != null =>
                (Vector3.zero, new Vector3(mesh.sharedMesh.vertexCount, mesh.sharedMesh.bounds.size.sqrMagnitude, mesh.convex ? 1 : 0), mesh.sharedMesh),
            TerrainCollider { terrainData: var data } when data != null => (new Vector3(data.size.x, 0, data.size.z) / 2, data.size, data),
            _ => (Vector3.zero, Vector3.zero, null),
        };

        private Shape MakeShape()
        {
            var tag = string.IsNullOrEmpty(madeOn.Tag) ? null : madeOn.Tag;
            var grounds = new[] { new Ground { Grip = madeOn.Grip, RollingDrag = madeOn.RollingDrag, IsMagnetic = madeOn.IsMagnetic, Tag = tag } };
            try
            {
                return Shape.Create(new ShapeDef { Geometry = ReadGeometry(), Grounds = grounds }, Axes.LeftHanded);
            }
            catch (TrackboundException exception)
            {
                Debug.LogWarning($"Trackbound cannot copy this collider, so it is not smoothed: {exception.Error.Cause}", collider);
                return Shape.Create(new ShapeDef { Geometry = { Kind = GeometryKind.Opaque }, Grounds = grounds }, Axes.LeftHanded);
            }
        }

        private Geometry ReadGeometry()
        {
            var scale = madeOf.Scale.ToNumerics();
            var stretch = System.Numerics.Vector3.Abs(scale);
            switch (collider)
            {
                case BoxCollider box:
                    return new Geometry { Kind = GeometryKind.Box, Size = System.Numerics.Vector3.Abs(box.size.ToNumerics() * scale) };
                case SphereCollider sphere:
                    return new Geometry { Kind = GeometryKind.Sphere, Radius = sphere.radius * Math.Max(stretch.X, Math.Max(stretch.Y, stretch.Z)) };
                case CapsuleCollider capsule:
                    return Geometry.ScaledCapsule(capsule.radius, capsule.height, capsule.direction, scale);
                case MeshCollider { sharedMesh: var mesh } own when mesh != null && mesh.isReadable:
                    var indices = mesh.triangles;
                    // A scale that mirrors the mesh would turn its triangles inside out.
                    if (scale.X * scale.Y * scale.Z < 0) Array.Reverse(indices);
                    Triangle At(int i) => new() { A = (uint)indices[3 * i], B = (uint)indices[3 * i + 1], C = (uint)indices[3 * i + 2] };
                    return new Geometry
                    {
                        Kind = own.convex ? GeometryKind.Convex : GeometryKind.Mesh,
                        Points = Array.ConvertAll(mesh.vertices, vertex => vertex.ToNumerics() * scale),
                        Triangles = Enumerable.Range(0, indices.Length / 3).Select(At).ToArray(),
                    };
                case MeshCollider:
                    Debug.LogWarning("Turn on Read/Write for this collider's mesh, so that Trackbound can smooth it.", collider);
                    break;
                // A terrain's trees are part of its collider, so a hull that passed through that would pass through them.
                case TerrainCollider { terrainData: var data } when data != null && data.treeInstanceCount == 0 && !HasHoles(data):
                    var heights = data.GetHeights(0, 0, data.heightmapResolution, data.heightmapResolution);
                    var height = data.size.y;
                    for (var row = 0; row < heights.GetLength(0); row++)
                    {
                        for (var column = 0; column < heights.GetLength(1); column++) heights[row, column] *= height;
                    }
                    return new Geometry { Kind = GeometryKind.HeightField, Size = data.size.ToNumerics(), Grid = { Heights = heights } };
            }
            return new Geometry { Kind = GeometryKind.Opaque };
        }

        private static bool HasHoles(TerrainData data) =>
            data.GetHoles(0, 0, data.holesResolution, data.holesResolution).Cast<bool>().Contains(false);
    }
}
