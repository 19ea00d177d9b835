#nullable enable
using System;
using UnityEngine;

namespace Trackbound.Unity
{
    /// <summary>Runs a roller coaster's train on a track, and moves the models of its cars.</summary>
    [AddComponentMenu("Trackbound/Train")]
    public sealed class TrackboundTrain : MonoBehaviour
    {
        /// <summary>The track that the train starts on.</summary>
        public TrackboundTrack? track;

        /// <summary>Whether the train starts in the first station or block that is free, and not at its distance.</summary>
        public bool startsInStation = true;

        /// <summary>The distance of the train's middle along its track at the start, in metres.</summary>
        public float startDistance;

        /// <summary>The speed that the train starts with, in m/s.</summary>
        public float startSpeed;

        /// <summary>Changes to the train's settings as TOML, such as <c>cars = 5</c>. They are read when it starts.</summary>
        [TextArea(2, 20)] public string settings = "";

        /// <summary>The models of the cars, from the front. Each one's origin is put midway between the rails.</summary>
        public Transform[] cars = Array.Empty<Transform>();

        private RigidPose[] poses = Array.Empty<RigidPose>();
        private int id = -1;

        /// <summary>Raised after each tick, for each thing that happened to the train in it.</summary>
        public event Action<TrainEvent>? EventOccurred;

        /// <summary>Whether the train is on its track, which it is from the first tick that has both.</summary>
        public bool IsRunning => id >= 0;

        /// <summary>The train in the simulation, to read, tune or push. Do not keep it from one callback to another.</summary>
        public Train Train => new(TrackboundWorld.Instance.Simulation, id);

        /// <summary>Adds the train if its track is there, and says whether it has done with waiting.</summary>
        internal bool TryStart()
        {
            if (!isActiveAndEnabled || IsRunning) return true;
            if (track == null || track.Track.Id < 0) return false;
            var def = new TrainDef { Name = name, Settings = settings, Track = track.Track.Id, Distance = startDistance, Speed = startSpeed, StartsInStation = startsInStation };
            try
            {
                id = TrackboundWorld.Instance.Simulation.AddTrain(def).Id;
            }
            catch (TrackboundException exception)
            {
                Debug.LogError(exception.Message, this);
            }
            return true;
        }

        private void OnEnable()
        {
            TrackboundWorld.Instance.StartLater(this);
            TrackboundWorld.Instance.TrainEventOccurred += OnEvent;
            TrackboundWorld.Instance.TracksChanged += OnTracksChanged;
        }

        private void OnDisable()
        {
            if (TrackboundWorld.Existing is { } world)
            {
                world.TrainEventOccurred -= OnEvent;
                world.TracksChanged -= OnTracksChanged;
                if (IsRunning) Train.Remove();
            }
            id = -1;
        }

        private void OnEvent(TrainEvent happened)
        {
            if (happened.Train == id) EventOccurred?.Invoke(happened);
        }

        /// <summary>A train goes with the track that it is on, and then waits for its own to come back.</summary>
        private void OnTracksChanged(int[] newIds)
        {
            var simulation = TrackboundWorld.Instance.Simulation;
            var trains = new TrainState[simulation.GetTrains(default)];
            simulation.GetTrains(trains);
            if (!IsRunning || Array.Exists(trains, train => train.Id == id)) return;
            id = -1;
            TrackboundWorld.Instance.StartLater(this);
        }

        private void LateUpdate()
        {
            if (!IsRunning) return;
            var count = Train.GetPoses(1, default);
            if (poses.Length < count) poses = new RigidPose[count];
            var blend = (Time.timeAsDouble - Time.fixedTimeAsDouble) / Time.fixedDeltaTime;
            Train.GetPoses((float)Math.Clamp(blend, 0, 1), poses);
            for (var i = 0; i < Math.Min(count, cars.Length); i++)
            {
                if (cars[i] != null) cars[i].SetPositionAndRotation(poses[i].Position.ToUnity(), poses[i].Rotation.ToUnity());
            }
        }
    }
}
