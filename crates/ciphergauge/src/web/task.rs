//! Does what a request asked for, on the engine's thread, with the libraries that the commands use.

use std::{
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use ciphergauge_analysis::{
    advice::{Origin, Subject},
    comparison::{Rivals, compare},
};
use ciphergauge_catalog::{Algorithm, BlockCipher, Mode, Operation};
use ciphergauge_measure::{Host, Plan, Progress, Sources, Stage, measure_subject, round_trip};
use ciphergauge_report::{
    Block, ComparisonView, Document, Section, advice_document, comparison_csv, comparison_document, figures,
    run_document, survey_document,
};
use ciphergauge_results::{Results, merge};
use serde_json::{Value, json};

use super::{answer::Answer, picture, upload::Upload};
use crate::studies::{self, Options, Study};

const UPDATE_INTERVAL: Duration = Duration::from_millis(250);
/// After an update the next sample waits this long, while the server sends it and the browser draws it.
const DRAWING_TIME: Duration = Duration::from_millis(20);
const SHOWN_BYTES: usize = 256;

pub enum Task {
    Run(Plan),
    /// `base` gives the sources and the budget.
    Advise {
        subject: Subject,
        rate: Option<f64>,
        implementations: Vec<String>,
        base: Plan,
    },
    Study(Box<Study>, Options),
    /// The plan names the implementations to try, and is completed to time the one that serves.
    RoundTrip(Algorithm, Message, Plan),
    Picture(Algorithm),
    Report(Vec<Upload>),
    Compare([Upload; 2], Option<[String; 2]>),
}

pub enum Message {
    Text(String),
    Random(usize),
}

impl Message {
    pub fn bytes(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Random(bytes) => *bytes,
        }
    }

    fn into_bytes(self) -> Vec<u8> {
        match self {
            Self::Text(text) => text.into_bytes(),
            Self::Random(length) => {
                let mut bytes = vec![0; length];
                fastrand::fill(&mut bytes);
                bytes
            }
        }
    }
}

/// A task's hold on the machine, and its line to the page.
pub struct Turn<'a> {
    pub host: Host,
    pub send: &'a dyn Fn(Value),
}

