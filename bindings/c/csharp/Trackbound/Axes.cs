#nullable enable
using System.Numerics;

namespace Trackbound
{
    /// <summary>The axes that a game gives and is given every position, direction, rotation and mesh in.</summary>
    /// <remarks>
    /// Left and right are the same in both, so a track looks the same. Files and TOML are always right-handed.
    /// </remarks>
    public enum Axes
    {
        /// <summary>+X is right, +Y is up and -Z is forward, as in the library itself, Godot and glTF.</summary>
        RightHanded,

        /// <summary>+X is right, +Y is up and +Z is forward, as in Unity. A triangle's corners run clockwise.</summary>
        LeftHanded,
    }

    /// <summary>Changes values between a game's axes and the library's. The change is its own inverse.</summary>
    internal static partial class Mirror
    {
        public static Vector3 Of(Axes axes, Vector3 vector) =>
            axes == Axes.RightHanded ? vector : new Vector3(vector.X, vector.Y, -vector.Z);

        /// <summary>A turn goes the other way in a mirror, so its axis is mirrored and then reversed.</summary>
        public static Vector3 Spin(Axes axes, Vector3 spin) =>
            axes == Axes.RightHanded ? spin : new Vector3(-spin.X, -spin.Y, spin.Z);

        public static Quaternion Of(Axes axes, Quaternion rotation) =>
            new(Spin(axes, new Vector3(rotation.X, rotation.Y, rotation.Z)), rotation.W);

        public static Triangle Of(Axes axes, Triangle triangle) =>
            axes == Axes.RightHanded ? triangle : new Triangle { A = triangle.A, B = triangle.C, C = triangle.B };
    }
}
