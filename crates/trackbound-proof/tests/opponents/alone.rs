use trackbound::vehicle::{PRESETS, World};
use crate::*;

#[test]
fn presets() {
    for (name, _) in PRESETS.iter().filter(|(name, _)| is_chosen(name)) {
        let mut row = format!("{name:8}");
        for skill in ["", "skill = 0", "skill = 0.5", "skill = 1"].into_iter().filter(|s| std::env::var("TRACE").is_err() || *s == "skill = 1") {
            for hz in rates() {
                let mut sim = start(&format!("{CIRCUIT}[[vehicle]]\npreset = '{name}'\n{skill}"), hz);
                let racer = &sim.racers()[0];
                let planned = racer.plan().unwrap().lap_time(&World::new(sim.tracks()), racer.vehicle(), 0.0).unwrap();
                let time = lap(&mut sim);
                row += &format!(" {time:.1}({:+.1}%){}", 100.0 * (time / planned - 1.0), "!".repeat(mishaps(&sim.racers()[0]).min(3) as usize));
            }
            row += " |";
        }
        println!("{row}");
    }
}

#[test]
fn files() {
    for (name, extra) in [("downhill-hairpin", "skill = 1"), ("hover-jump", ""), ("model-car", ""), ("model-car", "skill = 1"), ("short-cut", "")] {
        if !is_chosen(name) { continue; }
        let text = std::fs::read_to_string(format!("/work/shared/faults/racing/{name}.toml")).unwrap() + "\n" + extra;
        let mut row = format!("{name} {extra}");
        for hz in rates() {
            let mut sim = start(&text, hz);
            let time = lap_watching(&mut sim, 1, |_| {}).unwrap_or(f64::NAN);
            row += &format!(" {time:.2} !{}", mishaps(&sim.racers()[0]));
        }
        println!("{row}");
    }
}
