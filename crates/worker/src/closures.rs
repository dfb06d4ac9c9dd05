//! The user's own Rust closures. They stay on the thread that serves them, so they may borrow and need not be `Send`.

use std::{cell::RefCell, hint::black_box, io, time::Instant};

use ciphergauge_catalog::{Algorithm, Fault, Outcome, OwnAlgorithm};

use crate::aside::aside;

/// The inputs of one stretch of calls take about this long to make, which bounds their memory too.
const SET_UP_NS: f64 = 200e3;
const MOST_INPUTS: f64 = 4096.0;

thread_local! {
    static SERVED: RefCell<Vec<Closure<'static>>> = const { RefCell::new(Vec::new()) };
}

pub struct Closure<'a> {
    pub name: String,
    /// Makes so many calls. The loop is compiled together with the user's code.
    calls: Box<dyn FnMut(u64) + 'a>,
}

impl<'a> Closure<'a> {
    pub fn new<Output>(name: String, mut routine: impl FnMut() -> Output + 'a) -> Self {
        Self { name, calls: Box::new(move |calls| (0..calls).for_each(|_| drop(black_box(routine())))) }
    }

    /// Making the inputs and dropping the outputs is not timed.
    pub fn with_set_up<Input: 'a, Output: 'a>(
        name: String,
        mut set_up: impl FnMut() -> Input + 'a,
        mut routine: impl FnMut(Input) -> Output + 'a,
    ) -> Self {
        let (mut inputs, mut outputs, mut stretch) = (Vec::new(), Vec::new(), 1);
        let calls = move |mut calls: u64| {
            while calls > 0 {
                let count = calls.min(stretch);
                aside(|| {
                    outputs.clear();
                    outputs.reserve(count as usize);
                    let began = Instant::now();
                    inputs.extend((0..count).map(|_| set_up()));
                    let each_ns = began.elapsed().as_nanos() as f64 / count as f64;
                    stretch = (SET_UP_NS / each_ns).clamp(1.0, MOST_INPUTS) as u64;
                });
                outputs.extend(black_box(&mut inputs).drain(..).map(&mut routine));
                black_box(&mut outputs);
                calls -= count;
            }
        };
        Self { name, calls: Box::new(calls) }
    }

    pub fn call(&mut self, calls: u64) {
        (self.calls)(calls);
    }

    pub fn algorithm(&self) -> Algorithm {
        Algorithm::Own(OwnAlgorithm::closure(&self.name).into())
    }
}

/// As [`serve`](crate::serve), for these and nothing else.
#[allow(unsafe_code)]
pub fn serve_closures(closures: Vec<Closure<'_>>) -> io::Result<()> {
    struct Withdrawal;
    impl Drop for Withdrawal {
        fn drop(&mut self) {
            SERVED.take();
        }
    }
    let _on_leaving = Withdrawal;
    // SAFETY: only the lifetime changes, and the closures are dropped before this function returns or unwinds.
    SERVED.set(unsafe { std::mem::transmute::<Vec<Closure<'_>>, Vec<Closure<'static>>>(closures) });
    crate::serve(Ok(Box::new(|_: &_, _| Err(Fault::unsupported("it has only closures")))))
}

pub(crate) struct ClosureLane(usize);

impl ClosureLane {
    pub fn new(algorithm: &Algorithm, threads: usize) -> Outcome<Self> {
        let place = SERVED.with_borrow(|all| all.iter().position(|closure| closure.algorithm() == *algorithm));
        match place {
            None => Err(Fault::unsupported("it has no benchmark of this name")),
            Some(_) if threads > 1 => Err(Fault::unsupported("a closure runs on one thread")),
            Some(place) => Ok(Self(place)),
        }
    }

    pub fn call(&self, calls: u64) -> Outcome {
        let called = SERVED.with_borrow_mut(|all| all.get_mut(self.0).map(|closure| closure.call(calls)));
        called.ok_or_else(|| Fault::unsupported("a closure runs only on the thread that made it"))
    }
}

#[test]
fn each_call_gets_an_input_of_its_own() {
    let (mut made, mut taken) = (0.., Vec::new());
    let mut closure = Closure::with_set_up(String::new(), || made.next().unwrap(), |input| taken.push(input));
    [3, 0, 10_000].into_iter().for_each(|calls| closure.call(calls));
    drop(closure);
    assert_eq!(taken, Vec::from_iter(0..10_003));
    assert_eq!(made.next(), Some(10_003));
}
