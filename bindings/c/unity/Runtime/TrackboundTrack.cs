#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.Splines;

namespace Trackbound.Unity
{
    /// <summary>Makes a road, a rail or a coaster's track of the first spline of this object, and draws it.</summary>
    [AddComponentMenu("Trackbound/Track")]
    [ExecuteAlways]
    [RequireComponent(typeof(SplineContainer))]
    public sealed class TrackboundTrack : MonoBehaviour
    {
        /// <summary>What the track is for.</summary>
        public TrackKind kind;

        /// <summary>The width of a road from edge to edge, in metres.</summary>
        [Min(0.1f)] public float width = 12;

        /// <summary>Whether down is into the road.</summary>
        public bool isMagnetic;

        /// <summary>Whether the road has barriers.</summary>
        public bool hasBarriers = true;

        /// <summary>Any other keys of a scene's track, as TOML: its zones, strips or ride sections, say.</summary>
        [TextArea(2, 20)] public string keys = "";

        /// <summary>The material to draw the track with. With none, it is not drawn.</summary>
        public Material? material;

        private readonly List<UnityEngine.Object> drawn = new();
        private Spline? builtFrom;
        private Matrix4x4 builtAt;
        private bool isStale;

        /// <summary>The track in the world's scene, for its queries. It is there from the first tick after it is enabled.</summary>
        public Track Track => new(TrackboundWorld.Instance.Tracks.Scene, TrackboundWorld.Instance.Tracks.IdOf(this));

        /// <summary>Builds the track again. Call it after a script has changed a field.</summary>
        public void Rebuild()
        {
            isStale = false;
            var container = GetComponent<SplineContainer>();
            if (container.Splines.Count > 1) Debug.LogWarning("Only the first spline is a track. Give each other one its own object.", this);
            builtFrom = container.Spline;
            builtAt = transform.localToWorldMatrix;
            Erase();
            try
            {
                var def = Describe();
                using var scene = TrackScene.FromTracks(new[] { def }, null, Axes.LeftHanded);
                if (material != null) Array.ForEach(new Track(scene, 0).BuildMeshes(), Draw);
                if (Application.IsPlaying(this)) TrackboundWorld.Instance.Tracks.Set(this, def);
            }
            catch (TrackboundException exception)
            {
                Debug.LogError(exception.Message, this);
            }
        }

        private TrackDef Describe()
        {
            var spline = builtFrom ?? new Spline();
            var toWorld = builtAt.ToNumerics();
            var rotation = transform.rotation.ToNumerics();
            Knot Convert(BezierKnot knot) => Knot.FromUnity(
                ((Vector3)knot.Position).ToNumerics(),
                ((Vector3)knot.TangentIn).ToNumerics(),
                ((Vector3)knot.TangentOut).ToNumerics(),
                ((Quaternion)knot.Rotation).ToNumerics(),
                toWorld,
                rotation);
            var isDriven = kind is TrackKind.Road or TrackKind.Guide;
            return new TrackDef
            {
                Name = name,
                Kind = kind,
                Knots = spline.Select(Convert).ToArray(),
                IsClosed = spline.Closed,
                Width = isDriven ? width : 0,
                IsMagnetic = kind == TrackKind.Road && isMagnetic,
                HasNoBarriers = kind == TrackKind.Road && !hasBarriers,
                Keys = keys,
            };
        }

        private void Draw(MeshData data)
        {
            var mesh = Conversions.ToMesh(data.Positions, data.Triangles);
            if (data.Uvs.Length > 0) mesh.uv = Array.ConvertAll(data.Uvs, uv => new Vector2(uv.U, uv.V));
            if (data.Normals.Length > 0) mesh.normals = Array.ConvertAll(data.Normals, Conversions.ToUnity);
            else mesh.RecalculateNormals();
            // The mesh is in world space, so its object has no parent.
            var holder = new GameObject($"{name} {data.Name ?? data.Material.ToString()}");
            if (Application.IsPlaying(this))
            {
                // The object must outlast the active scene, which may not be the track's, but must go when play ends.
                holder.hideFlags = HideFlags.HideInHierarchy;
                DontDestroyOnLoad(holder);
            }
            else
            {
                holder.hideFlags = HideFlags.HideAndDontSave;
                mesh.hideFlags = HideFlags.HideAndDontSave;
            }
            holder.AddComponent<MeshFilter>().sharedMesh = mesh;
            holder.AddComponent<MeshRenderer>().sharedMaterial = material;
            drawn.Add(holder);
            drawn.Add(mesh);
        }

        private void Erase()
        {
            foreach (var made in drawn)
            {
                if (Application.isPlaying) Destroy(made);
                else DestroyImmediate(made);
            }
            drawn.Clear();
        }

        private void OnEnable()
        {
            Spline.Changed += OnSplineChanged;
            Rebuild();
        }

        private void OnDisable()
        {
            Spline.Changed -= OnSplineChanged;
            Erase();
            TrackboundWorld.Existing?.Tracks.Remove(this);
        }

        private void OnValidate() => isStale = true;

        private void OnSplineChanged(Spline spline, int knot, SplineModification change) => isStale |= spline == builtFrom;

        private void Update()
        {
            // A container that is given another spline need not raise `Spline.Changed`.
            isStale |= GetComponent<SplineContainer>().Spline != builtFrom;
            if (isStale || transform.localToWorldMatrix != builtAt) Rebuild();
        }
    }
}
