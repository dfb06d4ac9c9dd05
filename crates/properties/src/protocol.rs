//! Frames and jobs of the worker protocol. What a parent makes of a reply's fields is tested through the command.

use ciphergauge_catalog::Operation;
use ciphergauge_protocol::{Job, Text, read_frame, write_frame};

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
    Vec::from(texts.map(|text| framed(&text, b"payload")))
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
    Ok(())
}
