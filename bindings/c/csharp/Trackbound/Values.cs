#nullable enable
using System.Numerics;

namespace Trackbound
{
    public sealed partial class Ground
    {
        /// <summary>Makes ground that has full grip.</summary>
        public Ground() => Grip = 1;
    }

    public partial struct Scales
    {
        /// <summary>The scales that change nothing.</summary>
        public static Scales One => new() { Grip = 1, Power = 1, Drag = 1, Speed = 1, OffRoad = 1 };
    }

    public partial struct Body
    {
        /// <summary>The world's position for a point that is given in the body's own frame.</summary>
        public readonly Vector3 ToWorld(Vector3 point) => Position + Vector3.Transform(point, Rotation);
    }

    public partial struct ColliderInfo
    {
        internal readonly void CheckAxes(Axes wanted) => NativeHandle.CheckAxes(shape, wanted);
    }

    public partial struct Knot
    {
        /// <summary>
        /// The knot in the world for one of Unity's <c>BezierKnot</c>s. That has its tangents in the frame of its rotation, whose
        /// +Y is up.
        /// </summary>
        /// <param name="position">The knot's position in its container.</param>
        /// <param name="tangentIn">The tangent that leads into the knot.</param>
        /// <param name="tangentOut">The tangent that leads out of the knot.</param>
        /// <param name="rotation">The knot's rotation in its container.</param>
        /// <param name="containerToWorld">The container's transform, with its scale.</param>
        /// <param name="containerRotation">The container's rotation in the world, which is all that Unity applies to an up.</param>
        public static Knot FromUnity(
            Vector3 position,
            Vector3 tangentIn,
            Vector3 tangentOut,
            Quaternion rotation,
            in Matrix4x4 containerToWorld,
            Quaternion containerRotation) => new()
            {
                Position = Vector3.Transform(position, containerToWorld),
                HandleIn = Vector3.TransformNormal(Vector3.Transform(tangentIn, rotation), containerToWorld),
                HandleOut = Vector3.TransformNormal(Vector3.Transform(tangentOut, rotation), containerToWorld),
                Up = Vector3.Transform(Vector3.UnitY, containerRotation * rotation),
            };
    }

    public sealed partial class Geometry
    {
        /// <summary>
        /// A capsule about the origin, as Unity's <c>CapsuleCollider</c> gives one. Its whole height lies along the axis that has
        /// this index, and it stays round under any scale.
        /// </summary>
        public static Geometry ScaledCapsule(float radius, float height, int axis, Vector3 scale)
        {
            var along = axis switch { 0 => Vector3.UnitX, 1 => Vector3.UnitY, _ => Vector3.UnitZ };
            var across = Vector3.Abs(scale) * (Vector3.One - along);
            radius *= System.MathF.Max(across.X, System.MathF.Max(across.Y, across.Z));
            var end = along * System.MathF.Max(0.5f * height * Vector3.Dot(Vector3.Abs(scale), along) - radius, 0);
            return new Geometry { Kind = GeometryKind.Capsule, Radius = radius, Points = new[] { -end, end } };
        }
    }
}
