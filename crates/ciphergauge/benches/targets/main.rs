//! Measures ciphergauge against its own targets, through the real command and beside the real peers.
//!
//! `cargo bench -- [SECTION...]` prints a Markdown table for each section. Run nothing else meanwhile.

mod accuracy;
mod battery;
mod compare;
#[cfg(unix)]
mod console;
mod crowding;
mod files;
mod gate;
#[cfg(target_os = "linux")]
mod growth;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod harnesses;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod history;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod instructions;
mod kernels;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod leak_rivals;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod leaks;
#[cfg(target_os = "linux")]
mod limits;
mod long_calls;
mod models;
mod password;
mod peers;
mod plug_in;
mod public_keys;
mod repeatability;
mod report;
#[cfg(target_os = "linux")]
mod runtime_loops;
mod support;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod tls;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod tls_peers;
mod uneven;
mod web;
mod wide;

use support::Findings;

type Section = fn(&mut Findings) -> anyhow::Result<()>;

const SECTIONS: &[(&str, Section)] = &[
    ("compare", compare::finds_real_changes_only),
    ("accuracy", accuracy::of_known_work),
    ("additive", kernels::coefficients),
    ("apply", files::large_file),
    ("avx512", wide::against_the_release),
    ("avx512-additive", wide::coefficients),
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    ("avx512-limit", instructions::share_of_the_limit),
    ("avx512-sizes", wide::at_every_size),
    ("battery", battery::cost),
    ("cbc", kernels::serial_against_libraries),
    ("default", peers::default_run),
    #[cfg(unix)]
    ("console", console::beside_run),
    ("crowding", crowding::against_a_run_alone),
    ("false-verdicts", gate::false_verdicts),
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    ("function", accuracy::of_a_function),
    ("gate", gate::live),
    #[cfg(target_os = "linux")]
    ("growth", growth::at_ten_times_the_input),
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    ("harnesses", harnesses::on_two_percent),
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    ("history", history::in_a_repository),
    ("kernels", kernels::against_libraries),
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    ("leaks", leaks::that_are_known),
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    ("leaks-long", leaks::with_a_long_budget),
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    ("leaks-sound-aes", |findings| leaks::in_sound_code(findings, "openssl_aes")),
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    ("leaks-sound-comparison", |findings| leaks::in_sound_code(findings, "sound_comparison")),
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    ("leaks-tables", leaks::of_aes_by_tables),
    #[cfg(target_os = "linux")]
    ("limits", limits::refusals),
    ("long-calls", long_calls::within_two_seconds),
    ("models", models::predictions),
    ("neighbour", repeatability::beside_a_busy_process),
    ("password", password::measured_again),
    ("peers", peers::beside_their_own_tools),
    ("public-keys", public_keys::beside_openssl_speed),
    ("repeatability", repeatability::beside_openssl_speed),
    ("report", report::of_many_measurements),
    #[cfg(target_os = "linux")]
    ("runtime-loops", runtime_loops::against_plain_loops),
    ("stalls", uneven::with_stalls),
    ("stored-gate", gate::stored),
    #[cfg(target_os = "linux")]
    ("tables", growth::of_two_million_rows),
    ("threads", kernels::two_threads),
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    ("tls-advice", tls::upgrade_and_advice),
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    ("tls-loops", tls::against_plain_loops),
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    ("tls-nginx", tls::against_nginx),
    ("uneven", uneven::of_other_kinds),
    ("web", web::beside_run),
];

fn main() -> anyhow::Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    if wanted == [accuracy::WORKER] {
        return accuracy::serve_chain();
    }
    let names: Vec<&str> = SECTIONS.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        anyhow::bail!("there is no section '{unknown}'; choose from {}", names.join(", "));
    }
    for (name, section) in
        SECTIONS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|each| each == name))
    {
        println!("\n### {name}\n\n| Figure | Measured | Target | Met |\n|---|---|---|---|");
        if let Err(error) = section(&mut Findings) {
            println!("\nStopped: {error:#}");
        }
        support::show_quietness(&mut Findings);
    }
    Ok(())
}
