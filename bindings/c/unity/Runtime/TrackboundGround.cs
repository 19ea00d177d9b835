#nullable enable
using UnityEngine;

namespace Trackbound.Unity
{
    /// <summary>Says what the colliders of this object and of those under it are like to drive on. Without it, they have full grip.</summary>
    [AddComponentMenu("Trackbound/Ground")]
    public sealed class TrackboundGround : MonoBehaviour
    {
        /// <summary>The factor that scales the friction of tyres.</summary>
        [Min(0)] public float grip = 1;

        /// <summary>What the ground adds to the tyres' rolling friction: about 0.05 for grass, and 0.3 for sand.</summary>
        [Min(0)] public float rollingDrag;

        /// <summary>Whether down is into the ground, for a vehicle with a magnet.</summary>
        public bool isMagnetic;

        /// <summary>The tag that wheels report while they stand on the ground.</summary>
        public string wheelTag = "";
    }
}
