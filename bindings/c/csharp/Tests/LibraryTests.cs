using System;
using System.Linq;
using System.Numerics;
using System.Text;
using System.Threading.Tasks;

namespace Trackbound.Tests
{
    internal static class LibraryTests
    {
        /// <summary>The share of a radius that is the length of a handle, on a Bezier quarter of a circle.</summary>
        private const float HandleShare = 0.5523f;

        private static TrackDef Straight(float x, TrackKind kind = TrackKind.Road) => new()
        {
            Kind = kind,
            Points = new[] { new TrackPoint { Position = new Vector3(x, 0, 0) }, new TrackPoint { Position = new Vector3(x, 0, 300) } },
        };

        public static void UnitysKnotsMakeTheBankedCircleThatTheyDrawThere()
        {
            // A circle of radius 10 that turns right and is banked into its bend, in a container that is scaled, turned and moved.
            const float Bank = 0.3f;
            var turn = Quaternion.CreateFromAxisAngle(Vector3.UnitY, 1);
            var centre = new Vector3(7, 3, 100);
            var toWorld = Matrix4x4.CreateScale(5) * Matrix4x4.CreateFromQuaternion(turn) * Matrix4x4.CreateTranslation(centre);
            var tangent = 10 * HandleShare * Vector3.UnitZ;
            var knots = Enumerable.Range(0, 4).Select(index =>
            {
                var heading = Quaternion.CreateFromAxisAngle(Vector3.UnitY, index * MathF.PI / 2);
                var rotation = heading * Quaternion.CreateFromAxisAngle(Vector3.UnitZ, -Bank);
                return Knot.FromUnity(Vector3.Transform(-10 * Vector3.UnitX, heading), -tangent, tangent, rotation, toWorld, turn);
            });
            using var scene = TrackScene.FromTracks(new[] { new TrackDef { Knots = knots.ToArray(), IsClosed = true } }, axes: Axes.LeftHanded);
            var track = new Track(scene, 0);
            Assert.Near(track.Info.Length, 100 * Math.PI, 0.1);
            for (var distance = 0; distance < 314; distance += 7)
            {
                var frame = track.GetSurface(new Place { Distance = distance });
                var inwards = Vector3.Normalize(centre - frame.Position);
                Assert.Near(Vector3.Distance(centre, frame.Position), 50, 0.02);
                Assert.Near(frame.Up, MathF.Cos(Bank) * Vector3.UnitY + MathF.Sin(Bank) * inwards, 0.005);
                Assert.Near(frame.Forward, Vector3.Cross(inwards, Vector3.UnitY), 0.005);
                Assert.Near(Vector3.Transform(Vector3.UnitZ, frame.Rotation), frame.Forward, 1e-5);
                var right = track.GetSurface(new Place { Distance = distance, Offset = 2 });
                Assert.That(Vector3.Dot(right.Position - frame.Position, inwards) > 1.8, "the inside of a right turn is on the right");
            }
        }

        public static void ARoadsTrianglesFaceUpInEitherKindOfAxes()
        {
            foreach (var axes in new[] { Axes.RightHanded, Axes.LeftHanded })
            {
                using var scene = TrackScene.FromTracks(new[] { Straight(0) }, axes: axes);
                var road = new Track(scene, 0).BuildMeshes().Single(mesh => mesh.Material == MeshMaterial.Road);
                Assert.Near(road.Positions.Max(position => position.Z), 300, 1e-3);
                // In both, the front is on the side of this cross product.
                Vector3 Front(Triangle it) => Vector3.Cross(road.Positions[it.B] - road.Positions[it.A], road.Positions[it.C] - road.Positions[it.A]);
                Assert.That(road.Triangles.All(triangle => Front(triangle).Y > 0), axes);
            }
        }

        public static void ACapsuleStaysRoundUnderAnyScale()
        {
            var capsule = Geometry.ScaledCapsule(0.5f, 2, 1, new Vector3(1, 4, -3));
            Assert.Near(capsule.Radius, 1.5, 0);
            Assert.Near(capsule.Points[1], new Vector3(0, 2.5f, 0), 0);
        }

        public static void AnErrorNamesItsFileAndItsLine()
        {
            var file = new StoredFile { Path = "héll.toml", Bytes = Encoding.UTF8.GetBytes("[[track]]\npieces = [{ straight = -5 }]") };
            var error = Assert.Throws<TrackboundException>(() => TrackScene.FromFiles(new[] { file })).Error;
            Assert.That(error.Status == Status.BadFile && error.File == "héll.toml" && error.Line == 2, error.Message);
        }

        public static void ASceneFindsItsOtherFilesAmongThoseThatItIsGiven()
        {
            StoredFile File(string path, string text) => new() { Path = path, Bytes = Encoding.UTF8.GetBytes(text) };
            using var scene = TrackScene.FromFiles(new[] { File("a/b.toml", "[[track]]\nfile = '../c.csv'"), File("c.csv", "x,y,z\n0,0,0\n0,0,-80") });
            Assert.Near(new Track(scene, 0).Info.Length, 80, 1e-6);
        }