impl Turn<'_> {
    pub fn perform(&self, task: Task) -> anyhow::Result<Answer> {
        let survey = |results: Results| Answer::of_results(&survey_document(&results, &Section::ALL), &results);
        match task {
            Task::Run(plan) => self.measure(&plan).map(survey),
            Task::Advise { subject, rate, implementations, base } => {
                let results = measure_subject(&subject, &implementations, &base, &self.host, &mut self.progress())?;
                let results = unless_empty(results)?;
                match subject.advise(&results, Origin::MeasuredNow) {
                    Ok(advice) => Ok(with_cautions(advice_document(&advice, rate), &results)),
                    Err(_) if !results.failures.is_empty() => Ok(survey(results)),
                    Err(nothing_fit) => Err(nothing_fit.into()),
                }
            }
            Task::Study(study, options) => {
                let chosen = [*study];
                let results = studies::run(&chosen, &options, &self.host, &mut self.progress())?;
                let assessment = studies::assess(&chosen, &results).context("no experiment was run")?;
                Ok(Answer::of_results(&assessment.document, &results))
            }
            Task::RoundTrip(algorithm, message, plan) => self.round_trip(&algorithm, &message.into_bytes(), plan),
            Task::Picture(algorithm) => self.picture(&algorithm),
            Task::Report(files) => Ok(survey(merge(files.iter().map(Upload::results).collect::<Result<Vec<_>, _>>()?))),
            Task::Compare(files, matched) => comparison(&files, matched),
        }
    }

    fn measure(&self, plan: &Plan) -> anyhow::Result<Results> {
        unless_empty(ciphergauge_measure::run(plan, &self.host, &mut self.progress())?)
    }

    /// The engine calls this between samples only.
    fn progress(&self) -> impl FnMut(Progress<'_>) {
        let mut last_sent: Option<Instant> = None;
        move |Progress { stage, done, case, sample }| {
            if last_sent.is_some_and(|sent| sent.elapsed() < UPDATE_INTERVAL) {
                return;
            }
            let stage = match stage {
                Stage::Checking => "checking",
                Stage::Timing => "timing",
                Stage::Waiting => "waiting",
            };
            let sample = sample.map(|(ns, _)| figures::time(ns));
            (self.send)(json!({"event": "progress", "stage": stage, "done": done, "case": case, "sample": sample}));
            thread::sleep(DRAWING_TIME);
            last_sent = Some(Instant::now());
        }
    }

    /// One call's time would be mostly its cold start, so the engine measures a message of the same size afterwards.
    fn round_trip(&self, algorithm: &Algorithm, message: &[u8], mut plan: Plan) -> anyhow::Result<Answer> {
        let selection = &mut plan.selections[0];
        let trip = round_trip(algorithm, message, &selection.implementations, &plan.sources, &self.host)?;
        let shown =
            |bytes: &[u8]| json!({"bytes": bytes.len(), "start": hex::encode(&bytes[..bytes.len().min(SHOWN_BYTES)])});
        (self.send)(json!({
            "event": "round_trip",
            "algorithm": algorithm.to_string(),
            "implementation": trip.implementation,
            "key": hex::encode(&trip.key),
            "iv": hex::encode(&trip.iv),
            "padding_bytes": trip.padding_bytes,
            "tag_bytes": algorithm.tag_bytes(),
            "original": shown(message),
            "encrypted": shown(&trip.encrypted),
            "decrypted": shown(&trip.decrypted),
            "matches": trip.matches,
        }));
        ensure!(trip.matches, "{} did not give the message back, so it is not timed", trip.implementation);
        selection.algorithms = vec![algorithm.to_string()];
        selection.implementations = vec![trip.implementation];
        selection.operations = vec![Operation::Encrypt, Operation::Decrypt];
        selection.sizes = vec![(message.len() + trip.padding_bytes) as u64];
        let results = self.measure(&plan)?;
        Ok(with_cautions(run_document(&results), &results))
    }

    /// AES stands in for an algorithm that has no ECB and CBC.
    fn picture(&self, algorithm: &Algorithm) -> anyhow::Result<Answer> {
        let cipher = match algorithm {
            Algorithm::Block(cipher, _) if *cipher != BlockCipher::Desx => *cipher,
            _ => BlockCipher::Aes { key_bits: 128 },
        };
        let pixels = picture::padlock();
        let encrypted = |mode| {
            let algorithm = Algorithm::Block(cipher, mode);
            let trip = round_trip(&algorithm, &pixels, &[], &Sources::default(), &self.host)?;
            ensure!(trip.matches, "{} did not give the picture back", trip.implementation);
            Ok(json!({"name": algorithm.to_string(), "rgb": BASE64_STANDARD.encode(&trip.encrypted[..pixels.len()])}))
        };
        let original = json!({"name": "original", "rgb": BASE64_STANDARD.encode(&pixels)});
        let pictures = [original, encrypted(Mode::Ecb)?, encrypted(Mode::Cbc)?];
        (self.send)(
            json!({"event": "pictures", "width": picture::WIDTH, "height": picture::HEIGHT, "pictures": pictures}),
        );
        Ok(Answer::default())
    }
}

fn unless_empty(results: Results) -> anyhow::Result<Results> {
    ensure!(!results.measurements.is_empty() || !results.failures.is_empty(), "nothing was measured");
    Ok(results)
}

/// The commands print failures and warnings beside these documents; here they come first in them.
fn with_cautions(mut document: Document, results: &Results) -> Answer {
    let cautions = survey_document(results, &[]).blocks.into_iter().filter(|block| matches!(block, Block::Cautions(_)));
    document.blocks.splice(..0, cautions);
    Answer::of_results(&document, results)
}

fn comparison([old_file, new_file]: &[Upload; 2], matched: Option<[String; 2]>) -> anyhow::Result<Answer> {
    let (old, new) = (old_file.results()?, new_file.results()?);
    let rivals = match &matched {
        Some([old_name, new_name]) => Rivals::named(&old, old_name, &new, new_name),
        None => Rivals::found(&old, &new),
    };
    let mut findings = compare(&old, &new, &rivals, None);
    findings.inherit_warnings(&old, &new);
    let names = |results: &Results| {
        let names = results.measurements.iter().map(|each| each.case.implementation.as_str());
        Vec::from_iter(std::collections::BTreeSet::from_iter(names)).join(", ")
    };
    ensure!(
        !findings.comparisons.is_empty() || !findings.failures.is_empty(),
        "the two have no case in common; {}",
        match rivals.is_empty() {
            true => format!("name the libraries to match (old has {}; new has {})", names(&old), names(&new)),
            false =>
                "measure the same algorithms, operations and sizes on both sides, or make one report of both".into(),
        }
    );
    let document = comparison_document(&findings, [old_file.title(), new_file.title()], None, ComparisonView::Page);
    Ok(Answer::new(&document, comparison_csv(&findings), findings.failures.len()))
}
