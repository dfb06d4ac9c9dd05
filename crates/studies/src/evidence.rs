//! Works out a study's formulas from results.

use std::collections::BTreeSet;

use ciphergauge_analysis::distinct;
use ciphergauge_analysis::{line::Line, statistics::mean};
use ciphergauge_results::{Case, Estimate, Grade, Level, Measurement, Results, Run, Unmeasured};

use crate::{
    experiment::{Experiment, Scale, is_same_work},
    formula::{Formula, LevelPart, LinePart, Operator, Quantity},
    intervals::{apply, correlation_of, deviation_of, ends, exact, mean_of, squared, weighted_sum},
    scope::{Choice, Scope},
};

const SECONDS_PER_NS: f64 = 1e-9;

/// The part of some results that belongs to one study: the latest run of each experiment.
#[derive(Clone)]
pub(crate) struct Evidence<'a> {
    pub study_name: &'a str,
    experiments: &'a [Experiment],
    pub scale: Scale,
    pub runs: Vec<ExperimentRun<'a>>,
    results: &'a Results,
    /// Takes the place of any others among which a case's words leave a choice.
    chosen: Option<&'a str>,
}

#[derive(Clone)]
pub(crate) struct ExperimentRun<'a> {
    experiment: &'a Experiment,
    pub run: &'a Run,
    measurements: Vec<&'a Measurement>,
    levels: Vec<&'a Level>,
}

/// A formula's value, and the measurements behind it.
pub(crate) struct Value<'a> {
    pub estimate: Estimate,
    pub used: Vec<Basis<'a>>,
}

/// What is said of a measurement, or of a level of load, beside the values that rest on it.
#[derive(Clone, Copy)]
pub(crate) struct Basis<'a> {
    pub case: &'a Case,
    pub grade: Grade,
    /// The size of its message, if that was a choice.
    pub bytes: Option<u64>,
    has_cycles: bool,
    run: Option<&'a str>,
}

impl<'a> From<&'a Measurement> for Basis<'a> {
    fn from(measurement: &'a Measurement) -> Self {
        let Measurement { case, grade, bytes_per_second, cycles, run, .. } = measurement;
        Self {
            case,
            grade: *grade,
            bytes: bytes_per_second.and(case.bytes),
            has_cycles: cycles.is_some(),
            run: run.as_deref(),
        }
    }
}

impl Value<'_> {
    pub fn is_noisy(&self) -> bool {
        self.used.iter().any(|each| each.grade == Grade::Noisy)
    }
}

/// Why a formula has no value.
#[derive(Debug)]
pub(crate) struct Gap {
    pub reason: String,
    /// Whether an implementation gave a wrong answer, crashed or hung.
    pub is_failure: bool,
}

impl<T: Into<String>> From<T> for Gap {
    fn from(reason: T) -> Self {
        Self { reason: reason.into(), is_failure: false }
    }
}

/// Where a case's measurement is to be found.
struct Place<'e, 'a> {
    choice: Choice<'a>,
    run: &'e ExperimentRun<'a>,
    scope: Scope,
}

impl<'a> Evidence<'a> {
    /// `None` if the results hold no run of the study.
    pub fn new(study_name: &'a str, experiments: &'a [Experiment], results: &'a Results) -> Option<Self> {
        let is_of =
            |run: &Run, experiment: &Experiment, scale| run.id.starts_with(&experiment.run_prefix(study_name, scale));
        let scale_of = |run: &Run| {
            [Scale::Full, Scale::Quick]
                .into_iter()
                .find(|scale| experiments.iter().any(|each| is_of(run, each, *scale)))
        };
        let (latest, scale) = results.runs.iter().rev().find_map(|run| Some((run, scale_of(run)?)))?;
        let run_of = |experiment| {
            let run =
                results.runs.iter().rfind(|run| run.machine == latest.machine && is_of(run, experiment, scale))?;
            let measurements = results.measurements.iter().filter(|each| each.run.as_ref() == Some(&run.id)).collect();
            let levels = results.levels.iter().filter(|each| each.run.as_ref() == Some(&run.id)).collect();
            Some(ExperimentRun { experiment, run, measurements, levels })
        };
        Some(Self {
            study_name,
            experiments,
            scale,
            runs: experiments.iter().filter_map(run_of).collect(),
            results,
            chosen: None,
        })
    }

