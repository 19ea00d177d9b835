using System;
using System.Collections.Generic;
using System.Numerics;

namespace Trackbound.Tests
{
    /// <summary>An engine that moves each body by its velocities, and collides nothing. It works in either kind of axes.</summary>
    internal class PlainEngine : Engine
    {
        public readonly Dictionary<ulong, (BodyDef Def, Body State)> Bodies = new();
        public readonly List<ColliderInfo> Level = new();
        public readonly HashSet<(ulong Body, ulong Collider)> Ignored = new();
        private readonly List<ulong> ids = new();

        public override void Add(ulong body, BodyDef def, in Body state)
        {
            Bodies.Add(body, (def, state));
            ids.Add(body);
        }

        public override void Reshape(ulong body, BodyDef def) => Bodies[body] = (def, Read(body));

        public override void Remove(ulong body) => Assert.That(Bodies.Remove(body) && ids.Remove(body));

        public override void Place(ulong body, in Body state) => Write(body, state, Read(body));

        public override void Move(ulong body, in Body state) => Write(body, Read(body), state);

        public override Body Read(ulong body) => Bodies[body].State;

        public override void Push(ulong body, Vector3 force, Vector3 point) => throw new InvalidOperationException("nothing is loose");

        public override void Ignore(ulong body, ulong collider, bool isIgnored) =>
            Assert.That(isIgnored ? Ignored.Add((body, collider)) : Ignored.Remove((body, collider)));

        public override void Overlap(in Overlap query, List<ColliderInfo> found)
        {
            foreach (var collider in Level) found.Add(collider);
            foreach (var id in ids)
            {
                var (def, state) = Bodies[id];
                var pose = new RigidPose { Position = state.Position, Rotation = state.Rotation };
                found.Add(new ColliderInfo { Id = id, Body = id, Pose = pose, Mobility = def.Mobility });
            }
        }

        public void Step(float seconds)
        {
            foreach (var id in ids)
            {
                var state = Read(id);
                state.Position += state.Velocity * seconds;
                var rate = state.AngularVelocity.Length();
                if (rate > 0)
                {
                    var turn = Quaternion.CreateFromAxisAngle(state.AngularVelocity / rate, rate * seconds);
                    state.Rotation = Quaternion.Normalize(turn * state.Rotation);
                }
                Write(id, state, state);
            }
        }

        public void AddToLevel(Shape shape, Vector3 position = default, Quaternion rotation = default)
        {
            var id = (ulong)Level.Count + 1;
            var collider = new ColliderInfo { Id = id, Body = id, Pose = new RigidPose { Position = position, Rotation = rotation } };
            collider.SetShape(shape);
            Level.Add(collider);
        }

        private void Write(ulong body, in Body pose, in Body motion) => Bodies[body] = (Bodies[body].Def, new Body
        {
            Position = pose.Position,
            Rotation = pose.Rotation,
            Velocity = motion.Velocity,
            AngularVelocity = motion.AngularVelocity,
        });
    }
}
