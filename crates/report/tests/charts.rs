use ciphergauge_report::{Align, Axis, Bars, Chart, Datum, Document, FileFormat, Plot, Style, Table, Tone};
use ciphergauge_results::{Estimate, Grade};

const FORMATS: [FileFormat; 4] = [FileFormat::Html, FileFormat::Svg, FileFormat::Latex, FileFormat::Markdown];

fn document_of(chart: impl Into<Chart>) -> Document {
    let mut document = Document::default();
    document.chart(chart);
    document
}

/// The x of every point in the elements that begin with `start`.
fn xs(svg: &str, start: &str) -> Vec<Vec<f64>> {
    let points =
        svg.split(start).skip(1).map(|rest| rest.split("points=\"").nth(1).unwrap().split('"').next().unwrap());
    points
        .map(|list| list.split(' ').map(|point| point.split(',').next().unwrap().parse().unwrap()).collect())
        .collect()
}

#[test]
fn bars_and_error_bars_are_drawn_to_scale() {
    let mut bars = Bars::new("Speed", Axis::new("speed", "MB/s"));
    bars.bar("group", "long", Estimate { value: 400.0, low: Some(300.0), high: Some(600.0) });
    bars.bar("group", "short", 100.0);
    let svg = document_of(bars).render(FileFormat::Svg);
    let (bars, error_bar) = (xs(&svg, "<polygon"), &xs(&svg, "<polyline class=\"ink")[0]);
    let value_at = |x: f64| (400.0 * (x - bars[0][0]) / (bars[0][1] - bars[0][0])).round();
    assert_eq!([bars[1][1], error_bar[0], error_bar[5]].map(value_at), [100.0, 300.0, 600.0]);
    assert!(svg.contains("<title>group\nlong\n400 MB/s (300 to 600)</title>") && svg.contains(">speed (MB/s)<"));
}

#[test]
fn a_logarithmic_axis_spaces_equal_ratios_equally() {
    let mut plot = Plot::new("Time", Axis::size("size").logarithmic(), Axis::time("time"));
    plot.series("a", Style::Line, [(4096.0, 3.0), (0.0, 1.0), (16.0, 1.0), (256.0, 2.0), (64.0, f64::NAN)]);
    let line = &xs(&document_of(plot).render(FileFormat::Svg), "<polyline class=\"pen0")[0];
    assert!(line.len() == 3 && line[0] < line[1] && (line[0] + line[2] - 2.0 * line[1]).abs() < 0.2, "{line:?}");
}

#[test]
fn noise_and_failure_show_in_every_drawing() {
    let noisy = Datum::graded(Estimate::bare(5.0), Grade::Noisy);
    let mut bars = Bars::new("Speed", Axis::new("speed", "MB/s"));
    bars.bar("group", "a", noisy.clone());
    bars.absent("group", "b", "failed");
    let mut plot = Plot::new("Time", Axis::size("size"), Axis::time("time"));
    plot.series("a", Style::Points, [(1.0, noisy)]);
    for format in FORMATS {
        let (bars, plot) = (document_of(bars.clone()).render(format), document_of(plot.clone()).render(format));
        assert!(bars.contains("5.00 noisy") && bars.contains("failed"), "{bars}");
        assert!(plot.contains("hollow: noisy") || plot.contains("? noisy"), "{plot}");
    }
}

#[test]
fn a_long_chart_is_cut_into_pages_and_loses_no_bar() {
    let mut bars = Bars::new("Speed", Axis::new("speed", "MB/s"));
    (0..100).for_each(|index| bars.bar(&format!("group {}", index / 60), &format!("s{index}"), f64::from(index)));
    let html = document_of(bars).render(FileFormat::Html);
    assert_eq!((html.matches("<figure>").count(), html.matches("<g data-series").count()), (3, 100));
}

