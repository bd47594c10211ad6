//! One-time codes, with which a device joins or a contact is added.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::Millis;
use super::id::DeviceId;
use crate::locale::{Fault, Result};
use crate::phrase;

/// Crockford's base 32, which leaves out the letters that are misread.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const PUBLIC_LETTERS: usize = 3;
pub const SECRET_LETTERS: usize = 9;
/// Each attempt is one guess at 45 bits.
const ATTEMPTS_MAX: u32 = 5;

/// What a code is for. One that is given to a contact must never let a device join.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Occasion {
    Join,
    Meet,
}

/// Its first letters come from the inviter's id, and only tell the joiner whom to ask.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Code([u8; PUBLIC_LETTERS + SECRET_LETTERS]);

impl Code {
    pub fn new(inviter: DeviceId, random: [u8; SECRET_LETTERS]) -> Self {
        let source = [&inviter.0[..PUBLIC_LETTERS], &random].concat();
        Self(std::array::from_fn(|index| ALPHABET[usize::from(source[index]) % ALPHABET.len()]))
    }

    pub fn is_from(&self, device: DeviceId) -> bool {
        self.0.starts_with(&Self::new(device, [0; SECRET_LETTERS]).0[..PUBLIC_LETTERS])
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.chunks(4).map(String::from_utf8_lossy).collect::<Vec<_>>().join("-"))
    }
}

impl FromStr for Code {
    type Err = Fault;

    fn from_str(typed: &str) -> Result<Self> {
        let letters = typed.bytes().filter(|&byte| byte != b'-' && !byte.is_ascii_whitespace());
        let letters = letters.map(|letter| match letter.to_ascii_uppercase() {
            b'O' => Some(b'0'),
            b'I' | b'L' => Some(b'1'),
            letter => ALPHABET.contains(&letter).then_some(letter),
        });
        let code = letters.collect::<Option<Vec<_>>>().and_then(|letters| letters.try_into().ok());
        code.map(Self).ok_or_else(|| phrase!("code-malformed"))
    }
}

#[derive(Debug)]
pub struct Invite {
    code: Code,
    expires: Millis,
    attempts: u32,
    used: bool,
}

impl Invite {
    pub fn new(code: Code, expires: Millis) -> Self {
        Self { code, expires, attempts: 0, used: false }
    }

    /// An attempt counts when it starts, so that hanging up early gains nothing.
    pub fn attempt(&mut self, now: Millis) -> Result<Code> {
        match self {
            Self { used: true, .. } => Err(phrase!("code-used")),
            _ if now >= self.expires => Err(phrase!("code-expired")),
            _ if self.attempts >= ATTEMPTS_MAX => Err(phrase!("code-locked")),
            _ => {
                self.attempts += 1;
                Ok(self.code)
            }
        }
    }

    /// Of two attempts that both proved `code`, only the first gets in.
    pub fn redeem(&mut self, code: Code) -> Result<()> {
        if code != self.code || std::mem::replace(&mut self.used, true) { Err(phrase!("code-used")) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const INVITER: DeviceId = DeviceId([33; 32]);

    #[test]
    fn a_code_is_read_as_people_type_it() {
        let code = Code::new(INVITER, [0, 10, 11, 12, 13, 14, 15, 16, 17]);
        assert_eq!(code.to_string(), "1110-ABCD-EFGH");
        assert_eq!(" il1o abcd-efgh\n".parse(), Ok(code));
        assert!(code.is_from(INVITER) && !code.is_from(DeviceId([34; 32])));
        for typed in ["", "1110-ABCD-EFG", "1110-ABCD-EFGU", "1110-ABCD-EFGH1"] {
            assert!(typed.parse::<Code>().is_err(), "{typed}");
        }
    }

    #[test]
    fn an_invite_is_good_once_briefly_and_for_few_guesses() {
        let code = Code::new(INVITER, [7; SECRET_LETTERS]);
        assert_eq!(Invite::new(code, 100).attempt(100), Err(phrase!("code-expired")));

        let mut invite = Invite::new(code, 100);
        assert_eq!((0..9).filter(|_| invite.attempt(0).is_ok()).count(), 5);
        assert_eq!([invite.redeem(code).is_ok(), invite.redeem(code).is_ok()], [true, false]);
        assert_eq!(invite.attempt(0), Err(phrase!("code-used")));
    }
}
