//! What the page's forms can ask for, in Chromium.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::visit::Visit;
use crate::support::{Scratch, column};

fn cases(results: &Value, fields: [&str; 2]) -> Vec<String> {
    let [first, second] = fields.map(|field| column(&results["measurements"], field));
    BTreeSet::from_iter(first.iter().zip(second).map(|(a, b)| format!("{a} {b}"))).into_iter().collect()
}

#[test]
fn a_visit_goes_from_choosing_algorithms_to_a_saved_report() {
    let Some(mut visit) = Visit::start(Scratch::new(), "--impl rustcrypto") else { return };
    assert_eq!(visit.choose_only(&["SHA-512", "md5"]), ["sha512", "md5"]);
    visit.fill("sizes", "100");
    visit.fill("threads", "1, 2");
    visit.click("details:has(#more) summary");
    visit.click("[name=zeros]");
    visit.fill("runs", "2");
    visit.fill("label", "desk, left");
    assert_eq!(visit.submit(), "Done.");
    let results = visit.results();
    assert_eq!(cases(&results, ["algorithm", "threads"]), ["md5 1", "md5 2", "sha512 1", "sha512 2"]);
    let command = results["runs"][0]["command"].as_str().unwrap();
    assert!(command.contains("--label 'desk, left'") && command.contains("--zeros"), "{command}");
    let (name, report) = visit.download("HTML");
    assert_eq!(name, "measure-sha512-md5.html");
    assert!(report.contains("sha512") && report.contains("<svg") && !report.contains(&visit.server.token));

    let phone = json!({"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": false});
    visit.browser.call("Emulation.setDeviceMetricsOverride", phone);
    visit.browser.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)");
    for panel in ["measure", "advise", "load", "compare", "round-trip", "studies"] {
        visit.go_to(panel);
        assert_eq!(visit.browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true, "{panel}");
    }
    let own = format!("http://127.0.0.1:{}/", visit.server.port);
    let is_foreign = |address: &&str| !address.starts_with(&own) && !address.starts_with("data:");
    assert_eq!(visit.browser.requests().into_iter().find(is_foreign), None);
    assert!(visit.browser.errors().is_empty(), "{:?}", visit.browser.errors());
}

#[test]
fn search_knows_the_common_names_and_an_exact_name_wins() {
    let Some(mut visit) = Visit::start(Scratch::new(), "--impl ring") else { return };
    let chosen = visit.choose_only(&["DES", "3DES", "kyber", "curve25519", "safer-k64-cbc:rounds=8"]);
    assert_eq!(chosen[..2], ["des-cbc", "des-ede3-cbc"]);
    assert!(chosen[2].starts_with("ml-kem") && chosen[3].contains("25519") && chosen[4].contains("rounds=8"));
    visit.search("sha265");
    visit.wait_for_text(".found", "did you mean");
    assert_eq!(visit.shown(".chosen button").len(), 5);
    visit.choose_only(&["post quantum"]);
    visit.click(".all");
    assert!(visit.shown(".chosen button").contains(&"ml-dsa-65 ×".into()));
}

#[test]
fn the_sizes_are_shown_as_they_were_read() {
    let Some(mut visit) = Visit::start(Scratch::new(), "--impl ring") else { return };
    visit.wait_for_text(".reading", "Read as 64 B, 1420 B, 16 KiB.");
    visit.choose_only(&["sha256"]);
    visit.fill("sizes", "1,000,000");
    visit.wait_for_text(".reading.bad", "1000000");
    let refusal = visit.submit();
    assert!(refusal.starts_with("Error") && refusal.contains("1000000"), "{refusal}");
    visit.fill("sizes", "16,384");
    visit.wait_for_text(".reading.doubtful", "16 B, 384 B");
    visit.fill("budget", "3s");
    visit.submit();
    assert!(visit.shown(".caution").concat().contains("If you meant 16384"));
    assert_eq!(visit.download("Markdown").1.matches("If you meant 16384").count(), 1);
}

