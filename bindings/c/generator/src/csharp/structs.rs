//! Writes C#'s enums, structs and classes, and how each is mirrored.

use super::*;

/// The file of the types.
pub fn types(api: &Api) -> String {
    let mut text = String::new();
    let mut mirrors = String::new();
    for item in api.items() {
        match item {
            Item::Enum(own) => text += &enum_text(own),
            Item::Struct(own) => {
                let kind = Type::Named(own.name.clone());
                if api.is_class(&kind) {
                    // A class that is mirrored by hand is all written by hand.
                    if !MIRRORED_BY_HAND.contains(&own.name.as_str()) {
                        text += &class_text(api, own);
                    }
                    continue;
                }
                if !BUILT_IN.contains(&own.name.as_str()) {
                    text += &struct_text(api, own);
                }
                if api.has_direction(&kind) {
                    mirrors += &mirror_text(api, own);
                }
            }
            _ => {}
        }
    }
    file(&format!("{text}\ninternal static unsafe partial class Mirror\n{}", block(&mirrors)))
}

fn enum_text(own: &Enum) -> String {
    let value = |(it, number): (&Documented, u32)| format!("{}{} = {number},\n", summary(&it.docs, &[]), it.name);
    let values: String = own.values.iter().zip(0..).map(value).collect();
    format!("{}public enum {}\n{}", summary(&own.docs, &[]), type_name(&own.name), block(&values))
}

fn struct_text(api: &Api, own: &Struct) -> String {
    let is_plumbing = own.fields.iter().any(|field| matches!(field.kind, Type::Pointer(_) | Type::Callback(_)));
    let field = |Field { name, docs, kind }: &Field| {
        let docs = summary(docs, &[]);
        let public = member(name);
        let private = variable(name);
        let stored = format!("\nprivate {} {private};\n", api.raw_type(kind));
        match kind {
            Type::Reserved(words) => format!("\nprivate fixed uint reserved[{words}];\n"),
            Type::Flag => {
                let accessors =
                    format!("readonly get => {private} != 0;\nset => {private} = {};\n", api.to_raw(kind, "value"));
                format!("{stored}{docs}public bool {public}\n{}", block(&accessors))
            }
            Type::LastingText => {
                format!("{stored}{docs}public readonly string? {public} => Texts.Lasting({private});\n")
            }
            Type::Handle(handle) => {
                format!(
                    "{stored}{docs}public void Set{public}({handle}? value) => {private} = value?.Lend() ?? IntPtr.Zero;\n"
                )
            }
            _ => format!("{docs}public {} {public};\n", api.raw_type(kind)),
        }
    };
    format!(
        "{}[StructLayout(LayoutKind.Sequential)]\n{} unsafe partial struct {}\n{}",
        summary(&own.docs, &[]),
        if is_plumbing { "internal" } else { "public" },
        type_name(&own.name),
        block(&own.fields.iter().map(field).collect::<String>()),
    )
}

fn class_text(api: &Api, own: &Struct) -> String {
    let class = type_name(&own.name);
    let mut members = String::new();
    let mut to_native = String::new();
    let mut from_native = String::new();
    for Field { name, docs, kind } in own.fields.iter().filter(|field| !matches!(field.kind, Type::Reserved(_))) {
        let name = member(name);
        let default = match kind {
            Type::List(item) => format!(" = Array.Empty<{}>();", api.public_type(item)),
            _ if api.is_class(kind) => " = new();".to_owned(),
            _ => String::new(),
        };
        // A struct is a field, so that its own fields can be set in place.
        let is_plain_struct = api.struct_of(kind).is_some() && !api.is_class(kind);
        let ending = if is_plain_struct { ";".to_owned() } else { format!(" {{ get; set; }}{default}") };
        members += &format!("{}public {} {name}{ending}\n", summary(docs, &[]), api.public_type(kind));
        to_native += &format!("{name} = {},\n", api.to_raw(kind, &name));
        if let Type::List(_) = kind {
            to_native += &format!("{name}Count = (nuint){name}.Length,\n");
        }
        from_native +=
            &format!("{name} = {},\n", api.to_public(kind, &format!("raw.{name}"), &format!("raw.{name}Count")));
    }
    let initializer = |fields: &str| format!("{};\n", block(fields).trim_end());
    members += &format!(
        "\ninternal Native.{class} ToNative(ref Arena arena, Axes axes) => new()\n{}",
        initializer(&to_native)
    );
    members += &format!(
        "\ninternal static {class} FromNative(in Native.{class} raw, Axes axes) => new()\n{}",
        initializer(&from_native)
    );
    members += &format!(
        "\ninternal static Native.{class}* ToNative(ReadOnlySpan<{class}> items, ref Arena arena, Axes axes)\n{}",
        block(&format!(
            "var raw = arena.Allocate<Native.{class}>(items.Length);\n\
             for (var i = 0; i < items.Length; i++) raw[i] = items[i].ToNative(ref arena, axes);\nreturn raw;\n"
        ))
    );
    members += &format!(
        "\ninternal static {class}[] FromNative(Native.{class}* raw, nuint count, Axes axes)\n{}",
        block(&format!(
            "var items = new {class}[count];\n\
             for (var i = 0; i < items.Length; i++) items[i] = FromNative(raw[i], axes);\nreturn items;\n"
        ))
    );
    format!("{}public sealed unsafe partial class {class}\n{}", summary(&own.docs, &[]), block(&members))
}

/// The methods that mirror one of a plain struct, and a list of them.
fn mirror_text(api: &Api, own: &Struct) -> String {
    let name = type_name(&own.name);
    let mut text = String::new();
    if !MIRRORED_BY_HAND.contains(&own.name.as_str()) {
        let flip = |field: &Field| {
            let is_spin = matches!(&field.kind, Type::Named(name) if name == "Spin");
            format!("{}(ref value.{});\n", if is_spin { "FlipSpin" } else { "Flip" }, member(&field.name))
        };
        let body: String = own.fields.iter().filter(|field| api.has_direction(&field.kind)).map(flip).collect();
        text += &format!("\nprivate static void Flip(ref {name} value)\n{}", block(&body));
    }
    let body = "if (axes == Axes.LeftHanded) Flip(ref value);\nreturn value;\n";
    text += &format!("\npublic static {name} Of(Axes axes, {name} value)\n{}", block(body));
    let body = "if (axes == Axes.RightHanded) return items;\n\
                for (var i = 0; i < count; i++) Flip(ref items[i]);\nreturn items;\n";
    text += &format!("\npublic static {name}* All(Axes axes, {name}* items, int count)\n{}", block(body));
    let body = format!("fixed ({name}* first = items) All(axes, first, items.Length);\nreturn items;\n");
    text + &format!("\npublic static {name}[] All(Axes axes, {name}[] items)\n{}", block(&body))
}
