//! The parameters to give a password hash, and whether they were confirmed and are strong enough.

use ciphergauge_analysis::advice::{
    Origin,
    password::{Outcome, PasswordAdvice, PasswordChoice},
};
use ciphergauge_catalog::{
    Kdf, format_size,
    setting::{BUDGET, MEMORY, TARGET},
};

use super::{
    CORES, cores_cells,
    doubts::{describe_doubts, note},
    rough_size, span, spelling,
};
use crate::{
    Cell, Document, Table, Tone,
    figures::{number, time},
    left,
    lists::some_of,
    right,
};

pub(super) const CAVEATS: [&str; 2] = [
    "The times are for one call on one quiet core. Logins at the same moment each need the memory, and slow each other by sharing its bandwidth.",
    "Argon2id ranks before scrypt, and both before PBKDF2, which needs no memory and so is cheap to guess on GPUs. Choose PBKDF2 only where FIPS 140 demands it.",
];

pub(super) fn describe(document: &mut Document, advice: &PasswordAdvice, rate: Option<f64>) {
    document.table(ranking(advice, rate));
    let legend = [
        Some("logins/s is for one core. minimum is OWASP's, from its Password Storage Cheat Sheet.".into()),
        rate.map(|rate| format!("At {} logins a second: {CORES}", number(rate))),
        less_memory(advice),
    ];
    document.list(legend.into_iter().flatten().chain(CAVEATS.map(String::from)));
    document.cautions(cautions(advice));
    let spellings = Table::of(advice.choices.iter().filter(|choice| choice.outcome.fits()).map(|choice| {
        let implementation = left("implementation", &choice.cost.owner);
        [left("function", choice.kdf.family()), implementation, left("parameters", spelling(choice))]
    }));
    if !spellings.rows.is_empty() {
        document.heading("In each library's own terms");
        document.table(spellings);
    }
}

pub(super) fn reasons(advice: &PasswordAdvice) -> Vec<String> {
    let best = &advice.choices[0];
    let reason = |choice: &PasswordChoice| {
        let why = match choice.outcome {
            Outcome::TooSlow => "It takes longer than the target".into(),
            Outcome::TooLarge => "It fills more memory than is allowed".into(),
            _ if !choice.kdf.meets_published_minimum() => "It is below OWASP's minimum".into(),
            _ if matches!(
                (choice.kdf, best.kdf),
                (Kdf::Pbkdf2 { .. }, Kdf::Bcrypt { .. } | Kdf::Scrypt { .. } | Kdf::Argon2id { .. })
            ) =>
            {
                "PBKDF2 needs no memory, so GPUs guess cheaply".into()
            }
            _ if matches!((choice.kdf, best.kdf), (Kdf::Bcrypt { .. }, Kdf::Scrypt { .. } | Kdf::Argon2id { .. })) => {
                "bcrypt fills only 4 KiB, and reads only 72 bytes of a password".into()
            }
            _ if matches!((choice.kdf, best.kdf), (Kdf::Scrypt { .. }, Kdf::Argon2id { .. })) => {
                "scrypt is the choice where there is no Argon2id".into()
            }
            _ if choice.strength() == best.strength() => format!("It is as strong as {}", name(best)),
            _ => format!(
                "A guess costs an attacker {:.0}% of one at {}",
                100.0 * choice.strength() / best.strength(),
                name(best)
            ),
        };
        format!("{why}. {}", describe_cost(choice))
    };
    [verdict(advice)].into_iter().chain(advice.choices[1..].iter().map(reason)).collect()
}

fn verdict(advice: &PasswordAdvice) -> String {
    let best = &advice.choices[0];
    let goal = format!("{} and {}", time(advice.goal.target_ns), format_size(advice.goal.memory_bytes));
    let among = if advice.origin == Origin::File { "in the file" } else { "found" };
    let choice = match best.outcome.fits() {
        false => format!("Nothing {among} fits {goal}. The quickest is {}.", name(best)),
        true if best.kdf.meets_published_minimum() => {
            format!("Choose {}, the strongest {among} for {goal}.", name(best))
        }
        true => format!("The strongest {among} for {goal} is {}, which is below OWASP's minimum.", name(best)),
    };
    let confirmation = match best.outcome {
        _ if advice.confirms(best) => " Measuring confirmed that it is within 10% of the target.",
        Outcome::Unsure => " Other work may have lengthened that time, so it is not confirmed.",
        _ => "",
    };
    format!("{choice} {}{confirmation}", describe_cost(best))
}

