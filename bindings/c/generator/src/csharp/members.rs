//! Writes a C# method or property for each C function, on the class or the struct of the thing that it acts on.

use super::*;

/// The things that are known by an id, each with the handle that owns it.
const OWNED: [(&str, &str); 4] =
    [("Track", "Scene"), ("Vehicle", "Simulation"), ("Train", "Simulation"), ("Prop", "Simulation")];

/// The file of the methods.
pub fn methods(api: &Api) -> String {
    let members = |thing: &str| -> String {
        let is_member = |function: &&Function| {
            let (own, verb) = function.thing_and_verb();
            member(own) == thing && verb != "free" && function.result.is_none()
        };
        api.functions().filter(is_member).map(|function| Method::new(api, function).text()).collect()
    };
    let docs = summary("What belongs to no one scene or simulation.", &[]);
    let mut text = format!("{docs}public static unsafe partial class Library\n{}", block(&members("Library")));
    let mut takers = String::new();
    for item in api.items() {
        let Item::Handle(Documented { name, docs }) = item else { continue };
        let functions = crate::header::type_name(name);
        if let Some(item) = api.listed_item(name) {
            takers += &taker(api, name, item);
            continue;
        }
        let host = if name == "Simulation" { members("Host") } else { String::new() };
        let class = type_name(name);
        let body = format!(
            "internal {class}(IntPtr id, Axes axes) : base(id, axes) {{ }}\n\n/// <inheritdoc/>\n\
             protected override bool ReleaseHandle() => Native.{functions}_free(handle) == Status.Ok;\n{}{host}",
            members(name)
        );
        text += &format!(
            "{}public sealed unsafe partial class {class} : NativeHandle\n{}",
            summary(docs, &[]),
            block(&body)
        );
    }
    for (thing, owner) in OWNED {
        text += &owned_struct(thing, owner, &members(thing));
    }
    file(&format!("{text}\ninternal static unsafe class Results\n{}", block(&takers)))
}

/// The struct by which a user knows a `thing` that has an id within its `owner`.
fn owned_struct(thing: &str, owner: &str, members: &str) -> String {
    let noun = variable(thing);
    let own = variable(owner);
    let class = type_name(owner);
    let body = format!(
        "{}public {thing}({class} {own}, int id) => ({owner}, Id) = ({own}, id);\n\
         {}public {class} {owner} {{ get; }}\n{}public int Id {{ get; }}\n\nprivate Axes Axes => {owner}.Axes;\n{members}",
        summary(&format!("Names the {noun} that has this id. Whether there is one is found out when it is used."), &[]),
        summary(&format!("The {own} that has the {noun}."), &[]),
        summary(&format!("The {noun}'s id."), &[]),
    );
    let docs = summary(&format!("One {noun} of a {own}. This only names it, and is free to copy."), &[]);
    format!("{docs}public readonly unsafe partial struct {thing}\n{}", block(&body))
}

/// The method that copies the list of `item`s of the handle that has this `name`, and frees that.
fn taker(api: &Api, name: &str, item: &Type) -> String {
    let functions = crate::header::type_name(name);
    let copy = api.to_public(&Type::List(item.clone().into()), "items", "count");
    let raw = api.raw_type(item);
    let take = format!(
        "{raw}* items;\nnuint count;\nNative.Check(Native.{functions}_get(id, &items, &count));\nreturn {copy};\n"
    );
    let body = format!("try\n{}finally\n{}", block(&take), block(&format!("Native.{functions}_free(id);\n")));
    format!("\npublic static {}[] Take{name}(IntPtr id, Axes axes)\n{}", api.public_type(item), block(&body))
}

/// A method that is being put together.
struct Method<'a> {
    api: &'a Api,
    function: &'a Function,
    is_static: bool,
    /// The expression for the game's axes, unless the method must be given them.
    axes: Option<String>,
    /// The parameters that the user passes, with their declarations.
    parameters: Vec<(&'a Parameter, String)>,
    /// The statements that come before the call.
    preparation: String,
    /// The statements that pin the user's spans for the call.
    pins: String,
    arguments: Vec<String>,
    /// The type and the expression of what the method returns.
    result: Option<(String, String)>,
    /// Whether the result is text, for which the function is called twice.
    gives_text: bool,
}

impl<'a> Method<'a> {
    fn new(api: &'a Api, function: &'a Function) -> Self {
        let thing = member(function.thing_and_verb().0);
        let first = function.parameters.first().filter(|first| first.passing == Passing::Value);
        let is_own = first.is_some_and(|first| first.kind == Type::Handle(thing.clone()));
        let receivers = match OWNED.iter().find(|(owned, _)| *owned == thing) {
            Some((_, owner)) => vec![owner.to_string(), "Id".to_owned()],
            None if is_own || thing == "Host" => vec!["this".to_owned()],
            None => Vec::new(),
        };
        let mut method = Self {
            api,
            function,
            is_static: receivers.is_empty(),
            axes: (!receivers.is_empty()).then(|| "Axes".to_owned()),
            parameters: Vec::new(),
            preparation: String::new(),
            pins: String::new(),
            arguments: receivers.clone(),
            result: None,
            gives_text: false,
        };
        for parameter in &function.parameters[receivers.len()..] {
            match parameter.passing {
                Passing::Out => method.add_result(parameter),
                Passing::Buffer => method.add_buffer(parameter),
                _ => method.add_input(parameter),
            }
        }
        method
    }

