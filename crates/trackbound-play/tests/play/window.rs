//! The program, with no display and with a real one.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use trackbound_io::{Document, Recording, Verdict};
use trackbound_rapier::RapierHost;

use crate::{SCENE, file};

const PATIENCE: Duration = Duration::from_secs(240);

fn program() -> Command {
    Command::new(env!("CARGO_BIN_EXE_trackbound-play"))
}

#[track_caller]
fn assert_refused(command: &mut Command, cause: &str) {
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && said.contains(cause) && !said.contains("panic"), "{output:?}");
}

#[test]
fn bad_input_is_refused_before_any_window() {
    let (_folder, path) = file("road.csv", "x,y,z\n0,0,0\n0,oops,9\n");
    assert_refused(program().arg(&path), "line 3");
    assert_refused(program().args(["--vehicle", "hovre"]), "hover");
    assert_refused(program().args(["--screenshot", "a.png", "--at", "nan"]), "--at");
    let (_folder, photo) = file("photo.png", "somebody's picture");
    assert_refused(program().arg("--screenshot").arg(&photo), "--force");
    assert_eq!(std::fs::read_to_string(&photo).unwrap(), "somebody's picture");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_so() {
    assert_refused(
        program().env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET"),
        "no display",
    );
}

#[test]
#[ignore = "it needs an X server"]
fn with_no_graphics_driver_it_says_so() {
    assert_refused(program().env("WGPU_BACKEND", "metal"), "no graphics driver");
}

/// The program, and each line that it prints.
struct Window(Child, Receiver<String>);

impl Drop for Window {
    fn drop(&mut self) {
        _ = self.0.kill();
    }
}

fn xdotool(words: &str) -> String {
    String::from_utf8(Command::new("xdotool").args(words.split(' ')).output().unwrap().stdout).unwrap()
}

impl Window {
    /// Tries something again and again until the title matches, as the frames may be seconds long.
    #[track_caller]
    fn until_title(&self, title: &str, mut act: impl FnMut()) -> String {
        let start = Instant::now();
        loop {
            act();
            std::thread::sleep(Duration::from_millis(500));
            match xdotool(&format!("search --onlyvisible --name {title}")) {
                id if id.is_empty() => {
                    assert!(start.elapsed() < PATIENCE, "no {title}: {:?}", self.1.try_iter().collect::<Vec<_>>())
                }
                id => return id.trim().to_owned(),
            }
        }
    }

    /// Waits for at least two whole frames, by changing to a panel and seeing the title follow.
    fn show(&self, key: &str, mode: &str) {
        self.until_title(mode, || _ = xdotool(&format!("key {key}")));
    }

    #[track_caller]
    fn until_told(&self, news: &str, keys: &str) {
        // Drivers print lines of their own.
        let start = Instant::now();
        let lines = || std::iter::from_fn(|| self.1.recv_timeout(Duration::from_secs(5)).ok());
        while !(xdotool(keys), lines().any(|line| line.contains(news))).1 {
            assert!(start.elapsed() < PATIENCE, "it never said {news}");
        }
    }
}

#[test]
#[ignore = "it needs an X server and xdotool"]
fn real_keys_drive_the_car_and_a_real_drag_moves_one_point() {
    let (_folder, path) = file("road.toml", SCENE);
    let mut child = program().arg(&path).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stderr.take().unwrap()).lines();
    let (sender, receiver) = channel();
    std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let mut window = Window(child, receiver);
    let id = window.until_title("Drive", || ());
    // A small window is drawn sooner.
    xdotool(&format!("windowsize {id} 640 400 mousemove --window {id} 100 200 windowfocus {id}"));
    window.show("F2", "Tune");
    xdotool("keydown w");
    for _ in 0..5 {
        window.show("F1", "Drive");
        window.show("F2", "Tune");
    }
    window.until_told("road.rec", "keyup w keydown ctrl key r sleep 3 keyup ctrl sleep 2 key Return");
    let recording = Recording::read(path.with_extension("rec")).unwrap();
    let [start, end] = [0.0, 1e9].map(|time| recording.ghosts()[0].pose(time).unwrap().0);
    assert!(start.z - end.z > 1.0, "from {start} to {end}");
    assert_eq!(recording.replay(RapierHost::new(), |_| ()).unwrap(), Verdict::Same);

    // The editor opens with the middle of the track, which is this one's second point, in the middle of its view.
    window.show("F3", "Edit");
    // A press before the view has settled misses, so the whole drag is tried again.
    let drag = format!(
        "key Escape mousemove --window {id} 165 211 sleep 2 mousedown 1 sleep 2 mousemove --window {id} 165 241"
    );
    window.until_title(r"road\*", || _ = xdotool(&format!("{drag} sleep 3 mouseup 1 sleep 1")));
    window.until_told("not saved", "keydown ctrl key q sleep 2 keyup ctrl");
    assert!(window.0.try_wait().unwrap().is_none() && std::fs::read_to_string(&path).unwrap() == SCENE);
    window.until_told("road.toml", "keydown ctrl key s sleep 2 keyup ctrl");

    let moved = Document::read(&path).unwrap().scene().track[0].points[1].at;
    assert!(moved.x > 1.0 && moved.y == 0.0, "{moved}");
    let expected = SCENE.replace("at = [0, 0, 0]", &format!("at = [{}, 0, {}]", moved.x, moved.z));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), expected);
}
