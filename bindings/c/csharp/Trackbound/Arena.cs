#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Trackbound
{
    /// <summary>Memory for the arguments of one call, which the garbage collector never sees.</summary>
    internal unsafe struct Arena
    {
        /// <summary>Each block begins with this many bytes, which hold the address of the block before it.</summary>
        private const int HeaderSize = 16;

        private IntPtr last;

        public T* Allocate<T>(int count) where T : unmanaged
        {
            var block = Marshal.AllocHGlobal(checked((nint)(HeaderSize + (long)count * sizeof(T))));
            *(IntPtr*)block = last;
            last = block;
            return (T*)(block + HeaderSize);
        }

        public T* Copy<T>(ReadOnlySpan<T> items) where T : unmanaged
        {
            var copy = Allocate<T>(items.Length);
            items.CopyTo(new Span<T>(copy, items.Length));
            return copy;
        }

        /// <summary>A text as C has it: in UTF-8, with a zero at its end.</summary>
        public byte* Text(string? text)
        {
            if (text == null) return null;
            if (text.Contains('\0')) throw new ArgumentException("C would take a zero in a text for its end.", nameof(text));
            var size = Encoding.UTF8.GetByteCount(text);
            var copy = Allocate<byte>(size + 1);
            Encoding.UTF8.GetBytes(text, new Span<byte>(copy, size));
            copy[size] = 0;
            return copy;
        }

        public void Free()
        {
            while (last != IntPtr.Zero)
            {
                var block = last;
                last = *(IntPtr*)block;
                Marshal.FreeHGlobal(block);
            }
        }
    }
}