    fn add_input(&mut self, parameter: &'a Parameter) {
        let Parameter { passing, kind, .. } = parameter;
        let api = self.api;
        let name = variable(&parameter.name);
        let public = api.public_type(kind);
        let (declared, argument) = match (passing, kind) {
            (Passing::Value, Type::Handle(_)) => {
                match &self.axes {
                    Some(_) => self.preparation += &format!("{name}.CheckAxes(axes);\n"),
                    None => self.axes = Some(format!("{name}.Axes")),
                }
                (public, name.clone())
            }
            (Passing::Value, Type::Text) => ("string".to_owned(), api.to_raw(kind, &name)),
            (Passing::In, _) => {
                self.preparation += &format!("var {name}Raw = {};\n", api.to_raw(kind, &name));
                (if api.is_class(kind) { public } else { format!("in {public}") }, format!("&{name}Raw"))
            }
            (Passing::Items, _) => {
                let pointer = if api.is_class(kind) || api.has_direction(kind) {
                    api.to_raw(&Type::List(kind.clone().into()), &name)
                } else {
                    self.pins += &format!("fixed ({public}* {name}Raw = {name})\n");
                    format!("{name}Raw")
                };
                (format!("ReadOnlySpan<{public}>"), format!("{pointer}, (nuint){name}.Length"))
            }
            _ => (public, api.to_raw(kind, &name)),
        };
        let default = if *passing == Passing::Optional { " = null" } else { "" };
        self.parameters.push((parameter, format!("{declared} {name}{default}")));
        self.arguments.push(argument);
    }

    fn add_result(&mut self, Parameter { kind, .. }: &Parameter) {
        let api = self.api;
        self.preparation += &format!("{} result;\n", api.raw_type(kind));
        self.arguments.push("&result".to_owned());
        self.result = Some(match kind {
            Type::Handle(name) => match api.listed_item(name) {
                Some(item) => {
                    let axes = if api.has_direction(item) { "axes" } else { "default" };
                    (format!("{}[]", api.public_type(item)), format!("Results.Take{name}(result, {axes})"))
                }
                None => (type_name(name).to_owned(), format!("new {}(result, axes)", type_name(name))),
            },
            Type::Named(id) if OWNED.iter().any(|(thing, _)| id.strip_suffix("Id") == Some(thing)) => {
                let thing = id.trim_end_matches("Id");
                (thing.to_owned(), format!("new {thing}(this, result)"))
            }
            _ if api.is_class(kind) && !api.has_direction(kind) => {
                (api.public_type(kind), format!("{}.FromNative(result, default)", api.public_type(kind)))
            }
            _ => (api.public_type(kind), api.to_public(kind, "result", "")),
        });
    }

    fn add_buffer(&mut self, parameter: &'a Parameter) {
        self.preparation += "nuint count;\n";
        if parameter.kind == Type::Character {
            self.gives_text = true;
            self.arguments.push("text, count, &count".to_owned());
            self.result = Some(("string".to_owned(), "Texts.Copy(text)!".to_owned()));
            return;
        }
        let name = variable(&parameter.name);
        let item = self.api.public_type(&parameter.kind);
        self.parameters.push((parameter, format!("Span<{item}> {name}")));
        self.pins += &format!("fixed ({item}* room = {name})\n");
        self.arguments.push(format!("room, (nuint){name}.Length, &count"));
        self.result = Some(("int".to_owned(), "(int)count".to_owned()));
    }

    fn buffer(&self) -> Option<&'a Parameter> {
        self.parameters.iter().map(|&(parameter, _)| parameter).find(|parameter| parameter.passing == Passing::Buffer)
    }

    /// The method's statements, but for the one that gives it the game's axes.
    fn body(&self) -> String {
        let call = format!("Native.Check(Native.{}({}));\n", self.function.name, self.arguments.join(", "));
        let mut calls = call.clone();
        if self.gives_text {
            calls = format!(
                "{}var text = arena.Allocate<byte>((int)count);\n{call}",
                call.replace("text, count", "null, 0")
            );
        }
        if self.buffer().is_some_and(|buffer| self.api.has_direction(&buffer.kind)) {
            calls += "if (room != null) Mirror.All(axes, room, (int)count);\n";
        }
        if let Some((_, result)) = &self.result {
            calls += &format!("return {result};\n");
        }
        let body =
            self.preparation.clone() + &if self.pins.is_empty() { calls } else { self.pins.clone() + &block(&calls) };
        if !body.contains("arena") {
            return body;
        }
        format!("var arena = default(Arena);\ntry\n{}finally\n{}", block(&body), block("arena.Free();\n"))
    }

    fn text(&self) -> String {
        let mut body = self.body();
        let mut declarations: Vec<&str> = self.parameters.iter().map(|(_, declaration)| declaration.as_str()).collect();
        match &self.axes {
            _ if !body.contains("axes") => {}
            Some(axes) => body = format!("var axes = {axes};\n{body}"),
            None => declarations.push("Axes axes = Axes.RightHanded"),
        }

        let (thing, verb) = self.function.thing_and_verb();
        let mut docs = self.function.docs.clone();
        if let Some(buffer) = self.buffer() {
            docs +=
                &format!(" This returns how many there are. If `{}` is empty, that is all that it does.", buffer.name);
        }
        let docs = summary(&docs, &self.parameters.iter().map(|&(parameter, _)| parameter).collect::<Vec<_>>());
        let access = match thing {
            "host" => "internal",
            _ if self.is_static => "public static",
            _ => "public",
        };
        let result = self.result.as_ref().map_or("void", |(result, _)| result);
        match verb.strip_prefix("get_").filter(|_| declarations.is_empty()) {
            Some(noun) => {
                format!("{docs}{access} {result} {}\n{}", member(noun), block(&format!("get\n{}", block(&body))))
            }
            None => format!("{docs}{access} {result} {}({})\n{}", member(verb), declarations.join(", "), block(&body)),
        }
    }
}
