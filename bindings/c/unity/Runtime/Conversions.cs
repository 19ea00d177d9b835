#nullable enable
using UnityEngine;
using Numerics = System.Numerics;

namespace Trackbound.Unity
{
    /// <summary>Turns Unity's values into the library's, and back. The library is left-handed here, so no number changes.</summary>
    public static class Conversions
    {
        /// <summary>The vector as the library takes it.</summary>
        public static Numerics.Vector3 ToNumerics(this Vector3 vector) => new(vector.x, vector.y, vector.z);

        /// <summary>The rotation as the library takes it.</summary>
        public static Numerics.Quaternion ToNumerics(this Quaternion rotation) => new(rotation.x, rotation.y, rotation.z, rotation.w);

        /// <summary>The matrix as the library takes it. .NET's has in its rows what Unity's has in its columns.</summary>
        public static Numerics.Matrix4x4 ToNumerics(this Matrix4x4 matrix) => new(
            matrix.m00, matrix.m10, matrix.m20, matrix.m30,
            matrix.m01, matrix.m11, matrix.m21, matrix.m31,
            matrix.m02, matrix.m12, matrix.m22, matrix.m32,
            matrix.m03, matrix.m13, matrix.m23, matrix.m33);

        /// <summary>The vector as Unity takes it.</summary>
        public static Vector3 ToUnity(this Numerics.Vector3 vector) => new(vector.X, vector.Y, vector.Z);

        /// <summary>The rotation as Unity takes it.</summary>
        public static Quaternion ToUnity(this Numerics.Quaternion rotation) => new(rotation.X, rotation.Y, rotation.Z, rotation.W);

        /// <summary>Makes a mesh of Unity's. Whoever calls this must destroy it.</summary>
        internal static Mesh ToMesh(Numerics.Vector3[] points, Triangle[] triangles)
        {
            var indices = new int[3 * triangles.Length];
            for (var i = 0; i < triangles.Length; i++)
            {
                indices[3 * i] = (int)triangles[i].A;
                indices[3 * i + 1] = (int)triangles[i].B;
                indices[3 * i + 2] = (int)triangles[i].C;
            }
            return new Mesh
            {
                indexFormat = UnityEngine.Rendering.IndexFormat.UInt32,
                vertices = System.Array.ConvertAll(points, ToUnity),
                triangles = indices,
            };
        }
    }
}
