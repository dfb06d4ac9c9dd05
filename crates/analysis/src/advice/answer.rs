//! The answer to a subject: its ranking, what that leaves out, and how to fill the gaps.

use std::collections::{BTreeMap, BTreeSet};

use ciphergauge_results::{Machine, Results, Run};

use super::{
    Command, Contender, Demand, Doubt, LeftOut, MessageAdvice, NoAdvice, Origin, Price, Prices, Sizing, Subject,
    commands::Gap,
    handshake::{self, Handshakes},
    password::PasswordAdvice,
    signing::SigningAdvice,
    soundness::has_word,
};
use crate::{distinct, grouped};

#[derive(Clone, Debug)]
pub struct Advice {
    pub use_case: &'static str,
    pub ranking: Ranking,
    /// Those that have a figure in the ranking.
    pub machines: Vec<Machine>,
    pub left_out: Vec<LeftOut>,
    /// They give the figures that a file lacks.
    pub commands: Vec<Command>,
    pub prices: Prices,
    /// The one to lead with comes first.
    pub sizings: Vec<Sizing>,
    /// What a rate asked for, and could not be counted as such.
    pub gaps: Vec<&'static str>,
}

#[derive(Clone, Debug)]
pub enum Ranking {
    /// At least one of the two is there, unless only a rate of TLS records is sized. Only `tls` has handshakes, which are by machine.
    Messages(Option<Box<MessageAdvice>>, Vec<Handshakes>),
    Signing(SigningAdvice),
    Password(PasswordAdvice),
}

impl Ranking {
    /// Whose figures it rests on, with what weakens each. The first choice comes first.
    fn used(&self) -> Vec<(&Contender, &BTreeSet<Doubt>)> {
        match self {
            Self::Messages(records, handshakes) => {
                let of_records = records.iter().flat_map(|it| &it.choices).map(|each| (&each.contender, &each.doubts));
                let parts = handshakes.iter().flat_map(Handshakes::costs).flat_map(|cost| &cost.0);
                let parts = parts.chain(handshakes.iter().flat_map(|each| &each.measured).map(|each| &each.full));
                of_records.chain(parts.map(|part| (&part.contender, &part.doubts))).collect()
            }
            Self::Signing(advice) => advice.choices.iter().map(|each| (&each.contender, &each.doubts)).collect(),
            Self::Password(advice) => advice.choices.iter().map(|it| (&it.cost.contender, &it.cost.doubts)).collect(),
        }
    }

    /// Whether the figures are of too few sizes to settle it.
    fn lacks_sizes(&self) -> bool {
        let Self::Messages(Some(records), _) = self else { return false };
        let is_undecided =
            |choice: &super::Choice| choice.is_imported() && records.choices[0].lead_over(choice).is_undecided();
        records.only_size.is_some() || records.choices.iter().any(is_undecided)
    }
}

impl Advice {
    /// `subject` and `results` are those that gave it.
    pub fn sized(self, subject: &Subject, results: &Results, demand: Demand) -> Self {
        let (sizings, gaps) = super::sizing::all(subject, &self.ranking, results, demand);
        let is_sized = |machine: &&Machine| sizings.iter().any(|sizing| sizing.contender().machine == machine.id);
        let others = results.machines.iter().filter(is_sized).filter(|machine| !self.machines.contains(machine));
        let machines = self.machines.iter().chain(others).cloned().collect();
        Self { sizings, gaps, machines, ..self }
    }
}

impl Subject {
    pub fn advise(&self, results: &Results, origin: Origin, prices: &[Price]) -> Result<Advice, NoAdvice> {
        let (ranking, left_out) = self.rank(results, origin);
        let commands = if origin == Origin::File { self.commands(results, ranking.as_ref()) } else { Vec::new() };
        let Some(ranking) = ranking else {
            let unfit = left_out.into_iter().map(|each| (each.name(), each.reason)).collect();
            let commands = distinct(commands.into_iter().map(|command| command.line));
            return Err(NoAdvice::NothingFit { use_case: self.name(), needs: self.algorithms(), unfit, commands });
        };
        let described = BTreeMap::from_iter(results.machines.iter().map(|machine| (&machine.id, machine)));
        let machine = |id: &String| {
            described.get(id).map_or_else(|| Machine { id: id.clone(), ..Machine::default() }, |it| (*it).clone())
        };
        let machines = distinct(ranking.used().into_iter().map(|(contender, _)| &contender.machine));
        let machines = machines.into_iter().map(machine).collect();
        let prices = Prices::new(prices, &Vec::from_iter(results.machines.iter().map(|each| each.id.as_str())))?;
        Ok(Advice {
            use_case: self.name(),
            ranking,
            machines,
            left_out,
            commands,
            prices,
            sizings: Vec::new(),
            gaps: Vec::new(),
        })
    }

