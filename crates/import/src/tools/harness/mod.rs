//! Harnesses, which time whatever a benchmark's author wrote, under a name of the author's choosing.

pub(super) mod criterion;
pub(super) mod go;
pub(super) mod google;
pub(super) mod jmh;
pub(super) mod libtest;
mod naming;
mod repeats;
mod words;

use super::{
    figure::{Draft, Figure, Work},
    lines::{Line, number},
};

/// A figure that has only its benchmark's name.
fn benchmark(name: &str) -> Figure {
    let mut figure = Figure::new(name, "call");
    figure.printed.benchmark = Some(name.into());
    figure
}

/// Joins each benchmark's repeats, and takes from its name what is plain.
fn finished(mut drafts: Vec<Draft>, lines: &[Line]) -> Vec<Draft> {
    for draft in &mut drafts {
        draft.figures = repeats::joined(std::mem::take(&mut draft.figures), lines);
        naming::name_all(&mut draft.figures);
    }
    drafts
}

/// A printed number: the least and the most that it may stand for, whether it was rounded or cut.
fn ends(text: &str, factor: f64) -> [f64; 2] {
    let decimals = text.rfind(['.', ',']).map_or(0, |mark| text.len() - mark - 1);
    let step = 0.1_f64.powi(decimals as i32);
    [(number(text) - step).max(0.0) * factor, (number(text) + step) * factor]
}

/// The bytes of one call, from the ends of its time and of its throughput.
fn work(ns: [f64; 2], rate: [f64; 2]) -> Option<Work> {
    let ends = [0, 1].map(|end| ns[end] * rate[end] / 1e9);
    (ends[0] >= 0.0 && (1e-9..1e15).contains(&ends[1])).then_some(Work::Bytes(ends))
}
