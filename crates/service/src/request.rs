//! The five requests, and how each is carried out.

use ciphergauge_analysis::{advice::Origin, comparison::Gate};
use ciphergauge_measure::{Host, Load, Plan, PlanError, Progress, measure_subject};
use ciphergauge_results::Results;
use ciphergauge_studies::Study;

use crate::{
    advising::{AdviceRequest, ResultsFrom},
    answer::{Answer, Conclusion, Ending},
    comparing::{self, Compared, Sides},
    error::RequestError,
};

pub enum Request {
    Run(Plan),
    Load(Plan, Load),
    Compare(Sides, Option<Gate>),
    Advise(AdviceRequest, ResultsFrom),
    Study {
        /// What the user called them.
        name: String,
        studies: Vec<Study>,
        quick: bool,
        /// What a plan sets here overrides the studies' own.
        from: ResultsFrom,
    },
}

/// What a front end hears while its request is carried out. It does so only between samples.
pub enum Event<'a> {
    Progress(Progress<'a>),
    /// The results are whole, measured or read. They may yet prove not to answer the request.
    Results(&'a mut Results),
    /// One that is not among the results' own.
    Warning(&'a str),
}

type Listener<'a> = &'a mut dyn FnMut(Event<'_>);

impl Request {
    /// `None` if it only reads stored results.
    pub fn plan(&self) -> Option<&Plan> {
        match self {
            Self::Run(plan) | Self::Load(plan, _) | Self::Compare(Sides::Live(plan), _) => Some(plan),
            Self::Advise(_, ResultsFrom::Run(plan)) | Self::Study { from: ResultsFrom::Run(plan), .. } => Some(plan),
            Self::Compare(..) | Self::Advise(..) | Self::Study { .. } => None,
        }
    }

    /// Finds the mistakes that show without a worker.
    pub fn check(&self) -> Result<(), RequestError> {
        match self {
            Self::Advise(request, from) => request.check(from)?,
            Self::Compare(Sides::Live(plan), _) => drop(comparing::old_and_new(plan)?),
            _ => {}
        }
        Ok(self.plan().map_or(Ok(()), Plan::check_limits)?)
    }

    pub fn perform(self, host: &Host, listen: Listener<'_>) -> Result<Answer, RequestError> {
        self.check()?;
        let is_measured = self.plan().is_some();
        let (results, conclusion) = match self {
            Self::Run(plan) => {
                (measured(listen, |tell| ciphergauge_measure::run(&plan, host, tell))?, Conclusion::Figures)
            }
            Self::Load(plan, load) => {
                (measured(listen, |tell| ciphergauge_measure::load(&plan, &load, host, tell))?, Conclusion::Levels)
            }
            Self::Compare(Sides::Stored { old, new, matched }, gate) => {
                let compared = Compared::of_files(old, new, matched, gate, &mut |text| listen(Event::Warning(text)))?;
                (Results::default(), Conclusion::Comparison(compared.into()))
            }
            Self::Compare(Sides::Live(mut plan), gate) => {
                plan.comparison = Some(ciphergauge_measure::Comparison { limit: gate.map(|gate| gate.limit) });
                let yardstick = comparing::add_yardstick(&mut plan);
                let results = measured(listen, |tell| {
                    let mut results = ciphergauge_measure::run(&plan, host, tell)?;
                    comparing::excuse_yardstick(&mut results, yardstick);
                    Ok::<_, PlanError>(results)
                })?;
                let (names, is_whole) = (comparing::old_and_new(&plan)?, Ending::of(&results) == Ending::Done);
                let mut warn = |text: &str| listen(Event::Warning(text));
                let compared = Compared::of_run(&results, is_whole, names, yardstick, gate, &mut warn)?;
                (results, Conclusion::Comparison(compared.into()))
            }
            Self::Advise(request, from) => advise(&request, from, host, listen)?,
            Self::Study { name, studies, quick, from } => {
                let results = match from {
                    ResultsFrom::File(results, _) => results,
                    ResultsFrom::Run(plan) => {
                        measured(listen, |tell| ciphergauge_studies::run(&studies, quick, &plan, host, tell))?
                    }
                };
                let assessment =
                    ciphergauge_studies::assess(&studies, &results).ok_or(RequestError::NoRunOfStudy(name))?;
                if !results.has_figures() && (!is_measured || Ending::of(&results) == Ending::Done) {
                    let reasons = assessment.missing.iter().map(|part| format!("\n  {}", part.reason));
                    return Err(PlanError::NothingMeasured(reasons.collect()).into());
                }
                (results, Conclusion::Study(assessment))
            }
        };
        Ok(Answer { results, is_measured, conclusion })
    }
}

fn measured<E>(
    listen: Listener<'_>,
    measure: impl FnOnce(&mut dyn FnMut(Progress<'_>)) -> Result<Results, E>,
) -> Result<Results, E> {
    let mut results = measure(&mut |progress| listen(Event::Progress(progress)))?;
    listen(Event::Results(&mut results));
    Ok(results)
}

fn advise(
    request: &AdviceRequest,
    from: ResultsFrom,
    host: &Host,
    listen: Listener<'_>,
) -> Result<(Results, Conclusion), RequestError> {
    let (subject, demand) = (request.subject()?, request.demand());
    let (results, origin) = match from {
        ResultsFrom::Run(plan) => {
            (measured(listen, |tell| measure_subject(&subject, demand, &plan, host, tell))?, Origin::MeasuredNow)
        }
        ResultsFrom::File(mut results, part) => {
            listen(Event::Results(&mut results));
            (part.of(results)?, Origin::File)
        }
    };
    let conclusion = match subject.advise(&results, origin, &request.prices) {
        Ok(advice) => {
            let advice = advice.sized(&subject, &results, demand).into();
            Conclusion::Advice { subject, advice, rate: demand.calls_per_second }
        }
        // Having nothing to rank is no fault of the request when the run was stopped or its implementations failed.
        Err(_) if origin == Origin::MeasuredNow && Ending::of(&results) != Ending::Done => Conclusion::NothingToRank,
        Err(error) => return Err(error.into()),
    };
    Ok((results, conclusion))
}
