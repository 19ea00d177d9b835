//! What one frame of a drag costs on a coaster of 2 km: its text is changed and read, the track baked and put under the
//! running trains, its mesh made, and a whole ride worked out for the graphs, with the twin's.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use trackbound_rapier::RapierHost;
use trackbound_tools::Disk;
use trackbound_tools::edit::{Draft, Lineup, RideProfile, Session};

const ROUNDS: u32 = 21;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let point = |index: u32| {
        let angle = f64::from(index) * 0.1;
        let fall = f64::from(index) * 1.2;
        let radius = 310.0 + 25.0 * (4.0 * angle).sin();
        let height = 110.0 - fall + 9.0 * (9.0 * angle).cos();
        format!(
            "  {{ at = [{:.1}, {height:.1}, {:.1}], bank = {:.0} }},\n",
            radius * angle.cos(),
            radius * angle.sin(),
            30.0 * (4.0 * angle).sin()
        )
    };
    let points: String = (0..62).map(point).collect();
    let path = tempfile::tempdir()?;
    let path = path.path().join("ride.toml");
    std::fs::write(
        &path,
        format!(
            "format = 1\n[[track]]\nkind = 'coaster'\nclosed = false\npoints = [\n{points}]\n[[vehicle]]\npreset = 'coaster'\nstart = 9\nspeed = 8"
        ),
    )?;

    // A long straight before the brakes, and so as long a way home, make 2 km of the built-in coaster.
    let longer = [("track.0.pieces.13.straight", 530.0), ("track.0.pieces.13.rise", -3.0)];
    let force = ("track.0.pieces.4.vertical.2.to", 3.4);
    for (source, changes, (key, from)) in [
        (path.as_path(), &[][..], ("track.0.points.30.at.1", 70.0)),
        ("coaster".as_ref(), &[], force),
        ("coaster".as_ref(), &longer, force),
    ] {
        let mut session = Session::<RapierHost>::new(Draft::open(Arc::new(Disk), source)?, Lineup::default())?;
        session.edit(|text| changes.iter().for_each(|&(key, number)| text.set_number(key, number)))?;
        session.set_train_twins(true)?;
        let mut times = Vec::new();
        let mut ridden = 0.0;
        for round in 0..ROUNDS {
            let start = Instant::now();
            session.edit(|text| text.set_number(key, from + 0.002 * f64::from(round)))?;
            black_box(session.stage().tracks.tracks()[0].mesh(0.02)?);
            ridden = RideProfile::of(session.stage()).and_then(|profile| Some(profile.train.last()?.0)).unwrap_or(0.0);
            times.push(start.elapsed().as_secs_f64() * 1e3);
        }
        times.sort_by(f64::total_cmp);
        let length = session.stage().tracks.tracks()[0].length();
        let [least, median, most] = [0, times.len() / 2, times.len() - 1].map(|rank| times[rank]);
        println!(
            "{key}: {median:.1} ms ({least:.1} to {most:.1}) for {length:.0} m, of which {ridden:.0} m was ridden"
        );
    }
    Ok(())
}
