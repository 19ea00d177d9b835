#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using UnityEngine;

namespace Trackbound.Unity
{
    /// <summary>Runs the one simulation that all of Trackbound's components are in. It makes itself when the first needs it.</summary>
    [AddComponentMenu("")]
    [DefaultExecutionOrder(LastOfAll)]
    public sealed class TrackboundWorld : MonoBehaviour
    {
        /// <summary>A tick begins after every other script's <c>FixedUpdate</c>, so only the physics step comes within it.</summary>
        private const int LastOfAll = 32000;
        /// <summary>Destroyed colliders are looked for once in this many ticks.</summary>
        private const int TicksBetweenSweeps = 256;

        private static TrackboundWorld? instance;

        private readonly List<TrackboundTrain> waitingTrains = new();
        private UnityPhysics physics = null!;
        private VehicleEvent[] vehicleEvents = Array.Empty<VehicleEvent>();
        private TrainEvent[] trainEvents = Array.Empty<TrainEvent>();
        private float seconds;
        private Vector3 gravity;
        private int ticks;

        /// <summary>Raised after each tick, for each thing that happened to a vehicle in it.</summary>
        public event Action<VehicleEvent>? VehicleEventOccurred;

        /// <summary>Raised after each tick, for each thing that happened to a train in it.</summary>
        public event Action<TrainEvent>? TrainEventOccurred;

        internal event Action? TickBeginning;

        internal event Action<int[]>? TracksChanged;

        /// <summary>The world, which is made if there is none.</summary>
        /// <exception cref="InvalidOperationException">The editor is not playing.</exception>
        public static TrackboundWorld Instance
        {
            get
            {
                if (instance != null) return instance;
                // In the editor, the object would never wake, and would be saved with the scene.
                if (!Application.isPlaying) throw new InvalidOperationException("Trackbound has a world only while the game plays.");
                return instance = new GameObject("Trackbound").AddComponent<TrackboundWorld>();
            }
        }

        /// <summary>The simulation, between two ticks, so that anything may be done with it.</summary>
        public Simulation Simulation
        {
            get
            {
                // A collision's or a trigger's callback comes after the step, and before the tick would end by itself.
                EndTick();
                return physics.Host.Simulation;
            }
        }

        /// <summary>The track of each component that is enabled, as of the last tick.</summary>
        public TrackSet<TrackboundTrack> Tracks { get; private set; } = null!;

        /// <summary>The world, unless there is none. A component that is being destroyed must not make another.</summary>
        internal static TrackboundWorld? Existing => instance != null ? instance : null;

        /// <summary>Begins a tick. A game that steps the physics by script calls this just before each step.</summary>
        public void BeginTick(float stepSeconds)
        {
            var simulation = Simulation;
            if (stepSeconds != seconds) simulation.SetHz(1.0 / stepSeconds);
            if (Physics.gravity != gravity) simulation.SetGravity(Physics.gravity.ToNumerics());
            (seconds, gravity) = (stepSeconds, Physics.gravity);
            if (++ticks % TicksBetweenSweeps == 0 && physics.HasDestroyed()) physics.ForgetDestroyed();
            // A script may have moved a transform since the last step.
            Physics.SyncTransforms();
            if (Tracks.Rebuild() is { } newIds)
            {
                simulation.SetTracks(Tracks.Scene, newIds);
                TracksChanged?.Invoke(newIds);
            }
            for (var i = waitingTrains.Count - 1; i >= 0; i--)
            {
                if (waitingTrains[i] == null || waitingTrains[i].TryStart()) waitingTrains.RemoveAt(i);
            }
            TickBeginning?.Invoke();
            physics.Host.BeginTick();
        }

        /// <summary>Ends the tick that is under way, if one is. A game that steps the physics by script calls this just after each step.</summary>
        public void EndTick()
        {
            if (!physics.Host.IsUnderWay) return;
            try
            {
                physics.Host.EndTick();
            }
            catch (Exception exception)
            {
                // Whatever ends a tick must go on, be it the coroutine or a vehicle that is taking itself away.
                Debug.LogException(exception);
                if (physics.Host.IsUnderWay) return;
            }
            var simulation = physics.Host.Simulation;
            var vehicleCount = simulation.GetVehicleEvents(default);
            var trainCount = simulation.GetTrainEvents(default);
            if (vehicleEvents.Length < vehicleCount) vehicleEvents = new VehicleEvent[2 * vehicleCount];
            if (trainEvents.Length < trainCount) trainEvents = new TrainEvent[2 * trainCount];
            simulation.GetVehicleEvents(vehicleEvents);
            simulation.GetTrainEvents(trainEvents);
            for (var i = 0; i < vehicleCount; i++) Raise(VehicleEventOccurred, vehicleEvents[i]);
            for (var i = 0; i < trainCount; i++) Raise(TrainEventOccurred, trainEvents[i]);
        }

        /// <summary>Adds a vehicle whose body, and those of whose trailers, are these rigid bodies of the game's.</summary>
        internal Vehicle AddVehicle(VehicleDef def, IEnumerable<Rigidbody> bodies)
        {
            var simulation = Simulation;
            physics.Host.ObeyCommands();
            var vehicle = simulation.AddVehicle(def);
            foreach (var body in bodies) physics.Waiting.Enqueue(body);
            physics.Host.ObeyCommands();
            physics.Waiting.Clear();
            return vehicle;
        }

        internal void RemoveVehicle(int id)
        {
            new Vehicle(Simulation, id).Remove();
            physics.Host.ObeyCommands();
        }

        /// <summary>Starts a train once its track has been built.</summary>
        internal void StartLater(TrackboundTrain train) => waitingTrains.Add(train);

        /// <summary>A listener that throws must not cost the game the tick's other events.</summary>
        private static void Raise<T>(Action<T>? listeners, T happened)
        {
            try
            {
                listeners?.Invoke(happened);
            }
            catch (Exception exception)
            {
                Debug.LogException(exception);
            }
        }

        private void Awake()
        {
            DontDestroyOnLoad(gameObject);
            Tracks = new TrackSet<TrackboundTrack>(Axes.LeftHanded);
            physics = new UnityPhysics(Simulation.Create(Tracks.Scene, WorldKind.Hosted, 1.0 / Time.fixedDeltaTime));
            gravity = physics.Host.Simulation.State.Gravity.ToUnity();
        }

        private void FixedUpdate()
        {
            if (Physics.simulationMode == SimulationMode.FixedUpdate) BeginTick(Time.fixedDeltaTime);
            if (Physics.simulationMode == SimulationMode.Update)
            {
                Debug.LogError("Trackbound needs steps of one length, so set the physics' Simulation Mode to Fixed Update.", this);
            }
        }

        /// <summary>Unity resumes this after each physics step and its callbacks.</summary>
        private IEnumerator Start()
        {
            var afterStep = new WaitForFixedUpdate();
            while (true)
            {
                yield return afterStep;
                if (Physics.simulationMode == SimulationMode.FixedUpdate) EndTick();
            }
        }

        private void OnDestroy()
        {
            instance = null;
            physics.Dispose();
            physics.Host.Simulation.Dispose();
            Tracks.Dispose();
        }
    }
}
