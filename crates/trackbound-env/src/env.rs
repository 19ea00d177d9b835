//! Resetting and stepping, by Gymnasium's rules.

use fastrand::Rng;
use trackbound::Error;
use trackbound::fleet::Ending;
use trackbound::sim::Racer;

use crate::group::Group;
use crate::reward::{SCORE_READINGS, Score};
use crate::{Autoreset, Columns, Course, Lineup, Options, picture};

/// What a step gives, with a row for each vehicle. Its lists are resized as they need to be, so one can serve every step.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// Each vehicle's observation, row after row.
    pub observations: Vec<f32>,
    /// Each vehicle's reward.
    pub rewards: Vec<f32>,
    /// Why each vehicle's episode has just ended, if it has. [`Ending::TimeUp`] truncates it, and the others terminate it.
    pub endings: Vec<Option<Ending>>,
    /// The metres of centre line that each vehicle has covered in its episode, which may be the one that has just ended.
    pub progress: Vec<f32>,
    /// The observations from before any vehicle was started again. It is empty unless one has been, in
    /// [`Autoreset::SameStep`].
    pub final_observations: Vec<f32>,
}

/// Many vehicles, each in an episode of its own. They pass through each other, and no vehicle's actions affect another.
#[doc(alias = "Gymnasium", alias = "vector environment")]
pub struct RaceEnv {
    pub(crate) options: Options,
    pub(crate) lineup: Lineup,
    columns: Columns,
    courses: Vec<Course>,
    groups: Vec<Group>,
    /// Each vehicle's own source of starts.
    randoms: Vec<Rng>,
    /// Each vehicle's score after the last step, and room for those after the next.
    scores: Vec<Score>,
    new_scores: Vec<Score>,
    /// The rows whose episodes ended in the last step, and that have yet to start again.
    ended: Vec<usize>,
    has_been_reset: bool,
}

impl RaceEnv {
    /// An environment that shares a `lineup` out between some `courses`, in blocks of neighbouring rows. If there are more
    /// courses than vehicles, each vehicle draws one of its own for every episode. It is [seeded](Self::seed) with 0.
    ///
    /// # Errors
    /// If there is no course, an option or a setting is wrong, or a fleet cannot take the vehicles.
    pub fn new(courses: Vec<Course>, lineup: &Lineup, options: Options) -> Result<Self, Error> {
        options.check().and(lineup.check())?;
        if courses.is_empty() {
            return Err(Error::invalid("give at least one").within("track"));
        }
        Ok(Self {
            groups: Group::all(&courses, lineup, &options)?,
            columns: Columns::of(&options),
            randoms: (0..lineup.count as u64).map(Rng::with_seed).collect(),
            scores: vec![Score::default(); lineup.count],
            new_scores: vec![Score::default(); lineup.count],
            ended: Vec::new(),
            has_been_reset: false,
            lineup: lineup.clone(),
            options,
            courses,
        })
    }

    /// How many vehicles there are.
    pub fn count(&self) -> usize {
        self.lineup.count
    }

    /// The options that the environment was made with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The numbers of an observation.
    pub fn columns(&self) -> &Columns {
        &self.columns
    }

    /// The courses that the environment was made with.
    pub fn courses(&self) -> &[Course] {
        &self.courses
    }

    /// Seeds each vehicle's starts with its own item of the `seeds`, unless that is `None`. A vehicle's episodes follow
    /// from its seed and its actions alone.
    ///
    /// # Errors
    /// If there is not one item for each vehicle.
    pub fn seed(&mut self, seeds: &[Option<u64>]) -> Result<(), Error> {
        self.check_length("seed", seeds.len(), 1)?;
        for (random, seed) in self.randoms.iter_mut().zip(seeds) {
            if let Some(seed) = *seed {
                random.seed(seed);
            }
        }
        Ok(())
    }

    /// Begins a new episode for every vehicle, or for those that a `mask` chooses. It gives the `step` their observations.
    ///
    /// # Errors
    /// If the mask has not one flag for each vehicle, or leaves one out of the first reset.
    pub fn reset(&mut self, mask: Option<&[bool]>, step: &mut Step) -> Result<(), Error> {
        if let Some(mask) = mask {
            self.check_length("reset_mask", mask.len(), 1)?;
            if !self.has_been_reset && mask.contains(&false) {
                return Err(Error::invalid("the first reset must be of every environment").within("reset_mask"));
            }
        }
        let is_chosen = |row: &usize| mask.is_none_or(|mask| mask[*row]);
        for row in (0..self.count()).filter(is_chosen) {
            self.restart(row)?;
        }
        self.ended.retain(|row| !is_chosen(row));
        self.has_been_reset = true;
        self.observe(&mut step.observations)
    }

