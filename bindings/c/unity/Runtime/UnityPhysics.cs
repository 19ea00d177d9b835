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
        /// <summary>Each collider that a vehicle has come near, with its id and the copy of its shape.</summary>
        private readonly Dictionary<Collider, (ulong Id, ColliderCopy Copy)> known = new();
        private readonly Dictionary<ulong, Collider> colliders = new();
        /// <summary>The id of each of the game's rigid bodies, which is that of the first of its colliders to be found.</summary>
        private readonly Dictionary<Rigidbody, ulong> bodyIds = new();
        private readonly Dictionary<ulong, Rigidbody> gameBodies = new();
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
            if (body == null) return Mobility.Fixed;
            return body.isKinematic ? Mobility.Kinematic : Mobility.Dynamic;
        }

        public override void Add(ulong body, BodyDef def, in Body state)
        {
            bodies[body] = HostedBody.Make(Host, body, def, def.Role == Role.Vehicle && Waiting.Count > 0 ? Waiting.Dequeue() : null);
            Place(body, state);
            Move(body, state);
        }

        public override void Reshape(ulong body, BodyDef def) => bodies[body].Reshape(def);

        public override void Remove(ulong body)
        {
            if (bodies.Remove(body, out var removed) && removed != null) removed.Remove();
        }

        public override void Place(ulong body, in Body state) => bodies[body].Place(state);

        public override void Move(ulong body, in Body state) => bodies[body].Move(state);

        public override Body Read(ulong body) => bodies[body].Read();

        public override void Push(ulong body, System.Numerics.Vector3 force, System.Numerics.Vector3 point) =>
            gameBodies[body].AddForceAtPosition(force.ToUnity(), point.ToUnity());

        public override void Ignore(ulong body, ulong collider, bool isIgnored)
        {
            if (!colliders.TryGetValue(collider, out var other) || !IsActive(other)) return;
            foreach (var own in bodies[body].Colliders)
            {
                if (IsActive(own)) Physics.IgnoreCollision(own, other, isIgnored);
            }
        }

        public override bool CanBump(ulong first, ulong second) =>
            !Physics.GetIgnoreLayerCollision(bodies[first].gameObject.layer, bodies[second].gameObject.layer);

        public override void Overlap(in Overlap query, List<ColliderInfo> found)
        {
            var asker = bodies.TryGetValue(query.Asker, out var hosted) ? hosted.Collider : colliders[query.Asker];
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
                var isIgnoredByGame = Physics.GetIgnoreCollision(asker, collider) && !Host.Ignores(query.Asker, id);
                if (!isIgnoredByGame) found.Add(Describe(collider, id, copy));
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
                // A rigid body that has lost the collider which named it is given another id when it is next found.
                if (gameBodies.Remove(pair.Value.Id, out var body)) bodyIds.Remove(body);
            }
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
            // A track's collider is on a child of its body, and a vehicle's colliders are all on its rigid body.
            var holder = body != null ? body.transform : collider.transform.parent;
            if (holder != null && holder.TryGetComponent(out HostedBody hosted) && bodies.ContainsKey(hosted.Id))
            {
                info.Body = hosted.Id;
                return info;
            }
            copy.Describe(ref info);
            if (body != null) DescribeBody(body, ref info);
            return info;
        }

        private void DescribeBody(Rigidbody body, ref ColliderInfo info)
        {
            if (bodyIds.TryAdd(body, info.Id)) gameBodies[info.Id] = body;
            info.Body = bodyIds[body];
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
