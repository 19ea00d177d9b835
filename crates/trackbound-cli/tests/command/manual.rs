//! The manual's commands and scenes, tried as they are printed.

use std::fs;
use std::path::{Path, PathBuf};

use crate::desk::Desk;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The path and the text of each page.
fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let paths = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    paths.chain([root().join("README.md")]).map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

/// With the two files that the manual leaves to its reader.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.json("convert coaster export.nl2.csv");
    desk.write("export.csv", &desk.read("export.nl2.csv"));
    desk.json(&format!("convert {} level.glb", desk.take("levels/park.toml")));
    desk
}

/// The fenced blocks of one `language`.
fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language))
}

/// Each command, fenced or in the prose, in order, without its comment. A clone's `cargo run` is given as `trackbound`.
fn commands(page: &str) -> Vec<String> {
    let of_part = |(index, part): (usize, &str)| -> Vec<String> {
        match index % 2 {
            0 => part.split('`').skip(1).step_by(2).map(|code| code.replace('\n', " ")).collect(),
            _ => part.strip_prefix("sh").unwrap_or_default().lines().map(str::to_owned).collect(),
        }
    };
    let bare = |line: String| line.split('#').next().unwrap().trim().replace("cargo run --release -- ", "trackbound ");
    page.split("```").enumerate().flat_map(of_part).map(bare).collect()
}

#[test]
fn every_command_of_the_program_runs() {
    let mut count = 0;
    for (path, page) in pages() {
        let desk = desk();
        for command in commands(&page) {
            let Some(line) = command.strip_prefix("trackbound ") else { continue };
            // In the prose, a command may be named without its file.
            let line = line
                .split('>')
                .next()
                .unwrap()
                .replace("FILE", "inversion")
                .replace("NAME", "grip")
                .replace("IN OUT", "loop.csv loop.glb");
            let line = if ["info", "check", "replay", "convert", "new"].contains(&line.trim()) {
                line + " --help"
            } else {
                line
            };
            let output = desk.run(&line);
            assert!(
                output.status.success(),
                "{}: {command}: {}",
                path.display(),
                String::from_utf8_lossy(&output.stderr)
            );
            count += 1;
        }
    }
    assert!(count >= 15, "only {count} were found");
}

/// The examples are tests themselves, and benchmarks are too slow to be.
#[test]
fn every_target_that_cargo_is_asked_for_exists() {
    let crates: Vec<_> = fs::read_dir(root().join("crates")).unwrap().map(|entry| entry.unwrap().path()).collect();
    let has = |folder: &str, name: &str| {
        let paths = crates.iter().map(|path| path.join(folder).join(name));
        paths.flat_map(|path| [path.with_extension("rs"), path.join("main.rs")]).any(|path| path.is_file())
    };
    let packages = fs::read_to_string(root().join("Cargo.lock")).unwrap();
    let mut count = 0;
    for (path, page) in pages() {
        for command in commands(&page).iter().filter(|command| command.contains("cargo ")) {
            let words: Vec<_> = command.split_whitespace().collect();
            for pair in words.windows(2) {
                let exists = match pair[0] {
                    "--example" => has("examples", pair[1]) || pair[1] == "NAME",
                    "--bench" => has("benches", pair[1]),
                    "--test" => has("tests", pair[1]),
                    "-p" => packages.contains(&format!("name = \"{}\"", pair[1])),
                    "--path" => root().join(pair[1]).is_dir(),
                    _ => continue,
                };
                assert!(exists, "{}: {command}", path.display());
                count += 1;
            }
        }
    }
    assert!(count >= 15, "only {count} were found");
}

#[test]
fn every_scene_and_vehicle_file_runs_with_no_warning() {
    let desk = desk();
    let mut count = 0;
    for (_, page) in pages() {
        for block in blocks(&page, "toml").filter(|block| !block.contains("[dependencies]")) {
            desk.write("a.toml", block);
            let is_scene = block.contains("[[");
            let output = desk.run(if is_scene { "run a.toml --seconds 3" } else { "info a.toml" });
            assert!(
                output.status.success() && output.stderr.is_empty(),
                "{block}{}",
                String::from_utf8_lossy(&output.stderr)
            );
            count += 1;
        }
    }
    assert!(count >= 10, "only {count} were found");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        heading.trim_start_matches('#').trim().to_lowercase().replace(['`', ',', '[', ']', '\''], "").replace(' ', "-")
    };
    for (path, page) in pages() {
        let links = page.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(target.exists() && (heading.is_empty() || has_heading()), "{}: {link}", path.display());
        }
    }
}

#[test]
fn every_source_file_in_the_map_of_a_tick_exists() {
    let page = std::fs::read_to_string(root().join("docs/methods.md")).unwrap();
    let files: Vec<&str> = page.split([' ', '`', '\n']).filter(|word| word.ends_with(".rs")).collect();
    assert!(files.contains(&"vehicle/step.rs"));
    for file in files {
        assert!(root().join("crates/trackbound/src").join(file).is_file(), "{file}");
    }
}
