//! The interface, as every language is written from it.

/// The size of a pointer, on the systems for which layouts are recorded.
const POINTER_SIZE: usize = 8;

/// A kind of number, with its name in each language.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    pub rust: &'static str,
    pub c: &'static str,
    pub csharp: &'static str,
    pub size: usize,
}

const NUMBERS: [Number; 8] = [
    Number { rust: "u8", c: "uint8_t", csharp: "byte", size: 1 },
    Number { rust: "u16", c: "uint16_t", csharp: "ushort", size: 2 },
    Number { rust: "u32", c: "uint32_t", csharp: "uint", size: 4 },
    Number { rust: "u64", c: "uint64_t", csharp: "ulong", size: 8 },
    Number { rust: "i32", c: "int32_t", csharp: "int", size: 4 },
    Number { rust: "usize", c: "size_t", csharp: "nuint", size: POINTER_SIZE },
    Number { rust: "f32", c: "float", csharp: "float", size: 4 },
    Number { rust: "f64", c: "double", csharp: "double", size: 8 },
];

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Number(Number),
    Flag,
    /// One byte of a buffer for text.
    Character,
    Text,
    /// Text that lasts as long as the library.
    LastingText,
    /// A pointer of the caller's.
    User,
    /// A struct, or another name for a type.
    Named(String),
    Enum(String),
    Handle(String),
    Callback(String),
    /// A pointer and a count.
    List(Box<Type>),
    /// A pointer to read through.
    Pointer(Box<Type>),
    /// So many words that are kept for later fields.
    Reserved(usize),
}

/// The way that an argument is passed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Passing {
    Value,
    /// The argument is text that may be null.
    Optional,
    /// The argument points to one struct to read.
    In,
    /// The argument is a pointer and a count of items to read.
    Items,
    /// The argument points to the place for a result, which may be a new handle.
    Out,
    /// The argument is a pointer, a capacity, and the place for a count.
    Buffer,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub passing: Passing,
    pub kind: Type,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub docs: String,
    pub parameters: Vec<Parameter>,
    /// What the function returns, unless that is a status.
    pub result: Option<Type>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub docs: String,
    pub kind: Type,
}

#[derive(Clone, Debug)]
pub struct Struct {
    pub name: String,
    pub docs: String,
    pub fields: Vec<Field>,
}

/// A name with its docs, which is all that there is to an enum's value or to a handle.
#[derive(Clone, Debug)]
pub struct Documented {
    pub name: String,
    pub docs: String,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub name: String,
    pub docs: String,
    /// The values, which are numbered from 0.
    pub values: Vec<Documented>,
}

#[derive(Clone, Debug)]
pub enum Item {
    /// Another name for a type.
    Alias(Field),
    Callback(Function),
    Enum(Enum),
    Function(Function),
    Handle(Documented),
    Struct(Struct),
}

/// The items of one module.
#[derive(Clone, Debug)]
pub struct Section {
    pub module: &'static str,
    /// The section's title, and any paragraphs under that.
    pub docs: String,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub struct Api {
    pub sections: Vec<Section>,
}

/// The size and the alignment of a type, in bytes.
#[derive(Clone, Copy)]
pub struct Layout {
    pub size: usize,
    pub alignment: usize,
}

impl Type {
    /// The kind of number that Rust calls by this `name`.
    pub fn number(name: &str) -> Option<Self> {
        NUMBERS.into_iter().find(|number| number.rust == name).map(Self::Number)
    }

    pub fn is_real(&self) -> bool {
        matches!(self, Self::Number(number) if number.rust.starts_with('f'))
    }
}

impl Function {
    /// The thing that the function acts on, and what it does to that: the two halves of its name after `tb_`.
    pub fn thing_and_verb(&self) -> (&str, &str) {
        self.name["tb_".len()..].split_once('_').expect("a function is called `tb_thing_verb`")
    }
}

impl Api {
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.sections.iter().flat_map(|section| &section.items)
    }

    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        self.items().filter_map(|item| if let Item::Function(function) = item { Some(function) } else { None })
    }

    pub fn structs(&self) -> impl Iterator<Item = &Struct> {
        self.items().filter_map(|item| if let Item::Struct(own) = item { Some(own) } else { None })
    }

    /// The type that a `kind` is, under any other name for it.
    pub fn resolve<'a>(&'a self, kind: &'a Type) -> &'a Type {
        let alias = self.items().find_map(|item| match (item, kind) {
            (Item::Alias(alias), Type::Named(name)) if alias.name == *name => Some(&alias.kind),
            _ => None,
        });
        alias.unwrap_or(kind)
    }

    /// The struct that a `kind` is, if it is one.
    pub fn struct_of(&self, kind: &Type) -> Option<&Struct> {
        let Type::Named(name) = self.resolve(kind) else { return None };
        Some(self.structs().find(|own| own.name == *name).unwrap_or_else(|| panic!("there is no type `{name}`")))
    }

    pub fn layout(&self, kind: &Type) -> Layout {
        let aligned = |size: usize| Layout { size, alignment: size };
        match self.resolve(kind) {
            Type::Number(number) => aligned(number.size),
            Type::Flag | Type::Character => aligned(1),
            Type::Enum(_) => aligned(size_of::<i32>()),
            Type::List(_) => Layout { size: 2 * POINTER_SIZE, alignment: POINTER_SIZE },
            Type::Reserved(words) => Layout { size: words * size_of::<u32>(), alignment: align_of::<u32>() },
            named @ Type::Named(_) => {
                let fields = &self.struct_of(named).expect("a named type is a struct").fields;
                let alignment = fields.iter().map(|field| self.layout(&field.kind).alignment).max().unwrap_or(1);
                Layout { size: self.offsets(fields).1.next_multiple_of(alignment), alignment }
            }
            _ => aligned(POINTER_SIZE),
        }
    }

    /// The offset of each of a struct's `fields`, and that of the end of the last.
    pub fn offsets(&self, fields: &[Field]) -> (Vec<usize>, usize) {
        let mut end = 0_usize;
        let mut offsets = Vec::new();
        for layout in fields.iter().map(|field| self.layout(&field.kind)) {
            let offset = end.next_multiple_of(layout.alignment);
            offsets.push(offset);
            end = offset + layout.size;
        }
        (offsets, end)
    }
}

/// The `text` as a comment, each of whose lines begins with a `prefix`.
pub fn comment(prefix: &str, text: &str) -> String {
    /// Generated lines are wrapped at this many columns.
    const WIDTH: usize = 120;

    let options = textwrap::Options::new(WIDTH).initial_indent(prefix).subsequent_indent(prefix);
    let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).iter().map(|line| format!("{}\n", line.trim_end())).collect()
}
