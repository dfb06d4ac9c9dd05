//! One pass through every panel of the page, in Firefox.

use serde_json::json;

use super::{
    page_compare::write_results,
    serve,
    visit::SHOWN,
    webdriver::{ENTER, Firefox},
};
use crate::{
    faults::eventually,
    support::{Scratch, skip},
};

#[test]
fn every_panel_works_in_firefox() {
    let scratch = Scratch::new();
    let Some(firefox) = Firefox::start(&scratch.path("")) else { return skip("Firefox or geckodriver") };
    let server = serve(&scratch, "--impl ring,builtin/portable");
    let shown = |selector: &str| format!("{SHOWN} {selector}");
    let go_to = |panel: &str| {
        firefox.click(&format!("nav [href='#{panel}']"));
        firefox.find(&format!("{SHOWN}[data-panel={panel}]"));
    };
    let submit = |title: &str| {
        firefox.click(&shown(".primary"));
        firefox.expect(&shown(".output[aria-busy=false] .earlier"), title);
    };
    let is_saved = |ending: &str| {
        let is_it = |file: std::fs::DirEntry| {
            file.file_name().to_string_lossy().ends_with(ending) && file.metadata().is_ok_and(|it| it.len() > 0)
        };
        eventually(ending, || scratch.path("").read_dir().unwrap().flatten().any(is_it));
    };

    firefox.call("/url", json!({"url": server.address}));
    firefox.fill(&shown(".search"), &format!("SHA-256{ENTER}"));
    firefox.expect(&shown(".chosen"), "sha256");
    firefox.fill(&shown("[name=sizes]"), "16,384");
    firefox.expect(&shown(".reading"), "If you meant 16384");
    firefox.click(&shown(".primary"));
    firefox.find(&format!(".job, {}", shown("iframe")));
    firefox.call("/refresh", json!({}));
    firefox.expect(&shown(".status"), "Done.");
    firefox.expect(&shown("[name=sizes]"), "16,384");
    firefox.click(&shown(".downloads a"));
    is_saved("measure-aes-128-gcm-chacha20-poly1305-sha256.html");
    firefox.call("/frame", json!({"id": firefox.find(&shown("iframe"))}));
    for format in ["svg", "png"] {
        firefox.click(&format!(".save [value={format}]"));
        is_saved(&format!(".{format}"));
    }
    firefox.call("/frame", json!({"id": null}));

    go_to("advise");
    firefox.click(&shown("[value=hash]"));
    firefox.fill(&shown("[name=rate]"), "1GB/s");
    submit("Advice: hash, 1GB/s");

    go_to("load");
    firefox.click(&shown("details:has([name=duration]) summary"));
    firefox.fill(&shown("[name=duration]"), "100ms");
    submit("Load: aes-128-gcm");

    go_to("compare");
    write_results(&scratch, "a.json", 11, "10000.00k");
    write_results(&scratch, "b.json", 10, "13000.00k");
    firefox.fill("#files", &["a.json", "b.json"].map(|name| scratch.path(name).display().to_string()).join("\n"));
    firefox.expect(&format!("{SHOWN}:has([aria-busy=false]) #sources"), "b.json");
    submit("Comparison: b.json, a.json");

    go_to("round-trip");
    firefox.expect("#pictures", "aes-128-ecb");
    firefox.click(&shown("[value=aes-128-gcm]"));
    submit("Round trip: aes-128-gcm");
    firefox.expect("#verdict", "The decrypted bytes match");

    go_to("studies");
    firefox.click(&shown("[value=friedman-hoffman]"));
    submit("Study: friedman-hoffman, quick");
}
