//! Reads and builds any bytes, as a file with the extension that `TRACKBOUND_FUZZ` gives. `fuzz/run` starts it.
//!
//! With the extension `faces`, the bytes are the file of a mesh prop.

#![no_main]

use std::sync::LazyLock;

use trackbound_io::Document;

const LEVEL: &[u8] = b"[[prop]]\nkind = 'mesh'\nfile = 'fuzz.obj'";

static NAME: LazyLock<String> =
    LazyLock::new(|| format!("fuzz.{}", std::env::var("TRACKBOUND_FUZZ").unwrap_or_else(|_| "toml".to_owned())));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let document = match NAME.as_str() {
        "fuzz.faces" => Document::from_bytes("fuzz.toml", LEVEL, None, |_| Ok(bytes.to_vec())),
        "fuzz.gltf" => Document::from_bytes(&*NAME, bytes, None, |_| Ok(bytes.to_vec())),
        name => Document::parse(name, &String::from_utf8_lossy(bytes)),
    };
    if let Err(error) = document.and_then(|document| document.build()) {
        assert!(!error.report(false).is_empty());
    }
});
