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
    /// <remarks>Values are changed in place, since Mono is slow to make and copy vectors.</remarks>
    internal static partial class Mirror
    {
        public static Vector3 Spin(Axes axes, Vector3 spin)
        {
            if (axes == Axes.LeftHanded) FlipSpin(ref spin);
            return spin;
        }

        private static void Flip(ref Vector3 vector) => vector.Z = -vector.Z;

        /// <summary>A turn goes the other way in a mirror, so its axis is mirrored and then reversed.</summary>
        private static void FlipSpin(ref Vector3 spin) => (spin.X, spin.Y) = (-spin.X, -spin.Y);

        private static void Flip(ref Quaternion rotation) => (rotation.X, rotation.Y) = (-rotation.X, -rotation.Y);

        private static void Flip(ref Triangle triangle) => (triangle.B, triangle.C) = (triangle.C, triangle.B);
    }
}
