//! `report --export`. The shapes are those of github-action-benchmark's README and of Bencher's two schemas.

use serde_json::json;

use crate::{
    history_of_files::stored,
    support::{Scratch, column},
};

#[test]
fn each_service_gets_its_own_shape() {
    let scratch = Scratch::new();
    scratch.write("a.json", stored(Some("v1"), "ci", &[(64, 2010.0)]));
    let export = |service| scratch.run(&format!("report a.json --export {service}")).expect_status(0).json();
    let name = "sha256, digest, 64 B, mine";
    let entry =
        json!({"name": name, "unit": "ns", "value": 2010.0, "range": "± 10.0", "extra": "6,030 cycles ±0.5%, quiet"});
    assert_eq!(export("github-benchmark"), json!([entry]));
    let latency = json!({"value": 2010.0, "lower_value": 2010.0 / 1.005, "upper_value": 2010.0 * 1.005});
    let measures = &export("bencher-v0")[name];
    assert_eq!((&measures["latency"], &measures["core-cycles"]["value"]), (&latency, &json!(6030.0)));
    assert_eq!(export("bencher"), json!({name: [{"measures": measures}]}));
}

#[test]
fn no_two_figures_share_a_name() {
    let scratch = Scratch::new();
    scratch.write("a.json", stored(Some("v1"), "ci", &[(1 << 20, 1e6), ((1 << 20) + 1, 1e6), (1 << 20, 1.1e6)]));
    scratch.write("b.json", stored(Some("v1"), "laptop", &[(1 << 20, 2e6)]));
    scratch.write("c.json", stored(Some("v2"), "ci", &[(64, 50.0)]));
    scratch.run("report a.json b.json --export github-benchmark -o out.json").expect_status(0);
    let names = column(&serde_json::from_slice(&scratch.read("out.json")).unwrap(), "name");
    let ends = ["1 MiB, mine, on ci", "1 MiB, mine, on laptop", "1048577 B, mine, on ci"];
    assert_eq!(names, ends.map(|end| format!("sha256, digest, {end}")));
    scratch.refuses("report a.json c.json --export bencher", "several revisions");
}
