//! A column's name, as its words and its unit.

use std::f64::consts::PI;

/// Only this many characters of a column's name are looked at.
const MAX_NAME_LENGTH: usize = 100;
/// The letters of the axes, in order.
pub(super) const AXES: [&str; 3] = ["x", "y", "z"];
/// The number of degrees in one radian.
const DEGREES_PER_RADIAN: f64 = 180.0 / PI;

/// The quantity and the unit that a column's numbers are converted to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    /// The numbers are lengths, in metres.
    Metres,
    /// The numbers are angles, in degrees.
    Degrees,
    /// The numbers are angles, in radians.
    Radians,
    /// The numbers are components of a direction, whose unit does not matter.
    Direction,
}

impl Measure {
    /// The factor that converts a number from `unit` to this measure, if the unit is of the right kind.
    pub fn factor(self, unit: &str) -> Option<f64> {
        match (self, unit) {
            (Self::Direction, _) => Some(1.0),
            (Self::Metres, "m" | "metre" | "metres" | "meter" | "meters") => Some(1.0),
            (Self::Metres, "mm" | "millimetres" | "millimeters") => Some(0.001),
            (Self::Metres, "cm" | "centimetres" | "centimeters") => Some(0.01),
            (Self::Metres, "km" | "kilometres" | "kilometers") => Some(1000.0),
            (Self::Metres, "in" | "inch" | "inches") => Some(0.0254),
            (Self::Metres, "ft" | "feet") => Some(0.3048),
            (Self::Metres, "yd" | "yards") => Some(0.9144),
            (Self::Degrees, "deg" | "degree" | "degrees" | "°") => Some(1.0),
            (Self::Degrees, "rad" | "radian" | "radians") => Some(DEGREES_PER_RADIAN),
            (Self::Radians, _) => Self::Degrees.factor(unit).map(|degrees| degrees / DEGREES_PER_RADIAN),
            _ => None,
        }
    }
}

/// Whether `word`, in lower case, is a unit of length or of angle.
pub(super) fn is_unit(word: &str) -> bool {
    Measure::Metres.factor(word).is_some() || Measure::Degrees.factor(word).is_some()
}

/// The name of one column, as a header's cell gives it.
#[derive(Clone)]
pub(super) struct Name {
    /// The cell as it was written.
    pub text: String,
    /// The name's words in lower case, without the unit. `WorldPos.X [m]` has `world`, `pos` and `x`.
    pub words: Vec<String>,
    /// The column's unit, which is what is in brackets at the name's end, or else a last word that is a unit.
    pub unit: Option<String>,
}

impl Name {
    /// Parses a header's `cell` into words and a unit.
    pub fn new(cell: &str) -> Self {
        let text: String = cell.chars().take(MAX_NAME_LENGTH).collect();
        if let Some((before, unit)) = split_unit(&text) {
            return Self { words: words(before), unit: Some(unit).filter(|unit| unit != "-"), text };
        }
        let mut words = words(&text);
        // With no brackets, `in` is more often a Bézier handle than inches.
        let has_unit = words.len() > 1 && words.last().is_some_and(|last| is_unit(last) && last != "in");
        let unit = if has_unit { words.pop() } else { None };
        Self { text, words, unit }
    }

    /// The name's words with nothing between them, which is the same for `PosX`, `Pos X` and `pos_x`.
    pub fn key(&self) -> String {
        self.words.concat()
    }

    /// The index of the axis in the name, and the name's other words. The axis is a word, or else the last or first
    /// letter.
    pub fn axis(&self) -> Option<(usize, Vec<String>)> {
        let mut others = self.words.clone();
        for (axis, letter) in AXES.iter().enumerate() {
            if let Some(at) = others.iter().position(|word| word == letter) {
                others.remove(at);
                return Some((axis, others));
            }
        }
        let key = self.key();
        let by_end = |axis: usize| Some((axis, key.strip_suffix(AXES[axis])?));
        let by_start = |axis: usize| Some((axis, key.strip_prefix(AXES[axis])?));
        let (axis, rest) = (0..AXES.len()).find_map(by_end).or_else(|| (0..AXES.len()).find_map(by_start))?;
        Some((axis, vec![rest.to_owned()]))
    }
}

/// Splits `text` into a name and the unit in brackets at its end. An axis or a number in brackets is no unit.
fn split_unit(text: &str) -> Option<(&str, String)> {
    let (before, inside) = text.strip_suffix([')', ']', '）'])?.rsplit_once(['(', '[', '（'])?;
    let inside = inside.trim().to_lowercase();
    let is_part_of_name = AXES.contains(&inside.as_str()) || inside.chars().all(|letter| letter.is_ascii_digit());
    if is_part_of_name { None } else { Some((before, inside)) }
}

/// Splits `text` into words in lower case. They end at punctuation, and where a capital follows a small letter. A `°`
/// or a `%` is a word.
fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in text.chars() {
        let is_symbol = letter == '°' || letter == '%';
        if is_symbol || (letter.is_uppercase() && previous.is_lowercase()) {
            spaced.push(' ');
        }
        spaced.push(if is_symbol || letter.is_alphanumeric() { letter } else { ' ' });
        previous = letter;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
