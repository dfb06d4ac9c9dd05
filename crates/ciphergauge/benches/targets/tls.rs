//! Handshakes against plain loops, an older OpenSSL and a real server.

use std::{
    env, fs,
    net::{TcpListener, TcpStream},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use ciphergauge_analysis::statistics::{mean, median, standard_deviation};
use ciphergauge_results::figures::change;
use rustls::ClientConnection;

use crate::{
    support::{CIPHERGAUGE, Findings, compare, compiled, output_of, run},
    tls_peers::Credentials,
};

const RUNS: usize = 5;
const CONNECTIONS: usize = 4800;
const CLIENTS: [usize; 2] = [16, 1];

pub fn against_plain_loops(findings: &mut Findings) -> anyhow::Result<()> {
    let (credentials, in_c) = (Credentials::new()?, compiled("tls_loop", "-lssl -lcrypto")?);
    let (in_go, source) =
        (credentials.path("loop"), concat!(env!("CARGO_MANIFEST_DIR"), "/benches/targets/tls_loop.go"));
    output_of("go", &format!("build -o '{in_go}' '{source}'"))?;
    let program = |path: &str| {
        let printed = output_of(path, &shlex::try_join(credentials.files().iter().map(String::as_str))?)?;
        let (server, client) = printed.trim().split_once(' ').context("no figures")?;
        anyhow::Ok([server.parse::<f64>()?, client.parse()?])
    };
    for (stack, most_spread) in [("openssl", 0.01), ("rustls", 0.01), ("go", 0.03)] {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..RUNS {
            ours.extend(run(&format!("tls13 --impl {stack} --op accept,connect --budget 6s"))?.measurements);
            theirs.push(if stack == "rustls" {
                credentials.rustls_loop()
            } else {
                program(if stack == "go" { &in_go } else { &in_c })
            }?);
        }
        for (side, operation) in ["accept", "connect"].into_iter().enumerate() {
            let own = Vec::from_iter(ours.iter().filter(|each| each.case.operation == operation));
            ensure!(own.len() == RUNS, "{operation} failed in {stack}");
            let (ns, plain_ns) =
                (median(own.iter().map(|each| each.ns.value)), median(theirs.iter().map(|it| it[side])));
            let figure =
                format!("{stack}, `{operation}`: {:.1} µs, against a plain loop's {:.1}", ns / 1e3, plain_ns / 1e3);
            findings.target(&figure, change(ns / plain_ns), "within 10%", (ns / plain_ns - 1.0).abs() <= 0.1);
            let costs = Vec::from_iter(own.iter().map(|each| each.cost().value));
            let (spread, grades) =
                (standard_deviation(&costs) / mean(&costs).value, own.iter().map(|each| each.grade.name()));
            let measured =
                format!("{:.2}%; {} quiet", 100.0 * spread, grades.filter(|grade| *grade == "quiet").count());
            let target = format!("≤ {}%", 100.0 * most_spread);
            findings.target(&format!("Its spread over {RUNS} runs"), measured, &target, spread <= most_spread);
        }
    }
    Ok(())
}

pub fn upgrade_and_advice(findings: &mut Findings) -> anyhow::Result<()> {
    let began = Instant::now();
    output_of(CIPHERGAUGE, "advise tls --rate 20000/s --rate 10Gbit/s --resumed 30%")?;
    let seconds = began.elapsed().as_secs_f64();
    findings.target("`advise tls` with two rates and resumption", format!("{seconds:.1} s"), "≤ 30 s", seconds <= 30.0);

    let old = env::var("CIPHERGAUGE_TEST_OPENSSL_1")
        .context("set CIPHERGAUGE_TEST_OPENSSL_1 to OpenSSL 1.1.1's libcrypto")?;
    let (answer, _) = compare(&format!("tls13 --op accept --library 'old={old}' --impl old,openssl"))?;
    let number = |path: &str| answer["comparisons"][0].pointer(path).and_then(|it| it.as_f64()).context("no figure");
    let of_crypto =
        (number("/crypto/new/value")? - number("/crypto/old/value")?) / (number("/new_cost")? - number("/old_cost")?);
    let (ratio, is_slower) = (number("/ratio/value")?, answer["comparisons"][0]["verdict"] == "slower");
    let measured = format!("{ratio:.2} times; {:.0}% of the change is cryptography", 100.0 * of_crypto);
    findings.target(
        "`accept` in the system's OpenSSL against 1.1.1",
        measured,
        "about 1.5",
        is_slower && (1.3..1.7).contains(&ratio),
    );
    Ok(())
}

struct Started(Child);

impl Drop for Started {
    fn drop(&mut self) {
        let _already_gone = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// It needs `nginx` and `perf` on the path.
pub fn against_nginx(findings: &mut Findings) -> anyhow::Result<()> {
    let (credentials, address) = (Credentials::new()?, TcpListener::bind("127.0.0.1:0")?.local_addr()?);
    let ([_, certificate, key], folder, settings) =
        (credentials.files(), credentials.path(""), credentials.path("nginx.conf"));
    let temporary =
        ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|kind| format!("{kind}_temp_path {folder};"));
    let server = format!(
        "listen {address} ssl; ssl_protocols TLSv1.3; ssl_certificate {certificate}; ssl_certificate_key {key};"
    );
    let http = format!("http {{ access_log off; {} server {{ {server} }} }}", temporary.concat());
    fs::write(&settings, format!("daemon off; master_process off; pid {folder}pid; events {{}} {http}"))?;
    let nginx =
        Started(Command::new("nginx").args(["-e", "stderr", "-c", &settings]).spawn().context("cannot start nginx")?);
    thread::sleep(Duration::from_millis(500));

    let client = credentials.client()?;
    let connect = |_| {
        let (mut socket, mut connection) =
            (TcpStream::connect(address)?, ClientConnection::new(client.clone(), "server.test".try_into()?)?);
        socket.set_nodelay(true).and_then(|()| socket.set_read_timeout(Some(Duration::from_secs(5))))?;
        // The second call waits for the tickets.
        anyhow::Ok(connection.complete_io(&mut socket).and_then(|_| connection.complete_io(&mut socket)).map(drop)?)
    };
    let user_ns = || {
        let status = fs::read_to_string(format!("/proc/{}/stat", nginx.0.id()))?;
        anyhow::Ok(1e7 * status.split(' ').nth(13).context("no user time")?.parse::<f64>()?)
    };
    // Sizing is for a server that is never idle. One that sleeps between flights wakes with cold caches.
    let serve = |clients: usize| {
        thread::scope(|scope| {
            let clients =
                Vec::from_iter((0..clients).map(|_| scope.spawn(|| (0..CONNECTIONS / clients).try_for_each(&connect))));
            clients.into_iter().try_for_each(|client| client.join().expect("a client does not panic"))
        })
    };
    let (mut predictions, mut user_times) = (Vec::new(), [Vec::new(), Vec::new()]);
    for _ in 0..3 {
        // So many connections a second that its virtual CPUs are nanoseconds.
        let advice = output_of(CIPHERGAUGE, "advise tls --impl openssl --rate 1000000000/s --budget 8s --format json")?;
        let sizing = serde_json::from_str::<serde_json::Value>(&advice)?["sizing"][0].take();
        let figure = |field: &str| sizing[field]["value"].as_f64().context("there is no sizing");
        predictions.push([figure("vcpus")?, figure("vcpus_as_run")?, figure("cores")?]);
        for (times, clients) in user_times.iter_mut().zip(CLIENTS) {
            let before = user_ns()?;
            serve(clients)?;
            times.push((user_ns()? - before) / CONNECTIONS as f64);
        }
    }
    let predicted = [0, 1, 2].map(|kind| median(predictions.iter().map(|figures| figures[kind])));
    let microseconds = |ns: f64| format!("{:.0} µs", ns / 1e3);
    findings.context(
        "A handshake as `advise` has it: on a virtual CPU, as run, on a quiet core",
        predicted.map(microseconds).join(", "),
    );
    for (times, clients) in user_times.into_iter().zip(CLIENTS) {
        let (inside, with_libc) = profile(nginx.0.id(), &credentials.path("perf.data"), || serve(clients))?;
        let user_ns = median(times);
        let shares = format!("{:.0}% is in OpenSSL and {:.0}% in libc", 100.0 * inside, 100.0 * (with_libc - inside));
        let figure =
            format!("nginx with {clients} at a time: {} of user time, of which {shares}", microseconds(user_ns));
        let [ratio, as_run, _] = predicted.map(|ns| ns / (inside * user_ns));
        let measured = format!("{} against OpenSSL's part; as run {}", change(ratio), change(as_run));
        findings.target(&figure, measured, "within 25%", (ratio - 1.0).abs() <= 0.25);
    }
    Ok(())
}

/// The share of a process's user time that is in OpenSSL during `work`, and in OpenSSL or the C library.
fn profile(process: u32, file: &str, work: impl FnOnce() -> anyhow::Result<()>) -> anyhow::Result<(f64, f64)> {
    let mut command = Command::new("perf");
    // It records until `cat` ends, which is when its input is closed.
    command.args([
        "record",
        "-q",
        "-e",
        "cpu-clock:u",
        "-F",
        "2000",
        "-o",
        file,
        "-p",
        &process.to_string(),
        "--",
        "cat",
    ]);
    let mut perf = Started(command.stdin(Stdio::piped()).spawn().context("cannot start perf")?);
    thread::sleep(Duration::from_millis(500));
    work()?;
    perf.0.wait()?;
    let report = output_of("perf", &format!("report -i '{file}' --stdio -q --sort dso"))?;
    let share = |names: &[&str]| {
        let lines = report.lines().filter(|line| names.iter().any(|name| line.contains(name)));
        lines.filter_map(|line| line.trim().split_once('%')?.0.parse::<f64>().ok()).sum::<f64>() / 100.0
    };
    Ok((share(&["libssl", "libcrypto"]), share(&["libssl", "libcrypto", "libc.so"])))
}
