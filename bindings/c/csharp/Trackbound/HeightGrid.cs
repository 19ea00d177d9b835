#nullable enable
using System;

namespace Trackbound
{
    /// <summary>A grid of heights. Its rows run from -Z to +Z, and each of those from -X to +X.</summary>
    public sealed unsafe class HeightGrid
    {
        /// <summary>The heights in metres, by their row and then their column.</summary>
        public float[,] Heights { get; set; } = new float[0, 0];

        internal Native.HeightGrid ToNative(ref Arena arena, Axes axes)
        {
            var rows = Heights.GetLength(0);
            var columns = Heights.GetLength(1);
            var copy = arena.Allocate<float>(Heights.Length);
            for (var row = 0; row < rows; row++)
            {
                var source = axes == Axes.RightHanded ? row : rows - 1 - row;
                for (var column = 0; column < columns; column++) copy[row * columns + column] = Heights[source, column];
            }
            return new Native.HeightGrid { Heights = copy, HeightsCount = (nuint)Heights.Length, Columns = (nuint)columns };
        }

        /// <summary>The library gives a height field as its triangles, so a grid that comes from there is empty.</summary>
        internal static HeightGrid FromNative(in Native.HeightGrid raw, Axes axes) =>
            raw.HeightsCount == 0 ? new HeightGrid() : throw new NotSupportedException($"This is a grid in {axes} axes.");
    }
}
