#nullable enable
using System;
using UnityEngine;

namespace Trackbound.Unity
{
    /// <summary>Lets a game's own character catch and ride the rails. The character's controller calls <see cref="Step"/>.</summary>
    [AddComponentMenu("Trackbound/Grinder")]
    public sealed class TrackboundGrinder : MonoBehaviour
    {
        private const int MostEvents = 16;

        /// <summary>Changes to the grinder's settings as TOML. They are read when it is enabled.</summary>
        [TextArea(2, 20)] public string settings = "";

        private readonly GrinderEvent[] events = new GrinderEvent[MostEvents];

        /// <summary>Raised in a step, for each thing that happened in it.</summary>
        public event Action<GrinderEvent>? EventOccurred;

        /// <summary>The grinder itself, while the component is enabled.</summary>
        public Grinder? Grinder { get; private set; }

        /// <summary>
        /// Runs one step for a rider, whose feet are at this object and who faces its +Z. If the result is on a rail, move the
        /// character to its position, and give it that velocity.
        /// </summary>
        public Grind Step(Rider rider, float seconds)
        {
            if (Grinder == null) return default;
            rider.Position = transform.position.ToNumerics();
            rider.Facing = transform.forward.ToNumerics();
            rider.Gravity = Physics.gravity.ToNumerics();
            var grind = Grinder.Step(rider, seconds);
            foreach (var happened in events.AsSpan(0, Grinder.GetEvents(events))) EventOccurred?.Invoke(happened);
            return grind;
        }

        private void OnEnable()
        {
            Grinder = Grinder.Create(TrackboundWorld.Instance.Tracks.Scene, settings);
            TrackboundWorld.Instance.TracksChanged += OnTracksChanged;
        }

        private void OnDisable()
        {
            if (TrackboundWorld.Existing is { } world) world.TracksChanged -= OnTracksChanged;
            Grinder?.Dispose();
            Grinder = null;
        }

        private void OnTracksChanged(int[] newIds) => Grinder?.SetTracks(TrackboundWorld.Instance.Tracks.Scene, newIds);
    }
}
