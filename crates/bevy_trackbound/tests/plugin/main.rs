//! The plugin in headless apps, on each engine and on none. One program, because each takes seconds to link.

mod assets;
mod cameras;
mod colliders;
mod drawing;
mod game;
mod ground;
mod handling;
mod labels;
mod levels;
mod pacing;
mod racing;
mod rails;
mod scale;
mod vehicles;

/// The scenes that every host must pass.
mod conformance {
    mod avian {
        trackbound_conformance::tests!(crate::game::Staged<false>);
    }

    mod rapier {
        trackbound_conformance::tests!(crate::game::Staged<true>);
    }
}

#[test]
fn the_readmes_example_is_the_one_that_is_compiled_and_has_twenty_lines() {
    let lines = |text: &'static str| text.lines().collect::<Vec<_>>();
    let readme = lines(include_str!("../../../../README.md"));
    let example = lines(include_str!("../../examples/car.rs"));
    assert!(example.len() <= 20 && readme.windows(example.len()).any(|part| part == example));
}
