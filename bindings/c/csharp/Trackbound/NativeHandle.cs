#nullable enable
using System;
using System.Collections.Concurrent;
using System.Runtime.InteropServices;

namespace Trackbound
{
    /// <summary>Something that the C library owns. Dispose of it when you are done, or else the garbage collector will.</summary>
    public abstract class NativeHandle : SafeHandle
    {
        /// <summary>The handles whose numbers are in structs, where the garbage collector cannot see them.</summary>
        private static readonly ConcurrentDictionary<long, NativeHandle> Lent = new();

        private protected NativeHandle(IntPtr id, Axes axes) : base(IntPtr.Zero, ownsHandle: true)
        {
            SetHandle(id);
            Axes = axes;
        }

        /// <summary>The axes that this takes and gives values in. What is made from it has the same.</summary>
        public Axes Axes { get; }

        /// <inheritdoc/>
        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>Refuses the handle that has been lent by this number, if it has other axes than those that are wanted.</summary>
        internal static void CheckAxes(IntPtr id, Axes wanted)
        {
            if (Lent.TryGetValue((long)id, out var lent)) lent.CheckAxes(wanted);
        }

        /// <summary>Gives the handle's number for a struct to hold. From then on it lasts until it is disposed of.</summary>
        internal IntPtr Lend()
        {
            if (!IsClosed && !Lent.ContainsKey((long)handle)) Lent[(long)handle] = this;
            return handle;
        }

        /// <inheritdoc/>
        protected override void Dispose(bool disposing)
        {
            Lent.TryRemove((long)handle, out _);
            base.Dispose(disposing);
        }

        internal void CheckAxes(Axes wanted)
        {
            if (Axes != wanted) throw new ArgumentException($"This {GetType().Name} is {Axes}, and {wanted} is needed.");
        }
    }
}