    /// Holds each vehicle's row of the `actions` for one step. A number that is out of range is clamped, and NaN counts
    /// as 0.
    ///
    /// # Errors
    /// If the environment has not been reset, or the actions are too few or too many. Nothing is then changed.
    pub fn step(&mut self, actions: &[f32], step: &mut Step) -> Result<(), Error> {
        if !self.has_been_reset {
            return Err(Error::invalid("the environment must be reset before its first step"));
        }
        self.check_length("actions", actions.len(), self.options.actions.len())?;
        self.drive(actions, step)?;
        self.reward(step);
        step.final_observations.clear();
        match self.options.autoreset_mode {
            Autoreset::NextStep => self.restart_those_of_last_step(step)?,
            Autoreset::SameStep => self.restart_those_of_this_step(step)?,
            Autoreset::Disabled => {}
        }
        self.observe(&mut step.observations)
    }

    /// Runs the ticks of one step, and notes each vehicle's score and ending.
    fn drive(&mut self, actions: &[f32], step: &mut Step) -> Result<(), Error> {
        step.endings.clear();
        step.endings.reserve(self.lineup.count);
        for group in &mut self.groups {
            let own_actions = &actions[group.cells(self.options.actions.len())];
            let scores = self.new_scores[group.rows.clone()].as_flattened_mut();
            let fleet = group.fleet_mut();
            fleet.control(&self.options.actions, own_actions)?;
            fleet.run(self.options.ticks_per_step);
            fleet.observe(&SCORE_READINGS, scores)?;
            fleet.endings().for_each(|ending| step.endings.push(ending));
        }
        Ok(())
    }

    fn reward(&mut self, step: &mut Step) {
        let seconds = self.options.step_seconds() as f32;
        let weights = self.options.rewards;
        let rows = self.scores.iter().zip(&self.new_scores).zip(&step.endings);
        step.rewards.clear();
        step.rewards.extend(rows.map(|((before, after), ending)| weights.of_step(*before, *after, *ending, seconds)));
        step.progress.clear();
        step.progress.extend(self.new_scores.iter().map(|[progress, ..]| progress));
        std::mem::swap(&mut self.scores, &mut self.new_scores);
    }

    fn restart_those_of_last_step(&mut self, step: &mut Step) -> Result<(), Error> {
        while let Some(row) = self.ended.pop() {
            self.restart(row)?;
            step.rewards[row] = 0.0;
            step.progress[row] = 0.0;
            step.endings[row] = None;
        }
        self.ended.extend(ended_rows(&step.endings));
        Ok(())
    }

    fn restart_those_of_this_step(&mut self, step: &mut Step) -> Result<(), Error> {
        if ended_rows(&step.endings).next().is_some() {
            self.observe(&mut step.final_observations)?;
        }
        ended_rows(&step.endings).try_for_each(|row| self.restart(row))
    }

    fn restart(&mut self, row: usize) -> Result<(), Error> {
        let group = self.group_of(row);
        self.scores[row] = Score::default();
        self.groups[group].restart(row, &self.courses, &self.options, &mut self.randoms[row])
    }

    fn observe(&self, observations: &mut Vec<f32>) -> Result<(), Error> {
        let columns = self.columns.count();
        observations.resize(self.count() * columns, 0.0);
        self.groups
            .iter()
            .try_for_each(|group| self.columns.observe(group.fleet(), &mut observations[group.cells(columns)]))
    }

    /// The index of the group that has a `row`. For one past the last, it is how many groups there are.
    fn group_of(&self, row: usize) -> usize {
        self.groups.partition_point(|group| group.rows.end <= row)
    }

    /// The index of the course that the vehicle in a `row` is on.
    pub fn course_of(&self, row: usize) -> Option<usize> {
        self.groups.get(self.group_of(row)).map(Group::course)
    }

    /// All that there is to know of the vehicle in a `row`. It is slow.
    pub fn racer(&self, row: usize) -> Option<Racer> {
        let group = self.groups.get(self.group_of(row))?;
        group.fleet().racer(row - group.rows.start)
    }

    /// The vehicle in a `row` and its road from above, as red, green and blue bytes. It is
    /// [`PICTURE_SIZE`](crate::PICTURE_SIZE) pixels square, row by row from the top.
    pub fn picture(&self, row: usize) -> Option<Vec<u8>> {
        picture::draw(&self.racer(row)?, self.groups[self.group_of(row)].fleet().tracks())
    }

    /// Refuses a list with a `name` that has not so many `columns` for each vehicle.
    fn check_length(&self, name: &str, length: usize, columns: usize) -> Result<(), Error> {
        let wanted = self.count() * columns;
        if length == wanted {
            return Ok(());
        }
        Err(Error::invalid(format!("{} environments need {wanted}, and not {length}", self.count())).within(name))
    }
}

/// The row of each of some `endings` that there is.
fn ended_rows(endings: &[Option<Ending>]) -> impl Iterator<Item = usize> {
    endings.iter().enumerate().filter_map(|(row, ending)| ending.map(|_| row))
}
