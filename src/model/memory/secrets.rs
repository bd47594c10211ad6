//! Whether a text holds a key or a password. It errs towards yes.

/// How services begin their keys.
const PREFIXES: &str = "sk- sk_live_ rk_live_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xoxb- xoxp- xapp- AKIA ASIA AIza \
                        hf_ npm_ pypi- eyJ";
const KEY_CHARS_MIN: usize = 20;
const RANDOM_CHARS_MIN: usize = 8;
const PASSWORDS: [&str; 7] = ["password", "passwd", "passphrase", "_pass", "_pwd", "密码", "口令"];
const KEYS: [&str; 6] = ["secret", "token", "key", "bearer", "密钥", "令牌"];

pub fn holds_one(text: &str) -> bool {
    let pieces = || text.split(|letter: char| !letter.is_ascii_alphanumeric() && !"-_".contains(letter));
    let has_prefix = |piece: &str| PREFIXES.split(' ').any(|prefix| piece.starts_with(prefix));
    let lower = text.to_lowercase();
    text.contains("PRIVATE KEY-----")
        || pieces()
            .any(|piece| piece.len() >= KEY_CHARS_MIN && has_prefix(piece) && is_mixed(piece) || looks_random(piece))
        || text.split("://").skip(1).any(has_login)
        || PASSWORDS.iter().any(|name| values_of(name, &lower).any(|(value, is_set)| is_literal(value, is_set, 4)))
        || KEYS
            .iter()
            .any(|name| values_of(name, &lower).any(|(value, _)| is_literal(value, false, 12) && is_mixed(value)))
}

/// Unlike words with hyphens between them.
fn is_mixed(piece: &str) -> bool {
    piece.bytes().filter(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase()).count() > 2
}

/// Unlike a name in camel case, it keeps changing between small letters, capitals and digits.
fn looks_random(piece: &str) -> bool {
    let class = |byte: &u8| (byte.is_ascii_lowercase(), byte.is_ascii_uppercase(), byte.is_ascii_digit());
    let changes = piece.as_bytes().windows(2).filter(|pair| class(&pair[0]) != class(&pair[1])).count();
    let has_all = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit]
        .iter()
        .all(|is| piece.as_bytes().iter().any(is));
    has_all && piece.len() >= RANDOM_CHARS_MIN && changes * 2 > piece.len()
}

/// Of what follows a URL's scheme.
fn has_login(rest: &str) -> bool {
    let authority = rest.split(|letter: char| letter == '/' || letter.is_whitespace()).next().unwrap_or_default();
    authority
        .rsplit_once('@')
        .and_then(|(login, _)| login.split_once(':'))
        .is_some_and(|(_, it)| is_literal(it, true, 1))
}

/// The word after each mention of `name`, and whether it is plainly given as the value.
fn values_of<'a>(name: &'a str, text: &'a str) -> impl Iterator<Item = (&'a str, bool)> {
    text.split(name).skip(1).map(|rest| {
        let start = rest.trim_start_matches(|letter: char| letter.is_whitespace() || ":=\"'`：是为".contains(letter));
        let gap = &rest[..rest.len() - start.len()];
        let start = start.strip_prefix("is ").unwrap_or(start);
        let (value, after) =
            start.split_at(start.find(|letter: char| !letter.is_ascii_graphic()).unwrap_or(start.len()));
        let ends_a_phrase = !after.trim_start_matches(' ').starts_with(char::is_alphanumeric);
        (
            value.trim_matches(['"', '\'', '`', '.', ',', ';']),
            gap.contains('=') || !gap.trim().is_empty() && ends_a_phrase,
        )
    })
}

/// Rather than a variable, a path or a word of a sentence.
fn is_literal(value: &str, is_set: bool, chars_min: usize) -> bool {
    let points_elsewhere = value.starts_with(['$', '<', '{', '~', '/', '*', '_']);
    value.len() >= chars_min && !points_elsewhere && (is_set || value.contains(|letter: char| letter.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_and_passwords_are_told_from_talk_about_them() {
        let tail = "a1b2c3d4e5f6g7h8i9j0k1";
        for secret in [
            &format!("use sk-ant-{tail} here"),
            &format!("令牌ghp_{tail}"),
            &format!("API_KEY={tail}"),
            &format!("Authorization: Bearer {tail}"),
            "the password is hunter2",
            "The password for the staging DB is Zq8wLp2xA",
            "DB_PASS=swordfish",
            "Run mysql -uroot -pS3cr3tPw9 app",
            "DB_PASSWORD=swordfish and more",
            "Staging password: swordfish",
            "数据库密码是 abc123，别外传",
            "postgres://app:swordfish@db/prod",
            "x7Kq2Lm9Zp4Rt8Vw1Bn6Hd3J",
            "-----BEGIN OPENSSH PRIVATE KEY-----",
        ] {
            assert!(holds_one(secret), "{secret}");
        }
        for talk in [
            "The password is in the vault.",
            "The token is base64-encoded.",
            "密码是bcrypt加密的",
            "We use sk-learn-compatible-estimators here",
            "Password: ask the team lead",
            "Set DB_PASSWORD=$SECRET before you run it",
            "The key is ~/.ssh/id_ed25519",
            "Fixed in 3f2a9c1d5e7b8a6f4c2d1e0f9a8b7c6d5e4f3a2b",
            "Call parseUtf8StringFromInputBuffer first",
            "Clone ssh://git@example.com:22/repo",
            "密码不要写进代码",
            "Keep task-queue-worker-settings short",
        ] {
            assert!(!holds_one(talk), "{talk}");
        }
    }
}
