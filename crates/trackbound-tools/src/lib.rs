//! What every Trackbound front end needs, for any host and any writer. The `trackbound` command and the playground are
//! thin layers over it. It opens no window and starts no thread but a fleet's, and it builds for WebAssembly.
//!
//! | To | See |
//! |---|---|
//! | Open a scene, and build it with options | [`load`] |
//! | Run it to its end, with a summary, telemetry, an animation, a recording or a report | [`run`] |
//! | Say what is in a file, or measure a vehicle | [`info`] |
//! | Show the faults that [`check`](trackbound::check::check) found | [`FaultList`] |
//! | Export the tracks, or write the report | [`export`] and [`report_page`] |
//! | Verify a recording | [`Replay`] |
//! | Drive, tune and reshape a scene while it runs, with undo and rewind | [`edit`] |
//! | Hand a vehicle or a train to another language | [`state`] |
//! | Keep files somewhere other than the disk | [`Storage`] |
//!
//! ```
//! use trackbound::host::BufferedHost;
//! use trackbound::scene::Overrides;
//! use trackbound::sim::Simulation;
//! use trackbound_tools::run::{Goal, Outputs, Run};
//! use trackbound_tools::{Disk, load};
//!
//! let mut document = load::open(&Disk, "inversion".as_ref(), None)?;
//! let stage = load::build(&mut document, &Overrides::default())?;
//! let sim = Simulation::new(BufferedHost::new(), stage, 60.0)?;
//!
//! let outputs = Outputs::default().with_telemetry(Vec::new());
//! let finished = Run::new(document.scene(), sim, Goal::seconds(2.0), outputs)?.finish()?;
//! assert_eq!(finished.summary.ticks, 120);
//! assert!(finished.telemetry.is_some_and(|csv| csv.starts_with(b"time,vehicle,x,y,z")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod acts;
pub mod edit;
mod error;
mod export;
mod faults;
pub mod info;
pub mod load;
mod recorders;
mod replay;
mod report;
pub mod run;
pub mod state;
mod storage;
pub mod wording;

pub use error::Error;
pub use export::{Exported, export, report_page};
pub use faults::FaultList;
pub use recorders::Recorders;
pub use replay::Replay;
pub use storage::{Disk, Memory, Storage};
