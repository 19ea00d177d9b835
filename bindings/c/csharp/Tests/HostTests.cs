using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Trackbound.Tests
{
    /// <summary>A left-handed game with its own engine, in which forward is +Z.</summary>
    internal sealed class Game : IDisposable
    {
        public readonly PlainEngine Engine;
        public readonly Simulation Simulation;
        public readonly Host Host;
        private readonly List<Shape> shapes = new();
        private readonly float seconds;

        public Game(double hz = 60, PlainEngine engine = null)
        {
            using var scene = TrackScene.FromTracks(default, axes: Axes.LeftHanded);
            Engine = engine ?? new PlainEngine();
            Simulation = Simulation.Create(scene, WorldKind.Hosted, hz);
            Host = new Host(Simulation, Engine);
            seconds = (float)(1 / hz);
        }

        public void Add(Geometry geometry, Vector3 position = default, Quaternion rotation = default, string tag = null)
        {
            shapes.Add(Shape.Create(new ShapeDef { Geometry = geometry, Grounds = new[] { new Ground { Tag = tag } } }, Axes.LeftHanded));
            Engine.AddToLevel(shapes.Last(), position, rotation);
        }

        public Vehicle AddCar(Vector3 ground = default) =>
            Simulation.AddVehicle(new VehicleDef { Start = { Kind = StartKind.Standing, Body = { Position = ground } } });

        public void Run(double duration)
        {
            for (var tick = 0; tick < Math.Round(duration / seconds); tick++)
            {
                Host.BeginTick();
                Engine.Step(seconds);
                Host.EndTick();
            }
        }

        public void Dispose()
        {
            Simulation.Dispose();
            shapes.ForEach(shape => shape.Dispose());
        }
    }

    internal static class HostTests
    {
        private const float RideHeight = 0.35f;
        private static readonly double[] TickRates = { 30, 60, 120, 240 };

        private static Geometry Plane => new() { Kind = GeometryKind.Plane };

        public static void ACarDrivesToPlusZAndTurnsRightToPlusX()
        {
            foreach (var hz in TickRates)
            {
                using var game = new Game(hz);
                game.Add(Plane);
                var car = game.AddCar();
                car.SetControls(new Controls { Throttle = 0.5f, Steer = 0.2f });
                game.Run(2);
                var body = game.Engine.Read(car.State.BodyId);
                Assert.That(body.Position.Z > 5 && body.Position.X > 0.2, body.Position);
                Assert.That(body.AngularVelocity.Y > 0.05, "a turn to the right is positive about +Y");
                Assert.Near(Vector3.Transform(Vector3.UnitZ, body.Rotation), Vector3.Normalize(body.Velocity), 0.1);
                Assert.Near(car.State.Body.Position, body.Position, 0);
            }
        }

        public static void EachKindOfShapeHoldsACarWhereTheGameHasIt()
        {
            const float Slope = 0.1f;
            var tilt = Quaternion.CreateFromAxisAngle(Vector3.UnitX, -MathF.Atan(Slope));
            var corners = new[] { new Vector3(-50, -5, -50), new Vector3(-50, 5, 50), new Vector3(50, 5, 50), new Vector3(50, -5, -50) };
            var triangles = new[] { new Triangle { A = 0, B = 1, C = 2 }, new Triangle { A = 0, B = 2, C = 3 } };
            var grid = new HeightGrid { Heights = new float[,] { { -5, -5 }, { 5, 5 } } };
            var size = new Vector3(100, 2, 100);
            var slopes = new Action<Game>[]
            {
                game => game.Add(Plane, default, tilt, "plane"),
                game => game.Add(new Geometry { Size = size }, Vector3.Transform(-Vector3.UnitY, tilt), tilt, "box"),
                game => game.Add(new Geometry { Kind = GeometryKind.Mesh, Points = corners, Triangles = triangles }, tag: "mesh"),
                game => game.Add(new Geometry { Kind = GeometryKind.HeightField, Size = size, Grid = grid }, tag: "grid"),
                game => game.Add(new Geometry { Kind = GeometryKind.Convex, Points = corners.Append(-9 * Vector3.UnitY).ToArray() }, tag: "hull"),
                game => game.Add(new Geometry { Kind = GeometryKind.Opaque }, tag: "opaque"),
            };
            var tags = new HashSet<string>();
            foreach (var addSlope in slopes)
            {
                var normal = Vector3.Transform(Vector3.UnitY, tilt);
                using var game = new Game(engine: new CastingEngine { Normal = normal });
                addSlope(game);
                var car = game.AddCar(new Vector3(3, 20 * Slope + 0.2f, 20));
                car.SetControls(new Controls { Brake = 1 });
                game.Run(3);
                Assert.Near(Vector3.Dot(car.State.Body.Position, normal), RideHeight, 0.005);
                var wheels = new WheelState[4];
                car.GetWheels(wheels);
                Assert.That(wheels[0].Tag != null && tags.Add(wheels[0].Tag), wheels[0].Tag);
            }
        }

        public static void AHullIgnoresSceneryAndOtherHullsWhileTheyAreNear()
        {
            using var game = new Game();
            game.Add(Plane);
            var cars = new[] { game.AddCar(), game.AddCar(4 * Vector3.UnitX) };
            var ids = cars.Select(car => car.State.BodyId).ToArray();
            game.Run(0.1);
            Assert.That(game.Engine.Ignored.SetEquals(new[] { (ids[0], 1UL), (ids[1], 1UL), (ids[0], ids[1]), (ids[1], ids[0]) }));

            // The engine must collide a hull with a shape that the library cannot see.
            cars[1].Remove();
            game.Add(new Geometry { Kind = GeometryKind.Opaque });
            game.Run(0.1);
            Assert.That(game.Engine.Ignored.Count == 0, game.Engine.Ignored.Count);
        }

        public static void ARollbackPutsTheEnginesBodiesBack()
        {
            using var game = new Game();
            game.Add(Plane);
            var car = game.AddCar();
            var other = game.AddCar(10 * Vector3.UnitX);
            car.SetControls(new Controls { Throttle = 1, Steer = 0.3f });
            game.Run(1);
            using var snapshot = game.Simulation.TakeSnapshot();
            game.Run(1);
            var hash = game.Simulation.Hash();

            other.Remove();
            car.SetSetting("mass", 3000);
            game.AddCar(-10 * Vector3.UnitX);
            game.Run(0.5);
            game.Simulation.Restore(snapshot);
            game.Run(1);
            Assert.That(game.Simulation.Hash() == hash);
            Assert.That(game.Engine.Bodies.Count == 2 && game.Engine.Bodies.Values.All(body => body.Def.Mass < 3000));
        }

        public static void AnEnginesExceptionComesOutOfTheTickWhichCanGoOn()
        {
            var engine = new ThrowingEngine();
            using var game = new Game(engine: engine);
            game.Add(Plane);
            var car = game.AddCar();
            engine.Action = () => _ = car.State;
            Assert.That(Assert.Throws<TrackboundException>(game.Host.BeginTick).Error.Status == Status.InCallback);
            engine.Action = null;
            game.Host.EndTick();
            game.Run(2);
            Assert.Near(car.State.Body.Position.Y, RideHeight, 1e-3);
        }

        public static void ACommandThatThrowsLosesNoOther()
        {
            var engine = new ThrowingEngine { RefusesNextBody = true };
            using var game = new Game(engine: engine);
            game.AddCar();
            game.AddCar(9 * Vector3.UnitX);
            Assert.Throws<NotSupportedException>(game.Host.ObeyCommands);
            Assert.That(engine.Bodies.Count == 1);
        }

        public static void AGamesOwnPushAndTheLibrarysAddUp()
        {
            foreach (var hz in TickRates)
            {
                using var game = new Game(hz);
                var car = game.Simulation.AddVehicle(new VehicleDef { Preset = "grip", Settings = "mass = 1000", Start = { Kind = StartKind.Free } });
                game.Simulation.SetGravity(Vector3.Zero);
                game.Run(0.1);
                game.Engine.Move(car.State.BodyId, new Body { Velocity = Vector3.UnitZ });
                car.Push(2000 * Vector3.UnitZ, car.State.Body.Position);
                game.Run(1 / hz);
                Assert.Near(game.Engine.Read(car.State.BodyId).Velocity, 3 * Vector3.UnitZ, 1e-3);
            }
        }

        public static void AShapeLastsWhileAColliderHasItAndMustHaveTheSimulationsAxes()
        {
            using var game = new Game();
            game.AddCar();
            var shape = System.Threading.Tasks.Task.Run(() =>
            {
                var made = Shape.Create(new ShapeDef { Geometry = Plane }, Axes.RightHanded);
                game.Engine.AddToLevel(made);
                return new WeakReference(made);
            }).Result;
            GC.Collect();
            Assert.That(Assert.Throws<ArgumentException>(game.Host.BeginTick).Message.Contains("RightHanded"));
            ((Shape)shape.Target).Dispose();
        }

        public static void ATickAllocatesNothing()
        {
            using var game = new Game();
            game.Add(Plane, tag: "floor");
            using var scene = TrackScene.FromPath("village", axes: Axes.LeftHanded);
            using var embedded = Simulation.Create(scene, WorldKind.Embedded, 60);
            var car = game.AddCar();
            var poses = new RigidPose[embedded.GetPoses(1, default)];
            var wheels = new WheelState[4];
            var events = new VehicleEvent[64];
            var allocated = 0L;
            // The first round lets lists grow, and the runtime compile.
            for (var round = 0; round < 2; round++)
            {
                allocated = -GC.GetAllocatedBytesForCurrentThread();
                for (var tick = 0; tick < 300; tick++)
                {
                    car.SetControls(new Controls { Throttle = 1, Jump = tick % 100 == 0 });
                    game.Run(1 / 60.0);
                    car.GetWheels(wheels);
                    game.Simulation.GetVehicleEvents(events);
                    _ = (car.State, wheels[0].Tag);
                    embedded.Tick();
                    embedded.GetPoses(0.5f, poses);
                }
                allocated += GC.GetAllocatedBytesForCurrentThread();
            }
            Assert.That(allocated == 0, $"{allocated} bytes");
        }

        /// <summary>An engine whose opaque collider is a plane through the origin.</summary>
        private sealed class CastingEngine : PlainEngine
        {
            public Vector3 Normal;

            public override bool Cast(in Probe probe, ref Hit hit)
            {
                hit.Distance = (probe.Radius - Vector3.Dot(probe.Origin, Normal)) / Vector3.Dot(probe.Direction, Normal);
                hit.Normal = Normal;
                return hit.Distance >= 0 && hit.Distance <= probe.Reach;
            }
        }

        private sealed class ThrowingEngine : PlainEngine
        {
            public Action Action;
            public bool RefusesNextBody;

            public override void Add(ulong body, BodyDef def, in Body state)
            {
                var refuses = RefusesNextBody;
                RefusesNextBody = false;
                if (refuses) throw new NotSupportedException();
                base.Add(body, def, state);
            }

            public override void Overlap(in Overlap query, List<ColliderInfo> found)
            {
                Action?.Invoke();
                base.Overlap(query, found);
            }
        }
    }
}
