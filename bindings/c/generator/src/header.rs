//! Writes the C header.

use heck::{ToShoutySnakeCase, ToSnakeCase};

use crate::model::*;

/// The start of the header, which has the rules that every function keeps.
const OPENING: &str = include_str!("opening.h");
const CLOSING: &str = "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n";
/// A declaration that is wider than this many columns has a line for each parameter.
const WIDTH: usize = 120;

/// C's name for the type that has this `name` in Rust.
pub fn type_name(name: &str) -> String {
    format!("tb_{}", name.to_snake_case())
}

/// C's name for a `value` of the enum that has this `name`.
pub fn value_name(name: &str, value: &str) -> String {
    let family = if name == "Status" { "" } else { name.trim_end_matches("Kind") };
    format!("tb_{family}_{value}").to_shouty_snake_case()
}

/// The declaration of a `name` that has a `kind`. That of a list is that of its pointer.
pub fn declare(kind: &Type, name: &str) -> String {
    match kind {
        Type::Number(number) => format!("{} {name}", number.c),
        Type::Flag => format!("bool {name}"),
        Type::Character => format!("char {name}"),
        Type::Text | Type::LastingText => format!("const char *{name}"),
        Type::User => format!("void *{name}"),
        Type::Named(own) | Type::Enum(own) | Type::Callback(own) => format!("{} {name}", type_name(own)),
        Type::Handle(own) => format!("{} *{name}", type_name(own)),
        Type::List(item) | Type::Pointer(item) => format!("const {}", declare(item, &format!("*{name}"))),
        Type::Reserved(words) => format!("uint32_t {name}[{words}]"),
    }
}

/// The name of the count of the list that has this `name`.
pub fn count_name(name: &str) -> String {
    // Only a list of bytes has a name that is not a plural.
    if !name.ends_with('s') {
        return format!("{name}_size");
    }
    let one = name.strip_suffix("ies").map_or_else(|| name.trim_end_matches('s').to_owned(), |stem| format!("{stem}y"));
    format!("{one}_count")
}

/// The declarations of C's parameters for a `function`.
pub fn parameters(function: &Function) -> Vec<String> {
    let mut all = Vec::new();
    for Parameter { name, passing, kind } in &function.parameters {
        let pointer = declare(kind, &format!("*{name}"));
        match passing {
            Passing::Value | Passing::Optional => all.push(declare(kind, name)),
            Passing::In => all.push(format!("const {pointer}")),
            Passing::Items => all.extend([format!("const {pointer}"), format!("size_t {}", count_name(name))]),
            Passing::Out => all.push(pointer),
            Passing::Buffer => all.extend([pointer, "size_t capacity".to_owned(), "size_t *count".to_owned()]),
        }
    }
    if all.is_empty() { vec!["void".to_owned()] } else { all }
}

/// The declaration of a `function`'s result, followed by a `name`.
pub fn declare_result(function: &Function, name: &str) -> String {
    declare(function.result.as_ref().unwrap_or(&Type::Enum("Status".to_owned())), name)
}

fn prototype(start: &str, function: &Function) -> String {
    let parameters = parameters(function);
    let line = format!("{start}({});\n", parameters.join(", "));
    if line.len() <= WIDTH { line } else { format!("{start}(\n    {});\n", parameters.join(",\n    ")) }
}

fn struct_text(own: &Struct) -> String {
    let mut fields = String::new();
    for Field { name, docs, kind } in &own.fields {
        let docs =
            if matches!(kind, Type::Reserved(_)) { "This is room for later fields. Leave it zero." } else { docs };
        fields += &format!("{}    {};\n", comment("    /// ", docs), declare(kind, name));
        if let Type::List(_) = kind {
            fields += &format!("    /// How many items `{name}` has.\n    size_t {};\n", count_name(name));
        }
    }
    format!("typedef struct {name} {{\n{fields}}} {name};\n", name = type_name(&own.name))
}

fn enum_text(own: &Enum) -> String {
    let value = |(number, value): (usize, &Documented)| {
        format!("{}    {} = {number},\n", comment("    /// ", &value.docs), value_name(&own.name, &value.name))
    };
    // A plain integer has one size under every compiler, and may hold a value that a later release adds.
    let values: String = own.values.iter().enumerate().map(value).collect();
    format!("typedef int32_t {};\nenum {{\n{values}}};\n", type_name(&own.name))
}

fn item_text(item: &Item) -> String {
    let (docs, declaration) = match item {
        Item::Alias(own) => (&own.docs, format!("typedef {};\n", declare(&own.kind, &type_name(&own.name)))),
        Item::Callback(own) => {
            let start = format!("typedef {}", declare_result(own, &format!("(*{})", type_name(&own.name))));
            (&own.docs, prototype(&start, own))
        }
        Item::Enum(own) => (&own.docs, enum_text(own)),
        Item::Function(own) => (&own.docs, prototype(&declare_result(own, &own.name), own)),
        Item::Handle(own) => (&own.docs, format!("typedef struct {name} {name};\n", name = type_name(&own.name))),
        Item::Struct(own) => (&own.docs, struct_text(own)),
    };
    format!("\n{}{declaration}", comment("/// ", docs))
}

fn heading(docs: &str) -> String {
    let rule = format!("// {}\n", "-".repeat(WIDTH - "// ".len()));
    format!("\n{rule}{}{rule}", comment("// ", docs))
}

/// The whole header.
pub fn text(api: &Api) -> String {
    let is_handle = |item: &&Item| matches!(item, Item::Handle(_));
    let mut text = OPENING.to_owned() + &heading("Handles");
    text.extend(api.items().filter(is_handle).map(item_text));
    for section in &api.sections {
        text += &heading(&section.docs);
        text.extend(section.items.iter().filter(|item| !is_handle(item)).map(item_text));
    }
    text + CLOSING
}