#[test]
fn csv_holds_the_tables_and_cautions_under_their_headings() {
    let mut table = Table::new([("name", Align::Left), ("value", Align::Right)]);
    table.row(["=1+1", "-2"]);
    let mut document = Document::default();
    document.cautions(["Noisy".into()]);
    document.section("Study");
    document.heading("Table 1");
    document.paragraph("Left out.");
    document.table(table);
    assert_eq!(document.render(FileFormat::Csv), "Noisy,\n,\nStudy,Table 1\nname,value\n'=1+1,-2\n");
}

#[test]
fn a_label_cannot_close_a_markdown_fence() {
    let mut bars = Bars::new("```", Axis::new("speed", "MB/s"));
    bars.bar("", "a\n```", 1.0);
    let markdown = document_of(bars).to_markdown();
    assert!(markdown.starts_with("````text\n") && markdown.ends_with("\n````\n"), "{markdown}");
}

#[test]
fn a_table_closes_up_only_where_that_makes_it_fit() {
    let mut document = Document::default();
    document.table(Table::of([["aaaa", "bbbb"].map(|text| ciphergauge_report::left("", text))]));
    let last_line = |width| document.to_terminal(width).lines().last().unwrap().to_owned();
    assert_eq!([12, 11, 9].map(last_line), ["  aaaa  bbbb", " aaaa bbbb", "  aaaa  bbbb"]);
}

/// What each `<text>` holds.
fn texts(svg: &str) -> Vec<&str> {
    svg.split("</text>").filter_map(|before| Some(before.rsplit_once('>')?.1)).collect()
}

#[test]
fn a_long_name_is_wrapped_and_loses_nothing() {
    let names = ["serpent-256-xts, decrypt, in place, imported", "tls13-x25519-ml-kem-768-ecdsa-p256", &"x".repeat(90)];
    let mut bars = Bars::new("Speed", Axis::new("speed", "MB/s"));
    let mut plot = Plot::new("Time", Axis::size("size"), Axis::time("time"));
    for name in names {
        bars.bar(name, "", 1.0);
        plot.series(name, Style::Line, [(1.0, 1.0), (2.0, 2.0)]);
    }
    for chart in [Chart::from(bars), plot.into()] {
        let svg = document_of(chart).render(FileFormat::Svg);
        let lines = texts(&svg);
        assert!(lines.iter().all(|line| line.chars().count() <= 60), "{lines:?}");
        assert!(names.iter().all(|name| lines.concat().replace(' ', "").contains(&name.replace(' ', ""))), "{lines:?}");
    }
}

#[test]
fn a_change_has_its_sign_and_its_unit_and_the_colour_of_its_verdict() {
    let mut bars = Bars::new("Change", Axis::change("time"));
    bars.judged("md5", "16 B", ("slower", Tone::Bad), 1.13);
    bars.judged("md5", "1 KB", ("unsure", Tone::Doubtful), Datum::doubted(Estimate::bare(-0.5), Some("unsure")));
    for format in FORMATS {
        let text = document_of(bars.clone()).render(format).replace("\\%", "%");
        assert!(text.contains("+1.13% slower") && text.contains("-0.50% unsure"), "{text}");
    }
    let svg = document_of(bars).render(FileFormat::Svg);
    let red = svg.split("<text class=\"alarm\"").skip(1).map(|rest| texts(rest)[0]);
    assert_eq!(Vec::from_iter(red), ["+1.13% slower"]);
}

#[test]
fn lines_at_one_size_become_bars_from_zero() {
    let mut plot = Plot::new("Time", Axis::size("size"), Axis::time("time").tight());
    plot.series("des", Style::LineAndPoints, [(5e5, 400.0)]);
    plot.series("aes", Style::DashedLine, [(5e5, 300.0)]);
    let svg = document_of(plot).render(FileFormat::Svg);
    let lengths = Vec::from_iter(xs(&svg, "<polygon").iter().map(|corners| corners[1] - corners[0]));
    assert!(svg.contains(">Time (500 KB)<") && (lengths[1] / lengths[0] - 0.75).abs() < 0.01, "{svg}");
}