#[test]
fn a_direction_drops_no_algorithm_and_an_operation_that_does_says_so() {
    let Some(mut visit) = Visit::start(Scratch::new(), "--impl ring") else { return };
    visit.choose_only(&["aes-128-gcm", "x25519", "sha256"]);
    visit.fill("sizes", "64");
    visit.select("[name=direction]", "both");
    visit.click("details:has(#more) summary");
    visit.fill("runs", "1");
    assert_eq!(visit.submit(), "Done.");
    let measured = cases(&visit.results(), ["algorithm", "operation"]);
    for case in ["aes-128-gcm decrypt", "aes-128-gcm encrypt", "sha256 digest", "x25519 keygen"] {
        assert!(measured.contains(&case.into()), "{measured:?}");
    }
    visit.fill("operations", "digest");
    visit.submit();
    let warning = "nothing in “Operation” applies: aes-128-gcm, x25519.";
    assert!(visit.shown(".caution").concat().contains(warning) && visit.download("Markdown").1.contains(warning));
}

#[test]
fn a_tls_connection_is_put_together_and_measured() {
    let Some(mut visit) = Visit::start(Scratch::new(), "--impl rustls") else { return };
    visit.choose_only(&[]);
    visit.click(".tls summary");
    visit.select("[data-parameter=group]", "secp256r1");
    visit.select("[data-parameter=certificate]", "ed25519");
    visit.click(".tls button");
    visit.click("details:has(#more) summary");
    visit.fill("operations", "accept");
    visit.fill("runs", "1");
    assert_eq!(visit.submit(), "Done.");
    assert_eq!(
        cases(&visit.results(), ["algorithm", "operation"]),
        ["tls13:group=secp256r1:certificate=ed25519 accept"]
    );
}

#[test]
fn a_load_is_applied_at_each_level() {
    let Some(mut visit) = Visit::start(Scratch::new(), "--impl ring") else { return };
    visit.go_to("load");
    visit.fill("users", "1, 2");
    visit.fill("rates", "1,500/s");
    assert!(visit.submit().starts_with("Error: '1,500/s' is not a rate"));
    visit.fill("rates", "500/s,900/s");
    visit.click("details:has([name=duration]) summary");
    visit.fill("duration", "100ms");
    visit.click("[name=poisson]");
    assert_eq!(visit.submit(), "Done.");
    let levels = &visit.results()["levels"];
    assert_eq!([column(levels, "users"), column(levels, "arrivals")], [["1", "1", "2", "2"], ["poisson"; 4]]);
    assert_eq!(visit.download("HTML").0, "load-aes-128-gcm.html");
}

#[test]
fn each_use_takes_its_own_settings_and_a_rate_and_its_csv_is_the_ranking() {
    let Some(mut visit) = Visit::start(Scratch::new(), "--impl ring") else { return };
    visit.go_to("advise");
    for job in ["tls", "disk", "backup", "hash", "signing", "password", "vpn"] {
        visit.click(&format!("[value={job}]"));
        assert_eq!((visit.shown("[name=rate]").len(), visit.shown("[name=resumed]").len()), (1, (job == "tls").into()));
    }
    visit.fill("rate", "10Gbit/s");
    assert_eq!(visit.submit(), "Done.");
    let (name, ranking) = visit.download("CSV");
    assert_eq!(name, "advice-vpn-10gbit-s-ranking.csv");
    let rows = Vec::from_iter(ranking.lines().map(|line| Vec::from_iter(line.split(','))));
    let cores = rows[0].iter().position(|heading| *heading == "cores").unwrap();
    assert!(rows.len() == 4 && rows[1][cores].parse::<f64>().unwrap() > 0.0, "{ranking}");

    visit.click("[value=password]");
    visit.fill("target", "2ms");
    visit.fill("rate", "700/s");
    assert_eq!(visit.submit(), "Done.");
    let (_, advice) = visit.download("Markdown");
    assert!(advice.contains("2.00 ms and 64 MiB") && advice.contains("700 logins a second"), "{advice}");
}