        public static void WhatIsDisposedOfOrCollectedIsFreedAndRefused()
        {
            Collect();
            var before = Library.HandleCount;
            var simulation = Simulation.FromScene("[[track]]\npoints = [[0, 0, 0], [0, 0, -100]]", 60);
            var car = new Vehicle(simulation, 0);
            Task.Run(() => TrackScene.FromPath("coaster").TrackCount).Wait();
            simulation.Dispose();
            Assert.Throws<ObjectDisposedException>(() => car.Respawn());
            Collect();
            Assert.That(Library.HandleCount == before, Library.HandleCount);
        }

        public static void ThreadsThatShareASimulationTakeTurns()
        {
            using var scene = TrackScene.FromPath("inversion");
            using var alone = Simulation.Create(scene, WorldKind.Embedded, 60);
            using var shared = Simulation.Create(scene, WorldKind.Embedded, 60);
            Parallel.For(0, 4000, _ => shared.Tick());
            for (var tick = 0; tick < 4000; tick++) alone.Tick();
            Assert.That(shared.Hash() == alone.Hash());
        }

        public static void ARaceIsRecordedReplayedSavedAndRacedAgainst()
        {
            using var scene = TrackScene.FromTracks(new[] { Straight(0) }, axes: Axes.LeftHanded);
            using var simulation = Simulation.Create(scene, WorldKind.Embedded, 60);
            simulation.StartRecording();
            var slow = simulation.AddVehicle(new VehicleDef { Driver = Driver.Brake, Start = { Place = { Distance = 50 } } });
            var quick = simulation.AddVehicle(new VehicleDef { Preset = "grip", Settings = "mass = 900", Start = { Place = { Distance = 90 } } });
            simulation.StartRace(new RaceDef { Countdown = 1, Laps = 1, HasGrid = true });
            Assert.That(quick.State.Body.Position.Z < slow.State.Body.Position.Z);
            quick.SetControls(new Controls { Throttle = 1 });
            var saved = simulation.SaveGame();
            var events = new VehicleEvent[16];
            var finish = 0.0;
            for (var tick = 0; tick < 1200 && finish == 0; tick++)
            {
                simulation.Tick();
                finish = events.Take(simulation.GetVehicleEvents(events)).FirstOrDefault(it => it.Kind == VehicleEventKind.Finish).Time;
            }
            Assert.That(finish > 5 && finish == quick.State.Laps.FinishTime, finish);
            var standings = new int[2];
            Assert.That(simulation.GetStandings(standings) == 2 && standings[0] == quick.Id);
            Assert.That(quick.ListSettings().Single(setting => setting.Key == "mass").Number == 900);

            var recording = simulation.FinishRecording();
            var replay = Library.Replay(recording);
            Assert.That(replay.Verdict == ReplayVerdict.Same && replay.Hash == simulation.Hash(), replay.Verdict);
            using var ghost = Ghost.FromBytes(recording, Axes.LeftHanded);
            Assert.Near(ghost.GetPose(ghost.Duration).Position, slow.State.Body.Position, 0.01);
            simulation.LoadGame(saved);
            Assert.That(quick.State.Body.Position.Z < slow.State.Body.Position.Z);
        }

        public static void ATrainAndAGrinderGoOnWhenOtherTracksComeAndGo()
        {
            using var tracks = new TrackSet<string>(Axes.LeftHanded);
            tracks.Set("road", Straight(0));
            tracks.Set("ride", Straight(50, TrackKind.Coaster));
            tracks.Set("rail", Straight(-50, TrackKind.Rail));
            Assert.That(tracks.Rebuild().Length == 0 && tracks.Rebuild() == null);
            using var simulation = Simulation.Create(tracks.Scene, WorldKind.Embedded, 60);
            using var grinder = Grinder.Create(tracks.Scene);
            var train = simulation.AddTrain(new TrainDef { Track = tracks.IdOf("ride"), Distance = 30, Speed = 10, Settings = "cars = 3" });
            var rider = new Rider { Position = new Vector3(-50, 0.05f, 10), Velocity = new Vector3(0, -3, 8), Gravity = -9.8f * Vector3.UnitY };
            var events = new GrinderEvent[4];
            Assert.That(grinder.Step(rider, 0.05).IsOnRail && grinder.GetEvents(events) == 1 && events[0].Track == 2);

            tracks.Remove("road");
            var newIds = tracks.Rebuild();
            Assert.That(newIds.SequenceEqual(new[] { -1, 0, 1 }));
            simulation.SetTracks(tracks.Scene, newIds);
            grinder.SetTracks(tracks.Scene, newIds);
            simulation.Tick();
            var grind = grinder.Step(rider, 0.05);
            Assert.That(grind.IsOnRail && grind.Track == 1 && grind.Velocity.Z > 7, grind.Velocity);
            var poses = new RigidPose[8];
            Assert.That(train.GetPoses(1, poses) == 3);
            Assert.Near(poses[1].Position, new Vector3(50, 0, 30 + 10 / 60f), 0.01);
        }

        public static void ACheckFindsACrestThatThrowsACar()
        {
            const string Text = "[[track]]\npoints = [[0,0,0], [0,0,-200], [0,0,-210], [0,6,-220], [0,0,-230], [0,0,-300]]\n[[vehicle]]";
            using var scene = TrackScene.FromText(Text, Axes.LeftHanded);
            var faults = scene.Check(60);
            Assert.That(faults.Any(fault => fault.Position.Z > 195 && fault.Position.Z < 240 && fault.Cure.Length > 0), faults.Length);
        }

        private static void Collect()
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
    }
}
