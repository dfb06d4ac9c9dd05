use ciphergauge_analysis::prediction::{Mix, Question, Rate, Unanswered, crossings};

use crate::{CYCLE_NS, assert_near, at_sizes, doublings, fits, measured, results};

const CTR: &str = "aes-128-ctr a encrypt";

#[test]
fn a_rate_needs_the_cores_that_its_mix_keeps_busy() {
    let fit = fits(&results(at_sizes(CTR, [40, 576, 1500], |bytes| 500.0 + bytes))).remove(0);
    let (mix, mean_bytes) = (Mix::imix(), 4084.0 / 12.0);
    let answer = |rate| Question { rate: Some(rate), ..Question::default() }.answer(&fit, &mix).unwrap();
    let (forecast, ns) = (answer(Rate::Bytes(1.25e9)), (500.0 + mean_bytes) * CYCLE_NS);
    assert_near(forecast.call.ns.value, ns, 0.002);
    assert_near(forecast.cores.unwrap().value, 1.25 / mean_bytes * ns, 0.002);
    assert_near(forecast.cores_as_run.unwrap().value, 1.25 * forecast.cores.unwrap().value, 1e-9);
    assert_near(answer(Rate::Messages(1e6)).cores.unwrap().value, ns / 1e3, 0.002);
    let question = Question { rate: Some(Rate::Bytes(1.0)), ..Question::default() };
    assert_eq!(question.answer(&fit, &Mix::single(0)).unwrap_err(), Unanswered::EmptyMessages);
}

#[test]
fn threads_need_as_many_cores_as_they_keep_busy() {
    for (split, cores) in [(false, 1.0), (true, 2.0)] {
        let mut measurements = at_sizes(CTR, doublings(), |bytes| 1476.0 + bytes);
        measurements.iter_mut().for_each(|each| (each.case.threads, each.case.split) = (2, split));
        let (fit, mix) = (fits(&results(measurements)).remove(0), Mix::single(1024));
        let forecast = Question { rate: Some(Rate::Messages(1e6)), ..Question::default() }.answer(&fit, &mix);
        assert_near(forecast.unwrap().cores.unwrap().value, cores, 0.002);
    }
}

#[test]
fn a_key_is_shared_by_its_messages_without_its_block() {
    let mut measurements = at_sizes(CTR, doublings(), |bytes| 500.0 + bytes);
    let (question, mix) = (Question { messages_per_key: Some(10), ..Question::default() }, Mix::single(64));
    assert_eq!(question.answer(&fits(&results(measurements.clone()))[0], &mix).unwrap_err(), Unanswered::NoRekey);
    measurements.push(measured("aes-128-ctr a rekey", 16, 516.0 + 3000.0));
    let fit = fits(&results(measurements)).remove(0);
    assert_near(question.answer(&fit, &mix).unwrap().call.cost().value, 564.0 + 300.0, 0.002);
}

#[test]
fn another_clock_changes_the_time_and_not_the_cycles() {
    let (fit, mix) = (fits(&results(at_sizes(CTR, doublings(), |bytes| 976.0 + bytes))).remove(0), Mix::single(1024));
    let call = Question { target_mhz: Some(1000.0), ..Question::default() }.answer(&fit, &mix).unwrap().call;
    assert_near(call.ns.value, 2000.0, 0.002);
    assert_near(call.cost().value, 2000.0, 0.002);
}

#[test]
fn implementations_cross_where_their_costs_meet_and_twins_never_do() {
    let measurements = [
        at_sizes("aes-128-ctr light encrypt", doublings(), |bytes| 100.0 + 2.0 * bytes),
        at_sizes("aes-128-ctr wide encrypt", doublings(), |bytes| 1600.0 + bytes / 2.0),
        at_sizes("aes-256-ctr a encrypt", doublings(), |bytes| 900.0 + 1.003 * bytes),
        at_sizes("aes-256-ctr b encrypt", doublings(), |bytes| 903.0 + bytes),
    ];
    let fits = fits(&results(measurements.concat()));
    let [crossing] = crossings(&fits, false)[..] else { panic!("not one crossing") };
    assert_eq!((crossing.faster_below, crossing.faster_above, crossing.is_extrapolated), (0, 1, false));
    assert_near(crossing.bytes as f64, 1000.0, 0.03);
    assert_eq!(crossings(&fits, true).len(), 5);
}

#[test]
fn a_tables_rows_of_several_threads_get_no_cores() {
    use ciphergauge_analysis::model::{Fit, Model};
    for (threads, has_cores) in [("1", true), ("8", false)] {
        let mut series = crate::table([(1000, 1000.0), (2000, 2000.0), (4000, 4000.0)]);
        series.labels.push(("Threads".into(), threads.into()));
        let (fit, mix) = (Fit::new(&series, Model::fit).unwrap(), Mix::single(2000));
        let forecast = Question { rate: Some(Rate::Messages(1e6)), ..Question::default() }.answer(&fit, &mix).unwrap();
        assert_eq!(forecast.cores.is_some(), has_cores);
    }
}
