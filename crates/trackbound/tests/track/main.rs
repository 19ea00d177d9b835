//! Track geometry, checked against closed forms.

mod casts;
mod corners;
mod curves;
mod frames;
mod junctions;
mod meshes;
mod pieces;
mod projection;
mod properties;
mod refusals;
mod roll;
mod sections;
mod shapes;
mod splines;
mod strips;
mod zones;
