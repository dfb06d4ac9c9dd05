//! A benchmark's repeats and errors as a 95% interval.

use statrs::{
    distribution::{ContinuousCDF, StudentsT},
    statistics::Statistics,
};

use crate::tools::{
    figure::{Figure, Speed, Spread},
    lines::Line,
};

/// How many standard errors either side of the mean of `samples` values hold it with this confidence.
pub(super) fn student_t(confidence: f64, samples: u64) -> f64 {
    // Beyond this the value no longer changes, and the inverse converges slowly.
    let freedom = samples.saturating_sub(1).clamp(1, 100_000) as f64;
    StudentsT::new(0.0, 1.0, freedom).expect("the freedom is positive").inverse_cdf(0.5 + confidence / 2.0)
}

/// `width` is a share of the value. The lower arm shrinks so that a wide interval never reaches zero.
pub(super) fn within(width: f64, samples: Option<u64>) -> Spread {
    Spread { interval: Some([1.0 / (1.0 + width), 1.0 + width]), samples, ..Spread::default() }
}

/// Of a mean, from the standard deviation of the `samples` behind it.
pub(super) fn of_mean(mean: f64, deviation: f64, samples: u64) -> Spread {
    within(student_t(0.95, samples) * deviation / (samples as f64).sqrt() / mean, Some(samples))
}

/// Rows of one benchmark that follow each other, with nothing but the tool's output between them, become one figure.
pub(super) fn joined(figures: Vec<Figure>, lines: &[Line]) -> Vec<Figure> {
    let place = |figure: &Figure| lines.partition_point(|line| line.number < figure.line);
    let is_lone_time = |figure: &Figure| {
        matches!(figure.speed, Speed::Time(_)) && figure.ns().is_ok() && figure.spread.interval.is_none()
    };
    let is_repeat = |a: &Figure, b: &Figure| {
        a.case("", "") == b.case("", "")
            && is_lone_time(a)
            && is_lone_time(b)
            && lines.get(place(a)..=place(b)).is_some_and(|between| {
                between.iter().all(|line| !line.is_unread() && (line.side.is_none() || line.side == between[0].side))
            })
    };
    figures.chunk_by(is_repeat).map(mean_of).collect()
}

fn mean_of(repeats: &[Figure]) -> Figure {
    let mut figure = repeats[0].clone();
    let texts: Vec<&str> = repeats.iter().map(|each| each.printed.text.as_str()).collect();
    // Rows that were pasted twice would narrow the interval.
    let (first, second) = texts.split_at(texts.len() / 2);
    let count = if first == second && first.iter().any(|text| *text != first[0]) { first.len() } else { texts.len() };
    if count > 1 {
        let repeats_ns: Vec<f64> = repeats[..count].iter().filter_map(|each| each.ns().ok()).collect();
        let (mean, deviation) = (repeats_ns.iter().mean(), repeats_ns.iter().std_dev());
        figure.speed = Speed::Time(mean);
        figure.spread = Spread { repeats_ns, ..of_mean(mean, deviation, count as u64) };
        figure.printed.text = texts[..count].join(" ");
        figure.notes.push("The mean of the tool's repeats, which one process made.".into());
    }
    figure
}
