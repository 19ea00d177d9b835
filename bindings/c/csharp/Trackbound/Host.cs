#nullable enable
using System;
using System.Collections.Generic;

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

        /// <summary>Hosts a simulation that was made with <see cref="WorldKind.Hosted"/>.</summary>
        public Host(Simulation simulation, Engine engine) => (Simulation, Engine) = (simulation, engine);

        /// <summary>The simulation.</summary>
        public Simulation Simulation { get; }

        /// <summary>The game's engine.</summary>
        public Engine Engine { get; }

        /// <summary>Whether a tick has begun and not ended. A game may then set controls, and change nothing else.</summary>
        public bool IsUnderWay { get; private set; }

        /// <summary>Runs the part of a tick that comes before the engine's step.</summary>
        /// <remarks>If the engine throws as it answers, the tick begins without that answer, and this then throws the same.</remarks>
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
            Grow(ref commands, Simulation.TakeCommands(default));
            var count = Simulation.TakeCommands(commands);
            for (var i = 0; i < count; i++) Obey(commands[i]);
        }

        internal List<ColliderInfo> Overlap(in Overlap query)
        {
            found.Clear();
            Engine.Overlap(query, found);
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

        private void RunHalfTick()
        {
            ObeyCommands();
            Grow(ref bodies, moving.Count);
            for (var i = 0; i < moving.Count; i++) bodies[i] = new EngineBody { Id = moving[i], State = Engine.Read(moving[i]) };
            Callbacks.Start(this);
            try
            {
                if (IsUnderWay) Simulation.EndTick(Callbacks.Table, bodies.AsSpan(0, moving.Count), contacts.AsSpan(0, contactCount));
                else Simulation.BeginTick(Callbacks.Table, bodies.AsSpan(0, moving.Count));
                FinishHalfTick();
            }
            catch (TrackboundException exception) when (exception.Error.Status == Status.BadAnswer)
            {
                FinishHalfTick();
                throw;
            }
            finally
            {
                Callbacks.Finish();
            }
        }

        private void FinishHalfTick()
        {
            IsUnderWay = !IsUnderWay;
            ObeyCommands();
            if (!IsUnderWay) return;
            foreach (var hull in hulls) hull.Value.Apply(Engine, hull.Key);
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
                    if (hulls.TryGetValue(body, out var reshaped)) reshaped.Apply(Engine, body);
                    Engine.Reshape(body, BodyDef.FromNative(*command.Def, Simulation.Axes));
                    break;
                case CommandKind.Remove:
                    if (hulls.Remove(body, out var removed)) removed.Apply(Engine, body);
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
