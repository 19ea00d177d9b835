#nullable enable
using System.Collections.Generic;

namespace Trackbound
{
    /// <summary>Works out which of the colliders near one vehicle its hull must pass through.</summary>
    internal sealed class HullFilter
    {
        /// <summary>Each collider that has been near in this tick, and does not move or is a vehicle's, with what it is for.</summary>
        private readonly Dictionary<ulong, Role> near = new();
        private HashSet<ulong> ignored = new();
        private HashSet<ulong> wasIgnored = new();

        public bool MeetsTracks { get; set; }

        public bool MeetsScenery { get; set; } = true;

        public bool Ignores(ulong collider) => ignored.Contains(collider);

        public void Note(in ColliderInfo collider, Role role)
        {
            if (collider.Mobility == Mobility.Fixed || role == Role.Vehicle) near[collider.Id] = role;
        }

        /// <summary>Tells a host's engine what has changed for a body since its last step.</summary>
        public void Apply(Host host, ulong body)
        {
            (ignored, wasIgnored) = (wasIgnored, ignored);
            foreach (var pair in near)
            {
                var isMet = pair.Value switch { Role.Vehicle => false, Role.Track => MeetsTracks, _ => MeetsScenery };
                if (isMet) continue;
                ignored.Add(pair.Key);
                if (!wasIgnored.Remove(pair.Key)) Ignore(host, body, pair.Key, true);
            }
            foreach (var collider in wasIgnored) Ignore(host, body, collider, false);
            wasIgnored.Clear();
            near.Clear();
        }

        private static void Ignore(Host host, ulong body, ulong collider, bool isIgnored)
        {
            try
            {
                host.Engine.Ignore(body, collider, isIgnored);
            }
            catch (System.Exception exception)
            {
                host.Keep(exception);
            }
        }
    }
}
