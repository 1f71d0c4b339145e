//! The variables that cells share, and a cell's way from source to outcome.

use crate::error::{Error, Position, Result, error};
use crate::host::{Host, World};
use crate::limits::{DEFAULT_FUEL, SOURCE_BYTES};
use crate::machine::{self, Frame};
use crate::value::{Object, Value};
use crate::{bytes, compiler, json, meter, syntax};
use std::convert::Infallible;

/// Binding variables is bounded by the memory limit. This only stops contrived input.
const BINDING_FUEL: u64 = 4 * DEFAULT_FUEL;

/// How a cell ended.
pub struct Outcome {
    /// The length of the JSON as a little-endian `u32`, then the JSON.
    pub packed: Vec<u8>,
    pub fuel_used: u64,
}

impl Outcome {
    pub fn json(&self) -> &[u8] {
        &self.packed[4..]
    }

    /// An error outcome of a cell that did not run.
    pub fn refusal(message: &str) -> Self {
        Self::new(Err(message.into()), &[], 0)
    }

    /// From the start of an outcome (see [`opening`]) or an error's message.
    fn new(ended: std::result::Result<Vec<u8>, String>, prints: &[u8], fuel_used: u64) -> Self {
        let mut packed = ended.unwrap_or_else(|message| {
            let mut packed = b"\0\0\0\0{\"kind\":\"error\",\"message\":".to_vec();
            let Ok(()) = json::write_string::<Infallible>(message.as_bytes(), |piece| {
                packed.extend_from_slice(piece);
                Ok(())
            });
            packed
        });
        packed.reserve_exact(prints.len() + 13);
        packed.extend_from_slice(b",\"prints\":[");
        packed.extend_from_slice(prints);
        packed.extend_from_slice(b"]}");
        let length = packed.len() as u32 - 4;
        packed[..4].copy_from_slice(&length.to_le_bytes());
        Self { packed, fuel_used }
    }
}

/// A packed outcome up to the end of its value.
fn opening(signal: bool, value: &Value) -> Result<Vec<u8>> {
    let mut packed = meter::new_vec(128)?;
    bytes::append(&mut packed, b"\0\0\0\0{\"kind\":\"")?;
    bytes::append(
        &mut packed,
        if signal { b"signal\",\"value\":" } else { b"result\",\"value\":" },
    )?;
    json::write_for_host(&mut packed, value)?;
    Ok(packed)
}

/// One set of variables, and the cells that run against it.
#[derive(Default)]
pub struct Vm {
    variables: Object,
}

impl Vm {
    pub fn reset(&mut self) {
        self.variables = Object::default();
    }

    /// Replaces the variables by the entries of a JSON object. On an error there are none.
    pub fn reset_with(&mut self, variables: &[u8]) -> Outcome {
        self.reset();
        meter::grant_memory_to_keep();
        meter::grant_fuel(BINDING_FUEL);
        let bound = json::read(variables, "bad variables").and_then(|mut variables| {
            let variables =
                variables.own_object().ok_or_else(|| error!("bad variables: not an object"))?;
            let packed = opening(false, &Value::NULL)?;
            self.variables = std::mem::take(variables);
            Ok(packed)
        });
        Outcome::new(bound.map_err(|error| error.describe("")), &[], 0)
    }

    /// Runs a cell. A `fuel` of 0 selects the default.
    pub fn run(&mut self, source: &[u8], fuel: u64, host: &mut dyn Host) -> Outcome {
        if source.len() > SOURCE_BYTES {
            return Outcome::refusal(&Error::too_large("source", SOURCE_BYTES).describe(""));
        }
        let Ok(text) = str::from_utf8(source) else {
            let valid = source.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            let error = error!("syntax error: the source is not UTF-8").at(valid.len() as Position);
            return Outcome::refusal(&error.describe(valid));
        };
        let mut world = World::new(host);
        let mut fuel_used = 0;
        let fuel = if fuel == 0 { DEFAULT_FUEL } else { fuel };
        let ended = self.evaluate(text, fuel, &mut world, &mut fuel_used);
        Outcome::new(ended.map_err(|error| error.describe(text)), &world.prints, fuel_used)
    }

    fn evaluate(
        &mut self,
        source: &str,
        fuel: u64,
        world: &mut World,
        fuel_used: &mut u64,
    ) -> Result<Vec<u8>> {
        meter::grant_all_memory();
        // Compiling is free. It has a budget of its own only to stop contrived input.
        meter::grant_fuel(2 * DEFAULT_FUEL);
        let cell = syntax::parse(source, &self.variables)?;
        let homes =
            cell.names.iter().map(|name| self.variables.find(name)).collect::<Result<Vec<_>>>()?;
        let mut program = compiler::compile(cell, homes.iter().map(Option::is_some).collect())?;
        self.variables.make_room(homes.iter().filter(|home| home.is_none()).count())?;

        // The cell's variables move into its registers, and back whatever happens.
        let mut registers =
            meter::new_vec(program.temporaries + homes.len() + program.constants.len())?;
        registers.resize(program.temporaries, Value::NULL);
        registers.extend(
            homes.iter().map(|home| {
                home.map_or(Value::UNSET, |home| self.variables.value_mut(home).take())
            }),
        );
        registers.append(&mut program.constants);

        meter::grant_fuel(fuel);
        meter::grant_memory_to_keep();
        let ended = machine::run(&program, Frame::new(&mut registers, program.temporaries), world);
        meter::grant_all_memory();
        let ended =
            ended.and_then(|end| opening(end.signal, &end.value).map_err(|error| error.at(end.at)));
        *fuel_used = meter::fuel_used();

        meter::grant_fuel(u64::MAX);
        let values = registers.into_iter().skip(program.temporaries);
        for ((name, home), value) in program.names.into_iter().zip(homes).zip(values) {
            match home {
                Some(home) => *self.variables.value_mut(home) = value,
                None if value.is(&Value::UNSET) => {}
                None => self.variables.add(name, value)?,
            }
        }
        ended
    }
}
