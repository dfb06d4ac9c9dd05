//! Does what a request asked for, on the engine's thread.

use std::{
    thread,
    time::{Duration, Instant},
};

use anyhow::ensure;
use base64::prelude::{BASE64_STANDARD, Engine};
use ciphergauge_analysis::distinct;
use ciphergauge_catalog::{Algorithm, BlockCipher, Mode, Operation};
use ciphergauge_measure::{Host, Plan, Progress, Sources, Stage, round_trip};
use ciphergauge_report::figures;
use ciphergauge_results::merge;
use ciphergauge_service::{Answer, Event, Request, Side, Sides};
use serde_json::{Value, json};

use crate::{downloads::Downloads, picture, upload::Upload};

const UPDATE_INTERVAL: Duration = Duration::from_millis(250);
/// After an update the next sample waits this long, while the server sends it and the browser draws it.
const DRAWING_TIME: Duration = Duration::from_millis(20);
const SHOWN_BYTES: usize = 256;

pub enum Task {
    /// With warnings about the request, for the page and for the results.
    Ask(Box<Request>, Vec<String>),
    /// The plan names the implementations to try, and is completed to time the one that serves.
    RoundTrip(Algorithm, Message, Box<Plan>),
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
    pub fn perform(&self, task: Task) -> anyhow::Result<Downloads> {
        let answer = match task {
            Task::Ask(request, warnings) => self.ask(*request, &warnings)?,
            Task::RoundTrip(algorithm, message, plan) => {
                return self.round_trip(&algorithm, message, *plan);
            }
            Task::Picture(algorithm) => return self.picture(&algorithm),
            Task::Report(files) => merge(files.iter().map(Upload::results).collect::<Result<Vec<_>, _>>()?).into(),
            Task::Compare(files, matched) => {
                let [old, new] =
                    files.map(|file| anyhow::Ok(Side { results: file.results()?, title: file.title().into() }));
                self.ask(Request::Compare(Sides::Stored { old: old?, new: new?, matched }, None), &[])?
            }
        };
        Ok(Downloads::new(&answer.report(), &answer))
    }

    fn ask(&self, request: Request, warnings: &[String]) -> anyhow::Result<Answer> {
        if !warnings.is_empty() {
            (self.send)(json!({"event": "warnings", "messages": warnings}));
        }
        let (mut progress, measures, mut measured) = (self.progress(), request.plan().is_some(), None);
        let answer = request.perform(&self.host, &mut |event| match event {
            Event::Progress(step) => progress(step),
            Event::Results(results) => {
                for run in results.runs.iter_mut().take(1) {
                    run.warnings = distinct(warnings.iter().chain(&run.warnings).cloned());
                }
                measured = (measures && results.has_figures()).then(|| results.clone());
            }
            Event::Warning(_) => {}
        });
        let answer = match (answer, measured) {
            (Err(error), Some(mut results)) => {
                results.runs[0].warnings.push(format!("These figures do not answer the request: {error}"));
                Answer { is_measured: true, ..results.into() }
            }
            (answer, _) => answer?,
        };
        ensure!(!answer.is_empty(), "nothing was measured");
        Ok(answer)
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
    fn round_trip(&self, algorithm: &Algorithm, message: Message, mut plan: Plan) -> anyhow::Result<Downloads> {
        let is_text = matches!(message, Message::Text(_));
        let message = &message.into_bytes();
        let selection = &mut plan.selections[0];
        let trip = round_trip(algorithm, message, &selection.implementations, &plan.sources, &self.host)?;
        let shown =
            |bytes: &[u8]| json!({"bytes": bytes.len(), "start": hex::encode(&bytes[..bytes.len().min(SHOWN_BYTES)])});
        let event = json!({
            "event": "round_trip",
            "is_text": is_text,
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
        });
        let file = ("bytes.json", format!("{event:#}\n").into());
        (self.send)(event);
        ensure!(trip.matches, "{} did not give the message back, so it is not timed", trip.implementation);
        selection.algorithms = vec![algorithm.to_string()];
        selection.implementations = vec![trip.implementation];
        selection.operations = vec![Operation::Encrypt, Operation::Decrypt];
        selection.sizes = vec![(message.len() + trip.padding_bytes) as u64];
        let answer = self.ask(Request::Run(plan), &[])?;
        let mut downloads = Downloads::new(&answer.document_with_cautions(), &answer);
        downloads.files.push(file);
        // It is quickly made again, so it must not push a long run out of the archive.
        downloads.is_measured = false;
        Ok(downloads)
    }

    /// AES stands in for an algorithm that has no ECB and CBC.
    fn picture(&self, algorithm: &Algorithm) -> anyhow::Result<Downloads> {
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
        Ok(Downloads::default())
    }
}