    pub fn in_implementation(&self, name: &'a str) -> Self {
        Self { chosen: Some(name), ..self.clone() }
    }

    /// A ratio of times is taken in cycles where it can be, since they do not drift with the clock.
    pub fn value(&self, formula: &Formula) -> Result<Value<'a>, Gap> {
        let mut used = Vec::new();
        let mut estimate = self.work_out(formula, "", |each| each.ns.scaled(SECONDS_PER_NS), &mut used)?;
        // Several busy cores may run at a lower frequency than one.
        if formula.is_ratio() {
            let in_cycles = used.iter().all(|each| each.has_cycles && each.case.threads == used[0].case.threads);
            let is_one_run = used.iter().all(|each| each.run == used[0].run);
            let in_run: Timer = |each| each.ns_without_drift().scaled(SECONDS_PER_NS);
            if let Some(time) = if in_cycles { Some(Measurement::cost as Timer) } else { is_one_run.then_some(in_run) }
            {
                estimate = self.work_out(formula, "", time, &mut Vec::new())?;
            }
        }
        if estimate.value.is_finite() {
            Ok(Value { estimate, used })
        } else {
            Err("its formula divides by zero".into())
        }
    }

    pub fn measurement(&self, words: &str) -> Result<&'a Measurement, Gap> {
        let place = self.place(words)?;
        self.measured(&place, place.choice.case)
    }

    /// Those that measured the algorithm which `words` pick out, in the order of the plan.
    pub fn implementations(&self, words: &str) -> Vec<&'a str> {
        self.place(words).map_or_else(|_| Vec::new(), |place| place.implementations())
    }

    pub fn cases_with_a_figure(&self) -> usize {
        let cases = |run: &ExperimentRun<'_>| {
            run.measurements.len() + distinct(run.levels.iter().map(|level| &level.case)).len()
        };
        self.runs.iter().map(cases).sum()
    }

    pub fn failures(&self) -> impl Iterator<Item = &'a Unmeasured> {
        self.results.failures.iter().filter(|each| self.was_planned(&each.case))
    }

    pub fn skipped(&self) -> impl Iterator<Item = &'a Unmeasured> {
        self.results.skipped.iter().filter(|each| self.was_planned(&each.case))
    }

    fn was_planned(&self, case: &Case) -> bool {
        let mut plans = self
            .runs
            .iter()
            .filter(|run| run.run.machine == case.machine)
            .filter_map(|run| run.experiment.at(self.scale));
        plans.any(|planned| planned.cases.iter().any(|planned| is_same_work(planned, case)))
    }

    fn place(&self, words: &str) -> Result<Place<'_, 'a>, Gap> {
        let mut scope = Scope::new(words, self.experiments);
        let experiment = scope.experiment(self.experiments)?;
        if let Some(name) = self.chosen.filter(|name| scope.rank(name).is_some()) {
            scope.implementations = vec![name.into()];
        }
        let choice = experiment.at(self.scale).and_then(|planned| scope.choose(planned));
        let choice = choice.ok_or("a quick run leaves it out")?;
        let run = self.runs.iter().find(|run| run.experiment.name == experiment.name);
        Ok(Place { choice, run: run.ok_or("the run ended before this experiment")?, scope })
    }

    fn measured(&self, place: &Place<'_, 'a>, case: &Case) -> Result<&'a Measurement, Gap> {
        let found = place.run.measurements.iter().find(|each| place.wants(case, &each.case));
        found.copied().ok_or_else(|| self.gap(place, case))
    }

    fn of_level(&self, part: LevelPart, place: &Place<'_, 'a>, used: &mut Vec<Basis<'a>>) -> Result<Estimate, Gap> {
        let (case, Scope { users, rate, .. }) = (place.choice.case, &place.scope);
        let is_wanted =
            |each: &&&Level| (Some(each.users), each.rate) == (*users, *rate) && place.wants(case, &each.case);
        let level: &'a Level = place.run.levels.iter().find(is_wanted).ok_or_else(|| self.gap(place, case))?;
        used.push(Basis {
            case: &level.case,
            grade: level.grade,
            bytes: case.bytes,
            has_cycles: false,
            run: level.run.as_deref(),
        });
        match part {
            LevelPart::Throughput => Ok(level.throughput()),
            _ if level.is_overloaded() => Err("the rate could not be served, so latency has no steady value".into()),
            LevelPart::MeanLatency => Ok(level.mean_latency().scaled(SECONDS_PER_NS)),
            LevelPart::Percentile(it) if level.too_few_for.contains(&it) => {
                Err(format!("too few requests for {}", it.name()).into())
            }
            LevelPart::Percentile(it) => Ok(level.percentile_ns(it).scaled(SECONDS_PER_NS)),
        }
    }

    /// Why a case has no figure.
    fn gap(&self, place: &Place<'_, 'a>, case: &Case) -> Gap {
        let first = |entries: &'a [Unmeasured]| {
            entries.iter().find(|each| place.wants(case, &each.case)).map(|each| &each.case.implementation)
        };
        match (first(&self.results.failures), first(&self.results.skipped), &place.scope.implementations[..]) {
            (Some(name), ..) => Gap { reason: format!("{} failed in {name}", case.algorithm), is_failure: true },
            _ if place.run.run.interrupted => "the run ended before this case".into(),
            (None, Some(name), _) => format!("{name} gave no figure").into(),
            (None, None, []) => "these results lack the case".into(),
            (None, None, names) => format!("the run did not include {}", names.join(" or ")).into(),
        }
    }

    fn work_out(
        &self,
        formula: &Formula,
        words: &str,
        time: Timer,
        used: &mut Vec<Basis<'a>>,
    ) -> Result<Estimate, Gap> {
        match formula {
            Formula::Number(number) => Ok(exact(*number)),
            Formula::Quantity(quantity) => self.quantity(*quantity, words, time, used),
            Formula::Within(more, inner) => self.work_out(inner, &format!("{words} {more}"), time, used),
            Formula::Operation(left, operator, right) => {
                Ok(apply(self.work_out(left, words, time, used)?, *operator, self.work_out(right, words, time, used)?))
            }
            Formula::Average(inner) => {
                let Some(first) = inner.cases(words).into_iter().next() else {
                    return self.work_out(inner, words, time, used);
                };
                let sizes: BTreeSet<u64> =
                    self.place(&first)?.choice.series.iter().filter_map(|case| case.bytes).collect();
                let terms = sizes.iter().map(|bytes| {
                    Ok((1.0 / sizes.len() as f64, self.work_out(inner, &format!("{words} {bytes}"), time, used)?))
                });
                terms.collect::<Result<Vec<_>, Gap>>().map(weighted_sum)
            }
        }
    }

    fn quantity(
        &self,
        quantity: Quantity,
        words: &str,
        time: Timer,
        used: &mut Vec<Basis<'a>>,
    ) -> Result<Estimate, Gap> {
        let place = self.place(words)?;
        let Choice { case, series } = &place.choice;
        let mut take =
            |case: &Case| self.measured(&place, case).inspect(|measurement| used.push((*measurement).into()));
        let speed_up = |of: &Measurement| {
            of.scaling.map(|scaling| scaling.speed_up).ok_or("only a case with several threads has a speed-up")
        };
        let samples = |of: &'a Measurement| {
            let samples = of.trace.as_ref().map(|trace| &trace.ns[..]).filter(|samples| samples.len() > 1);
            samples.ok_or("the results keep too few samples")
        };
        Ok(match quantity {
            Quantity::Time => time(take(case)?),
            Quantity::Bytes => exact(size(case)),
            Quantity::Coefficient => {
                let Measurement { coefficient, coefficient_low: low, coefficient_high: high, .. } = *take(case)?;
                Estimate { value: coefficient.ok_or("the case has no coefficient")?, low, high }
            }
            Quantity::SpeedUp => speed_up(take(case)?)?,
            Quantity::Saved => {
                apply(exact(100.0), Operator::Minus, apply(exact(100.0), Operator::Over, speed_up(take(case)?)?))
            }
            Quantity::Mhz => exact(place.run.run.mhz.ok_or("this machine's frequency was not measured")?),
            Quantity::Runs => exact(take(case)?.samples.ok_or("the results do not count the samples")? as f64),
            Quantity::Mean => mean_of(samples(take(case)?)?).scaled(SECONDS_PER_NS),
            Quantity::Deviation => deviation_of(samples(take(case)?)?).scaled(SECONDS_PER_NS),
            Quantity::StandardError => {
                let samples = samples(take(case)?)?;
                deviation_of(samples).scaled(SECONDS_PER_NS / (samples.len() as f64).sqrt())
            }
            Quantity::Interpolated => {
                let [smallest, .., largest] = series[..] else { return Err(TOO_FEW_SIZES.into()) };
                let share = (size(case) - size(smallest)) / (size(largest) - size(smallest));
                weighted_sum([(1.0 - share, time(take(smallest)?)), (share, time(take(largest)?))])
            }
            Quantity::Load(part) => self.of_level(part, &place, used)?,
            Quantity::Line(part) => {
                let points = series.iter().map(|case| Ok((size(case), time(take(case)?))));
                part_of_line(part, &points.collect::<Result<Vec<_>, Gap>>()?, size(case))?
            }
        })
    }
}

