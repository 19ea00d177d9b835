//! Writes the calls of `tests/misuse.c`: for each function, each way to get each argument wrong, and then a right call.
//!
//! A right value for an argument is the field of that test's fixture which has the argument's name, or a struct's own name.

use heck::ToSnakeCase;

use crate::header::{count_name, declare, type_name};
use crate::model::*;

/// One way to get an argument wrong.
struct Mistake {
    /// The statements that come before the call.
    preparation: String,
    /// What is passed for the argument.
    argument: String,
    status: &'static str,
    /// A word that the message must have.
    word: String,
}

/// What is passed for a `parameter` of a `function` in a right call.
fn right(function: &Function, parameter: &Parameter) -> String {
    let name = &parameter.name;
    match (parameter.passing, &parameter.kind) {
        (Passing::Value, Type::Handle(_)) if function.thing_and_verb().0 == "host" => "f->hosted".to_owned(),
        (Passing::Value, Type::Handle(own)) if own == "Settings" => "f->setting_list".to_owned(),
        (Passing::Value | Passing::Optional, _) => format!("f->{name}"),
        (Passing::In, Type::Named(own)) => format!("&f->{}", own.to_snake_case()),
        (Passing::Items, _) => format!("f->{name}, f->{}", count_name(name)),
        (Passing::Buffer, _) => "room, needed, &count".to_owned(),
        _ => format!("&out_{name}"),
    }
}

