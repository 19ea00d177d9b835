using System;
using System.Linq;
using System.Numerics;
using System.Reflection;

namespace Trackbound.Tests
{
    /// <summary>With no argument, this runs each public method of each class whose name ends in "Tests".</summary>
    internal static class Program
    {
        private static int Main(string[] arguments)
        {
            switch (arguments.FirstOrDefault())
            {
                case "hash":
                    Console.WriteLine(Hash(arguments[1], int.Parse(arguments[2])).ToString("x16"));
                    return 0;
                case "bench":
                    Ticks.Measure();
                    return 0;
            }
            var classes = typeof(Program).Assembly.GetTypes().Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal));
            var tests = classes.SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static)).ToArray();
            var failed = tests.Count(test => !Passes(test));
            Console.WriteLine($"{tests.Length - failed} passed, {failed} failed");
            return tests.Length > 0 && failed == 0 ? 0 : 1;
        }

        private static bool Passes(MethodInfo test)
        {
            try
            {
                test.Invoke(null, null);
                return true;
            }
            catch (TargetInvocationException exception)
            {
                Console.WriteLine($"FAILED: {test.Name}\n{exception.InnerException}");
                return false;
            }
        }

        /// <summary>The hash of a built-in scene after so many ticks, which must be the same in both kinds of axes.</summary>
        private static ulong Hash(string name, int ticks) => new[] { Axes.RightHanded, Axes.LeftHanded }.Select(axes =>
        {
            using var scene = TrackScene.FromPath(name, axes: axes);
            using var simulation = Simulation.Create(scene, WorldKind.Embedded, 60);
            for (var tick = 0; tick < ticks; tick++) simulation.Tick();
            return simulation.Hash();
        }).Distinct().Single();
    }

    internal static class Assert
    {
        public static void That(bool isTrue, object what = null)
        {
            if (!isTrue) throw new InvalidOperationException($"this is not so: {what}");
        }

        public static void Near(double found, double expected, double tolerance) =>
            That(Math.Abs(found - expected) <= tolerance, $"{found} is within {tolerance} of {expected}");

        public static void Near(Vector3 found, Vector3 expected, double tolerance) =>
            That(Vector3.Distance(found, expected) <= tolerance, $"{found} is within {tolerance} of {expected}");

        public static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T exception)
            {
                return exception;
            }
            throw new InvalidOperationException($"there was no {typeof(T).Name}");
        }
    }
}
