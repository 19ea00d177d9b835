//! Reads and builds any text, as a file with the extension that `TRACKBOUND_FUZZ` gives. `fuzz/run` starts it.

#![no_main]

use std::sync::LazyLock;

use trackbound_io::Document;

static NAME: LazyLock<String> =
    LazyLock::new(|| format!("fuzz.{}", std::env::var("TRACKBOUND_FUZZ").unwrap_or_else(|_| "toml".to_owned())));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(error) = Document::parse(&*NAME, &String::from_utf8_lossy(bytes)).and_then(|document| document.build()) {
        assert!(!error.report(false).is_empty());
    }
});
