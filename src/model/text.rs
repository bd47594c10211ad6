//! Limits on text, and the two ways in which text is shortened.

use crate::locale::Result;
use crate::phrase;

/// Counted in characters, so 前端助手 is 4. A longer name is refused, never cut.
pub const NAME_CHARS_MAX: usize = 64;
/// A longer message is refused. Longer output of a program is stored cut, with a mark.
pub const TEXT_BYTES_MAX: usize = 1 << 20;
/// No contact or organisation is called one of these: a scope of nobody, and the person in a chat.
pub const NOBODY: [&str; 2] = ["none", "me"];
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

/// For a name that is only shown, and so may have spaces.
pub fn display_name(name: &str) -> Result<String> {
    check_length("name", name, NAME_CHARS_MAX)?;
    Some(on_one_line(name)).filter(|line| !line.is_empty()).ok_or_else(|| phrase!("bad-name", name = name))
}

/// A valid name made from a host name or a folder's name.
pub fn name_from(text: &str) -> String {
    let name = text.chars().map(|letter| if fits_name(letter) { letter } else { '-' });
    let name: String = name.take(NAME_CHARS_MAX).collect();
    if name.is_empty() { "unnamed".into() } else { name }
}

/// `name`, or the first of `name-2`, `name-3` and so on that is free.
pub fn unused_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem: String = name.chars().take(NAME_CHARS_MAX - 8).collect();
    let mut names = std::iter::once(name.into()).chain((2..).map(|number| format!("{stem}-{number}")));
    names.find(|name| !is_taken(name) && !NOBODY.contains(&&**name)).expect("there is no end of numbers")
}

fn fits_name(letter: char) -> bool {
    // Identifier characters include the combining marks that scripts such as Thai need.
    unicode_ident::is_xid_continue(letter) && !matches!(letter, '\u{200c}' | '\u{200d}') || matches!(letter, '.' | '-')
}

pub fn check_message(text: &str) -> Result<()> {
    check_message_within(text, TEXT_BYTES_MAX)
}

pub fn check_message_within(text: &str, bytes_max: usize) -> Result<()> {
    if text.trim().is_empty() {
        return Err(phrase!("empty-message"));
    }
    if text.len() > bytes_max {
        return Err(phrase!("message-too-long", max = bytes_max));
    }
    Ok(())
}

pub fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether it is of a script that puts no spaces between words: Han, kana, Hangul syllables or Thai.
pub fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

/// Runs of letters and digits. One of a script without spaces stands by itself.
pub fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = &text[text.find(char::is_alphanumeric)?..];
        let unspaced = text.starts_with(is_unspaced);
        let word;
        (word, text) = text.split_at(
            text.find(|letter: char| !letter.is_alphanumeric() || is_unspaced(letter) != unspaced)
                .unwrap_or(text.len()),
        );
        Some(word)
    })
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

/// The number of the line that `offset` is in, and that line, with a no-break space made visible.
pub fn at_line(text: &str, offset: usize) -> (usize, String) {
    let number = text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
    (number, headline(text.lines().nth(number - 1).unwrap_or_default()).replace('\u{a0}', "\\u{a0}"))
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
