//! A property for each setting, with its unit, its range and its meaning.

use trackbound::{Setting, Value};

use crate::class::{Class, doc};

/// A range that ends past this is too wide for a slider to be of use.
const WIDEST_SLIDER: f64 = 200.0;
/// The inspector's step for most numbers.
const STEP: f64 = 0.001;
/// The inspector's step for a number whose default is under ten ordinary steps.
const FINE_STEP: f64 = 0.000_001;

/// The one property that is saved, which holds all the changes.
const CHANGES_FIELD: &str = "
    /// A copy of the changes to the defaults, by the keys that a vehicle file has. Only these are saved.
    #[var(get, set, usage_flags = [STORAGE])]
    changes: PhantomVar<VarDictionary>,
";
const CHANGES_ACCESSORS: &str = "
    #[func]
    fn get_changes(&self) -> VarDictionary {
        self.tuning.stored()
    }

    #[func]
    fn set_changes(&mut self, value: VarDictionary) {
        let outcome = self.tuning.load(&value);
        self.note_change(outcome);
    }
";

/// Some settings, each with the Rust type of its property.
pub struct Described(Vec<(Setting, &'static str)>);

impl Described {
    /// Finds the type of each of the `settings`, from what a key `accepts`.
    pub fn new(settings: Vec<Setting>, accepts: impl Fn(&str, Value) -> bool) -> Self {
        let type_of = |Setting { key, value, range, .. }: &Setting| match value {
            Value::Flag(_) => "bool",
            Value::Text(_) => "GString",
            Value::Number(number) => {
                let takes = |step: f64| accepts(key, Value::Number((number + step).min(range.end() - step)));
                if takes(1.0) && !takes(0.5) && range.end() - range.start() > 1.0 { "i64" } else { "f64" }
            }
            Value::List(parts) if parts.first().is_some_and(|x| accepts(&format!("{key}.x"), x.clone())) => "Vector3",
            _ => "VarArray",
        };
        Self(settings.into_iter().map(|setting| (setting.clone(), type_of(&setting))).collect())
    }
}

impl Described {
    /// The keys whose properties are of this `kind`, each without the groups that it is in.
    pub fn names_of(&self, kind: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(_, own)| *own == kind).filter_map(|(setting, _)| setting.key.rsplit('.').next())
    }
}

impl Class {
    /// Adds each setting whose key has a `prefix`, unless the rest of the key begins with something that is `left_out`.
    ///
    /// The class needs a field `tuning`, and a method `note_change`.
    pub fn with_settings(mut self, described: &Described, prefix: &str, left_out: &[&str]) -> Self {
        let mut own: Vec<(&str, &Setting, &str)> = described
            .0
            .iter()
            .filter_map(|(setting, kind)| Some((setting.key.strip_prefix(prefix)?, setting, *kind)))
            .filter(|(key, ..)| !left_out.iter().any(|start| key.starts_with(start)))
            .collect();
        // A property is in the last group that came before it, so those that have none go first.
        own.sort_by_key(|(key, ..)| key.contains('.'));

        self.fields += CHANGES_FIELD;
        self.methods += CHANGES_ACCESSORS;
        let mut last_group = None;
        for (key, setting, kind) in own {
            let group = key.split_once('.').map(|(group, _)| group);
            if let Some(group) = group.filter(|_| group != last_group) {
                let title = group[..1].to_uppercase() + &group[1..];
                self.fields += &format!("#[export_group(name = {title:?}, prefix = \"{group}_\")]\n");
            }
            last_group = group;
            self.add_setting(key, setting, kind);
        }
        self
    }

    fn add_setting(&mut self, key: &str, setting: &Setting, kind: &str) {
        let name = key.replace('.', "_");
        let help = doc(&format!("{} Its key is `{key}`.", with_unit(setting)));
        let hint = hint(setting, kind);
        self.fields += &format!("{help} #[var(get, set, {hint} usage_flags = [EDITOR])] {name}: PhantomVar<{kind}>,\n");
        self.methods += &format!(
            "#[func]
            fn get_{name}(&self) -> {kind} {{
                self.tuning.get({key:?}).try_to_relaxed().unwrap_or_default()
            }}

            #[func]
            fn set_{name}(&mut self, value: {kind}) {{
                let outcome = self.tuning.set({key:?}, &value.to_variant());
                self.note_change(outcome);
            }}
            "
        );
    }
}

/// A `setting`'s meaning, and its range if it is made of numbers.
fn with_unit(Setting { value, unit, range, meaning, .. }: &Setting) -> String {
    match value {
        Value::Flag(_) | Value::Text(_) => (*meaning).to_owned(),
        _ => format!("{meaning} The range is {}.", format!("{} to {} {unit}", range.start(), range.end()).trim_end()),
    }
}

/// The part of a property's attribute that chooses its editor in the inspector.
fn hint(Setting { key, value, unit, range, choices, .. }: &Setting, kind: &str) -> String {
    let step = match (kind, value) {
        _ if key.ends_with("layers") => return "hint = LAYERS_3D_PHYSICS,".to_owned(),
        ("GString", _) => return format!("hint = ENUM, hint_string = {:?},", choices.join(",")),
        ("bool" | "VarArray", _) => return String::new(),
        ("i64", _) => 1.0,
        (_, Value::Number(number)) if *number != 0.0 && number.abs() < 10.0 * STEP => FINE_STEP,
        _ => STEP,
    };
    let mut text = format!("{},{},{step}", range.start(), range.end());
    if *range.end() > WIDEST_SLIDER || kind == "Vector3" {
        text += ",hide_control";
    }
    if !unit.is_empty() {
        text += &format!(",suffix:{}", unit.replace("degrees", "°"));
    }
    format!("hint = RANGE, hint_string = {text:?},")
}