/// A measurement's time, in seconds or in cycles.
type Timer = fn(&Measurement) -> Estimate;

const TOO_FEW_SIZES: &str = "a line needs two sizes";

impl<'a> Place<'_, 'a> {
    /// Whether `other` is the planned case, in the implementation that the words pick out.
    fn wants(&self, planned: &Case, other: &Case) -> bool {
        let name = other.implementation.as_str();
        is_same_work(other, planned)
            && self.implementations().first().map_or_else(|| self.scope.rank(name).is_some(), |taken| *taken == name)
    }

    fn implementations(&self) -> Vec<&'a str> {
        let cases = self.run.measurements.iter().map(|measurement| &measurement.case);
        let cases = cases.chain(self.run.levels.iter().map(|level| &level.case));
        let mut names = Vec::new();
        for case in cases.filter(|case| case.algorithm == self.choice.case.algorithm) {
            if self.scope.rank(&case.implementation).is_some() && !names.contains(&case.implementation.as_str()) {
                names.push(&case.implementation);
            }
        }
        names.sort_by_key(|name| self.scope.rank(name));
        names
    }
}

fn size(case: &Case) -> f64 {
    case.bytes.unwrap_or(0) as f64
}

/// The residuals cannot show an error that all the points share, so their own mean width is added.
fn part_of_line(part: LinePart, points: &[(f64, Estimate)], bytes: f64) -> Result<Estimate, Gap> {
    let line = Line::fit(&points.iter().map(|(x, y)| (*x, y.value)).collect::<Vec<_>>()).ok_or(TOO_FEW_SIZES)?;
    let widths: Option<Vec<f64>> = points.iter().map(|(_, y)| y.relative_width()).collect();
    let widened = |estimate: Estimate| {
        let (value, shared) = (estimate.value, widths.as_deref().map(|widths| mean(widths).value));
        let arm = ends(estimate).zip(shared).map(|([_, high], shared)| (high - value).hypot(shared * value));
        Estimate { value, low: arm.map(|arm| value - arm), high: arm.map(|arm| value + arm) }
    };
    let correlation = || line.correlation.map(|r| correlation_of(r, points.len())).ok_or("every time is the same");
    match part {
        LinePart::Fitted => Ok(widened(line.predict(bytes))),
        LinePart::Intercept => Ok(widened(line.intercept)),
        LinePart::Slope => Ok(widened(line.slope)),
        LinePart::Correlation => Ok(correlation()?),
        LinePart::RSquared => Ok(squared(correlation()?)),
    }
}