#[test]
fn advice_for_tls_takes_connections_and_traffic_together() {
    let Some(mut visit) = Visit::start(Scratch::new(), "--impl ring") else { return };
    visit.go_to("advise");
    visit.fill("rate", "5000/s, 10Gbit/s");
    visit.fill("resumed", "30%");
    visit.fill("headroom", "25%");
    visit.click(".libraries summary");
    visit.click("[value=rustls]");
    assert_eq!(visit.submit(), "Done.");
    let (_, advice) = visit.download("Markdown");
    for part in ["3,500", "1,500", "10.0 Gbit/s", "25% idle", "rustls"] {
        assert!(advice.contains(part), "{part}: {advice}");
    }
}

#[test]
fn a_round_trip_has_a_new_iv_and_never_falls_to_ecb() {
    let Some(mut visit) = Visit::start(Scratch::new(), "--impl rustcrypto") else { return };
    visit.go_to("round-trip");
    visit.select("[name=mode]", "GCM");
    for (cipher, mode) in [("blowfish", "CBC"), ("chacha20", "none"), ("camellia", "GCM"), ("magma", "CBC")] {
        visit.select("[name=cipher]", cipher);
        let (modes, chosen) = visit.options("[name=mode]");
        assert_eq!(chosen, if modes.contains(&mode.into()) { mode } else { "CBC" }, "{cipher}");
    }
    visit.select("[name=cipher]", "aes-128");
    assert_eq!(visit.value("[name=mode]"), "aes-128-gcm");
    visit.select("[name=mode]", "CBC");
    visit.fill("text", "<b>bold</b>");
    let ivs = [(); 2].map(|()| {
        assert!(!visit.submit().contains("Error"));
        let iv = serde_json::from_str::<Value>(&visit.download("key and bytes").1).unwrap()["iv"].take();
        assert!(visit.shown("#keys")[0].contains(&format!("IV {}.", iv.as_str().unwrap())));
        iv
    });
    assert_ne!(ivs[0], ivs[1]);

    visit.reload();
    assert_eq!((visit.value("[name=mode]"), visit.value("[name=text]")), (json!("aes-128-cbc"), json!("<b>bold</b>")));
    assert_eq!(visit.shown("#verdict"), ["The decrypted bytes match the original"]);
    assert_eq!(visit.shown("#texts figure:last-child p"), ["<b>bold</b>".into(), hex::encode("<b>bold</b>")]);
    visit.wait_for_text("#pictures figcaption", "aes-128-ecb");
}

#[test]
fn only_the_libraries_that_are_here_are_offered() {
    let Some(mut visit) = Visit::start(Scratch::new(), "--impl ring") else { return };
    visit.click(".libraries summary");
    visit.click(".missing summary");
    let ticks = Vec::from_iter(visit.shown(".libraries label").iter().map(|name| name.trim().to_owned()));
    let missing = visit.shown(".missing b");
    let entries = visit.scratch.json("list null --impl aws-lc,aws-lc/noaccel,boringssl,openssl/noaccel,ring");
    for entry in entries["entries"].as_array().unwrap() {
        let (name, is_missing) =
            (entry["implementation"].as_str().unwrap().into(), entry["implementation_missing"] == true);
        assert_eq!((ticks.contains(&name), missing.contains(&name)), (!is_missing, is_missing), "{name}");
    }
    visit.go_to("round-trip");
    assert_eq!(visit.options("[name=implementation]").0[1..], ticks);
}

#[cfg(unix)]
#[test]
fn a_runtime_without_its_tools_is_not_offered() {
    let mut command = Scratch::new().command("serve --impl ring");
    command.current_dir("/").env("PATH", "");
    let catalog: Value =
        serde_json::from_str(&super::Server::start(command).ask("GET", "/catalog", "").text()).unwrap();
    for name in ["node", "python/pynacl", "fortran/call"] {
        let entry = catalog["implementations"].as_array().unwrap().iter().find(|entry| entry["name"] == name).unwrap();
        assert!(entry["missing"].as_str().is_some_and(|reason| reason.contains("install")), "{entry}");
    }
}
