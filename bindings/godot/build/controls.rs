//! A property for each control.

use trackbound::vehicle::Controls;

use crate::class::{Class, doc};

impl Class {
    /// Adds each control that `is_wanted`. The class needs a field `controls`.
    pub fn with_controls(mut self, is_wanted: impl Fn(&str) -> bool) -> Self {
        let schema = schemars::schema_for!(Controls).to_value();
        // Only the list of what is required has the fields in their order.
        let names = schema["required"].as_array().expect("every control is required").iter();
        for name in names.filter_map(|name| name.as_str()).filter(|name| is_wanted(name)) {
            let property = &schema["properties"][name];
            let kind = match property["type"].as_str() {
                Some("boolean") => "bool",
                Some("integer") => "i8",
                _ => "f32",
            };
            self.fields += &doc(property["description"].as_str().unwrap_or_default());
            self.fields += &format!("#[var(get, set)] {name}: PhantomVar<{kind}>,\n");
            self.methods += &format!(
                "#[func]
                fn get_{name}(&self) -> {kind} {{
                    self.controls.held().{name}
                }}

                #[func]
                fn set_{name}(&self, value: {kind}) {{
                    self.controls.change(|controls| controls.{name} = value);
                }}
                "
            );
        }
        self
    }
}
