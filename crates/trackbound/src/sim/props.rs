//! A simulation's props: adding them, finding them and taking them away.

use std::ops::Deref;
use std::sync::Arc;

use super::{Act, Host, Simulation, ground};
use crate::Error;
use crate::scene::{Movement, Prop};
use crate::vehicle::{BodyId, Surface};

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

    /// Takes a prop away, and its body out of the host.
    pub fn remove_prop(&mut self, id: PropId) {
        let Some(removed) = self.state.props.index_of(id) else { return };
        let props = Arc::make_mut(&mut self.state.props);
        props.ids.remove(removed);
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

impl PropId {
    /// The prop that a `surface` is part of, if it is a prop's.
    pub fn of_surface(surface: Surface) -> Option<Self> {
        let Surface::Host { tag } = surface else { return None };
        super::ground::split_tag(tag).map(|(id, _)| Self(id))
    }
}
