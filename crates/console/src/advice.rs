//! The screens on which a job is chosen and described, for advice.

use std::{collections::BTreeMap, path::Path, time::Duration};

use ciphergauge_analysis::{
    advice::{Subject, UseCase, parse_share, tuning::Goal},
    prediction::Mix,
};
use ciphergauge_catalog::{select, setting};
use ciphergauge_import::{TableOptions, read_histogram};
use ciphergauge_measure::{Paths, Plan, parse_duration};
use ciphergauge_service::{AdviceRequest, Request, RequestError, ResultsFrom};

use crate::{
    Console,
    dialogs::{Item, choose},
    entries::{Entry, Kind, Typed},
    libraries,
    outcome::{About, Question},
    page::Page,
    paths::read_file,
    terminal::{Stop, Terminal},
};

const RATE: Entry = Entry::new(
    setting::RATE,
    "Rate",
    Kind::One,
    ["5000/s", "none", "To learn the cores needed, give the connections, messages, calls or logins, such as 5000/s."],
);
const TRAFFIC: Entry = Entry::new(
    setting::RATE,
    "Traffic",
    Kind::One,
    ["10Gbit/s", "none", "To learn the cores needed, give the data to carry, such as 10Gbit/s or 500MB/s."],
);
const RESUMED: Entry = Entry::new(
    setting::RESUMED,
    "Resumed",
    Kind::One,
    ["30%", "0%", "The share of the connections that resume a session, such as 30%."],
);
const HEADROOM: Entry = Entry::new(
    setting::HEADROOM,
    "Headroom",
    Kind::One,
    ["30%", "0%", "The share of the CPU that is to stay idle at that rate, such as 30%."],
);
const PRICE: Entry =
    Entry::new(setting::PRICE, "Price", Kind::One, ["0.04", "none", "What one core costs for an hour, such as 0.04."]);
const MIX: Entry = Entry::new(
    setting::MIX,
    "Message sizes",
    Kind::Path,
    [
        "imix",
        "the job's usual ones",
        "imix for Internet packets, a file with a size and its count on each line, or a folder of files.",
    ],
);
const WRITES: Entry = Entry::new(
    setting::WRITES,
    "Encrypted",
    Kind::One,
    [
        "30%",
        "the job's usual share",
        "The share of the messages that are encrypted rather than decrypted, such as 30%.",
    ],
);
const SIGNS: Entry = Entry::new(
    setting::SIGNS,
    "Signed",
    Kind::One,
    ["1%", "50%", "The share of the calls that sign rather than verify, such as 1%."],
);
const TARGET: Entry = Entry::new(
    setting::TARGET,
    "Target time",
    Kind::One,
    ["100ms", "250ms", "How long one password hash should take, such as 100ms."],
);
const MEMORY: Entry = Entry::new(
    setting::MEMORY,
    "Memory",
    Kind::One,
    ["32M", "64M", "The most memory that one password hash may fill, such as 32M."],
);
const BUDGET: Entry = Entry::new(
    setting::BUDGET,
    "Time budget",
    Kind::One,
    ["20s", "as long as is needed", "The longest that measuring may take, such as 20s."],
);

pub static ENTRIES: [Entry; 11] = [RATE, TRAFFIC, RESUMED, HEADROOM, PRICE, MIX, WRITES, SIGNS, TARGET, MEMORY, BUDGET];

pub struct AdviceChoices {
    implementations: Vec<String>,
    /// By the job's name.
    typed: BTreeMap<&'static str, Typed>,
}

impl AdviceChoices {
    pub fn new(base: &Plan) -> Self {
        Self { implementations: base.implementations().into(), typed: BTreeMap::new() }
    }
}

/// A form, once it has been read.
pub struct Asked {
    pub request: AdviceRequest,
    budget: Option<Duration>,
    warnings: Vec<String>,
}

impl Asked {
    pub fn read(job: &Subject, typed: &Typed) -> Result<Self, String> {
        let (mix, warnings) = typed.one(&MIX, read_mix)?.unzip();
        let request = AdviceRequest {
            job: job.clone(),
            mix,
            writes: typed.one(&WRITES, parse_share)?,
            signs: typed.one(&SIGNS, parse_share)?,
            target: typed.one(&TARGET, parse_duration)?,
            memory: typed.one(&MEMORY, Goal::parse_memory)?,
            rates: typed.one(&RATE, str::parse)?.into_iter().chain(typed.one(&TRAFFIC, str::parse)?).collect(),
            resumed: typed.one(&RESUMED, parse_share)?,
            headroom: typed.one(&HEADROOM, parse_share)?,
            prices: Vec::from_iter(typed.one(&PRICE, str::parse)?),
        };
        Ok(Self { request, budget: typed.one(&BUDGET, parse_duration)?, warnings: warnings.unwrap_or_default() })
    }

    fn measured_by(self, plan: Plan) -> Request {
        Request::Advise(self.request, ResultsFrom::Run(Plan { budget: self.budget, ..plan }))
    }
}

fn read_mix(text: &str) -> Result<(Mix, Vec<String>), String> {
    let path = Path::new(text);
    if text.eq_ignore_ascii_case("imix") {
        return Ok((Mix::imix(), Vec::new()));
    }
    if !path.is_dir() {
        read_file(text)?;
    }
    let (sizes, warnings) = read_histogram(path, &TableOptions::default()).map_err(|error| error.to_string())?;
    let counts = Vec::from_iter(sizes.iter().map(|size| (size.bytes, size.share)));
    Ok((Mix::counted(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy(), &counts), warnings))
}

