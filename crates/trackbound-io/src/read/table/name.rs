//! A column's name, as its words and its unit.

use std::f64::consts::PI;

/// The most characters of a name that are looked at.
const LONGEST: usize = 100;
/// The letters of the axes, in order.
pub(super) const AXES: [&str; 3] = ["x", "y", "z"];

/// What a column's numbers are read as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    Metres,
    Degrees,
    Radians,
    /// A part of a direction, whose unit does not matter.
    Direction,
}

impl Measure {
    /// What a number in this `unit` is multiplied by, if that is a unit of this measure.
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
            (Self::Degrees, "rad" | "radian" | "radians") => Some(180.0 / PI),
            (Self::Radians, _) => Self::Degrees.factor(unit).map(|degrees| degrees / (180.0 / PI)),
            _ => None,
        }
    }
}

/// Whether `word`, in lower case, is a unit of length or of angle.
pub(super) fn is_unit(word: &str) -> bool {
    Measure::Metres.factor(word).is_some() || Measure::Degrees.factor(word).is_some()
}

/// A cell of a header.
#[derive(Clone)]
pub(super) struct Name {
    /// The cell as it was written.
    pub text: String,
    /// Its words in lower case, without the unit. `WorldPos.X [m]` has `world`, `pos` and `x`.
    pub words: Vec<String>,
    /// What is in brackets at its end, or else a last word that is a unit.
    pub unit: Option<String>,
}

impl Name {
    pub fn new(cell: &str) -> Self {
        let text: String = cell.chars().take(LONGEST).collect();
        if let Some((before, unit)) = split_unit(&text) {
            return Self { words: words(before), unit: Some(unit).filter(|unit| unit != "-"), text };
        }
        let mut words = words(&text);
        // With no brackets, `in` is more often a Bézier handle than inches.
        let has_unit = words.len() > 1 && words.last().is_some_and(|last| is_unit(last) && last != "in");
        let unit = if has_unit { words.pop() } else { None };
        Self { text, words, unit }
    }

    /// Its words with nothing between them, which is the same for `PosX`, `Pos X` and `pos_x`.
    pub fn key(&self) -> String {
        self.words.concat()
    }

    /// The index of the axis that it names, and its other words. The axis is a word, or else its last or first letter.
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

/// The text before a pair of brackets that ends `text`, and what is in them, unless that is an axis or a number.
fn split_unit(text: &str) -> Option<(&str, String)> {
    let (before, inside) = text.strip_suffix([')', ']', '）'])?.rsplit_once(['(', '[', '（'])?;
    let inside = inside.trim().to_lowercase();
    let is_part_of_name = AXES.contains(&inside.as_str()) || inside.chars().all(|letter| letter.is_ascii_digit());
    if is_part_of_name { None } else { Some((before, inside)) }
}

/// Words end at punctuation, and where a capital follows a small letter. A `°` or a `%` is a word.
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
