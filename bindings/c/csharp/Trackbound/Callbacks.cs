#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Trackbound
{
    /// <summary>Marks a method that C calls. Unity's and Mono's ahead-of-time compilers know the attribute by its name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    /// <summary>The static methods that the C library calls, and that pass its questions to the host whose half tick it is.</summary>
    internal static unsafe class Callbacks
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate nuint OverlapFunction(IntPtr user, Overlap* query, ColliderInfo* colliders, nuint capacity);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte CastFunction(IntPtr user, Probe* probe, Hit* hit);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte CanBumpFunction(IntPtr user, ulong first, ulong second);

        // These keep the delegates from being collected while C has pointers to them.
        private static readonly OverlapFunction OverlapDelegate = Overlap;
        private static readonly CastFunction CastDelegate = Cast;
        private static readonly CanBumpFunction CanBumpDelegate = CanBump;

        public static readonly EngineCallbacks Table = new()
        {
            Overlap = Marshal.GetFunctionPointerForDelegate(OverlapDelegate),
            Cast = Marshal.GetFunctionPointerForDelegate(CastDelegate),
            CanBump = Marshal.GetFunctionPointerForDelegate(CanBumpDelegate),
        };

        [ThreadStatic]
        private static Host? host;

        /// <summary>Has a host answer on this thread, until <see cref="Finish"/>.</summary>
        public static void Start(Host answering)
        {
            if (host != null) throw new InvalidOperationException("An engine may not run a tick while it answers in another.");
            host = answering;
        }

        public static void Finish() => host = null;

        [MonoPInvokeCallback(typeof(OverlapFunction))]
        private static nuint Overlap(IntPtr user, Overlap* query, ColliderInfo* colliders, nuint capacity)
        {
            try
            {
                var axes = host!.Simulation.Axes;
                List<ColliderInfo> found = host.Overlap(Mirror.Of(axes, *query));
                for (var i = 0; i < found.Count && (nuint)i < capacity; i++) colliders[i] = Mirror.Of(axes, found[i]);
                return (nuint)found.Count;
            }
            catch (Exception exception)
            {
                return Keep(exception);
            }
        }

        [MonoPInvokeCallback(typeof(CastFunction))]
        private static byte Cast(IntPtr user, Probe* probe, Hit* hit)
        {
            try
            {
                var axes = host!.Simulation.Axes;
                if (!host.Engine.Cast(Mirror.Of(axes, *probe), ref *hit)) return 0;
                *hit = Mirror.Of(axes, *hit);
                return 1;
            }
            catch (Exception exception)
            {
                return Keep(exception);
            }
        }

        [MonoPInvokeCallback(typeof(CanBumpFunction))]
        private static byte CanBump(IntPtr user, ulong first, ulong second)
        {
            try
            {
                return host!.Engine.CanBump(first, second) ? (byte)1 : (byte)0;
            }
            catch (Exception exception)
            {
                return Keep(exception);
            }
        }

        /// <summary>Keeps an exception, which must not go through C, and gives the answer that stands for nothing.</summary>
        private static byte Keep(Exception exception)
        {
            host!.Keep(exception);
            return 0;
        }
    }
}
