//! A paper's claims, and whether they hold. One of order holds when the intervals part; one of size, within 20%.

use std::collections::BTreeSet;

use ciphergauge_report::figures::{IN_WORDS, VERY_ROUGH, number};
use ciphergauge_results::Estimate;
use serde::{Deserialize, Serialize};
use toml::Value as Toml;

use crate::{
    evidence::{Evidence, Gap, Value},
    formula::Formula,
    intervals::ends,
    labelled::Labelled,
};

const TOLERANCE: f64 = 0.2;
/// Of more values than this, only the extremes are spelt out.
const MOST_SPELT_OUT: usize = 5;
const MOST_CASES: usize = 10_000;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Claim {
    pub claim: String,
    published: Option<String>,
    #[serde(default)]
    case: String,
    value: Formula,
    each: Option<Each>,
    rising: Option<Vec<Labelled>>,
    about: Option<f64>,
    between: Option<[f64; 2]>,
    above: Option<f64>,
    below: Option<f64>,
}

/// A list of cases, or every combination of several lists.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Vec<Toml>")]
struct Each(Vec<Labelled>);

impl TryFrom<Vec<Toml>> for Each {
    type Error = String;

    fn try_from(items: Vec<Toml>) -> Result<Self, String> {
        let lists: Option<Vec<Vec<Toml>>> = items.iter().map(|item| item.as_array().cloned()).collect();
        let mut cases = vec![Labelled::default()];
        for list in lists.filter(|lists| !lists.is_empty()).unwrap_or_else(|| vec![items]) {
            if !(1..=MOST_CASES).contains(&(cases.len() * list.len())) {
                return Err(format!("`each` must come to between 1 and {MOST_CASES} cases"));
            }
            let list = list.into_iter().map(Labelled::try_from).collect::<Result<Vec<_>, _>>()?;
            let joined = |(a, b): (&Labelled, &Labelled)| Labelled {
                label: format!("{} {}", a.label, b.label).trim_start().into(),
                words: format!("{} {}", a.words, b.words),
                bytes: None,
            };
            cases = cases.iter().flat_map(|a| list.iter().map(move |b| (a, b))).map(joined).collect();
        }
        Ok(Self(cases))
    }
}

/// What a claim came to.
#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    pub study: String,
    pub claim: String,
    pub published: Option<String>,
    /// `None` if none of its cases was measured.
    pub measured: Option<String>,
    /// `None` when undecided.
    pub holds: Option<bool>,
    /// What the values must be for it to hold.
    pub test: String,
    /// Why it is undecided.
    pub reason: Option<String>,
    pub values: Vec<NamedValue>,
}

#[derive(Clone, Debug, Serialize)]
pub struct NamedValue {
    pub label: String,
    #[serde(flatten)]
    pub estimate: Estimate,
}

/// The values for which a claim holds. They lie strictly between these.
#[derive(Clone, Copy)]
struct Bounds(f64, f64);

impl Bounds {
    fn judge(self, estimate: Estimate) -> Option<bool> {
        let [low, high] = ends(estimate)?;
        let (is_inside, is_outside) = (self.0 < low && high < self.1, high <= self.0 || self.1 <= low);
        (is_inside || is_outside).then_some(is_inside)
    }
}

/// A value that a claim needs. Every one can refute it.
struct Check {
    label: String,
    formula: Formula,
    is_shown: bool,
    /// Whether the claim cannot hold until this does.
    is_needed: bool,
}

impl Claim {
    /// The error is a mistake in the claim.
    pub fn formulas(&self) -> Result<Vec<Formula>, String> {
        self.test()?;
        if self.rising.as_ref().is_some_and(|cases| cases.len() < 2 || self.each.is_some()) {
            return Err("`rising` takes two or more cases, and no `each`".into());
        }
        Ok(self.checks().into_iter().map(|check| check.formula).collect())
    }

    fn test(&self) -> Result<(Bounds, String), String> {
        let within = |low: f64, high: f64| {
            let (low, high) = (low - TOLERANCE * low.abs(), high + TOLERANCE * high.abs());
            (Bounds(low, high), format!("between {} and {}", number(low), number(high)))
        };
        let tests = [
            self.rising.as_ref().map(|_| (Bounds(1.0, f64::INFINITY), "each above the one before".to_owned())),
            self.about.map(|target| within(target, target)),
            self.between.map(|[low, high]| within(low, high)),
            self.above.map(|limit| (Bounds(limit, f64::INFINITY), format!("above {limit}"))),
            self.below.map(|limit| (Bounds(f64::NEG_INFINITY, limit), format!("below {limit}"))),
        ];
        match &tests.into_iter().flatten().collect::<Vec<_>>()[..] {
            [(bounds, test)] if bounds.0 < bounds.1 => Ok((*bounds, test.clone())),
            [_] => Err(
                "no value could pass its test; give `between` a low and a high end, and `about` a number other than 0"
                    .into(),
            ),
            _ => Err("it needs exactly one test: `rising`, `about`, `between`, `above` or `below`".into()),
        }
    }

