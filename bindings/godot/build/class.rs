//! The source of one class's macro.

/// What a macro adds to a class.
#[derive(Default)]
pub struct Class {
    macro_name: &'static str,
    /// The fields that become properties.
    pub fields: String,
    /// The accessors and the signals.
    pub methods: String,
    /// The items that stand beside the class, wherever the macro is used.
    pub class_items: String,
    /// The items that stand beside the macro.
    pub items: String,
}

impl Class {
    pub fn new(macro_name: &'static str) -> Self {
        Self { macro_name, ..Self::default() }
    }

    pub fn source(self) -> String {
        let Self { macro_name, fields, methods, class_items, items } = self;
        format!(
            "{items}
            macro_rules! {macro_name} {{
                ($(#[$($attribute:tt)*])* pub struct $name:ident {{ $($own:tt)* }} $($setters:tt)*) => {{
                    $(#[$($attribute)*])*
                    pub struct $name {{ $($own)* {fields} }}

                    accessors! {{ $name {{ {methods} }} $($setters)* }}

                    {class_items}
                }};
            }}
            "
        )
    }
}

/// The attribute that gives an item this `text` for its help. A link to one of the core's items becomes plain words.
pub fn doc(text: &str) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once("](") {
        let (outside, words) = before.rsplit_once('[').unwrap_or((before, ""));
        plain += outside;
        plain += words;
        rest = after.split_once(')').map_or("", |(_, rest)| rest);
    }
    format!("#[doc = {:?}]\n", (plain + rest).replace('\n', " "))
}
