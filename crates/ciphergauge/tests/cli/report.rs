//! `report`, from files to what a browser and pdflatex make of its output.

use std::process::Command;

use ciphergauge_results::{Estimate, Grade, Machine, Measurement, Results, Run, Trace, Unmeasured};
use serde_json::json;

use crate::{
    browser::Browser,
    run::BRIEFLY,
    support::{Ran, Scratch, sha256_case, skip},
};

const LABELS: [&str; 6] = ["<script>alert(1)</script>", "=1+1", "50%_a", "a|b", r"\x{#&$}~^", "[µ±×é≥速]"];
const SIZES: [u64; 3] = [64, 4096, 1 << 20];

/// `r.json`, in which every name is awkward. The first label is the fastest, the second is noisy, and one case failed.
pub fn scratch_with_results() -> Scratch {
    let machine = "</title><b>&\"".to_owned();
    let case = |implementation: &str, bytes: u64| sha256_case(&machine, implementation, bytes);
    let measured = |(place, label): (usize, &'static str)| {
        SIZES.map(|bytes| {
            let ns = (100 + bytes * (place as u64 + 1)) as f64;
            let (at_us, quiet) = (vec![10, 20], vec![true, false]);
            let trace =
                Trace { calls: 1, process: vec![0, 0], at_us, ns: vec![ns, 2.0 * ns], cycles: vec![ns; 2], quiet };
            let grade = if place == 1 { Grade::Noisy } else { Grade::Quiet };
            let bare = Measurement::new(case(label, bytes), Estimate::with_relative_width(ns, Some(0.05)), grade);
            Measurement { trace: Some(trace), coefficient: Some(ns / 50.0), ..bare }
        })
    };
    let command = Some("ciphergauge run --label '```<i>%'".into());
    let results = Results {
        machines: vec![Machine { id: machine.clone(), cores: Some(2), ..Machine::default() }],
        runs: vec![Run { machine: machine.clone(), command, warnings: vec!["A hot room.".into()], ..Run::default() }],
        measurements: LABELS.into_iter().enumerate().flat_map(measured).collect(),
        failures: vec![Unmeasured { case: case("faulty", 333), reason: "wrong answer".into() }],
        ..Results::default()
    };
    let scratch = Scratch::new();
    scratch.write("r.json", results.to_json());
    scratch
}

fn written(scratch: &Scratch, name: &str) -> String {
    let ran = scratch.run(&format!("report r.json -o {name}")).expect_status(0);
    assert!(ran.stdout.is_empty() && ran.stderr.contains("warning: A hot room."), "{}", ran.stderr);
    String::from_utf8(scratch.read(name)).unwrap()
}

#[test]
fn a_real_run_is_reported_with_the_command_that_repeats_it() {
    let scratch = Scratch::new();
    scratch.run(&format!("run des-ecb --impl builtin/portable --sizes 64,512,4K -o r.json {BRIEFLY}")).expect_status(0);
    let text = scratch.run("report r.json").expect_status(0).stdout;
    for part in ["builtin/portable reaches", "█", "Residuals", "Coefficient at", "All cases", "ciphergauge run des-ecb"]
    {
        assert!(text.replace('░', "█").contains(part), "{part}\n{text}");
    }
}

#[test]
fn labels_stay_text_and_doubts_show_in_every_format() {
    let scratch = scratch_with_results();
    let expectations = [
        ("r.HTML", ["&lt;script&gt;alert(1)", "&lt;/title&gt;&lt;b&gt;&amp;&quot;"]),
        ("r.svg", ["&lt;script&gt;alert(1)", "50%_a"]),
        ("r.md", ["| &lt;script&gt;alert(1)", r"| a\|b |"]),
        ("r.tex", [r"50\%\_a", r"a\textbar{}b"]),
        ("r.csv", [",'=1+1,", ",50%_a,"]),
    ];
    for (name, labels) in expectations {
        let text = written(&scratch, name);
        for part in labels.into_iter().chain(["noisy", "faulty", "wrong answer"]) {
            assert!(text.contains(part), "{name} lacks {part}");
        }
    }
    let chosen = scratch.run("report r.json --sections coefficients --format svg").expect_status(0).stdout;
    assert!(chosen.contains("Coefficient") && !chosen.contains("Throughput"));
    assert!(chosen.contains("Noisy: 3 of 18") && chosen.contains("faulty"));
}

