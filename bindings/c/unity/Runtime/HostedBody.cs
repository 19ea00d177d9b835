#nullable enable
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Trackbound.Unity
{
    /// <summary>One of the simulation's bodies: a vehicle's or a trailer's rigid body with its hull, or a track's collider.</summary>
    [AddComponentMenu("")]
    internal sealed class HostedBody : MonoBehaviour
    {
        /// <summary>Unity limits speed and spin, so a vehicle is given limits that it never reaches, in m/s and in rad/s.</summary>
        private const float NoLimit = 1e4f;

        private Host host = null!;
        private bool ownsObject;
        private Mesh? mesh;
        private PhysicsMaterial? material;

        public ulong Id { get; private set; }

        public BodyDef Def { get; private set; } = null!;

        /// <summary>The state that the body was last read in, or placed in.</summary>
        public Body State { get; private set; }

        /// <summary>The transform of the body's object, which is still a key once that has been destroyed.</summary>
        public Transform Holder { get; private set; } = null!;

        public Rigidbody? Rigidbody { get; private set; }

        /// <summary>The hull, or the track's mesh.</summary>
        public Collider Collider { get; private set; } = null!;

        /// <summary>The hull, and any colliders that the game has put on the vehicle.</summary>
        public List<Collider> Colliders { get; } = new();

        /// <summary>Whether the game has destroyed the body's object, its rigid body or its hull.</summary>
        public bool IsBroken => this == null || Collider == null || (Def.Mobility != Mobility.Fixed && Rigidbody == null);

        /// <summary>Makes a body of a game's rigid body, or of a new object if there is none.</summary>
        public static HostedBody Make(Host host, ulong id, BodyDef def, in Body state, Rigidbody? own)
        {
            var holder = own != null ? own.gameObject : new GameObject($"Trackbound {def.Role}");
            var body = holder.AddComponent<HostedBody>();
            (body.host, body.Id, body.ownsObject) = (host, id, own == null);
            body.Holder = holder.transform;
            if (body.ownsObject) DontDestroyOnLoad(holder);
            if (def.Mobility != Mobility.Fixed) body.Rigidbody = own != null ? own : holder.AddComponent<Rigidbody>();
            body.Reshape(def);
            body.Place(state);
            body.Move(state);
            if (body.Rigidbody == null) return body;
            // A transform that has been moved since the last step would take its rigid body back there.
            holder.transform.SetPositionAndRotation(state.ToWorld(-def.CentreOfMass).ToUnity(), state.Rotation.ToUnity());
            return body;
        }

        public void Reshape(BodyDef def)
        {
            DestroyShape();
            Def = def;
            // The shape is in metres, whatever the scale of the game's object.
            var child = new GameObject("Shape") { layer = gameObject.layer };
            child.transform.SetPositionAndRotation(transform.position + transform.rotation * (def.Offset + def.CentreOfMass).ToUnity(), transform.rotation);
            child.transform.SetParent(transform, true);
            Collider = AddCollider(child, def.Geometry);
            material = new PhysicsMaterial { dynamicFriction = def.Friction, staticFriction = def.Friction };
            Collider.sharedMaterial = material;
            GetComponentsInChildren(Colliders);
            Colliders.RemoveAll(collider => collider.isTrigger || collider.attachedRigidbody != Rigidbody);
            if (Rigidbody != null) Weigh(Rigidbody, def);
        }

        public Body Read() => State = new()
        {
            Position = (Rigidbody!.position + Rigidbody.rotation * Def.CentreOfMass.ToUnity()).ToNumerics(),
            Rotation = Rigidbody.rotation.ToNumerics(),
            Velocity = Rigidbody.linearVelocity.ToNumerics(),
            AngularVelocity = Rigidbody.angularVelocity.ToNumerics(),
        };

        public void Place(in Body state)
        {
            if (Rigidbody == null) return;
            State = state;
            Rigidbody.position = state.ToWorld(-Def.CentreOfMass).ToUnity();
            Rigidbody.rotation = state.Rotation.ToUnity();
        }

        public void Move(in Body state)
        {
            if (Rigidbody == null || Rigidbody.isKinematic) return;
            Rigidbody.linearVelocity = state.Velocity.ToUnity();
            Rigidbody.angularVelocity = state.AngularVelocity.ToUnity();
        }

        public void Remove()
        {
            DestroyShape();
            if (this != null) Destroy(ownsObject ? gameObject : this);
        }

        private static void Weigh(Rigidbody body, BodyDef def)
        {
            body.mass = def.Mass;
            body.centerOfMass = def.CentreOfMass.ToUnity();
            body.inertiaTensor = def.Inertia.ToUnity();
            body.inertiaTensorRotation = Quaternion.identity;
            body.useGravity = false;
            body.linearDamping = 0;
            body.angularDamping = 0;
            body.maxLinearVelocity = NoLimit;
            body.maxAngularVelocity = NoLimit;
            body.sleepThreshold = 0;
        }

        private Collider AddCollider(GameObject child, Geometry geometry)
        {
            if (geometry.Kind == GeometryKind.Box)
            {
                var box = child.AddComponent<BoxCollider>();
                box.size = geometry.Size.ToUnity();
                return box;
            }
            // Unity makes a convex hull from a mesh's vertices, each of which must be in some triangle.
            var isConvex = geometry.Kind == GeometryKind.Convex;
            var fan = Enumerable.Range(2, geometry.Points.Length - 2).Select(i => new Triangle { B = (uint)i - 1, C = (uint)i });
            mesh = Conversions.ToMesh(geometry.Points, isConvex ? fan.ToArray() : geometry.Triangles);
            var collider = child.AddComponent<MeshCollider>();
            collider.convex = isConvex;
            collider.sharedMesh = mesh;
            return collider;
        }

        private void DestroyShape()
        {
            if (Collider != null)
            {
                // An object is destroyed only at the end of the frame, and there may be more steps before that.
                Collider.enabled = false;
                Destroy(Collider.gameObject);
            }
            if (mesh != null) Destroy(mesh);
            if (material != null) Destroy(material);
        }

        private void OnCollisionEnter(Collision collision) => OnCollisionStay(collision);

        private void OnCollisionStay(Collision collision)
        {
            if (Rigidbody == null || collision.impulse == Vector3.zero) return;
            var mobility = UnityPhysics.MobilityOf(collision.collider);
            for (var i = 0; i < collision.contactCount; i++)
            {
                host.AddContact(new Contact { Body = Id, Normal = collision.GetContact(i).normal.ToNumerics(), OtherMobility = mobility });
            }
        }
    }
}