/// The path to each number, enum and reserve within a value of a `kind`, with a wrong value for it and the status for that.
fn wrong_fields(api: &Api, kind: &Type) -> Vec<(String, &'static str, &'static str)> {
    match api.resolve(kind) {
        real if real.is_real() => ["NAN", "-INFINITY"].map(|value| (String::new(), value, "TB_NOT_FINITE")).into(),
        Type::Enum(_) => ["-1", "1000"].map(|value| (String::new(), value, "TB_INVALID")).into(),
        Type::Reserved(_) => vec![("[0]".to_owned(), "1", "TB_INVALID")],
        Type::Text => vec![(String::new(), r#""\xff""#, "TB_INVALID")],
        _ => {
            let mut all = Vec::new();
            for Field { name, kind, .. } in api.struct_of(kind).map_or(&[][..], |own| &own.fields) {
                let within = wrong_fields(api, kind).into_iter();
                all.extend(within.map(|(path, value, status)| (format!(".{name}{path}"), value, status)));
                if let Type::List(_) = kind {
                    all.push((format!(".{}", count_name(name)), "SIZE_MAX", "TB_INVALID"));
                }
            }
            all
        }
    }
}

fn mistakes(api: &Api, function: &Function, parameter: &Parameter) -> Vec<Mistake> {
    let Parameter { name, passing, kind } = parameter;
    let plain = |argument: &str, status| Mistake {
        preparation: String::new(),
        argument: argument.to_owned(),
        status,
        word: name.clone(),
    };
    let spoilt = |original: &str, argument: &str| -> Vec<Mistake> {
        let spoil = |(path, value, status)| Mistake {
            preparation: format!("{} = {original}; wrong{path} = {value};", declare(kind, "wrong")),
            ..plain(argument, status)
        };
        wrong_fields(api, kind).into_iter().map(spoil).collect()
    };
    let right = right(function, parameter);
    let mut all = match (passing, kind) {
        (Passing::Value, Type::Handle(own)) => {
            let other = if own == "Scene" { "(void *)f->simulation" } else { "(void *)f->scene" };
            vec![
                plain("NULL", "TB_NULL"),
                plain(&format!("f->freed_{}", own.to_snake_case()), "TB_STALE_HANDLE"),
                plain(other, "TB_WRONG_HANDLE"),
                plain("(void *)f", "TB_WRONG_HANDLE"),
            ]
        }
        (Passing::Value, Type::Named(id)) if id.to_snake_case() == format!("{name}_id") => {
            ["-1", "1000", "INT32_MIN"].map(|id| plain(id, "TB_NO_SUCH_ID")).into()
        }
        (Passing::Value, Type::Text) | (Passing::In | Passing::Out, _) => vec![plain("NULL", "TB_NULL")],
        (Passing::Items, _) => vec![plain("NULL, 1", "TB_NULL"), plain(&format!("f->{name}, SIZE_MAX"), "TB_INVALID")],
        (Passing::Buffer, _) => vec![
            plain("NULL, 1, &count", "TB_NULL"),
            plain("room, SIZE_MAX, &count", "TB_INVALID"),
            plain("short_room, needed - 1, &count", "TB_SHORT_BUFFER"),
            Mistake { word: "count".to_owned(), ..plain("room, needed, NULL", "TB_NULL") },
        ],
        _ => Vec::new(),
    };
    all.extend(match passing {
        Passing::Value | Passing::Optional => spoilt(&right, "wrong"),
        Passing::In => spoilt(&format!("*{right}"), "&wrong"),
        // A bad body is not refused, lest it stop a tick from ending. `tests/callbacks.c` tries one.
        Passing::Items if name == "bodies" => Vec::new(),
        Passing::Items => spoilt(&format!("f->{name}[0]"), "&wrong, 1"),
        _ => Vec::new(),
    });
    all
}

/// The C function that misuses a `function`.
fn misuse(api: &Api, function: &Function) -> String {
    let call = |changed: usize, argument: &str| {
        let pass = |(index, own)| if index == changed { argument.to_owned() } else { right(function, own) };
        format!(
            "{}({})",
            function.name,
            function.parameters.iter().enumerate().map(pass).collect::<Vec<_>>().join(", ")
        )
    };
    let mut opening = String::new();
    let mut wrong_calls = String::new();
    let mut closing = String::new();
    for (index, parameter) in function.parameters.iter().enumerate() {
        let Parameter { name, passing, kind } = parameter;
        match (passing, kind) {
            (Passing::Out, _) => opening += &format!("    {};\n", declare(kind, &format!("out_{name}"))),
            (Passing::Buffer, _) => {
                opening += &format!("    size_t count, needed = 0;\n    OK({});\n", call(index, "NULL, 0, &needed"));
                opening += "    CHECK(needed > 0);\n";
                opening += &format!("    {} = malloc(needed * sizeof *room);\n", declare(kind, "*room"));
                opening += &format!("    {} = guarded_room(needed - 1, sizeof *room);\n", declare(kind, "*short_room"));
                closing +=
                    "    CHECK(count == needed);\n    free_guarded_room(short_room, needed - 1, sizeof *room);\n";
                closing += "    free(room);\n";
            }
            _ => {}
        }
        if let (Passing::Out, Type::Handle(own)) = (passing, kind) {
            closing += &format!("    OK({}_free(out_{name}));\n", type_name(own));
        }
        for Mistake { preparation, argument, status, word } in mistakes(api, function, parameter) {
            wrong_calls +=
                &format!("    {{ {preparation} REFUSED({status}, \"{word}\", {}); }}\n", call(index, &argument));
        }
    }
    let right_call = call(usize::MAX, "");
    format!(
        "\nstatic void misuse_{}(fixture *f) {{\n{opening}{wrong_calls}    check_unchanged(f);\n    OK({right_call});\n{closing}}}\n",
        function.name
    )
}

/// Assertions that the compiler lays each struct out as the record says.
fn layouts(api: &Api) -> String {
    let mut text = String::new();
    for own in api.structs() {
        let name = type_name(&own.name);
        let size = api.layout(&Type::Named(own.name.clone())).size;
        text += &format!("_Static_assert(sizeof({name}) == {size}, \"{name}\");\n");
        for (field, offset) in own.fields.iter().zip(api.offsets(&own.fields).0) {
            text += &format!("_Static_assert(offsetof({name}, {}) == {offset}, \"{name}\");\n", field.name);
        }
    }
    text
}

/// The whole file, which ends with a table of its functions.
pub fn text(api: &Api) -> String {
    let functions = || api.functions().filter(|function| function.result.is_none());
    let bodies: String = functions().map(|function| misuse(api, function)).collect();
    let table: String = functions().map(|function| format!("    {{\"{0}\", misuse_{0}}},\n", function.name)).collect();
    format!("{}{bodies}\nstatic const misuse misuses[] = {{\n{table}}};\n", layouts(api))
}
