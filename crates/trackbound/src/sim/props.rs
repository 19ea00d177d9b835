//! A simulation's props: adding them, finding them, moving them and taking them away.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

use glam::Vec3;

use super::{Act, Host, Simulation, ground};
use crate::Error;
use crate::scene::{Movement, Prop};
use crate::vehicle::{Body, BodyId, Push, Surface};

/// Names one prop: its position in the order of adding. No later prop has the id of one that was removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
pub struct PropId(pub usize);

/// The props in order of id, each with the host's name for its body.
#[derive(Clone, Debug, Default)]
pub(super) struct Props {
    list: Vec<(BodyId, Prop)>,
    /// The id of each prop in the list.
    ids: Vec<PropId>,
    /// How many props there have ever been.
    added: usize,
    /// The fixed props that the game has moved from where they were added.
    pub moved: BTreeSet<PropId>,
}

impl Deref for Props {
    type Target = [(BodyId, Prop)];

    fn deref(&self) -> &Self::Target {
        &self.list
    }
}

impl Props {
    /// The index of the prop with an `id`. Until one is removed, each prop's id is its index.
    #[inline]
    fn index_of(&self, id: PropId) -> Option<usize> {
        if self.ids.get(id.0) == Some(&id) { Some(id.0) } else { self.ids.binary_search(&id).ok() }
    }

    #[inline]
    pub fn find(&self, id: PropId) -> Option<&(BodyId, Prop)> {
        self.list.get(self.index_of(id)?)
    }
}

impl<H> Simulation<H> {
    /// Each prop, with the host's name for its body.
    pub fn props(&self) -> &[(BodyId, Prop)] {
        &self.state.props
    }

    /// The id of each of the [props](Self::props), in their order.
    pub fn prop_ids(&self) -> &[PropId] {
        &self.state.props.ids
    }

    /// The prop with this id, and the host's name for its body.
    pub fn prop(&self, id: PropId) -> Option<&(BodyId, Prop)> {
        self.state.props.find(id)
    }
}

impl<H: Host> Simulation<H> {
    /// Adds a prop, and gives the host's name for its body. Its id is the last of the [ids](Self::prop_ids).
    ///
    /// # Errors
    /// If a value is out of range.
    pub fn add_prop(&mut self, prop: Prop) -> Result<BodyId, Error> {
        prop.check()?;
        let id = PropId(self.state.props.added);
        let as_now = prop.waves_at(self.time()).map(|solid| Prop { solid, ..prop.clone() });
        let body_id = self.host.add_prop(as_now.as_ref().unwrap_or(&prop), ground::prop_tag(id.0));
        if let Some(body) = prop.platform_at(self.time(), self.dt()) {
            self.host.write(body_id, &body);
        }
        if prop.is_shifting() || matches!(prop.movement, Movement::Platform { .. }) {
            Arc::make_mut(&mut self.state.animated_props).push(self.state.props.len());
        }
        self.note(|| Act::AddProp { prop: prop.clone().into() });
        let props = Arc::make_mut(&mut self.state.props);
        props.list.push((body_id, prop));
        props.ids.push(id);
        props.added += 1;
        Ok(body_id)
    }

    /// Gives a prop that is no platform the pose and the velocities of a `body`. A fixed prop takes only the pose.
    ///
    /// # Errors
    /// If there is no such prop, it is a platform, or the body is not [sound](Body::is_sound). Nothing is then changed.
    pub fn set_prop_body(&mut self, id: PropId, body: Body) -> Result<(), Error> {
        let (body_id, movement) = self.prop_movement(id)?;
        if matches!(movement, Movement::Platform { .. }) {
            return Err(Error::invalid("a platform moves by itself").within("prop"));
        }
        self.host.place_prop(body_id, &sound(body.normalized())?);
        if movement == Movement::Fixed && !self.state.props.moved.contains(&id) {
            Arc::make_mut(&mut self.state.props).moved.insert(id);
        }
        self.note(|| Act::SetPropBody { prop: id, body });
        Ok(())
    }

    /// Gives a loose prop an `impulse` in N·s, at a `point` in world space.
    ///
    /// # Errors
    /// If there is no such loose prop, the push is far too hard, or the host is the game's own engine, which pushes its own bodies.
    /// Nothing is then changed.
    pub fn push_prop(&mut self, id: PropId, impulse: Vec3, point: Vec3) -> Result<(), Error> {
        let (body_id, Movement::Free { .. }) = self.prop_movement(id)? else {
            return Err(Error::invalid("this has no mass, so it cannot be pushed").within("prop"));
        };
        let pushed = self.host.body_after(&Push { body: body_id, point, impulse });
        let pushed = pushed.ok_or_else(|| Error::invalid("push this through your own engine").within("prop"))?;
        self.host.place_prop(body_id, &sound(pushed)?);
        self.note(|| Act::PushProp { prop: id, impulse, point });
        Ok(())
    }

    /// The host's name for a prop's body, and how that moves.
    fn prop_movement(&self, id: PropId) -> Result<(BodyId, Movement), Error> {
        let found = self.prop(id).map(|(body_id, prop)| (*body_id, prop.movement));
        found.ok_or_else(|| Error::invalid(format!("none has the id {}", id.0)).within("prop"))
    }

    /// Takes a prop away, and its body out of the host.
    pub fn remove_prop(&mut self, id: PropId) {
        let Some(removed) = self.state.props.index_of(id) else { return };
        let props = Arc::make_mut(&mut self.state.props);
        props.ids.remove(removed);
        props.moved.remove(&id);
        let (body_id, _) = props.list.remove(removed);
        self.host.remove(body_id);

        let animated = Arc::make_mut(&mut self.state.animated_props);
        animated.retain(|&index| index != removed);
        for index in animated.iter_mut().filter(|index| **index > removed) {
            *index -= 1;
        }
        self.note(|| Act::RemoveProp { prop: id });
    }
}

/// Refuses a `body` that no engine should be given.
fn sound(body: Body) -> Result<Body, Error> {
    if !body.is_sound() {
        return Err(Error::invalid("the pose or a velocity is not finite, or is far too large"));
    }
    Ok(body)
}

impl PropId {
    /// The prop that a `surface` is part of, if it is a prop's.
    pub fn of_surface(surface: Surface) -> Option<Self> {
        let Surface::Host { tag } = surface else { return None };
        super::ground::split_tag(tag).map(|(id, _)| Self(id))
    }
}
