using System;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Trackbound.Tests
{
    internal static class ConformanceTests
    {
        /// <summary>The scenes that need only a road, and no engine that collides.</summary>
        private static readonly string[] Scenes =
        {
            "a_car_parks_on_a_slope",
            "a_car_holds_both_sides_of_a_loop",
            "a_wall_catches_a_car",
            "a_hovercraft_takes_a_drop_of_400_metres",
            "a_graze_with_no_friction_keeps_its_speed",
            "a_grind_keeps_its_speed",
            "a_flat_road_in_short_pieces_has_no_joins",
            "cars_that_meet_head_on_do_not_pass_through",
            "a_near_miss_is_no_hit",
            "a_bump_goes_by_weight_and_bounce",
            "a_trailer_follows_its_tractor_round_a_circle",
            "steering_is_the_same_far_from_the_origin",
            "a_late_settle_changes_nothing",
        };

        private delegate void StartFunction(IntPtr simulation, double hz);

        private delegate void StepFunction();

        public static void ALeftHandedHostPassesTheScenesThatNeedOnlyARoad()
        {
            PlainEngine engine = null;
            Host host = null;
            var seconds = 0f;
            var functions = new Delegate[]
            {
                new StartFunction((id, hz) =>
                {
                    var arguments = new object[] { id, Axes.LeftHanded };
                    const BindingFlags Hidden = BindingFlags.Instance | BindingFlags.NonPublic;
                    var simulation = (Simulation)Activator.CreateInstance(typeof(Simulation), Hidden, null, arguments, null);
                    engine = new PlainEngine();
                    host = new Host(simulation, engine);
                    seconds = (float)(1 / hz);
                }),
                new StepFunction(() =>
                {
                    host.BeginTick();
                    engine.Step(seconds);
                }),
                new StepFunction(() => host.EndTick()),
                new StepFunction(() => host.Simulation.Dispose()),
            };
            foreach (var scene in Scenes)
            {
                Console.WriteLine($"# {scene}");
                var pointers = Array.ConvertAll(functions, Marshal.GetFunctionPointerForDelegate);
                Assert.That(RunScene(pointers, System.Text.Encoding.UTF8.GetBytes(scene + '\0'), 0) == Status.Ok, scene);
            }
            GC.KeepAlive(functions);
        }

        [DllImport("trackbound", EntryPoint = "tb_testing_run_scene")]
        private static extern Status RunScene(IntPtr[] host, byte[] name, byte hasProps);
    }
}
