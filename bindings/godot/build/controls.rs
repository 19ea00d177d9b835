//! A property for each control.

use trackbound::vehicle::Controls;

use crate::class::{Class, doc};

impl Class {
    /// Adds each control that `is_wanted`. The `class` needs a field `controls`.
    pub fn with_controls(mut self, class: &str, is_wanted: impl Fn(&str) -> bool) -> Self {
        self.methods += "fn controls_of(this: &Gd<Self>) -> HeldControls {
            HeldControls::of(this.instance_id_unchecked(), || this.bind().controls.clone())
        }
        ";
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
            self.methods += &accessors(name, kind);
            self.class_items += &declarations(class, name, kind);
        }
        self
    }
}

/// The methods that Godot calls for the control of a `name` and a `kind`. They do not borrow the node, which is slow.
fn accessors(name: &str, kind: &str) -> String {
    format!(
        "#[func(gd_self, rename = get_{name})]
        fn get_{name}_of(this: Gd<Self>) -> {kind} {{
            Self::controls_of(&this).held().{name}
        }}

        #[func(gd_self, rename = set_{name})]
        fn set_{name}_of(this: Gd<Self>, value: {kind}) {{
            Self::controls_of(&this).change(|controls| controls.{name} = value);
        }}
        "
    )
}

/// What ties a `class`'s property to its [`accessors`].
///
/// `#[var]` takes only methods that borrow the node. It checks their types, and then registers the names that it finds
/// for them among the constants that `#[func]` writes. So these are such methods, with the accessors' names.
fn declarations(class: &str, name: &str, kind: &str) -> String {
    format!(
        "impl {class} {{
            fn get_{name}(&self) -> {kind} {{
                self.controls.held().{name}
            }}

            fn set_{name}(&self, value: {kind}) {{
                self.controls.change(|controls| controls.{name} = value);
            }}
        }}

        #[expect(non_upper_case_globals, reason = \"each has the name of its method\")]
        impl __godot_{class}_Funcs {{
            const get_{name}: &str = \"get_{name}\";
            const set_{name}: &str = \"set_{name}\";
        }}
        "
    )
}
