//! Which of Godot's classes of node have a place in 3D. Only those pass a transform on to their children.

/// The 3D classes of Godot 3 and 4 whose names do not end in `3D`, apart from the [`UNSCALED`] ones.
const SPATIAL: &str = "Area ARVRAnchor ARVRController ARVROrigin BakedLightmap BoneAttachment CollisionPolygon \
    CollisionShape ConeTwistJoint CPUParticles CSGBox CSGCombiner CSGCylinder CSGMesh CSGPolygon CSGSphere CSGTorus \
    Decal FogVolume Generic6DOFJoint GridMap HingeJoint ImmediateGeometry KinematicBody LightmapGI LightmapProbe \
    Listener MergeGroup MeshInstance MultiMeshInstance Navigation NavigationMeshInstance Occluder \
    OpenXRCompositionLayerCylinder OpenXRCompositionLayerEquirect OpenXRCompositionLayerQuad OpenXRHand \
    OpenXRRenderModel OpenXRRenderModelManager OpenXRVisibilityMask Particles Path PathFollow PhysicalBone PinJoint \
    Portal ProximityGroup RayCast RemoteTransform RigidBody Room RoomGroup RoomManager RootMotionView ShapeCast \
    Skeleton SliderJoint SoftBody Spatial SpringArm StaticBody VehicleBody VehicleWheel VisibilityEnabler \
    VisibilityNotifier";

/// The 3D classes that drop all scale from their global transform.
const UNSCALED: &str = "ARVRCamera AudioStreamPlayer3D Camera Camera3D ClippedCamera DirectionalLight \
    DirectionalLight3D GIProbe InterpolatedCamera OmniLight OmniLight3D ReflectionProbe SpotLight SpotLight3D VoxelGI \
    XRCamera3D";

/// The classes with no place in 3D that are likely to be above a path, apart from those that end in `2D` or
/// `Container`.
const NON_SPATIAL: &str = "AnimationPlayer AnimationTree AnimationTreePlayer AudioStreamPlayer Button CanvasGroup \
    CanvasLayer CanvasModulate ColorRect Control HTTPRequest Label MultiplayerSpawner MultiplayerSynchronizer \
    NavigationAgent NavigationAgent3D NavigationObstacle Node Panel ParallaxBackground ParallaxLayer \
    ResourcePreloader ShaderGlobalsOverride SkeletonIK Sprite StatusIndicator SubViewport TextureRect TileMap \
    TileMapLayer Timer Tween Viewport Window WorldEnvironment YSort";

/// The way that a node's class treats the transforms above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    /// The node adds its own transform to its parent's.
    Spatial,
    /// The node adds its own transform to its parent's, and then drops the scale.
    Unscaled,
    /// The node has no transform, so its children start again from the origin.
    NonSpatial,
    /// The class may come from an extension, and its name does not tell what it does.
    Unknown,
}

impl Class {
    /// Tells what the class of this `name` does with transforms.
    pub fn named(name: &str) -> Self {
        let is_in = |list: &str| list.split(' ').any(|class| class == name);
        if is_in(UNSCALED) {
            Self::Unscaled
        } else if is_in(NON_SPATIAL) || name.ends_with("2D") || name.ends_with("Container") {
            Self::NonSpatial
        } else if name.ends_with("3D") || is_in(SPATIAL) {
            Self::Spatial
        } else {
            Self::Unknown
        }
    }
}
