//! Writes C#'s imports of the C functions, and the structs that classes are copied to.

use super::*;

/// The file of the imports.
pub fn native(api: &Api) -> String {
    let structs = api.structs().filter(|own| api.is_class(&Type::Named(own.name.clone())));
    let structs: String = structs.map(|own| raw_struct(api, own)).collect();
    let imports: String = api.functions().map(|function| import(api, function)).collect();
    file(&format!("internal static unsafe partial class Native\n{}", block(&(structs + &imports))))
}

fn raw_struct(api: &Api, own: &Struct) -> String {
    let field = |Field { name, kind, .. }: &Field| {
        let name = member(name);
        match kind {
            Type::Reserved(words) => format!("private fixed uint reserved[{words}];\n"),
            Type::List(_) => format!("public {} {name};\npublic nuint {name}Count;\n", api.raw_type(kind)),
            _ => format!("public {} {name};\n", api.raw_type(kind)),
        }
    };
    let fields: String = own.fields.iter().map(field).collect();
    format!("\n[StructLayout(LayoutKind.Sequential)]\npublic struct {}\n{}", type_name(&own.name), block(&fields))
}

fn import(api: &Api, function: &Function) -> String {
    let declare = |Parameter { name, passing, kind }: &Parameter| {
        let name = variable(name);
        let raw = api.raw_type(kind);
        match (passing, kind) {
            // A safe handle is kept alive for the call. One that is being released can be passed only as its number.
            (Passing::Value, Type::Handle(handle))
                if function.thing_and_verb().1 != "free" && api.listed_item(handle).is_none() =>
            {
                format!("{} {name}", type_name(handle))
            }
            (Passing::Value | Passing::Optional, _) => format!("{raw} {name}"),
            (Passing::In | Passing::Out, _) => format!("{raw}* {name}"),
            (Passing::Items, _) => format!("{raw}* {name}, nuint {name}Count"),
            (Passing::Buffer, _) => format!("{raw}* {name}, nuint capacity, nuint* count"),
        }
    };
    format!(
        "\n[DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]\n\
         public static extern {} {}({});\n",
        function.result.as_ref().map_or("Status".to_owned(), |result| api.raw_type(result)),
        function.name,
        function.parameters.iter().map(declare).collect::<Vec<_>>().join(", "),
    )
}
