//! Writes the C header and most of the C# library from the declarations in `../src/api`.
//!
//! Run it after any change there, or to a control or an event. With a path, it instead writes there the calls of the test that
//! misuses every function.

mod csharp;
mod described;
mod header;
mod misuse;
mod model;
mod parse;
mod released;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use model::Api;

/// The record of all that has been released, within the binding's folder.
const RECORD: &str = "released.txt";

fn binding_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Reads the whole interface, and the record of what has been released.
fn read() -> Result<(Api, String), Box<dyn Error>> {
    let record = fs::read_to_string(binding_folder().join(RECORD))?;
    let mut api = parse::api(&binding_folder().join("src/api"))?;
    described::add_to(&mut api, &record);
    Ok((api, record))
}

/// The path and the text of each file that is generated.
fn files(api: &Api, record: &str) -> Vec<(PathBuf, String)> {
    let files = [
        ("src/api/generated.rs", described::rust(api)),
        ("include/trackbound.h", header::text(api)),
        ("csharp/Trackbound/Generated/Types.cs", csharp::types(api)),
        ("csharp/Trackbound/Generated/Methods.cs", csharp::methods(api)),
        ("csharp/Trackbound/Generated/Native.cs", csharp::native(api)),
        (RECORD, released::with_additions(record, api)),
    ];
    files.map(|(path, text)| (binding_folder().join(path), text)).into()
}

fn main() -> Result<(), Box<dyn Error>> {
    let (api, record) = read()?;
    if let Some(path) = std::env::args_os().nth(1) {
        return Ok(fs::write(path, misuse::text(&api))?);
    }
    for (path, text) in files(&api, &record) {
        fs::write(path, text)?;
    }
    match released::broken(&record, &api).as_slice() {
        [] => Ok(()),
        broken => Err(format!("these were released, and have changed: {broken:?}").into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Item;

    #[test]
    fn no_generated_file_is_stale() {
        let (api, record) = read().unwrap();
        for (path, text) in files(&api, &record) {
            let is_fresh = fs::read_to_string(&path).unwrap().lines().eq(text.lines());
            assert!(is_fresh, "{} is stale; run `cargo run -p trackbound-c-generator`", path.display());
        }
    }

    #[test]
    fn nothing_that_was_released_has_changed() {
        let (api, record) = read().unwrap();
        assert_eq!(released::broken(&record, &api), [""; 0]);
    }

    #[test]
    fn a_moved_field_a_renumbered_value_and_a_changed_function_are_each_found() {
        let (mut api, record) = read().unwrap();
        for item in api.sections.iter_mut().flat_map(|section| &mut section.items) {
            match item {
                Item::Struct(own) if own.name == "Body" => own.fields.swap(0, 1),
                Item::Enum(own) if own.name == "Mobility" => own.values.swap(1, 2),
                Item::Function(own) if own.name == "tb_vehicle_boost" => _ = own.parameters.pop(),
                _ => {}
            }
        }
        let broken = released::broken(&record, &api).join("\n");
        for name in ["tb_body.position", "TB_MOBILITY_DYNAMIC", "tb_vehicle_boost"] {
            assert!(broken.contains(name), "{name} is not in {broken}");
        }
    }
}
