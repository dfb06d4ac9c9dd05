//! Output that is known but not read. It is refused by name, since as a table it would give the wrong columns.

use super::lines::pattern;

const AS_TABLE: &str = "copy its sizes and times into a table with the headings name, bytes and ns";

/// Continues a sentence that the file's name begins.
pub(super) fn refusal(text: &str) -> Option<String> {
    let layouts = [
        ("nanobench", "err%", pattern!(r"(?m)^.*\bns/\w+.*\berr%"), AS_TABLE),
        ("gocryptfs -speed", "-Go", pattern!(r"-Go\s+[\d.,]+ MB/s"), ON_THAT_MACHINE),
        ("kopia benchmark", " / second", pattern!(r"(?m)^\W*\d+\. \S.*B / second"), ON_THAT_MACHINE),
        ("benchstat", "(p=", pattern!(r"\(p=[\d.]+ n=\d"), "give the files of `go test -bench` that it summarised"),
        ("benchstat", "sec/op", pattern!(r"│\s+sec/op\s"), "give the files of `go test -bench` that it summarised"),
        ("divan", "fastest", pattern!(r"fastest\s+│\s+slowest"), AS_TABLE),
        ("JMH as CSV", "Score Error", pattern!(r"Score Error \(99"), "give the table that ends its run"),
        ("JMH as JSON", "primaryMetric", pattern!(r#""primaryMetric""#), "give the table that ends its run"),
        (
            "Google Benchmark as CSV",
            "real_time",
            pattern!(r"iterations\W+real_time\W+cpu_time"),
            "run it with --benchmark_format=json",
        ),
        (
            "botan speed --format=table",
            "operation",
            pattern!(r"(?m)^\W*algo\s+operation\s+(?:\d+ bytes|sec/op)"),
            "run it with --format=json",
        ),
    ];
    let (tool, .., remedy) =
        layouts.iter().find(|(_, mark, layout, _)| text.contains(mark) && layout.is_match(text))?;
    Some(format!("is the output of {tool}, which ciphergauge does not read; {remedy}"))
}

const ON_THAT_MACHINE: &str =
    "on that machine, save the output of `openssl speed -elapsed -evp ALGORITHM` for each algorithm";

/// For text with rows of a tool that is read, none of which could be.
pub(super) fn damage(text: &str) -> Option<String> {
    const MARKS: [&str; 7] = [" took ", "operations in", "bench:", "size blocks", "buffer size", "Benchmark", "time:"];
    let row = pattern!(
        r"took [\d.,]+ sec|operations in \d+ ?us|\.\.\. bench:|\d size blocks|buffer size \d+ bytes:|Benchmark[A-Z]\S*-\d+\s+\d+\s+[\d.]+ n|time:\s+\[\d"
    );
    let found = MARKS.iter().any(|mark| text.contains(mark)).then(|| row.find(text))??;
    Some(format!(
        "has a benchmark tool's row on line {}, but no row that is whole; save the tool's output to a file, and give that",
        text[..found.start()].matches('\n').count() + 1
    ))
}
