//! Frames and jobs of the worker protocol. What a parent makes of a reply's fields is tested through the command.

use ciphergauge_catalog::Operation;
use ciphergauge_protocol::{Job, Single, SingleTimes, Singles, Text, Varied, read_frame, write_frame};

use crate::Reader;

pub const FRAMES: Reader = Reader { name: "frames", examples, read };

fn examples() -> Vec<Vec<u8>> {
    let job = |name: &str, operation| Job {
        key: vec![1; 16],
        iv: vec![2; 12],
        ..Job::new(&name.parse().unwrap(), operation)
    };
    let texts = [
        job("aes-128-gcm", Operation::Rekey).request(1),
        Job { threads: 2, cores: vec![3, 0], offset: 64, ..job("sea-96-8-ctr", Operation::Seek) }.request(2),
        Text::new("ok").with("ns", 1200).with("capabilities", "seek, feed"),
    ];
    let singles =
        Singles { varied: Varied::Key, payload: b"message", calls: vec![Single { delay_cycles: 8, input: b"key" }] };
    let times = SingleTimes { ticks: vec![90, 120], tick_ns: 0.4, refused: 0, output: vec![9; 4] };
    let with_payloads = [singles.request(&job("aes-128-ctr", Operation::Encrypt)), times.reply()];
    let all = texts.map(|text| (text, b"payload".to_vec())).into_iter().chain(with_payloads);
    all.map(|(text, payload)| framed(&text, &payload)).collect()
}

fn framed(text: &Text, payload: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_frame(&mut bytes, text, payload).unwrap();
    bytes
}

fn read(input: &[u8]) -> Result<(), String> {
    let mut rest = input;
    let (text, payload) = read_frame(&mut rest).map_err(|error| error.to_string())?;
    assert_eq!(framed(&text, &payload), input[..input.len() - rest.len()]);
    if text.verb() == "prepare" {
        let job = Job::from_request(&text).map_err(|error| error.to_string())?;
        assert!(job.threads > 0);
        let again = Job::from_request(&job.request(0)).unwrap();
        // A carriage return in the name of a user's algorithm is sent as a space.
        assert!(again == job || input.contains(&b'\r'), "{job:?} became {again:?}");
    }
    if let Ok(Singles { payload: message, calls, .. }) = Singles::from_request(&text, &payload) {
        assert_eq!(calls.iter().map(|call| 8 + call.input.len()).sum::<usize>() + 8 + message.len(), payload.len());
    }
    if let Ok(times) = SingleTimes::from_reply(2, &text, &payload) {
        assert!(times.tick_ns > 0.0 && times.tick_ns.is_finite() && times.reply().1 == payload, "{times:?}");
    }
    Ok(())
}
