//! The simulation behind the nodes of one physics space.
//!
//! A world is made when the first node joins it, and is dropped with the last. Nodes only say what they want, and the
//! world takes that up at its next tick. So a script may change or free anything at any time.

mod engine;
pub mod exceptions;
mod hull;
mod props;
pub mod signals;
mod tick;
mod tracks;
mod trains;
mod vehicles;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use godot::classes::Engine;
use godot::prelude::*;

pub use self::hull::{fit_body, set_hull_shape};
pub use self::props::{PropBody, two_sided};
pub use self::tick::{Sim, State};
pub use self::tracks::{Baked, TrackOwner, Tracks};
use crate::log;
use crate::mirror::Newcomers;
use crate::nodes::grinder::TrackboundGrinder3D;
use crate::nodes::race::TrackboundRace3D;
use crate::nodes::train::TrackboundTrain3D;
use crate::nodes::vehicle::TrackboundVehicle3D;

thread_local! {
    static WORLDS: RefCell<Vec<Weak<World>>> = RefCell::default();
}

/// The simulation of one physics space, and its place in the scene tree's tick.
pub struct World {
    space: Rid,
    tree: Gd<SceneTree>,
    /// The signals of the tree that the world listens to.
    listeners: Vec<(&'static str, Callable)>,
    state: RefCell<State>,
    arrivals: RefCell<Vec<Member<Arrival>>>,
    /// Whether the first half of a tick has been asked for, and has yet to run.
    is_step_due: Cell<bool>,
}

/// A node that joins a world.
pub enum Arrival {
    Tracks(TrackOwner),
    Vehicle(Gd<TrackboundVehicle3D>),
    Train(Gd<TrackboundTrain3D>),
    Grinder(Gd<TrackboundGrinder3D>),
    Race(Gd<TrackboundRace3D>),
}

/// A node's place in a world. The node leaves by dropping it.
pub struct Membership {
    world: Rc<World>,
    /// Whether the node has changed since the world last asked. To borrow each node on each tick would be slow.
    has_news: Rc<Cell<bool>>,
}

/// The world's side of a [`Membership`].
pub struct Member<T> {
    node: T,
    has_news: Weak<Cell<bool>>,
}

impl<T> Member<T> {
    /// The node, unless it has left.
    fn get(&self) -> Option<&T> {
        (self.has_news.strong_count() > 0).then_some(&self.node)
    }

    /// Whether the node has [told](Membership::tell) of a change since the last call. At first it has.
    fn take_news(&self) -> bool {
        self.has_news.upgrade().is_some_and(|has_news| has_news.take())
    }
}

impl Membership {
    /// Has an `arrival` join the world that a `node` is in. In the editor there is none.
    pub fn join(node: &Gd<Node3D>, arrival: Arrival) -> Option<Self> {
        if log::is_in_editor() {
            return None;
        }
        let world = World::of(node.get_world_3d()?.get_space(), node.get_tree());
        let has_news = Rc::new(Cell::new(true));
        world.arrivals.borrow_mut().push(Member { node: arrival, has_news: Rc::downgrade(&has_news) });
        Some(Self { world, has_news })
    }

    /// Tells the world of a `membership`, if there is one, that its node has changed.
    pub fn tell(membership: Option<&Self>) {
        if let Some(membership) = membership {
            membership.has_news.set(true);
        }
    }

    /// Answers a `question` about the world. There is no answer in the middle of its tick.
    pub fn read<T>(&self, question: impl FnOnce(&State) -> Option<T>) -> Option<T> {
        question(&*self.world.state.try_borrow().ok()?)
    }

    /// Has the world take up its nodes' wishes now, and not at its next tick.
    #[cfg(feature = "conformance")]
    pub fn catch_up(&self, dt: f64) {
        let mut state = self.world.state.borrow_mut();
        state.follow_engine(dt);
        state.follow_nodes(self.world.arrivals.take());
    }
}

impl World {
    /// The world of a physics `space` in a `tree`. It is made if there is none.
    fn of(space: Rid, tree: Gd<SceneTree>) -> Rc<Self> {
        let found = WORLDS.with_borrow_mut(|worlds| {
            worlds.retain(|world| world.strong_count() > 0);
            worlds.iter().filter_map(Weak::upgrade).find(|world| world.space == space)
        });
        found.unwrap_or_else(|| {
            let world = Rc::new_cyclic(|world| Self::new(world, space, tree));
            WORLDS.with_borrow_mut(|worlds| worlds.push(Rc::downgrade(&world)));
            if Engine::singleton().is_in_physics_frame() {
                world.ask_for_step();
            }
            world
        })
    }

    fn new(world: &Weak<Self>, space: Rid, mut tree: Gd<SceneTree>) -> Self {
        let newcomers = Newcomers::default();
        let found = tree.get_root().map(|root| root.find_children_ex("*").type_("Joint3D").owned(false).done());
        for node in found.unwrap_or_default().iter_shared() {
            newcomers.note(node);
        }
        let state = State::new(space, newcomers.clone()).into();

        let world = world.clone();
        let on_frame = Callable::from_fn("settle", move |_| {
            if let Some(world) = world.upgrade() {
                world.settle();
            }
        });
        let on_node = Callable::from_fn("note_node", move |arguments| {
            if let Some(node) = arguments.first().and_then(|node| node.try_to().ok()) {
                newcomers.note(node);
            }
        });
        let listeners = vec![("physics_frame", on_frame), ("node_added", on_node)];
        for (signal, listener) in &listeners {
            tree.connect(*signal, listener);
        }
        Self { space, tree, listeners, state, arrivals: RefCell::default(), is_step_due: false.into() }
    }

    /// Finishes the last tick, before any script's `_physics_process`. The engine gives no turn just after its step.
    fn settle(self: &Rc<Self>) {
        let emissions = self.state.borrow_mut().settle();
        // A script may do anything when it hears a signal, so none is emitted while the state is borrowed.
        for emission in emissions {
            emission.emit();
        }
        self.ask_for_step();
    }

    /// Has the next tick begin after every script's `_physics_process`, and after the calls that those defer.
    fn ask_for_step(self: &Rc<Self>) {
        if !self.is_step_due.replace(true) {
            self.defer(|world| world.defer(Self::step));
        }
    }

    fn defer(self: &Rc<Self>, call: fn(&Rc<Self>)) {
        let world = Rc::downgrade(self);
        let deferred = Callable::from_fn("step", move |_| {
            if let Some(world) = world.upgrade() {
                call(&world);
            }
        });
        deferred.call_deferred(&[]);
    }

    fn step(self: &Rc<Self>) {
        self.is_step_due.set(false);
        if let Some(root) = self.tree.get_root().filter(|_| !self.tree.is_paused()) {
            let dt = root.get_physics_process_delta_time();
            self.state.borrow_mut().step(|| self.arrivals.take(), dt);
        }
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if self.tree.is_instance_valid() {
            for (signal, listener) in &self.listeners {
                self.tree.disconnect(*signal, listener);
            }
        }
    }
}
