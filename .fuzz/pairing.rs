//! A code as it is typed, and what a stranger sends to pair.
#![no_main]

use banz::model::device::Device;
use banz::model::invite::Code;
use banz::model::people::Introduction;
use banz::model::text::{check_name, name_from};
use banz::store::codec::decode;
use spake2::{Ed25519Group, Identity, Password, Spake2};

#[derive(serde::Deserialize)]
struct Application<T> {
    said: T,
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    if let Ok(code) = text.parse::<Code>() {
        assert_eq!(code.to_string().parse(), Ok(code));
    }
    assert_eq!(check_name(&name_from(&text)), Ok(()));
    // The curve is slow, and a message has 33 bytes.
    if (32..=34).contains(&input.len()) || input.is_empty() {
        let nobody = Identity::new(b"");
        _ = Spake2::<Ed25519Group>::start_b(&Password::new(b""), &nobody, &nobody).0.finish(input);
    }
    _ = decode::<Application<Device>>(input).map(|it| check_name(&it.said.name));
    _ = decode::<Application<Introduction>>(input)
        .map(|it| it.said.card.rosters.iter().map(|it| it.statement()).count());
});
