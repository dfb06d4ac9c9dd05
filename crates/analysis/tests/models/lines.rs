use ciphergauge_analysis::{
    line::Line,
    model::{Fit, FitError, Kind, Model},
};
use ciphergauge_results::Estimate;

use crate::{assert_near, table};

/// DES in Table 12 of Olagunju and Soenneker's C3P paper: bytes and milliseconds.
fn des() -> impl Iterator<Item = (u64, f64)> {
    let sizes = "20527 50000 100000 137325 150000 175000 200000 232298 250000 300000 350000 400000 450000 500000";
    let times = [4, 17, 22, 30, 33, 39, 45, 48, 54, 71, 77, 93, 100, 109];
    sizes.split(' ').map(|size| size.parse().unwrap()).zip(times.map(f64::from))
}

#[track_caller]
fn assert_estimate(estimate: Estimate, value: f64, arm: f64) {
    assert_near(estimate.value, value, 1e-7);
    assert_near(estimate.high.unwrap() - estimate.value, arm, 1e-6);
    assert_near(estimate.value - estimate.low.unwrap(), arm, 1e-6);
}

/// The expected values are from `scipy.stats.linregress` and `scipy.stats.t`.
#[test]
fn the_line_agrees_with_scipy() {
    let series = table(des());
    let line = series.line().unwrap();
    assert_estimate(line.intercept, 0.882_104_083_866, 3.082_894_427_31);
    assert_estimate(line.slope, 0.000_220_095_785_357, 1.117_041_601_73e-5);
    assert_near(line.correlation.unwrap(), 0.996_760_245_242, 1e-10);
    assert_near(line.r_squared.unwrap(), 0.993_530_986_496, 1e-10);
    let model = Model::fit_line(&series).unwrap();
    assert_estimate(model.predict(600_000).ns, 132.939_575_298, 7.353_532_818_4);
    // From fourteen regressions, each without one point.
    assert_near(model.score().left_out_error.unwrap(), 0.089_209_931_814_9, 1e-8);
}

/// The expected values are from `scipy.optimize.curve_fit` with each time as its own sigma.
#[test]
fn the_weighted_line_agrees_with_scipy() {
    let times = [(16, 118.0), (64, 170.0), (256, 349.0), (1024, 1150.0), (4096, 4100.0), (16_384, 17_000.0)];
    let model = Model::fit(&table(times)).unwrap();
    assert_eq!(model.score().kind, Kind::WeightedLine);
    assert_near(model.predict(2000).ns.value, 2_108.632_088, 1e-7);
}

#[test]
fn huge_sizes_keep_their_digits() {
    let points: Vec<_> = (0..50).map(|step| (1e12 + f64::from(step), 7.0 + 3.0 * f64::from(step))).collect();
    assert_near(Line::fit(&points).unwrap().slope.value, 3.0, 1e-12);
}

#[test]
fn too_little_is_named_and_two_sizes_have_no_interval() {
    assert_eq!(Model::fit(&table([(64, 1.0), (64, 2.0)])).unwrap_err(), FitError::OneSize);
    assert_eq!(Model::fit(&table([(64, 0.0), (128, 0.0)])).unwrap_err(), FitError::NoTime);
    let model = Model::fit(&table([(100, 300.0), (200, 500.0)])).unwrap();
    assert_eq!((model.predict(400).ns, model.score().left_out_error), (Estimate::bare(900.0), None));
    assert_eq!(table([(1, 0.1), (2, 0.1), (3, 0.1)]).line().unwrap().r_squared, None);
}

#[test]
fn a_line_reaches_half_its_speed_at_intercept_over_slope() {
    let half_peak = |intercept: f64| {
        let series = table([1000, 2000, 4000, 8000].map(|bytes| (bytes, intercept + 2.0 * bytes as f64)));
        Fit::new(&series, Model::fit).unwrap().half_peak_bytes()
    };
    assert_near(half_peak(601.0).unwrap() as f64, 301.0, 0.004);
    assert_near(half_peak(1e6).unwrap() as f64, 5e5, 0.004);
    assert_eq!((half_peak(0.0), half_peak(-500.0)), (None, None));
}

#[test]
fn no_table_gives_a_negative_or_undefined_figure() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        let (scale, largest) = (10_f64.powi(random.i32(-6..14)), 1 << random.u32(1..50));
        let time = |random: &mut fastrand::Rng| scale * [0.0, 1.0, random.f64(), 1e6 * random.f64()][random.usize(..4)];
        let series =
            table((0..random.usize(2..12)).map(|_| (random.u64(..=largest), time(&mut random))).collect::<Vec<_>>());
        for fit in [Model::fit, Model::fit_line].into_iter().filter_map(|fit| Fit::new(&series, fit).ok()) {
            for bytes in [0, 1, largest / 2, largest, u64::MAX] {
                let Estimate { value, low, high } = fit.model.predict(bytes).ns;
                let ends = [0.0, low.unwrap_or(value), value, high.unwrap_or(value), f64::MAX];
                assert!(ends.is_sorted(), "{ends:?} at {bytes} from {series:?}");
            }
            let errors = fit.model.scores().into_iter().filter_map(|score| score.left_out_error);
            assert!(errors.chain([fit.peak_bytes_per_second()]).all(f64::is_finite), "{series:?}");
            assert_ne!(fit.half_peak_bytes(), Some(0));
        }
    }
}

#[test]
fn the_intervals_of_a_long_table_cover_its_scatter() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut row = || {
        let bytes = random.u64(1..100_000);
        (bytes, (500.0 + bytes as f64) * (0.9 + 0.2 * random.f64()))
    };
    let model = Model::fit(&table((0..5000).map(|_| row()).collect::<Vec<_>>())).unwrap();
    let covered = (0..200).map(|_| row()).filter(|(bytes, ns)| crate::covers(model.predict(*bytes).ns, *ns)).count();
    assert!(covered >= 190, "{covered}");
    let ns = model.predict(50_000).ns;
    assert_near(ns.value, 50_500.0, 0.01);
    assert!(ns.relative_width().unwrap() < 0.15);
}
