//! Track geometry, checked against closed forms.

mod frames;
mod meshes;
mod projection;
mod refusals;
mod shapes;
mod splines;
