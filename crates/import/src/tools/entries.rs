//! The loop that reads a tool whose output has one entry to a line.

use super::{
    figure::{Draft, Figure},
    lines::Line,
};

pub(super) enum Entry {
    Figures(Vec<Figure>),
    /// The command or a banner, with the version if it gives one.
    Start(Option<String>),
    /// Figures that are not taken, and why.
    Skipped(&'static str),
    /// Part of the tool's output, but no figure.
    Other,
}

/// Reads output that has one entry to a line, or to two where a mailer wrapped it. Each run begins as `blank`.
pub(super) fn read_entries(lines: &[Line], blank: &Draft, mut parse: impl FnMut(&str) -> Option<Entry>) -> Vec<Draft> {
    let (mut drafts, mut draft) = (Vec::new(), blank.clone());
    for (index, line) in lines.iter().enumerate() {
        if !line.is_unread() {
            continue;
        }
        let entry = parse(&line.text).or_else(|| {
            let rest = lines.get(index + 1).filter(|next| next.is_unread() && parse(&next.text).is_none())?;
            let joined = parse(&format!("{} {}", line.text, rest.text));
            joined.filter(|entry| matches!(entry, Entry::Figures(_))).inspect(|_| rest.mark_understood())
        });
        match entry {
            None => continue,
            Some(Entry::Other) => {}
            Some(Entry::Skipped(reason)) => line.skip(reason),
            Some(Entry::Figures(figures)) => draft.add(line.number, figures),
            Some(Entry::Start(version)) => {
                if !draft.figures.is_empty() {
                    drafts.push(std::mem::replace(&mut draft, blank.clone()));
                }
                draft.version = version.or(draft.version);
            }
        }
        line.mark_understood();
    }
    drafts.push(draft);
    drafts
}
