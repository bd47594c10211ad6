//! Limits on text, and the two ways in which text is shortened.

use crate::locale::Result;
use crate::phrase;

/// Counted in characters, so 前端助手 is 4. A longer name is refused, never cut.
pub const NAME_CHARS_MAX: usize = 64;
/// A longer message is refused. Longer output of a program is stored cut, with a mark.
pub const TEXT_BYTES_MAX: usize = 1 << 20;
const HEADLINE_CHARS_MAX: usize = 120;

pub fn check_length(field: &str, text: &str, chars_max: usize) -> Result<()> {
    match text.chars().count() {
        length if length > chars_max => Err(phrase!("too-long", field = field, length = length, max = chars_max)),
        _ => Ok(()),
    }
}

/// The rule for names of agents and devices. It leaves `@` free to join the two.
pub fn check_name(name: &str) -> Result<()> {
    check_length("name", name, NAME_CHARS_MAX)?;
    if name.is_empty() || !name.chars().all(fits_name) {
        return Err(phrase!("bad-name", name = name));
    }
    Ok(())
}

/// A valid name made from a host name or a folder's name.
pub fn name_from(text: &str) -> String {
    let name = text.chars().map(|letter| if fits_name(letter) { letter } else { '-' });
    let name: String = name.take(NAME_CHARS_MAX).collect();
    if name.is_empty() { "unnamed".into() } else { name }
}

fn fits_name(letter: char) -> bool {
    // Identifier characters include the combining marks that scripts such as Thai need.
    unicode_ident::is_xid_continue(letter) && !matches!(letter, '\u{200c}' | '\u{200d}') || matches!(letter, '.' | '-')
}

pub fn check_message(text: &str) -> Result<()> {
    if text.trim().is_empty() {
        return Err(phrase!("empty-message"));
    }
    if text.len() > TEXT_BYTES_MAX {
        return Err(phrase!("message-too-long", max = TEXT_BYTES_MAX));
    }
    Ok(())
}

/// The first line, ending in `…` if anything was left out.
pub fn headline(text: &str) -> String {
    let text = text.trim();
    let mut line: String = text.chars().take_while(|&letter| letter != '\n').take(HEADLINE_CHARS_MAX).collect();
    if line.len() < text.len() {
        line.push('…');
    }
    line
}

pub fn listed(things: impl IntoIterator<Item = impl ToString>) -> String {
    things.into_iter().map(|thing| thing.to_string()).collect::<Vec<_>>().join(", ")
}

/// Cuts `text` to `bytes_max` and marks how much is missing.
pub fn clip(text: &mut String, bytes_max: usize) {
    if text.len() > bytes_max {
        let end = text.floor_char_boundary(bytes_max);
        *text = format!("{}\n[… {} B]", &text[..end], text.len() - end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_take_any_script_and_count_characters() {
        for name in ["前端助手", "a.b_c-1", "ผู้ช่วย", "हिन्दी", &"名".repeat(64)] {
            assert_eq!(check_name(name), Ok(()), "{name}");
        }
        for name in ["", "two words", "a@b", "a/b", "a\u{1b}b", "a\u{200d}b", &"名".repeat(65)] {
            assert!(check_name(name).is_err(), "{name}");
        }
        assert_eq!(name_from("官网 代码"), "官网-代码");
    }

    #[test]
    fn shortening_is_always_marked() {
        assert_eq!(headline("  ls\n"), "ls");
        assert_eq!(headline("ls\nrm -rf ."), "ls…");
        let mut text = String::from("说明一");
        clip(&mut text, 4);
        assert_eq!(text, "说\n[… 6 B]");
    }
}