#[test]
fn bad_input_is_refused_and_nothing_is_lost() {
    let scratch = scratch_with_results();
    let whole = String::from_utf8(scratch.read("r.json")).unwrap();
    scratch.write("cut.json", &whole[..200]);
    scratch.write("newer.json", whole.replace("\"format\": 1", "\"format\": 2"));
    scratch.write("old.html", "earlier");
    scratch.refuses("report r.json cut.json -o old.html", "'cut.json' is truncated");
    scratch.refuses("report newer.json -o old.html", "upgrade ciphergauge");
    scratch.refuses("report r.json -o r.pdf", "end it in .html, .md, .tex, .csv or .svg");
    scratch.refuses("report r.json -o ./r.json --format html", "would overwrite 'r.json'");
    scratch.refuses("report r.json -o absent/r.html", "create its folder");
    assert_eq!((scratch.read("old.html"), scratch.read("r.json")), ("earlier".into(), whole.into()));
    assert_eq!(scratch.path("").read_dir().unwrap().count(), 4);
}

#[test]
fn results_with_no_measurement_make_a_report_that_says_so() {
    let scratch = Scratch::new();
    scratch.write("r.json", Results::default().to_json());
    for format in ["table", "html", "markdown", "latex"] {
        assert!(
            scratch.run(&format!("report r.json --format {format}")).expect_status(0).stdout.contains("no measurement")
        );
    }
    assert_eq!(scratch.json("report r.json")["measurements"], json!([]));
}

#[test]
fn the_latex_compiles_and_prints_the_labels() {
    let is_installed = |package| Command::new("kpsewhich").arg(package).output().is_ok_and(|ran| ran.status.success());
    if !["booktabs.sty", "pdflscape.sty", "tikz.sty", "lmodern.sty"].into_iter().all(is_installed) {
        return skip("TeX Live with booktabs, pdflscape, TikZ and Latin Modern");
    }
    let scratch = scratch_with_results();
    written(&scratch, "r.tex");
    let tool = |name, arguments: &[&str]| Command::new(name).args(arguments).current_dir(scratch.path("")).output();
    let options = ["-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "r.tex"];
    let log = Ran::from(tool("pdflatex", &options).unwrap()).expect_status(0).stdout;
    assert!(!log.contains("Overfull"), "{log}");
    let Ok(printed) = tool("pdftotext", &["r.pdf", "-"]) else { return skip("pdftotext") };
    let text = Ran::from(printed).expect_status(0).stdout;
    for label in LABELS[..5].iter().chain(&["±×é≥[U+901F]]"]) {
        assert!(text.contains(label), "{label}\n{text}");
    }
}

#[test]
fn the_page_works_in_a_browser_with_no_network() {
    let Some(mut browser) = Browser::start() else { return skip("Chromium") };
    let scratch = scratch_with_results();
    let [page, picture] = ["r.html", "r.svg"].map(|name| {
        written(&scratch, name);
        format!("file://{}", scratch.path(name).display())
    });
    let offline = json!({"offline": true, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1});
    browser.call("Network.emulateNetworkConditions", offline);
    browser.open(&page);
    assert_eq!(browser.shown("h1"), ["What cryptography costs on </title><b>&\""]);

    let first_chart = "#section-2 + p + .charts figure:first-child";
    let bars = format!("{first_chart} [data-series] polygon");
    assert_eq!(browser.shown(&format!("{first_chart} .legend button")), LABELS);
    assert_eq!(browser.shown(&bars).len(), 6);
    browser.point_at(&bars);
    assert_eq!(browser.shown(".tip"), [format!("sha256\n{}\n1,000 MB/s (952 to 1,050)", LABELS[0])]);
    for expected in [5, 6] {
        browser.click(&format!("{first_chart} .legend button"));
        assert_eq!(browser.shown(&bars).len(), expected);
    }

    // Times run from nanoseconds to milliseconds, so their order is not that of their digits.
    let (table, time) = (".controls + .table", "nth-child(7)");
    let times = format!("{table} td:{time}");
    browser.click(&format!("{table} th:{time}"));
    assert_eq!(browser.shown(&times)[4..8], ["420 ns", "484 ns", "4.20 µs", "8.29 µs"]);
    browser.click(&format!("{table} th:{time}"));
    assert_eq!(browser.shown(&times)[0], "6.29 ms");
    browser.type_into(".controls input", "NOISY kib");
    assert_eq!(browser.shown(&times), ["8.29 µs"]);

    let phone = json!({"width": 360, "height": 740, "deviceScaleFactor": 2, "mobile": true});
    browser.call("Emulation.setDeviceMetricsOverride", phone);
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth"), 360);
    assert_eq!(Vec::from_iter(browser.requests().into_iter().filter(|url| !url.starts_with("data:"))), [&page]);

    browser.open(&picture);
    browser.wait_until("document.documentElement.tagName === 'svg'");
    assert!(browser.shown("parsererror").is_empty() && browser.shown("text").contains(&LABELS[2].into()));
    assert!(browser.errors().is_empty(), "{:#?}", browser.errors());
}
