//! The splines of a Spline Container, in the world and in Trackbound's axes.

use trackbound::curve::Knot;
use trackbound::glam::{DAffine3, DQuat, DVec3};

use super::OrientedKnot;
use super::objects::{Node, Objects};
use super::yaml::Value;
use crate::Error;
use crate::read::{Import, number, shortened};

/// Transforms may nest at most this deep. Only one that is its own ancestor comes near that.
const MAX_ANCESTORS: usize = 1000;
/// Unity's axes are left-handed, with +Z forward. This turns them into Trackbound's, and keeps left and right.
const MIRROR: DVec3 = DVec3::new(1.0, 1.0, -1.0);

/// One spline of a container.
pub(super) struct Spline {
    /// The name of the container's game object.
    pub name: Option<String>,
    pub knots: Vec<OrientedKnot>,
    pub is_closed: bool,
}

/// Where a game object is in Unity's world.
struct Placement {
    transform: DAffine3,
    /// The rotation by itself, which is all that Unity applies to an up.
    rotation: DQuat,
}

/// The splines of a `container`, which is one of the `objects`.
pub(super) fn splines_of(container: &Node, objects: &Objects, import: &mut Import) -> Result<Vec<Spline>, Error> {
    let owner = container.owner.and_then(|id| objects.get(id));
    let name = owner.and_then(|owner| owner.value.text("m_Name")).map(shortened);
    let placement = place(container, objects, import)?;
    // The first version of the package kept one spline, under another key.
    let mut splines = container.value.list("m_Splines");
    if let Some(only) = container.value.get("m_Spline")
        && splines.iter().all(|spline| spline.list("m_Knots").is_empty())
    {
        splines = std::slice::from_ref(only);
    }
    for data in splines.iter().filter_map(|spline| spline.get("m_FloatData")).flat_map(|all| all.list("m_Data")) {
        let key = shortened(data.text("Key").unwrap_or_default());
        import.warn(|| container.error(format!("the data `{key}` that is embedded in this spline is left out")));
    }
    let read = |spline: &Value| {
        let knots = spline.list("m_Knots").iter().enumerate().map(|(index, knot)| {
            read_knot(knot, &placement).map_err(|cause| container.error(format!("knot {index}: {cause}")))
        });
        let is_closed = spline.text("m_Closed") == Some("1");
        Ok(Spline { name: name.clone(), knots: knots.collect::<Result<_, Error>>()?, is_closed })
    };
    splines.iter().map(read).collect()
}

/// Works out where a `container` is, from its transform and those of its ancestors.
fn place(container: &Node, objects: &Objects, import: &mut Import) -> Result<Placement, Error> {
    let mut placement = Placement { transform: DAffine3::IDENTITY, rotation: DQuat::IDENTITY };
    let mut next = objects.transform_of(container);
    for _ in 0..MAX_ANCESTORS {
        let Some(node) = next.and_then(|id| objects.get(id)) else {
            let cause =
                "this spline may be out of place: it is on a part of a model, or of a prefab that cannot be found";
            import.warn(|| container.error(cause));
            return Ok(placement);
        };
        let local = read_transform(&node.value).map_err(|cause| node.error(cause))?;
        placement.transform = local.transform * placement.transform;
        placement.rotation = local.rotation * placement.rotation;
        if node.parent.is_none() {
            return Ok(placement);
        }
        next = node.parent;
    }
    Err(container.error(format!("this spline has more than {MAX_ANCESTORS} ancestors; one may be its own parent")))
}

fn read_transform(transform: &Value) -> Result<Placement, String> {
    let position = read_vector(transform, "m_LocalPosition", 0.0)?;
    let scale = read_vector(transform, "m_LocalScale", 1.0)?;
    let rotation = read_rotation(transform.get("m_LocalRotation"), "m_LocalRotation")?;
    Ok(Placement { transform: DAffine3::from_scale_rotation_translation(scale, rotation, position), rotation })
}

/// A knot's tangents are in the frame of its rotation, whose +Y is up.
fn read_knot(knot: &Value, placement: &Placement) -> Result<OrientedKnot, String> {
    if knot.get("Position").is_none() {
        return Err("this has no `Position`".to_owned());
    }
    let rotation = read_rotation(knot.get("Rotation").and_then(|rotation| rotation.get("value")), "Rotation")?;
    let handle = |key: &str| {
        read_vector(knot, key, 0.0).map(|tangent| MIRROR * placement.transform.transform_vector3(rotation * tangent))
    };
    let position = MIRROR * placement.transform.transform_point3(read_vector(knot, "Position", 0.0)?);
    let up = MIRROR * (placement.rotation * rotation * DVec3::Y);
    Ok(OrientedKnot { knot: Knot::new(position, handle("TangentIn")?, handle("TangentOut")?), up })
}

/// Reads the vector that has this `key`. A part that it lacks has the `default`.
fn read_vector(table: &Value, key: &str, default: f64) -> Result<DVec3, String> {
    read_parts(table.get(key), key, ["x", "y", "z"], default).map(DVec3::from)
}

/// Reads a quaternion, which messages call by a `name`. As in Unity, one of no length is no rotation.
fn read_rotation(quaternion: Option<&Value>, name: &str) -> Result<DQuat, String> {
    let rotation = DQuat::from_array(read_parts(quaternion, name, ["x", "y", "z", "w"], 0.0)?).normalize();
    Ok(if rotation.is_finite() { rotation } else { DQuat::IDENTITY })
}

fn read_parts<const N: usize>(
    table: Option<&Value>,
    name: &str,
    keys: [&str; N],
    default: f64,
) -> Result<[f64; N], String> {
    let mut parts = [default; N];
    for (part, key) in parts.iter_mut().zip(keys) {
        if let Some(text) = table.and_then(|table| table.text(key)) {
            *part = number(text).map_err(|cause| format!("{name}.{key}: {cause}"))?;
        }
    }
    Ok(parts)
}
