#nullable enable
using System.Collections.Generic;
using System.Numerics;

namespace Trackbound
{
    /// <summary>A game's own physics engine, as a <see cref="Host"/> needs it. All is in the simulation's axes.</summary>
    /// <remarks>To keep hulls from colliding with what they must not, override either <see cref="Filter"/> or <see cref="Ignore"/>.</remarks>
    public abstract class Engine
    {
        /// <summary>Makes a body, which the simulation knows by this id.</summary>
        public abstract void Add(ulong body, BodyDef def, in Body state);

        /// <summary>Gives a body new shapes and a new mass, and leaves it moving as it is.</summary>
        public abstract void Reshape(ulong body, BodyDef def);

        /// <summary>Takes a body away.</summary>
        public abstract void Remove(ulong body);

        /// <summary>Puts a body at a pose.</summary>
        public abstract void Place(ulong body, in Body state);

        /// <summary>Gives a body new velocities.</summary>
        public abstract void Move(ulong body, in Body state);

        /// <summary>Gives the pose and the velocities of a body that was added, and that can move.</summary>
        public abstract Body Read(ulong body);

        /// <summary>Applies a force in newtons to any dynamic body, at a point, for the next step.</summary>
        public abstract void Push(ulong body, Vector3 force, Vector3 point);

        /// <summary>
        /// Adds to a list every collider that may reach into a box and that the asker collides with, but no trigger. It does no
        /// harm to add others that are near. For <see cref="Ignore"/>, the simulation's own bodies must be among them.
        /// </summary>
        public abstract void Overlap(in Overlap query, List<ColliderInfo> found);

        /// <summary>Casts a probe at an opaque collider, and says whether that was hit.</summary>
        public virtual bool Cast(in Probe probe, ref Hit hit) => false;

        /// <summary>Says whether two vehicles' bodies that are about to touch may bump.</summary>
        public virtual bool CanBump(ulong first, ulong second) => true;

        /// <summary>
        /// Says whether a vehicle's hull collides with the tracks' meshes, and with all other fixed colliders. It never collides
        /// with another vehicle's. At first it meets scenery and no track.
        /// </summary>
        public virtual void Filter(ulong body, bool meetsTracks, bool meetsScenery) { }

        /// <summary>
        /// Has a vehicle's hull pass through one collider, or collide with it again. This is for an engine that cannot filter by
        /// kind. The collider may have been destroyed.
        /// </summary>
        public virtual void Ignore(ulong body, ulong collider, bool isIgnored) { }
    }
}
