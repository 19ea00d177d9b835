//! Reads the declarations of the library's source.

use std::error::Error;
use std::path::Path;

use syn::{Attribute, Expr, FnArg, GenericArgument, Lit, Meta, Pat, PathArguments, ReturnType};

use crate::model::*;

/// The modules of the interface, in the order of the header. Each uses only the types of those before it.
const MODULES: [&str; 18] = [
    "library",
    "math",
    "results",
    "track",
    "scene",
    "simulation",
    crate::described::MODULE,
    "vehicle",
    "vehicle_state",
    "race",
    "train",
    "grinder",
    "geometry",
    "prop",
    "mesh",
    "replay",
    "engine",
    "host",
];

/// Reads each module in a `folder`. The section of the one that is generated is left empty.
pub fn api(folder: &Path) -> Result<Api, Box<dyn Error>> {
    for entry in folder.read_dir()? {
        let path = entry?.path();
        if !MODULES.iter().chain(&["mod"]).any(|module| path.ends_with(format!("{module}.rs"))) {
            return Err(format!("{} has no place among the header's sections", path.display()).into());
        }
    }
    let mut sections = Vec::new();
    for module in MODULES {
        let path = folder.join(format!("{module}.rs"));
        let text = if module == crate::described::MODULE { String::new() } else { std::fs::read_to_string(&path)? };
        let file = syn::parse_file(&text).map_err(|error| format!("{}: {error}", path.display()))?;
        sections.push(Section { module, docs: docs(&file.attrs), items: file.items.iter().filter_map(item).collect() });
    }
    Ok(Api { sections })
}

/// The text of some doc comments, with each paragraph and each item of a list on one line.
fn docs(attributes: &[Attribute]) -> String {
    let mut text = String::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("doc")) {
        let Meta::NameValue(pair) = &attribute.meta else { continue };
        let Expr::Lit(syn::ExprLit { lit: Lit::Str(line), .. }) = &pair.value else { continue };
        let line = line.value();
        let line = line.trim();
        let is_item = line.split_once(". ").is_some_and(|(number, _)| number.parse::<u8>().is_ok());
        text += match line {
            "" => "\n\n",
            _ if text.is_empty() || text.ends_with('\n') => "",
            _ if is_item => "\n",
            _ => " ",
        };
        text += line;
    }
    text
}

/// Whether some `attributes` have `#[apply(name)]`.
fn applies(attributes: &[Attribute], name: &str) -> bool {
    let mut applied = attributes.iter().filter(|attribute| attribute.path().is_ident("apply"));
    applied.any(|attribute| attribute.parse_args::<syn::Ident>().is_ok_and(|ident| ident == name))
}

/// The part of the interface that an `item` declares, if any.
fn item(item: &syn::Item) -> Option<Item> {
    Some(match item {
        syn::Item::Struct(own) if applies(&own.attrs, "handle") => {
            Item::Handle(Documented { name: own.ident.to_string(), docs: docs(&own.attrs) })
        }
        syn::Item::Struct(own) if applies(&own.attrs, "flat") => {
            let field = |field: &syn::Field| Field {
                name: field.ident.as_ref().expect("a field has a name").to_string(),
                docs: docs(&field.attrs),
                kind: kind(&field.ty),
            };
            let fields = own.fields.iter().map(field).collect();
            Item::Struct(Struct { name: own.ident.to_string(), docs: docs(&own.attrs), fields })
        }
        syn::Item::Enum(own) if applies(&own.attrs, "choice") => {
            let value = |value: &syn::Variant| Documented { name: value.ident.to_string(), docs: docs(&value.attrs) };
            let values = own.variants.iter().map(value).collect();
            Item::Enum(Enum { name: own.ident.to_string(), docs: docs(&own.attrs), values })
        }
        syn::Item::Fn(own) if own.sig.ident.to_string().starts_with("tb_") => {
            let named = |argument: &FnArg| {
                let FnArg::Typed(typed) = argument else { panic!("a function has no receiver") };
                let Pat::Ident(name) = &*typed.pat else { panic!("a parameter has a name") };
                parameter(&name.ident, &typed.ty)
            };
            Item::Function(Function {
                name: own.sig.ident.to_string(),
                docs: docs(&own.attrs),
                parameters: own.sig.inputs.iter().map(named).collect(),
                result: result(&own.sig.output).filter(|_| !applies(&own.attrs, "export")),
            })
        }
        syn::Item::Type(own) => {
            let name = own.ident.to_string();
            let syn::Type::BareFn(function) = &*own.ty else {
                return Some(Item::Alias(Field { name, docs: docs(&own.attrs), kind: kind(&own.ty) }));
            };
            let named = |it: &syn::BareFnArg| parameter(&it.name.as_ref().expect("a parameter has a name").0, &it.ty);
            let parameters = function.inputs.iter().map(named).collect();
            Item::Callback(Function { name, docs: docs(&own.attrs), parameters, result: result(&function.output) })
        }
        _ => return None,
    })
}

