#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Trackbound
{
    /// <summary>Something that the C library owns. Dispose of it when you are done, or else the garbage collector will.</summary>
    public abstract class NativeHandle : SafeHandle
    {
        private protected NativeHandle(IntPtr id, Axes axes) : base(IntPtr.Zero, ownsHandle: true)
        {
            SetHandle(id);
            Axes = axes;
        }

        /// <summary>The axes that this takes and gives values in. What is made from it has the same.</summary>
        public Axes Axes { get; }

        /// <inheritdoc/>
        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>The handle's number. The C library refuses one that has been freed, so it is safe to keep.</summary>
        internal IntPtr Id => handle;

        internal void CheckAxes(Axes wanted)
        {
            if (Axes != wanted) throw new ArgumentException($"This {GetType().Name} is {Axes}, and {wanted} is needed.");
        }
    }
}
