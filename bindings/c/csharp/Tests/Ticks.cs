using System;
using System.Diagnostics;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Trackbound.Tests
{
    /// <summary>Times a tick through C# in left-handed axes against the same tick in Rust, as `bench/ticks.c` does for C.</summary>
    internal static class Ticks
    {
        private const int Rounds = 201;
        private const int TicksInRound = 60;
        private const float Throttle = 0.3f;

        public static void Measure()
        {
            foreach (var cars in new[] { 1, 12, 100 }) Measure(cars);
        }

        private static void Measure(int cars)
        {
            var points = new[] { Vector3.Zero, new Vector3(20, 10, 1000), new Vector3(0, 0, 2000) };
            var road = new TrackDef { Points = points.Select(position => new TrackPoint { Position = position }).ToArray() };
            using var scene = TrackScene.FromTracks(new[] { road }, axes: Axes.LeftHanded);
            using var simulation = Simulation.Create(scene, WorldKind.Embedded, 60);
            for (var car = 0; car < cars; car++)
            {
                simulation.AddVehicle(new VehicleDef { Start = { Place = { Distance = 10 + 15 * car }, Speed = 20 } });
            }
            var controls = new VehicleControls[cars];
            var poses = new RigidPose[simulation.GetPoses(1, default)];
            void InCSharp()
            {
                for (var tick = 0; tick < TicksInRound; tick++)
                {
                    for (var car = 0; car < cars; car++) controls[car] = new VehicleControls { Vehicle = car, Controls = { Throttle = Throttle } };
                    simulation.SetControls(controls);
                    simulation.Tick();
                    simulation.GetPoses(1, poses);
                }
            }
            void InRust() => Assert.That(RunTicks(simulation, TicksInRound, Throttle) == Status.Ok);

            // .NET optimises a method only once it has run for a while.
            using var first = simulation.TakeSnapshot();
            for (var watch = Stopwatch.StartNew(); watch.Elapsed.TotalSeconds < 1;)
            {
                simulation.Restore(first);
                InCSharp();
            }
            using var start = simulation.TakeSnapshot();
            double Time(Action run)
            {
                simulation.Restore(start);
                var before = Stopwatch.GetTimestamp();
                run();
                return Stopwatch.GetTimestamp() - before;
            }
            var ratios = Enumerable.Range(0, Rounds).Select(round => round % 2 == 0 ? Time(InCSharp) / Time(InRust) : 1 / Time(InRust) * Time(InCSharp));
            Console.WriteLine($"{cars,3} cars: C# takes {ratios.OrderBy(ratio => ratio).ElementAt(Rounds / 2):F3} times as long as Rust");
        }

        [DllImport("trackbound", EntryPoint = "tb_testing_run_ticks")]
        private static extern Status RunTicks(Simulation simulation, uint ticks, float throttle);
    }
}
