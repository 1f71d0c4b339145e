//! The VM through its native interface.

mod builtins;
mod errors;
mod habits;
mod host;
mod language;
mod limits;
mod sharing;

use cell_vm::{Host, Vm};

/// A VM whose host gives one reply to every request.
#[derive(Default)]
struct Session {
    vm: Vm,
    host: Recorder,
    fuel_used: u64,
}

#[derive(Default)]
struct Recorder {
    reply: Vec<u8>,
    requests: Vec<String>,
}

impl Host for Recorder {
    fn answer(&mut self, request: &[u8]) -> &[u8] {
        self.requests.push(String::from_utf8(request.to_vec()).unwrap());
        &self.reply
    }
}

impl Session {
    fn replying(reply: impl Into<Vec<u8>>) -> Self {
        Self { host: Recorder { reply: reply.into(), requests: Vec::new() }, ..Self::default() }
    }

    fn outcome(&mut self, source: &str, fuel: u64) -> String {
        let outcome = self.vm.run(source.as_bytes(), fuel, &mut self.host);
        self.fuel_used = outcome.fuel_used;
        String::from_utf8(outcome.json().to_vec()).unwrap()
    }

    /// The JSON that follows `opening` in the outcome.
    #[track_caller]
    fn after(&mut self, opening: &str, source: &str) -> String {
        let outcome = self.outcome(source, 0);
        let Some(rest) = outcome.strip_prefix(opening) else {
            panic!("{source:.200} gave {outcome:.200}")
        };
        rest.rsplit_once(r#","prints":["#).unwrap().0.to_owned()
    }

    #[track_caller]
    fn value(&mut self, source: &str) -> String {
        self.after(r#"{"kind":"result","value":"#, source)
    }

    #[track_caller]
    fn message(&mut self, source: &str) -> String {
        self.after(r#"{"kind":"error","message":"#, source).trim_matches('"').replace("\\\"", "\"")
    }

    #[track_caller]
    fn fails(&mut self, source: &str, start: &str) {
        let message = self.message(source);
        assert!(message.starts_with(start), "{source:.200} gave {message}");
    }
}

#[track_caller]
fn gives(cases: &[(&str, &str)]) {
    for (source, json) in cases {
        assert_eq!(Session::default().value(source), *json, "{source}");
    }
}

#[track_caller]
fn fails(cases: &[(&str, &str)]) {
    for (source, start) in cases {
        Session::default().fails(source, start);
    }
}
