#nullable enable
using System;
using System.Collections.Concurrent;
using System.Runtime.InteropServices;

namespace Trackbound
{
    /// <summary>Makes strings of C's text.</summary>
    internal static unsafe class Texts
    {
        private static readonly ConcurrentDictionary<long, string?> LastingCopies = new();

        public static string? Copy(byte* text) => text == null ? null : Marshal.PtrToStringUTF8((IntPtr)text);

        /// <summary>Text that lasts as long as the library is copied only once, so reading a tag allocates nothing.</summary>
        public static string? Lasting(byte* text) => LastingCopies.GetOrAdd((long)text, address => Copy((byte*)address));
    }
}
