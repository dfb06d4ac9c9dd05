//! Commas that a plan file may have meant as part of a number. Only its text shows them: to TOML, `[16,384]` is `[16, 384]`.

use ciphergauge_catalog::SizeList;
use serde::{Deserialize, de::IgnoredAny};
use toml::Spanned;

use super::options::Plan;

#[derive(Default, Deserialize)]
struct Group {
    sizes: Option<Spanned<IgnoredAny>>,
    #[serde(default)]
    cases: Vec<Group>,
}

/// Gives each selection the warning that its array of sizes would get from a flag.
pub(super) fn warn(plan: &mut Plan, text: &str) {
    let file: Group = toml::from_str(text).unwrap_or_default();
    for (place, selection) in plan.selections.iter_mut().enumerate() {
        let sizes = file.cases.get(place).and_then(|group| group.sizes.as_ref()).or(file.sizes.as_ref());
        let items = sizes.and_then(|sizes| text.get(sizes.span())?.strip_prefix('[')?.strip_suffix(']'));
        if let Some(warning) = items.and_then(|items| items.parse::<SizeList>().ok()?.warning) {
            selection.sizes_warning = Some(warning + " In a plan's brackets, put a space after each comma instead.");
        }
    }
}

pub(super) fn with_remedy(error: &toml::de::Error) -> String {
    let remedy = "; a number cannot hold commas or begin with 0, so write 1000000 or 1_000_000";
    format!("{}{}", error.to_string().trim_end(), if error.message().contains("leading zero") { remedy } else { "" })
}

#[test]
fn only_the_groups_whose_array_could_be_one_number_are_warned_of() {
    let text = "sizes = [16,384]\n[[cases]]\n[[cases]]\nsizes = [16, 384]\n[[cases]]\nsizes = [65,536]";
    let mut plan = Plan::from_table(&text.parse().unwrap(), "".as_ref()).unwrap();
    warn(&mut plan, text);
    assert_eq!(Vec::from_iter(plan.selections.iter().map(|each| each.sizes_warning.is_some())), [true, false, true]);
}
