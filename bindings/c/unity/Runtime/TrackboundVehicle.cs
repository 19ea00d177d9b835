#nullable enable
using System;
using System.Linq;
using UnityEngine;

namespace Trackbound.Unity
{
    /// <summary>Makes a vehicle of this object's rigid body, whose nose is its +Z. It needs no collider of its own.</summary>
    [AddComponentMenu("Trackbound/Vehicle")]
    [DisallowMultipleComponent]
    [RequireComponent(typeof(Rigidbody))]
    public sealed class TrackboundVehicle : MonoBehaviour
    {
        private const int MostWheels = 16;

        /// <summary>The preset that the vehicle begins from, such as grip, kart, bike or hover.</summary>
        public string preset = "grip";

        /// <summary>Changes to the preset as TOML, such as <c>engine.power = 90000</c>. They are read when it is enabled.</summary>
        [TextArea(2, 20)] public string settings = "";

        /// <summary>Who works the controls when the vehicle is enabled.</summary>
        public Driver driver;

        /// <summary>The models of the wheels, in the order of the settings. They are steered, spun and sprung.</summary>
        public Transform[] wheels = Array.Empty<Transform>();

        /// <summary>The rigid bodies of the trailers that the settings have, from the first to the last.</summary>
        public Rigidbody[] trailers = Array.Empty<Rigidbody>();

        /// <summary>What the player asks of the vehicle. It is read before each tick.</summary>
        [NonSerialized] public Controls Controls;

        private readonly WheelState[] wheelStates = new WheelState[MostWheels];
        private Rigidbody body = null!;
        private int id = -1;

        /// <summary>Raised after each tick, for each thing that happened to the vehicle in it.</summary>
        public event Action<VehicleEvent>? EventOccurred;

        /// <summary>The vehicle in the simulation, to read, tune, boost or respawn. Do not keep it from one callback to another.</summary>
        public Vehicle Vehicle => new(TrackboundWorld.Instance.Simulation, id);

        private void OnEnable()
        {
            body = GetComponent<Rigidbody>();
            var def = new VehicleDef { Name = name, Preset = preset, Settings = settings, Driver = driver };
            def.Start.Kind = StartKind.AtOrigin;
            def.Start.Body.Position = transform.position.ToNumerics();
            def.Start.Body.Rotation = transform.rotation.ToNumerics();
            def.Start.Body.Velocity = body.linearVelocity.ToNumerics();
            try
            {
                id = TrackboundWorld.Instance.AddVehicle(def, trailers.Prepend(body)).Id;
                TrackboundWorld.Instance.VehicleEventOccurred += OnEvent;
                TrackboundWorld.Instance.TickBeginning += OnTickBeginning;
            }
            catch (TrackboundException exception)
            {
                Debug.LogError(exception.Message, this);
                enabled = false;
            }
        }

        private void OnDisable()
        {
            if (id >= 0 && TrackboundWorld.Existing is { } world)
            {
                world.VehicleEventOccurred -= OnEvent;
                world.TickBeginning -= OnTickBeginning;
                world.RemoveVehicle(id);
            }
            id = -1;
        }

        private void OnEvent(VehicleEvent happened)
        {
            if (happened.Vehicle == id) EventOccurred?.Invoke(happened);
        }

        private void OnTickBeginning()
        {
            try
            {
                if (Vehicle.State.Driver == Driver.Player) Vehicle.SetControls(Controls);
            }
            catch (TrackboundException exception)
            {
                Debug.LogError(exception.Message, this);
            }
        }

        private void LateUpdate()
        {
            var count = Math.Min(Vehicle.GetWheels(wheelStates), wheels.Length);
            for (var i = 0; i < count; i++)
            {
                if (wheels[i] == null) continue;
                var pose = wheelStates[i].Pose;
                var position = transform.position + transform.rotation * (body.centerOfMass + pose.Position.ToUnity());
                wheels[i].SetPositionAndRotation(position, transform.rotation * pose.Rotation.ToUnity());
            }
        }
    }
}
