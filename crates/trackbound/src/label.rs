//! What messages call a vehicle or a train.

/// A `name`, with a `number` after it if that is not the only one of its spelling among `all` the names.
pub(crate) fn label<'a>(name: &str, number: usize, all: impl Iterator<Item = &'a str>) -> String {
    let has_namesake = all.filter(|other| *other == name).nth(1).is_some();
    if has_namesake { format!("{name} {number}") } else { name.to_owned() }
}
