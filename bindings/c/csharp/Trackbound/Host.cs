#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;

namespace Trackbound
{
    /// <summary>
    /// Runs a simulation in a game's own engine. Call <see cref="BeginTick"/> just before that engine's step, and
    /// <see cref="EndTick"/> just after it. Once its lists have grown to fit, a tick allocates nothing.
    /// </summary>
    public sealed class Host
    {
        private readonly Dictionary<ulong, Role> roles = new();
        private readonly Dictionary<ulong, HullFilter> hulls = new();
        private readonly List<ulong> moving = new();
        private readonly List<ColliderInfo> found = new();
        private Command[] commands = Array.Empty<Command>();
        private EngineBody[] bodies = Array.Empty<EngineBody>();
        private Contact[] contacts = Array.Empty<Contact>();
        private int contactCount;
        /// <summary>The first exception that the engine has thrown, which waits until the work in hand is done.</summary>
        private ExceptionDispatchInfo? thrown;

        /// <summary>Hosts a simulation that was made with <see cref="WorldKind.Hosted"/>.</summary>
        public Host(Simulation simulation, Engine engine) => (Simulation, Engine) = (simulation, engine);

        /// <summary>The simulation.</summary>
        public Simulation Simulation { get; }

        /// <summary>The game's engine.</summary>
        public Engine Engine { get; }

        /// <summary>Whether a tick has begun and not ended. A game may then set controls, and change nothing else.</summary>
        public bool IsUnderWay { get; private set; }

        /// <summary>Runs the part of a tick that comes before the engine's step.</summary>
        /// <remarks>If the engine throws, all else is still done and the tick begins. This then throws the same.</remarks>
        public void BeginTick()
        {
            if (IsUnderWay) throw new InvalidOperationException("A tick has begun, and must be ended first.");
            contactCount = 0;
            RunHalfTick();
        }

        /// <summary>Notes something that the engine's step has found pushing a vehicle.</summary>
        public void AddContact(in Contact contact)
        {
            if (!IsUnderWay) return;
            Grow(ref contacts, contactCount + 1);
            contacts[contactCount++] = contact;
        }

        /// <summary>Runs the part of a tick that comes after the engine's step. The tick's events can then be read.</summary>
        public void EndTick()
        {
            if (!IsUnderWay) throw new InvalidOperationException("No tick has begun.");
            RunHalfTick();
        }

        /// <summary>Whether the engine has been told to have a body's hull <see cref="Engine.Ignore"/> a collider.</summary>
        public bool Ignores(ulong body, ulong collider) => hulls.TryGetValue(body, out var hull) && hull.Ignores(collider);

        /// <summary>Has the engine catch up with the simulation now, as for a vehicle that has just been added.</summary>
        public void ObeyCommands()
        {
            ObeyAll();
            ThrowKept();
        }

        internal void Keep(Exception exception) => thrown ??= ExceptionDispatchInfo.Capture(exception);

        internal List<ColliderInfo> Overlap(in Overlap query)
        {
            found.Clear();
            Engine.Overlap(query, found);
            foreach (var collider in found) collider.CheckAxes(Simulation.Axes);
            if (!IsUnderWay && hulls.TryGetValue(query.Asker, out var hull))
            {
                foreach (var collider in found)
                {
                    if (collider.Body != query.Asker) hull.Note(collider, roles.GetValueOrDefault(collider.Body, Role.Prop));
                }
            }
            return found;
        }

        private static void Grow<T>(ref T[] items, int count)
        {
            if (items.Length < count) Array.Resize(ref items, Math.Max(count, 2 * items.Length));
        }

        private void ThrowKept()
        {
            var first = thrown;
            thrown = null;
            first?.Throw();
        }

        private void RunHalfTick()
        {
            ObeyAll();
            var read = ReadBodies();
            Callbacks.Start(this);
            try
            {
                if (IsUnderWay) Simulation.EndTick(Callbacks.Table, read, contacts.AsSpan(0, contactCount));
                else Simulation.BeginTick(Callbacks.Table, read);
            }
            catch (TrackboundException exception) when (exception.Error.Status == Status.BadAnswer)
            {
                Keep(exception);
            }
            finally
            {
                Callbacks.Finish();
            }
            IsUnderWay = !IsUnderWay;
            ObeyAll();
            if (IsUnderWay)
            {
                foreach (var hull in hulls) hull.Value.Apply(this, hull.Key);
            }
            ThrowKept();
        }

        private ReadOnlySpan<EngineBody> ReadBodies()
        {
            Grow(ref bodies, moving.Count);
            var count = 0;
            foreach (var id in moving)
            {
                try
                {
                    bodies[count] = new EngineBody { Id = id, State = Engine.Read(id) };
                    count++;
                }
                catch (Exception exception)
                {
                    Keep(exception);
                }
            }
            return bodies.AsSpan(0, count);
        }

        private void ObeyAll()
        {
            Grow(ref commands, Simulation.TakeCommands(default));
            foreach (ref var command in commands.AsSpan(0, Simulation.TakeCommands(commands)))
            {
                try
                {
                    Obey(command);
                }
                catch (Exception exception)
                {
                    Keep(exception);
                }
            }
        }

        private unsafe void Obey(in Command command)
        {
            var body = command.Body;
            switch (command.Kind)
            {
                case CommandKind.Add:
                    var def = BodyDef.FromNative(*command.Def, Simulation.Axes);
                    Engine.Add(body, def, command.State);
                    roles[body] = def.Role;
                    if (def.Mobility != Mobility.Fixed) moving.Add(body);
                    if (def.Role == Role.Vehicle) hulls[body] = new HullFilter();
                    break;
                case CommandKind.Reshape:
                    // New shapes ignore nothing, so the old ones first stop.
                    if (hulls.TryGetValue(body, out var reshaped)) reshaped.Apply(this, body);
                    Engine.Reshape(body, BodyDef.FromNative(*command.Def, Simulation.Axes));
                    break;
                case CommandKind.Remove:
                    if (hulls.Remove(body, out var removed)) removed.Apply(this, body);
                    roles.Remove(body);
                    moving.Remove(body);
                    Engine.Remove(body);
                    break;
                case CommandKind.Place:
                    Engine.Place(body, command.State);
                    break;
                case CommandKind.Move:
                    Engine.Move(body, command.State);
                    break;
                case CommandKind.Filter:
                    hulls[body].MeetsTracks = command.MeetsTracks;
                    hulls[body].MeetsScenery = command.MeetsScenery;
                    Engine.Filter(body, command.MeetsTracks, command.MeetsScenery);
                    break;
                case CommandKind.Push:
                    Engine.Push(body, command.Force, command.Point);
                    break;
            }
        }
    }
}