fn result(output: &ReturnType) -> Option<Type> {
    if let ReturnType::Type(_, own) = output { Some(kind(own)) } else { None }
}

/// The name of a type, and its first generic argument.
fn split(own: &syn::Type) -> (String, Option<&GenericArgument>) {
    let syn::Type::Path(path) = own else { panic!("this kind of type cannot cross the interface") };
    let last = path.path.segments.last().expect("a path has a segment");
    let argument = if let PathArguments::AngleBracketed(all) = &last.arguments { all.args.first() } else { None };
    (last.ident.to_string(), argument)
}

fn parameter(name: &syn::Ident, own: &syn::Type) -> Parameter {
    let (passing, kind) = match own {
        syn::Type::Reference(reference) => match &*reference.elem {
            syn::Type::Slice(slice) => (Passing::Items, kind(&slice.elem)),
            text if split(text).0 == "str" => (Passing::Value, Type::Text),
            one => (Passing::In, kind(one)),
        },
        syn::Type::Ptr(pointer) => {
            (if pointer.mutability.is_some() { Passing::Out } else { Passing::In }, kind(&pointer.elem))
        }
        _ => match split(own) {
            (outer, Some(GenericArgument::Type(inner))) => match outer.as_str() {
                "Option" => (Passing::Optional, Type::Text),
                "Out" => (Passing::Out, kind(inner)),
                "New" => (Passing::Out, Type::Handle(split(inner).0)),
                "Buffer" => (Passing::Buffer, kind(inner)),
                _ => (Passing::Value, kind(own)),
            },
            _ => (Passing::Value, kind(own)),
        },
    };
    Parameter { name: name.to_string(), passing, kind }
}

fn kind(own: &syn::Type) -> Type {
    let (name, argument) = split(own);
    match (name.as_str(), argument) {
        ("Choice", Some(GenericArgument::Type(inner))) => Type::Enum(split(inner).0),
        ("Handle" | "HandleRef", Some(GenericArgument::Type(inner))) => Type::Handle(split(inner).0),
        ("Callback", Some(GenericArgument::Type(inner))) => Type::Callback(split(inner).0),
        ("Unchecked", Some(GenericArgument::Type(inner))) => kind(inner),
        ("List", Some(GenericArgument::Type(inner))) => Type::List(kind(inner).into()),
        ("Ref", Some(GenericArgument::Type(inner))) => Type::Pointer(kind(inner).into()),
        ("Reserved", Some(GenericArgument::Const(Expr::Lit(syn::ExprLit { lit: Lit::Int(words), .. })))) => {
            Type::Reserved(words.base10_parse().expect("a count of words is a whole number"))
        }
        ("Flag" | "bool", _) => Type::Flag,
        ("Character", _) => Type::Character,
        ("Text", _) => Type::Text,
        ("LastingText", _) => Type::LastingText,
        ("User", _) => Type::User,
        _ => Type::number(&name).unwrap_or(Type::Named(name)),
    }
}