    fn rank(&self, results: &Results, origin: Origin) -> (Option<Ranking>, Vec<LeftOut>) {
        match self {
            Self::Signing { signs } => {
                let (advice, left_out) = SigningAdvice::new(*signs, results);
                (advice.map(Ranking::Signing), left_out)
            }
            Self::Password(goal) => {
                let (advice, left_out) = PasswordAdvice::new(*goal, results, origin);
                (advice.map(Ranking::Password), left_out)
            }
            Self::Messages(workload) => {
                let (records, mut left_out) = MessageAdvice::new(workload, results);
                let handshakes = if self.has_handshakes() { Handshakes::new(results) } else { Vec::new() };
                if self.has_handshakes() {
                    handshake::explain(&handshakes, &mut left_out);
                }
                let has_traffic =
                    || workload.rate.is_some() && !super::sizing::records_by_stack(workload, results).is_empty();
                let is_ranked = records.is_some()
                    || handshakes.iter().any(|each| !each.is_empty())
                    || (self.has_handshakes() && has_traffic());
                (is_ranked.then(|| Ranking::Messages(records.map(Box::new), handshakes)), left_out)
            }
        }
    }

    fn commands(&self, results: &Results, ranking: Option<&Ranking>) -> Vec<Command> {
        let mut usual = Vec::from_iter(self.algorithms().iter().map(ToString::to_string));
        let mut sizes = Vec::new();
        if let Self::Messages(workload) = self {
            // Another tool takes a few round sizes, and a model gives the rest.
            sizes.extend(BTreeSet::from_iter(workload.use_case.workload().calls().iter().map(|call| call.bytes)));
        }
        if self.has_handshakes() {
            usual.extend(distinct(handshake::calls().into_iter().map(|(scheme, _)| scheme.to_string())));
        }
        let used = ranking.map(Ranking::used).unwrap_or_default();
        let used = BTreeMap::from_iter(grouped(used.into_iter(), |&(contender, _)| &contender.machine));
        let runs = BTreeMap::from_iter(grouped(results.runs.iter(), |&run| &run.machine));
        let lacks_sizes = ranking.is_some_and(Ranking::lacks_sizes);
        let of_machine = |machine: &String| {
            let used = used.get(machine).map_or(&[][..], Vec::as_slice);
            let runs = runs.get(machine).map_or(&[][..], Vec::as_slice);
            let has_best = |run: &&Run| {
                let best = used.first().map(|(contender, _)| &contender.implementation);
                run.libraries.iter().any(|library| Some(&library.implementation) == best)
            };
            let run = runs.iter().copied().find(has_best).or(runs.first().copied());
            // The cost of PKCS #1 v1.5 is that of PSS, and earlier imports have cryptsetup's name for Adiantum.
            let is_met = |name: &&str| match *name {
                "adiantum" => used.iter().any(|(each, _)| has_word(&each.algorithm, name)),
                _ => used.iter().any(|(each, _)| {
                    let family = each.algorithm.split(':').next().unwrap_or_default();
                    family == *name || Some(family) == name.strip_suffix("-pss")
                }),
            };
            let processes = used.first().into_iter().flat_map(|(_, doubts)| *doubts).find_map(|doubt| match doubt {
                Doubt::Processes(count) => Some(*count),
                _ => None,
            });
            let gap = Gap {
                use_case: self.name(),
                run,
                missing: usual.iter().map(String::as_str).filter(|name| !is_met(name)).collect(),
                usual: usual.iter().map(String::as_str).collect(),
                is_ranked: !used.is_empty(),
                lacks_sizes,
                processes: processes.unwrap_or(1),
                sizes: sizes.clone(),
            };
            Vec::from_iter(gap.lines().into_iter().map(|line| Command { machine: machine.clone(), line }))
        };
        results.machines.iter().flat_map(|machine| of_machine(&machine.id)).collect()
    }
}
