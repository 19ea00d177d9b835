#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Trackbound
{
    /// <summary>The tracks of a game's objects, which come, change and go as it runs, as one scene.</summary>
    /// <typeparam name="TOwner">What the game knows a track by.</typeparam>
    public sealed class TrackSet<TOwner> : IDisposable where TOwner : notnull
    {
        private readonly List<(TOwner Owner, TrackDef Def)> wanted = new();
        private List<TOwner> built = new();
        private bool isStale;

        /// <summary>Makes a set that has no tracks.</summary>
        public TrackSet(Axes axes) => Scene = TrackScene.FromTracks(default, null, axes);

        /// <summary>The scene as it was last built.</summary>
        public TrackScene Scene { get; private set; }

        /// <summary>Adds an owner's track, or changes it.</summary>
        public void Set(TOwner owner, TrackDef def)
        {
            var index = wanted.FindIndex(track => track.Owner.Equals(owner));
            if (index < 0) wanted.Add((owner, def));
            else wanted[index] = (owner, def);
            isStale = true;
        }

        /// <summary>Takes an owner's track away.</summary>
        public void Remove(TOwner owner) => isStale |= wanted.RemoveAll(track => track.Owner.Equals(owner)) > 0;

        /// <summary>The id of an owner's track in the scene, or -1 if it has none there.</summary>
        public int IdOf(TOwner owner) => built.IndexOf(owner);

        /// <summary>
        /// Builds a new scene if a track has changed. It then returns each old track's id there, which
        /// <see cref="Simulation.SetTracks"/> and <see cref="Grinder.SetTracks"/> take. Otherwise it returns null.
        /// </summary>
        /// <exception cref="TrackboundException">A track is wrong. The old scene is kept until there is another change.</exception>
        public int[]? Rebuild()
        {
            if (!isStale) return null;
            isStale = false;
            var scene = TrackScene.FromTracks(wanted.Select(track => track.Def).ToArray(), null, Scene.Axes);
            Scene.Dispose();
            Scene = scene;
            var old = built;
            built = wanted.Select(track => track.Owner).ToList();
            return old.Select(IdOf).ToArray();
        }

        /// <inheritdoc/>
        public void Dispose() => Scene.Dispose();
    }
}