    fn checks(&self) -> Vec<Check> {
        let at = |case: &Labelled| self.value.within(&case.words).within(&self.case);
        let Some(rising) = &self.rising else {
            let cases = self.each.clone().map_or_else(|| vec![Labelled::default()], |each| each.0);
            let check = |case: &Labelled| Check {
                label: case.label.clone(),
                formula: at(case),
                is_shown: true,
                is_needed: true,
            };
            return cases.iter().map(check).collect();
        };
        let pairs =
            (0..rising.len()).flat_map(|earlier| (earlier + 1..rising.len()).map(move |later| (earlier, later)));
        let check = |(earlier, later): (usize, usize)| Check {
            label: rising[later].label.clone(),
            formula: at(&rising[later]).over(at(&rising[earlier])),
            is_shown: earlier == 0,
            is_needed: later == earlier + 1,
        };
        pairs.map(check).collect()
    }

    pub fn judge(&self, evidence: &Evidence<'_>) -> Verdict {
        let (bounds, test) = self.test().expect("checked when the study was read");
        let checks = self.checks();
        let checked: Vec<_> = checks.iter().map(|check| (check, evidence.value(&check.formula))).collect();
        let outcome = |value: &Result<Value<'_>, Gap>| bounds.judge(value.as_ref().ok()?.estimate);
        let holds = if checked.iter().any(|(_, value)| outcome(value) == Some(false)) {
            Some(false)
        } else {
            checked.iter().all(|(check, value)| !check.is_needed || outcome(value) == Some(true)).then_some(true)
        };
        let found = || checked.iter().filter_map(|(check, value)| Some((check, value.as_ref().ok()?)));
        let values: Vec<NamedValue> = found()
            .filter(|(check, _)| check.is_shown)
            .map(|(check, value)| NamedValue { label: check.label.clone(), estimate: value.estimate })
            .collect();
        let used = || found().flat_map(|(_, value)| &value.used);
        let is_noisy = found().any(|(_, value)| value.is_noisy());
        let measured = (!values.is_empty()).then(|| {
            let names: BTreeSet<&str> = used().map(|each| each.case.implementation.as_str()).collect();
            let first = self.rising.as_ref().map(|rising| format!("{} = 1, ", rising[0].label)).unwrap_or_default();
            let doubt = if is_noisy { ", partly noisy" } else { "" };
            format!("{first}{}, in {}{doubt}", describe(&values), Vec::from_iter(names).join(" and "))
        });
        let reason = holds.is_none().then(|| match checked.iter().find_map(|(_, value)| value.as_ref().err()) {
            Some(gap) => gap.reason.clone(),
            None if found().any(|(_, value)| ends(value.estimate).is_none()) => "the value has no interval".into(),
            None => "the intervals cannot tell".into(),
        });
        let (study, claim, published) = (evidence.study_name.into(), self.claim.clone(), self.published.clone());
        Verdict { study, claim, published, measured, holds, test, reason, values }
    }
}

fn describe(values: &[NamedValue]) -> String {
    let spelt = |NamedValue { label, estimate }: &NamedValue| {
        let interval = ends(*estimate).map(|[low, high]| match estimate.factor() {
            Some(VERY_ROUGH..) => format!(" ({IN_WORDS})"),
            // It reaches below zero, and further than a share in per cent could.
            None if high - low > 100.0_f64.max(VERY_ROUGH * estimate.value.abs()) => format!(" ({IN_WORDS})"),
            _ => format!(" ({} to {})", number(low), number(high)),
        });
        let sign = if label.is_empty() { "" } else { " = " };
        format!("{label}{sign}{}{}", number(estimate.value), interval.unwrap_or_default())
    };
    let mut ranked: Vec<&NamedValue> = values.iter().collect();
    ranked.sort_by(|a, b| a.estimate.value.total_cmp(&b.estimate.value));
    match ranked[..] {
        [least, .., most] if values.len() > MOST_SPELT_OUT => {
            format!("{} cases, from {} up to {}", values.len(), spelt(least), spelt(most))
        }
        _ => values.iter().map(spelt).collect::<Vec<_>>().join(", "),
    }
}

#[test]
fn an_interval_too_wide_to_mean_anything_is_given_in_words() {
    let spelt = |[value, low, high]: [f64; 3]| {
        describe(&[NamedValue { label: String::new(), estimate: Estimate { value, low: Some(low), high: Some(high) } }])
    };
    assert_eq!(
        [[1.3, 0.008, 4.2], [32.2, -10_010.0, 70.9], [0.1, -0.2, 0.4]].map(spelt),
        ["1.30 (very rough)", "32.2 (very rough)", "0.100 (-0.200 to 0.400)"]
    );
}
