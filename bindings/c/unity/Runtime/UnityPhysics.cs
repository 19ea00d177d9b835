#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Trackbound.Unity
{
    /// <summary>Unity's default physics scene, as the host of a simulation that has tracks and vehicles, and no props.</summary>
    internal sealed class UnityPhysics : Engine, IDisposable
    {
        /// <summary>The friction of a collider that has no material.</summary>
        private const float DefaultFriction = 0.6f;

        private readonly Dictionary<ulong, HostedBody> bodies = new();
        /// <summary>The id of the body that each object is. An object may still have the component of one that was removed.</summary>
        private readonly Dictionary<Transform, ulong> holders = new();
        /// <summary>Each collider that a vehicle has come near, with its id and the copy of its shape.</summary>
        private readonly Dictionary<Collider, (ulong Id, ColliderCopy Copy)> known = new();
        private readonly Dictionary<ulong, Collider> colliders = new();
        /// <summary>The id of each of the game's rigid bodies.</summary>
        private readonly Dictionary<Rigidbody, ulong> bodyIds = new();
        /// <summary>Each of the game's rigid bodies, with the last of its colliders to be found.</summary>
        private readonly Dictionary<ulong, (Rigidbody Body, Collider Collider)> gameBodies = new();
        /// <summary>The colliders that were inactive when a hull was to stop ignoring them, so that Unity could not be told.</summary>
        private readonly HashSet<(ulong Body, ulong Collider)> leftIgnored = new();
        private Collider[] near = new Collider[64];
        private RaycastHit[] hits = new RaycastHit[16];
        private ulong lastId;

        public UnityPhysics(Simulation simulation) => Host = new Host(simulation, this);

        public Host Host { get; }

        /// <summary>The game's rigid bodies that the next vehicle and its trailers are to be, in order.</summary>
        public Queue<Rigidbody> Waiting { get; } = new();

        public static Mobility MobilityOf(Collider collider)
        {
            var body = collider.attachedRigidbody;
            var movesByItself = collider is CharacterController || collider.attachedArticulationBody != null;
            if (body == null) return movesByItself ? Mobility.Kinematic : Mobility.Fixed;
            return body.isKinematic ? Mobility.Kinematic : Mobility.Dynamic;
        }

        public override void Add(ulong body, BodyDef def, in Body state)
        {
            var own = def.Role == Role.Vehicle && Waiting.Count > 0 ? Waiting.Dequeue() : null;
            bodies[body] = HostedBody.Make(Host, body, def, state, own);
            holders[bodies[body].Holder] = body;
        }

        public override void Reshape(ulong body, BodyDef def) => Mend(body).Reshape(def);

        public override void Remove(ulong body)
        {
            if (!bodies.Remove(body, out var removed)) return;
            holders.Remove(removed.Holder);
            leftIgnored.RemoveWhere(pair => pair.Body == body);
            removed.Remove();
        }

        public override void Place(ulong body, in Body state) => Mend(body).Place(state);

        public override void Move(ulong body, in Body state) => Mend(body).Move(state);

        public override Body Read(ulong body) => Mend(body).Read();

        public override void Push(ulong body, System.Numerics.Vector3 force, System.Numerics.Vector3 point)
        {
            var pushed = bodies.TryGetValue(body, out var hosted) ? hosted.Rigidbody : gameBodies.GetValueOrDefault(body).Body;
            if (pushed != null) pushed.AddForceAtPosition(force.ToUnity(), point.ToUnity());
        }

        public override void Ignore(ulong body, ulong collider, bool isIgnored)
        {
            if (!colliders.TryGetValue(collider, out var other) || other == null) return;
            if (!IsActive(other))
            {
                leftIgnored.Add((body, collider));
                return;
            }
            foreach (var own in bodies[body].Colliders)
            {
                // Unity has one flag for a pair, which two vehicles share.
                if (IsActive(own)) Physics.IgnoreCollision(own, other, isIgnored || IsIgnoredBy(other, own));
            }
        }

        public override bool CanBump(ulong first, ulong second) =>
            !Physics.GetIgnoreLayerCollision(bodies[first].gameObject.layer, bodies[second].gameObject.layer);

        public override void Overlap(in Overlap query, List<ColliderInfo> found)
        {
            var asker = bodies.TryGetValue(query.Asker, out var hosted) ? hosted.Collider : gameBodies[query.Asker].Collider;
            if (!IsActive(asker)) return;
            var (centre, halfSize) = (query.Centre.ToUnity(), query.HalfSize.ToUnity());
            int count;
            while ((count = Physics.OverlapBoxNonAlloc(centre, halfSize, near, Quaternion.identity, Physics.AllLayers, QueryTriggerInteraction.Ignore)) == near.Length)
            {
                near = new Collider[2 * near.Length];
            }
            foreach (var collider in near.AsSpan(0, count))
            {
                if (collider == asker || Physics.GetIgnoreLayerCollision(asker.gameObject.layer, collider.gameObject.layer)) continue;
                var (id, copy) = Find(collider);
                if (!IsIgnoredByGame(query.Asker, asker, id, collider)) found.Add(Describe(collider, id, copy));
            }
        }

        public override bool Cast(in Probe probe, ref Hit hit)
        {
            var collider = colliders[probe.Collider];
            var ray = new Ray(probe.Origin.ToUnity(), probe.Direction.ToUnity());
            var isHit = probe.Radius == 0 ? collider.Raycast(ray, out var found, probe.Reach) : CastSphere(collider, ray, probe, out found);
            hit.Distance = found.distance;
            hit.Normal = found.normal.ToNumerics();
            return isHit;
        }

        /// <summary>Frees what is kept of the colliders and the rigid bodies that the game has destroyed.</summary>
        public void ForgetDestroyed()
        {
            foreach (var pair in known.Where(pair => pair.Key == null).ToArray())
            {
                pair.Value.Copy.Dispose();
                known.Remove(pair.Key);
                colliders.Remove(pair.Value.Id);
            }
            foreach (var pair in bodyIds.Where(pair => pair.Key == null).ToArray())
            {
                bodyIds.Remove(pair.Key);
                gameBodies.Remove(pair.Value);
            }
            leftIgnored.RemoveWhere(pair => !colliders.ContainsKey(pair.Collider));
        }

        /// <summary>Whether the game has destroyed a collider that a vehicle had come near.</summary>
        public bool HasDestroyed()
        {
            foreach (var collider in known.Keys)
            {
                if (collider == null) return true;
            }
            return false;
        }

        public void Dispose()
        {
            foreach (var pair in known.Values) pair.Copy.Dispose();
            foreach (var body in bodies.Keys.ToArray()) Remove(body);
        }

        private static bool IsActive(Collider collider) => collider != null && collider.enabled && collider.gameObject.activeInHierarchy;

        /// <summary>Gives a body. One that the game has destroyed is made again, since no tick could be run without it.</summary>
        private HostedBody Mend(ulong body)
        {
            var hosted = bodies[body];
            if (!hosted.IsBroken) return hosted;
            Remove(body);
            bodies[body] = HostedBody.Make(Host, body, hosted.Def, hosted.State, hosted.Rigidbody);
            holders[bodies[body].Holder] = body;
            return bodies[body];
        }

        /// <summary>Finds the body of the simulation's that a collider is part of, if there is one.</summary>
        private bool TryGetHosted(Collider collider, out ulong id)
        {
            // A track's collider is on a child of its body, and a vehicle's colliders are all on its rigid body.
            var body = collider.attachedRigidbody;
            var holder = body != null ? body.transform : collider.transform.parent;
            id = 0;
            return holder != null && holders.TryGetValue(holder, out id);
        }

        /// <summary>Whether one collider is a vehicle's, whose hull has been told to ignore the other.</summary>
        private bool IsIgnoredBy(Collider collider, Collider other) =>
            TryGetHosted(collider, out var body) && known.TryGetValue(other, out var entry) && Host.Ignores(body, entry.Id);

        /// <summary>Whether the game has two colliders ignore each other. This first puts right what the host has asked for them.</summary>
        private bool IsIgnoredByGame(ulong body, Collider asker, ulong id, Collider collider)
        {
            var isIgnoredByHost = Host.Ignores(body, id);
            var isIgnored = Physics.GetIgnoreCollision(asker, collider);
            if (leftIgnored.Remove((body, id)) || (isIgnoredByHost && !isIgnored))
            {
                Ignore(body, id, isIgnoredByHost);
                return false;
            }
            return isIgnored && !isIgnoredByHost && !IsIgnoredBy(collider, asker);
        }

        private (ulong Id, ColliderCopy Copy) Find(Collider collider)
        {
            if (known.TryGetValue(collider, out var entry)) return entry;
            colliders[++lastId] = collider;
            return known[collider] = (lastId, new ColliderCopy(collider));
        }

        private ColliderInfo Describe(Collider collider, ulong id, ColliderCopy copy)
        {
            var body = collider.attachedRigidbody;
            var material = collider.sharedMaterial;
            var info = new ColliderInfo
            {
                Id = id,
                Body = id,
                Layers = 1u << collider.gameObject.layer,
                Friction = material != null ? material.staticFriction : DefaultFriction,
                Mobility = MobilityOf(collider),
            };
            if (TryGetHosted(collider, out var hosted))
            {
                info.Body = hosted;
                return info;
            }
            copy.Describe(ref info);
            if (body != null) DescribeBody(body, collider, ref info);
            return info;
        }

        private void DescribeBody(Rigidbody body, Collider collider, ref ColliderInfo info)
        {
            if (!bodyIds.ContainsKey(body)) bodyIds[body] = ++lastId;
            info.Body = bodyIds[body];
            gameBodies[info.Body] = (body, collider);
            info.CentreOfMass = body.worldCenterOfMass.ToNumerics();
            info.Velocity = body.linearVelocity.ToNumerics();
            info.AngularVelocity = body.angularVelocity.ToNumerics();
            info.InertiaRotation = (body.rotation * body.inertiaTensorRotation).ToNumerics();
            info.Inertia = body.inertiaTensor.ToNumerics();
            info.Mass = body.mass;
            info.IsConstrained = body.constraints != RigidbodyConstraints.None || body.TryGetComponent(out Joint _);
        }

        /// <summary>Unity casts a sphere only at the whole scene, so this picks one collider out of all that are hit.</summary>
        private bool CastSphere(Collider collider, Ray ray, in Probe probe, out RaycastHit found)
        {
            var layer = 1 << collider.gameObject.layer;
            int count;
            while ((count = Physics.SphereCastNonAlloc(ray, probe.Radius, hits, probe.Reach, layer, QueryTriggerInteraction.Ignore)) == hits.Length)
            {
                hits = new RaycastHit[2 * hits.Length];
            }
            foreach (var hit in hits.AsSpan(0, count))
            {
                found = hit;
                // A sphere that begins inside a collider is said to hit it at no distance, and has no true normal.
                if (hit.collider == collider && hit.distance > 0) return true;
            }
            found = default;
            return false;
        }
    }
}
