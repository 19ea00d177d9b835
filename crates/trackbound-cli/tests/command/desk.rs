//! A folder to run the command in.

use std::collections::HashMap;
use std::f64::consts::TAU;
use std::path::Path;
use std::process::Output;

use serde_json::Value;
use tempfile::TempDir;

pub struct Desk(TempDir);

impl Desk {
    /// A folder that holds `straight.csv`, 500 m long, and `loop.csv`, the outside of a loop of radius 20 m.
    pub fn new() -> Self {
        let row = |i: u8| {
            let (sin, cos) = (TAU * f64::from(i) / 64.0).sin_cos();
            format!("0,{:.6},{:.6},0,{cos:.6},{:.6}\n", 20.0 * cos, -20.0 * sin, -sin)
        };
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("loop.csv", &format!("x,y,z,up_x,up_y,up_z\n{}", (0..64).map(row).collect::<String>()));
        desk.write("straight.csv", "x,y,z\n0,0,0\n0,0,-500\n");
        desk
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Puts one of the tests' own `files` there, by its folder and its name, and gives the name.
    pub fn take<'a>(&self, file: &'a str) -> &'a str {
        let name = file.rsplit('/').next().unwrap();
        std::fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files").join(file), self.path().join(name))
            .unwrap();
        name
    }

    /// What a command that must be refused says.
    #[track_caller]
    pub fn refusal(&self, line: &str) -> String {
        let output = self.run(line);
        assert_eq!(output.status.code(), Some(2), "{line}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// The faults that `check` finds, given the rest of its command line.
    pub fn faults(&self, line: &str) -> Vec<Value> {
        let output = self.run(&format!("check {line} --json"));
        let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
        let faults = report["faults"].as_array().unwrap().clone();
        assert_eq!(output.status.code(), Some(i32::from(!faults.is_empty())));
        faults
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn run(&self, line: &str) -> Output {
        let mut command = assert_cmd::cargo::cargo_bin_cmd!("trackbound");
        command.current_dir(self.0.path()).args(line.split_whitespace()).output().unwrap()
    }

    pub fn json(&self, line: &str) -> Value {
        let output = self.run(&format!("{line} --json"));
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// The telemetry of a run, by column. A word is NaN.
    pub fn telemetry(&self, line: &str) -> HashMap<String, Vec<f64>> {
        self.json(&format!("{line} --telemetry out.csv"));
        let text = self.read("out.csv");
        let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
        let column = |index: usize| rows[1..].iter().map(|row| row[index].parse().unwrap_or(f64::NAN)).collect();
        rows[0].iter().enumerate().map(|(index, name)| (name.to_string(), column(index))).collect()
    }
}