/// Those whose example the service does not refuse for this job.
fn entries_of(job: &Subject) -> Vec<&'static Entry> {
    use RequestError::{HashHasNoDirection, NotForThisJob, RateOfBytes};
    let applies = |entry: &&Entry| {
        let asked = Asked::read(job, &Typed::default().with(entry, entry.example));
        let checked = asked.map(|asked| asked.measured_by(Plan::default()).check());
        !matches!(checked, Ok(Err(NotForThisJob { .. } | HashHasNoDirection | RateOfBytes(_))))
    };
    ENTRIES.iter().filter(applies).collect()
}

fn purpose(job: &Subject) -> &'static str {
    match job {
        Subject::Messages(workload) => match workload.use_case {
            UseCase::Tls => "A server's handshakes and records",
            UseCase::Vpn => "The packets of a tunnel",
            UseCase::Disk => "The sectors of an encrypted disk",
            UseCase::Backup => "Large chunks of files",
            UseCase::Hash => "Checksums of files and data",
        },
        Subject::Signing { .. } => "Making and verifying signatures",
        Subject::Password(_) => "Storing passwords, with a hash tuned to this machine",
    }
}

impl Console {
    pub(crate) fn get_advice(&mut self, terminal: &mut Terminal) -> Result<(), Stop> {
        let (jobs, mut place) = (Subject::all(), 0);
        let items = Vec::from_iter(jobs.iter().map(|job| Item::new(job.name(), purpose(job))));
        let page = |place: usize| {
            Page::new("Get advice", "↑↓ move  Enter choose  Esc main menu")
                .introduced("What is the cryptography for?")
                .noting(Some(&format!("Ranks {}.", jobs[place].algorithms().join(", "))))
        };
        while let Some(job) = choose(terminal, &items, &mut place, page)? {
            self.describe_job(terminal, &jobs[job])?;
        }
        Ok(())
    }

    fn describe_job(&mut self, terminal: &mut Terminal, job: &Subject) -> Result<(), Stop> {
        const START: &str = "The sound choices are checked, timed and ranked.";
        let (entries, title) = (entries_of(job), format!("Advice for {}", job.name()));
        let (mut place, mut problem) = (0, None::<String>);
        loop {
            let mut typed = self.advice.typed.get(job.name()).cloned().unwrap_or_default();
            let plan = Plan::using(&self.advice.implementations, self.base.sources.clone());
            let command = plan.command_line(&["advise", job.name()], Paths::Whole).unwrap_or_default();
            let command = command + &typed.flags(&ENTRIES);
            let ready = Asked::read(job, &typed).and_then(|asked| {
                let (warnings, request) = (asked.warnings.clone(), asked.measured_by(plan));
                request.check().map(|()| (request, warnings)).map_err(|error| error.to_string())
            });
            let mut items = vec![Item::new("Start", "measure, and give the advice")];
            items.extend(entries.iter().map(|entry| typed.item(entry)));
            items.push(libraries::item(&self.advice.implementations));
            let helps =
                [vec![START], entries.iter().map(|entry| entry.help).collect(), vec![libraries::WORDS.1]].concat();
            let opened_at = place;
            let page = |place: usize| {
                let enter = if place == 0 { "start" } else { "change" };
                Page::new(&title, &format!("↑↓ move  Enter {enter}  Esc back"))
                    .introduced("Press Enter to start, or first give a rate to learn the cores that it needs.")
                    .noting(Some(helps[place]))
                    .complaining(problem.as_deref().filter(|_| place == opened_at))
                    .complaining(ready.as_ref().err().map(String::as_str))
                    .with_command(&command)
            };
            let Some(row) = choose(terminal, &items, &mut place, page)? else { return Ok(()) };
            problem = match (row.checked_sub(1).map(|row| entries.get(row)), ready) {
                (None, Ok((request, warnings))) => {
                    let question = Question::Advice { job: job.name().into(), typed };
                    self.perform(terminal, request, About { warnings, ..About::new(&title, command, question) })?
                }
                (None, Err(_)) => None,
                (Some(Some(entry)), _) => {
                    typed.edit(terminal, entry, |typed| Asked::read(job, typed))?;
                    self.advice.typed.insert(job.name(), typed);
                    None
                }
                (Some(None), _) => {
                    let (algorithms, chosen) =
                        (select(job.algorithms()).unwrap_or_default(), &mut self.advice.implementations);
                    libraries::choose(terminal, &algorithms, chosen, &self.base, &self.host)?
                }
            };
        }
    }
}

#[test]
fn each_job_has_the_rows_that_the_service_takes_for_it() {
    let labels =
        |job: &str| Vec::from_iter(entries_of(&job.parse().unwrap()).iter().map(|entry| entry.label)).join(", ");
    assert_eq!(labels("tls"), "Rate, Traffic, Resumed, Headroom, Price, Message sizes, Encrypted, Time budget");
    assert_eq!(labels("disk"), "Rate, Traffic, Headroom, Price, Message sizes, Encrypted, Time budget");
    assert_eq!(labels("hash"), "Rate, Traffic, Headroom, Price, Message sizes, Time budget");
    assert_eq!(labels("signing"), "Rate, Headroom, Price, Signed, Time budget");
    assert_eq!(labels("password"), "Rate, Headroom, Price, Target time, Memory, Time budget");
}