fn describe_cost(choice: &PasswordChoice) -> String {
    let (ns, bytes) = (choice.cost.call.ns, choice.kdf.memory_bytes());
    let memory = if bytes > 0 { format!(" and fills {}", rough_size(bytes as f64)) } else { String::new() };
    format!(
        "It takes {} ({}){memory}, so a core serves {} logins a second.",
        time(ns.value),
        span(ns, time),
        number(1e9 / ns.value)
    )
}

fn less_memory(advice: &PasswordAdvice) -> Option<String> {
    let (best, allowed) = (&advice.choices[0], advice.goal.memory_bytes as f64);
    let is_cut = (1.0..0.97 * allowed).contains(&(best.kdf.memory_bytes() as f64));
    (advice.confirms(best) && is_cut).then(|| {
        let why = match best.kdf {
            Kdf::Argon2id { passes: 1, .. } | Kdf::Scrypt { p: 1, .. } => {
                "the target is too short to fill it even once"
            }
            _ => "no whole number of passes over all of it lands on the target",
        };
        format!("The first choice uses less than the memory allowed, because {why}.")
    })
}

pub(super) fn cautions(advice: &PasswordAdvice) -> Vec<String> {
    let whose = |test: &dyn Fn(&PasswordChoice) -> bool| {
        let names = Vec::from_iter(advice.choices.iter().filter(|choice| test(choice)).map(name));
        (!names.is_empty()).then(|| some_of(&names))
    };
    let weak = whose(&|choice| choice.outcome.fits() && !choice.kdf.meets_published_minimum()).map(|names| {
        format!(
            "Below OWASP's minimum: {names}. That is 19 MiB and 2 passes of Argon2id, 128 MiB of scrypt or 600,000 iterations of PBKDF2-SHA256, with more passes making up for less memory, down to about 8 MiB. Allow a longer {TARGET} or more {MEMORY}."
        )
    });
    let unconfirmed = match advice.origin {
        Origin::File => Some("These are the parameters that the file holds, with the times that they had then. Nothing was tuned or confirmed; `advise password` without a file, on their machine, does that.".into()),
        Origin::MeasuredNow => whose(&|choice| !advice.confirms(choice)).map(|names| {
            format!("Not confirmed within 10% of the target: {names}. Measure again on a quiet machine, or with a longer {BUDGET}.")
        }),
    };
    let doubts = describe_doubts(advice.choices.iter().map(|each| (name(each), &each.cost.doubts)), "every choice");
    weak.into_iter().chain(unconfirmed).chain(doubts).collect()
}

fn name(choice: &PasswordChoice) -> String {
    format!("{} in {}", choice.kdf, choice.cost.owner)
}

fn ranking(advice: &PasswordAdvice, rate: Option<f64>) -> Table {
    Table::of(advice.choices.iter().map(|choice @ PasswordChoice { kdf, cost, outcome, .. }| {
        let (ns, [cores, as_run]) = (cost.call.ns, cores_cells(cost.call, rate));
        let target = match outcome {
            _ if advice.confirms(choice) => Cell::toned("confirmed", Tone::Good),
            Outcome::OnTarget | Outcome::Quicker => outcome.name().into(),
            Outcome::Unsure => Cell::toned(outcome.name(), Tone::Doubtful),
            Outcome::TooSlow | Outcome::TooLarge => Cell::toned(outcome.name(), Tone::Bad),
        };
        [
            left("algorithm", kdf.to_string()),
            left("implementation", &cost.owner),
            right("time", time(ns.value)),
            left("95%", span(ns, time)),
            right("memory", (kdf.memory_bytes() > 0).then(|| rough_size(kdf.memory_bytes() as f64))),
            right("logins/s", number(1e9 / ns.value)),
            right("cores", cores),
            right("crowded", as_run),
            left("target", target),
            left("minimum", if kdf.meets_published_minimum() { "met".into() } else { Cell::toned("below", Tone::Bad) }),
            left("note", note(&cost.doubts)),
        ]
    }))
}
