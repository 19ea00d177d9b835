//! Gives the shared library the name by which a program finds it, wherever it was built.

fn main() {
    match std::env::var("CARGO_CFG_TARGET_OS").unwrap_or_default().as_str() {
        "linux" | "android" => println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libtrackbound.so"),
        "macos" => println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libtrackbound.dylib"),
        _ => {}
    }
}
