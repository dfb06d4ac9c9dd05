//! The entries of a tool's JSON.

use serde_json::{Map, Value};

use super::{
    entries::Entry,
    figure::Draft,
    lines::{Line, number},
};

pub(super) type Object = Map<String, Value>;

/// Reads the innermost objects one by one, so that output which was cut short gives all that it holds. An object with
/// the field `key` is one of the tool's entries.
pub(super) fn read_objects(
    lines: &[Line],
    blank: &Draft,
    key: &str,
    parse: impl Fn(&Object) -> Option<Entry>,
) -> Vec<Draft> {
    let (mut draft, key) = (blank.clone(), format!("\"{key}\""));
    let give_up = |object: &str, lines: &[Line]| {
        lines
            .iter()
            .filter(|_| object.contains(&key))
            .for_each(|line| line.skip("an entry there is damaged or cut short"))
    };
    let mut open: Option<(usize, String)> = None;
    for (index, line) in lines.iter().enumerate() {
        for piece in line.text.split_inclusive(['{', '}']) {
            if let Some((_, object)) = &mut open {
                object.extend([" ", piece]);
            }
            if piece.ends_with('{')
                && let Some((first, object)) = open.replace((index, "{".into()))
            {
                give_up(&object, &lines[first..index.max(first + 1)]);
            }
            let Some((first, object)) = open.take_if(|_| piece.ends_with('}')) else { continue };
            let own = &lines[first..=index];
            match serde_json::from_str(&object).ok().as_ref().and_then(&parse) {
                None => {
                    give_up(&object, own);
                    continue;
                }
                Some(Entry::Figures(figures)) => draft.add(own[0].number, figures),
                Some(Entry::Start(version)) => draft.version = version,
                Some(Entry::Skipped(reason)) => own.iter().for_each(|line| line.skip(reason)),
                Some(Entry::Other) => {}
            }
            own.iter().for_each(Line::mark_understood);
        }
    }
    if let Some((first, object)) = open {
        give_up(&object, &lines[first..]);
    }
    vec![draft]
}

/// A field's number, even if an editor put it in quotes.
pub(super) fn field(object: &Object, name: &str) -> Option<f64> {
    let value = object.get(name)?;
    value.as_f64().or_else(|| value.as_str().map(number))
}

/// A field that holds a size, if the object has it. Its inner `None` stands for a value that is no size.
pub(super) fn size_field(object: &Object, name: &str) -> Option<Option<u64>> {
    object.get(name)?;
    Some(field(object, name).filter(|size| *size >= 0.0 && size.fract() == 0.0).map(|size| size as u64))
}
