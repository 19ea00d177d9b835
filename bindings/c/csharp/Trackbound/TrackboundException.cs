#nullable enable
using System;

namespace Trackbound
{
    /// <summary>A call was refused. It has changed nothing, unless its status says otherwise.</summary>
    public sealed class TrackboundException : Exception
    {
        internal TrackboundException(ErrorInfo error) : base(error.Message) => Error = error;

        /// <summary>Why the call was refused, with the file and the line if one is at fault.</summary>
        public ErrorInfo Error { get; }
    }

    internal static partial class Native
    {
        private const string LibraryName = "trackbound";

        public static void Check(Status status)
        {
            if (status != Status.Ok) throw new TrackboundException(Library.Error);
        }
    }
}
