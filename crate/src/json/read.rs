//! JSON from the host, read into values.

use super::plain_run;
use crate::error::{Error, Result, error};
use crate::limits::VALUE_DEPTH;
use crate::value::{Object, SHORT_BYTES, Value, text};
use crate::{bytes, escape, meter, number};

/// Reads an object that wraps values, such as `{"ok": …}`. Errors begin with `what`.
pub fn read(json: &[u8], what: &'static str) -> Result<Value> {
    meter::charge_each(json.len(), 6)?;
    let json = str::from_utf8(json).map_err(|_| error!("{what}: not UTF-8"))?;
    let mut reader = Reader { json, at: 0, what, keys: [Value::NULL; _], usual_size: 1 };
    let value = reader.value(0)?;
    if reader.peek().is_some() { Err(reader.bad("text after the value")) } else { Ok(value) }
}

struct Reader<'a> {
    json: &'a str,
    at: usize,
    what: &'static str,
    /// Long keys seen lately, so that records share them.
    keys: [Value; 64],
    /// How many entries the last object had; the next is likely the same.
    usual_size: usize,
}

impl Reader<'_> {
    #[cold]
    fn bad(&self, cause: &str) -> Error {
        error!("{}: {cause}", self.what)
    }

    #[inline(always)]
    fn rest(&self) -> &[u8] {
        &self.json.as_bytes()[self.at..]
    }

    /// The next byte that is not blank.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.json.as_bytes().get(self.at)? {
                b' ' | b'\t' | b'\n' | b'\r' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    #[inline(always)]
    fn accept(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    #[inline(always)]
    fn value(&mut self, depth: usize) -> Result<Value> {
        match self.peek() {
            Some(b'"') => self.string(),
            Some(b'[' | b'{') if depth > VALUE_DEPTH => Err(Error::too_deep()),
            Some(b'[') => self.array(depth + 1),
            Some(b'{') => self.object(depth + 1),
            Some(b'-' | b'0'..=b'9') => self.number(),
            _ => self.word(),
        }
    }

    fn word(&mut self) -> Result<Value> {
        let (length, value) = match self.rest() {
            [b'n', b'u', b'l', b'l', ..] => (4, Value::NULL),
            [b't', b'r', b'u', b'e', ..] => (4, Value::TRUE),
            [b'f', b'a', b'l', b's', b'e', ..] => (5, Value::FALSE),
            _ => return Err(self.bad("expected a value")),
        };
        self.at += length;
        Ok(value)
    }

    fn number(&mut self) -> Result<Value> {
        let rest = self.rest();
        let sign = usize::from(rest[0] == b'-');
        let (mut length, mut digits, mut scale, mut simple) = (sign, 0u64, 0u64, true);
        while let Some(&byte) = rest.get(length) {
            match byte {
                b'0'..=b'9' => {
                    digits = digits.wrapping_mul(10).wrapping_add(u64::from(byte - b'0'));
                    scale = scale.wrapping_mul(10);
                }
                b'.' if scale == 0 => scale = 1,
                b'.' | b'e' | b'E' | b'+' | b'-' => simple = false,
                _ => break,
            }
            length += 1;
        }
        let number = if !rest.get(sign).is_some_and(u8::is_ascii_digit) || scale == 1 {
            None
        } else if simple && length <= 15 {
            // Both operands are exact, so the one division rounds correctly.
            let size = digits as i64 as f64 / scale.max(1) as i64 as f64;
            Some(if sign == 1 { -size } else { size })
        } else {
            let text = &self.json[self.at..self.at + length];
            let number = number::parse(text)?.filter(|n| n.is_finite());
            // A host writes a large double with a point or an exponent.
            if let Some(number) = number.filter(|_| !text.contains('.')) {
                number::check_written(text, number)?;
            }
            number
        };
        self.at += length;
        number.map(Value::number).ok_or_else(|| self.bad("bad number"))
    }

    /// The string that starts here, if it has no escapes.
    #[inline(always)]
    fn plain_string<'a>(json: &'a str, at: &mut usize) -> Option<&'a str> {
        let (start, bytes) = (*at + 1, json.as_bytes());
        let end = start + plain_run(&bytes[start..]);
        (bytes.get(end) == Some(&b'"')).then(|| {
            *at = end + 1;
            &json[start..end]
        })
    }

    fn string(&mut self) -> Result<Value> {
        if let Some(plain) = Self::plain_string(self.json, &mut self.at) {
            return Value::text(plain);
        }
        let mut built = Vec::new();
        self.at += 1;
        loop {
            let run = plain_run(self.rest());
            bytes::append(&mut built, &self.rest()[..run])?;
            let stop =
                self.rest().get(run).copied().ok_or_else(|| self.bad("unterminated string"))?;
            self.at += run + 1;
            let (character, length) = match stop {
                b'"' => return Value::built_text(built),
                b'\\' => escape::read(self.rest()).map_err(|cause| self.bad(cause))?,
                control => (char::from(control), 0),
            };
            bytes::append(&mut built, character.encode_utf8(&mut [0; 4]).as_bytes())?;
            self.at += length;
        }
    }

    #[inline(always)]
    fn key(&mut self) -> Result<Value> {
        let Some(key) = Self::plain_string(self.json, &mut self.at) else { return self.string() };
        if key.len() <= SHORT_BYTES {
            return Value::text(key);
        }
        let seen = &mut self.keys[bytes::hash(key.as_bytes()) as usize % 64];
        if !bytes::equal(text::of(seen).as_bytes(), key.as_bytes()) {
            *seen = Value::text(key)?;
        }
        Ok(seen.clone())
    }

    fn array(&mut self, depth: usize) -> Result<Value> {
        let mut items = Vec::new();
        self.at += 1;
        while !self.accept(b']') {
            if !items.is_empty() && !self.accept(b',') {
                return Err(self.bad("bad array"));
            }
            meter::push(&mut items, self.value(depth)?)?;
        }
        Value::array(items)
    }

    fn object(&mut self, depth: usize) -> Result<Value> {
        let mut object = Object::with_capacity(self.usual_size)?;
        self.at += 1;
        while !self.accept(b'}') {
            if !object.entries().is_empty() && !self.accept(b',') {
                return Err(self.bad("bad object"));
            }
            if self.peek() != Some(b'"') {
                return Err(self.bad("object key must be string"));
            }
            let key = self.key()?;
            if !self.accept(b':') {
                return Err(self.bad("expected ':'"));
            }
            object.insert(&key, self.value(depth)?)?;
        }
        self.usual_size = object.entries().len().min(8);
        Value::object(object)
    }
}
