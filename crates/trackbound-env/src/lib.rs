//! A racing environment for reinforcement learning: thousands of vehicles, each in an episode of its own.
//!
//! It adds what learning needs to a [fleet](trackbound::fleet): scaled observations, rewards, random starts, several tracks
//! and autoreset. Its rules are Gymnasium's, and the Python package's `trackbound/Race-v0` is this.
//!
//! ```
//! use trackbound_env::{Course, Lineup, Options, RaceEnv, Step};
//! use trackbound_tools::{Disk, load};
//!
//! let mut document = load::open(&Disk, "inversion".as_ref(), None)?;
//! let stage = load::build(&mut document, &Default::default())?;
//! let course = Course::new(document.scene(), &stage)?;
//! let mut env = RaceEnv::new(vec![course], &Lineup::of(64), Options::default())?;
//!
//! let mut step = Step::default();
//! env.reset(None, &mut step)?;
//! let full_throttle = [1.0, 0.0].repeat(64);
//! env.step(&full_throttle, &mut step)?;
//! assert!(step.rewards.iter().all(|&reward| reward > 0.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod course;
mod drive;
mod env;
mod group;
mod lineup;
mod observation;
mod options;
mod picture;
mod reward;

pub use course::Course;
pub use drive::{Agent, Drive};
pub use env::{RaceEnv, Step};
pub use lineup::Lineup;
pub use observation::{Columns, OBSERVATION_LIMIT, Observation};
pub use options::{Autoreset, Options};
pub use picture::PICTURE_SIZE;
pub use reward::Rewards;
